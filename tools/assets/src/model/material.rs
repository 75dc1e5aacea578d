//! Materials as an importer finds them, and where their textures end up.

use dc_catalog::Source;
use dc_catalog::classes::picture::TEXTURE;
use dc_formats::model::{self, Opacity, Wrap};
use glam::Affine2;

use super::scene::Scene;
use crate::{Job, Result};

#[derive(Clone, Debug)]
pub(super) struct Material {
    pub name: String,
    pub color: [f32; 3],
    pub alpha: f32,
    pub emission: [f32; 3],
    /// Its position among the scene's pictures.
    pub picture: Option<usize>,
    /// Baked into the vertices.
    pub uv_transform: Affine2,
    /// Nothing where the source leaves it to the alpha channels.
    pub opacity: Option<Opacity>,
    pub wrap: [Wrap; 2],
    pub is_double_sided: bool,
    pub is_unlit: bool,
    pub is_pixelated: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Picture {
    /// The file that `from` calls `reference`. It need exist only if a face shows it.
    Named { from: Source, reference: String },
    /// A whole picture file.
    Embedded(Vec<u8>),
}

impl Material {
    /// A plain white one.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            color: [1.0; 3],
            alpha: 1.0,
            emission: [0.0; 3],
            picture: None,
            uv_transform: Affine2::IDENTITY,
            opacity: None,
            wrap: [Wrap::Repeat; 2],
            is_double_sided: false,
            is_unlit: false,
            is_pixelated: false,
        }
    }

    /// For a file from Blender, which writes linear colours where other programs write what the screen shows.
    pub fn convert_linear_colors(&mut self) {
        (self.color, self.emission) = (to_srgb(self.color), to_srgb(self.emission));
    }

    pub fn for_console<'a>(&'a self, texture: Option<&'a str>, has_clear_vertices: bool) -> model::Material<'a> {
        let mut material = model::Material::new(&self.name, pack_color(self.color, self.alpha), texture);
        let implied = if has_clear_vertices { Opacity::Translucent } else { material.opacity };
        material.opacity = self.opacity.unwrap_or(implied);
        material.emission = pack_color(self.emission, 0.0);
        material.wrap = self.wrap;
        material.is_double_sided = self.is_double_sided;
        material.is_unlit = self.is_unlit;
        material.is_pixelated = self.is_pixelated;
        material
    }
}

impl Picture {
    pub fn named(job: &Job, reference: &str) -> Self {
        Self::Named { from: job.source().clone(), reference: reference.to_owned() }
    }
}

/// Links or encodes each picture once, when a material first needs it.
pub(super) struct Textures<'a> {
    job: &'a Job<'a>,
    pictures: &'a [Picture],
    paths: Vec<Option<String>>,
    may_be_missing: bool,
}

impl<'a> Textures<'a> {
    pub fn new(job: &'a Job<'a>, scene: &'a Scene) -> Result<Self> {
        let setting = job.options().choice("missing-textures", &[("error", false), ("warn", true)])?;
        // COLLADA files are commonly handed on without their pictures, which is no reason to refuse a look at one.
        let may_be_missing = setting.unwrap_or(!job.is_build() && job.source().extension() == "dae");
        Ok(Self { job, pictures: &scene.pictures, paths: vec![None; scene.pictures.len()], may_be_missing })
    }

    /// The path by which the console opens a material's texture.
    pub fn path(&mut self, material: &Material) -> Result<Option<&str>> {
        let Some(index) = material.picture else { return Ok(None) };
        if self.paths[index].is_none() {
            self.paths[index] = match &self.pictures[index] {
                Picture::Embedded(file) => Some(self.embed(index, file)?),
                Picture::Named { from, reference } => self.link(&material.name, index, from, reference)?,
            };
        }
        Ok(self.paths[index].as_deref())
    }

    fn embed(&self, index: usize, file: &[u8]) -> Result<String> {
        let texture = crate::picture::encode(self.job, file)?;
        Ok(self.job.write_extra(&format!("{index}.{}", dc_formats::texture::EXTENSION), texture))
    }

    fn link(&self, material: &str, index: usize, from: &Source, reference: &str) -> Result<Option<String>> {
        let (job, subject) = (self.job, format!("material {material:?}: its texture {reference}"));
        let Some(found) = job.find_from(from, reference) else {
            let problem = format!("{subject} is missing; put that file beside {}", from.name());
            if !self.may_be_missing {
                return Err(job.error(format!("{problem}, or set `missing-textures = \"warn\"`")));
            }
            job.warn(problem);
            return Ok(None);
        };
        if *dc_catalog::classes::by_extension(&found.extension()) != TEXTURE && *found.class() != TEXTURE {
            return Err(job.error(format!("{subject} is not a kind of picture that can be read; save it as PNG")));
        }
        // A picture that becomes something else, such as a sprite, is encoded again for the model.
        match (*found.class() == TEXTURE).then(|| job.link(&found)).flatten() {
            Some(path) => Ok(Some(path)),
            None => self.embed(index, &job.read(&found)?).map(Some),
        }
    }
}

pub(super) fn pack_color([r, g, b]: [f32; 3], alpha: f32) -> u32 {
    u32::from_be_bytes([alpha, r, g, b].map(|channel| (channel * 255.0).round() as u8))
}

/// Turns linear light into what a picture would store, since the console multiplies the two as they are.
pub(super) fn to_srgb(color: [f32; 3]) -> [f32; 3] {
    color.map(|n| if n <= 0.003_130_8 { n * 12.92 } else { 1.055 * n.powf(1.0 / 2.4) - 0.055 })
}
