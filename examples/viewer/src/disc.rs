//! Finds and reads the converted assets. The viewer shows whatever it is given, so it searches where a game would
//! name its assets through `dc_engine::assets!()`.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use dc_engine::files::{Buffer, Files};
use dc_formats::{model, texture};
use dc_hal::token;

pub struct Disc {
    files: Files,
    /// Of every file, in order.
    paths: Vec<String>,
}

impl Disc {
    pub fn open(token: token::Gdrom) -> Result<Self, String> {
        let files = Files::new(token).map_err(|error| error.to_string())?;
        let paths = files.list().map_err(|error| error.to_string())?;
        Ok(Self { files, paths })
    }

    pub fn first_model(&self) -> Result<&str, String> {
        let (path, _) =
            self.with_extension(model::EXTENSION).next().ok_or("no model on the disc; put one in assets/")?;
        Ok(path)
    }

    /// The texture that has the model's name, or else the first.
    pub fn likely_texture(&self, model_path: &str) -> Option<&str> {
        let (model_stem, _) = model_path.rsplit_once('.')?;
        let textures = self.with_extension(texture::EXTENSION);
        textures.min_by_key(|(_, stem)| !stem.eq_ignore_ascii_case(model_stem)).map(|(path, _)| path)
    }

    pub fn read(&self, path: &str) -> Result<Buffer, String> {
        self.files.read(path).map_err(|error| error.to_string())
    }

    /// Paths, each also without its extension.
    fn with_extension(&self, wanted: &str) -> impl Iterator<Item = (&str, &str)> {
        self.paths.iter().filter_map(move |path| {
            let (stem, extension) = path.rsplit_once('.')?;
            extension.eq_ignore_ascii_case(wanted).then_some((path.as_str(), stem))
        })
    }
}
