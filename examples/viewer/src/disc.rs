//! Finds and reads the converted assets.

use alloc::{format, string::String, vec, vec::Vec};

use dc_formats::{Buffer, mesh, texture};
use dc_gdrom::{Drive, FileSystem};
use dc_hal::token;

use crate::about;

pub struct Disc {
    files: FileSystem,
    /// Of every file, in order.
    paths: Vec<String>,
}

impl Disc {
    pub fn open(token: token::Gdrom) -> Result<Self, String> {
        let failed = about("the disc");
        let files = Drive::new(token).and_then(FileSystem::mount).map_err(&failed)?;
        let (mut paths, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in files.read_dir(&folder).map_err(&failed)? {
                let entry = entry.map_err(&failed)?;
                if entry.is_dir() {
                    folders.push(format!("{folder}{}/", entry.name()));
                } else {
                    paths.push(format!("{folder}{}", entry.name()));
                }
            }
        }
        paths.sort_unstable();
        Ok(Self { files, paths })
    }

    pub fn first_mesh(&self) -> Result<&str, String> {
        let (path, _) =
            self.with_extension(mesh::EXTENSION).next().ok_or("no model on the disc; put an OBJ file in assets/")?;
        Ok(path)
    }

    /// The texture that has the mesh's name, or else the first.
    pub fn likely_texture(&self, mesh_path: &str) -> Option<&str> {
        let (mesh_stem, _) = mesh_path.rsplit_once('.')?;
        let textures = self.with_extension(texture::EXTENSION);
        textures.min_by_key(|(_, stem)| !stem.eq_ignore_ascii_case(mesh_stem)).map(|(path, _)| path)
    }

    pub fn read(&self, path: &str) -> Result<Buffer, String> {
        let mut file = self.files.open(path).map_err(about(path))?;
        let mut bytes =
            Buffer::zeroed(file.len() as usize).map_err(|_| format!("{path} does not fit in RAM; simplify it"))?;
        file.read_exact(&mut bytes).map_err(about(path))?;
        Ok(bytes)
    }

    /// Paths, each also without its extension.
    fn with_extension(&self, wanted: &str) -> impl Iterator<Item = (&str, &str)> {
        self.paths.iter().filter_map(move |path| {
            let (stem, extension) = path.rsplit_once('.')?;
            extension.eq_ignore_ascii_case(wanted).then_some((path.as_str(), stem))
        })
    }
}
