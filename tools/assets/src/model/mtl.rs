//! Reads the material libraries that an OBJ file names.

use std::collections::BTreeMap;

use dc_catalog::Source;
use dc_catalog::classes::picture::TEXTURE;

use super::text::{self, Statement};
use crate::{Error, Job, Result};

#[derive(Clone, Debug)]
pub(super) struct Material {
    diffuse: [f32; 3],
    dissolve: Option<f32>,
    transparency: f32,
    /// The texture's picture, or why there is none. That matters only if a face uses the material.
    pub texture: Option<Result<Source, String>>,
    pub uv_scale: [f32; 2],
    pub uv_offset: [f32; 2],
}

impl Default for Material {
    fn default() -> Self {
        Self {
            diffuse: [1.0; 3],
            dissolve: None,
            transparency: 0.0,
            texture: None,
            uv_scale: [1.0; 2],
            uv_offset: [0.0; 2],
        }
    }
}

impl Material {
    pub fn color(&self) -> u32 {
        // Some exporters write black beside a texture to mean that the texture replaces the colour.
        let replaced = self.texture.is_some() && self.diffuse == [0.0; 3];
        // Others write `Tr 1` to mean opaque, and nobody models what is wholly invisible.
        let from_transparency = if self.transparency < 1.0 { 1.0 - self.transparency } else { 1.0 };
        super::pack_color(if replaced { [1.0; 3] } else { self.diffuse }, self.dissolve.unwrap_or(from_transparency))
    }

    fn apply(&mut self, statement: &Statement, library: &Source, job: &Job) -> Result<(), String> {
        let last_number = || text::number(statement.words().last().unwrap_or_default());
        if statement.is("Kd") {
            self.diffuse = match statement.numbers()?[..] {
                [grey] => [grey; 3],
                [r, g, b, ..] => [r, g, b],
                _ => return Err("Kd needs a red, a green and a blue".into()),
            };
        } else if statement.is("d") {
            self.dissolve = Some(last_number()?);
        } else if statement.is("Tr") {
            self.transparency = last_number()?;
        } else if statement.is("map_Kd") {
            let reference = self.take_map_options(statement.rest());
            self.texture = (!reference.is_empty()).then(|| find_texture(reference, library, job));
        }
        Ok(())
    }

    /// Reads options such as `-s 2 2 1`, and returns the file name after them.
    fn take_map_options<'a>(&mut self, mut rest: &'a str) -> &'a str {
        loop {
            let (option, after) = text::first_word(rest);
            if !option.starts_with('-') || after.is_empty() {
                return rest;
            }
            // Every option has one argument, and some have further numbers.
            let (first, after) = text::first_word(after);
            let mut numbers = Vec::from_iter(text::number(first));
            rest = after;
            while let (word, after) = text::first_word(rest)
                && let Ok(number) = text::number(word)
            {
                numbers.push(number);
                rest = after;
            }
            let pair = match option {
                "-s" => &mut self.uv_scale,
                "-o" => &mut self.uv_offset,
                _ => continue,
            };
            pair.iter_mut().zip(numbers).for_each(|(slot, number)| *slot = number);
        }
    }
}

fn find_texture(reference: &str, library: &Source, job: &Job) -> Result<Source, String> {
    let library_name = library.name();
    let Some(found) = job.find_from(library, reference) else {
        return Err(format!(
            "its texture {reference} is missing; put that file beside {library_name}, or correct map_Kd there"
        ));
    };
    Some(found).filter(|found| *found.class() == TEXTURE && found.output_name().is_some()).ok_or_else(|| {
        format!("its texture {reference} is not a PNG or JPEG; save it as one, and correct map_Kd in {library_name}")
    })
}

#[derive(Debug, Default)]
pub(super) struct Libraries {
    pub materials: BTreeMap<String, Material>,
    /// Those that the model names and the assets lack.
    pub missing: Vec<String>,
}

impl Libraries {
    pub fn load(job: &Job, model_text: &str) -> Result<Self> {
        let mut libraries = Self::default();
        let mut loaded = Vec::new();
        for statement in text::statements(model_text).filter(|statement| statement.is("mtllib")) {
            // The format separates several names by spaces, but a space within one name is commoner.
            let find = |name| job.find(name);
            let found: Vec<_> = match find(statement.rest()) {
                Some(library) => vec![library],
                None => statement.words().filter_map(find).collect(),
            };
            if found.is_empty() {
                libraries.missing.push(statement.rest().to_owned());
            }
            for library in found {
                if !loaded.contains(&library.name().to_owned()) {
                    loaded.push(library.name().to_owned());
                    libraries.read(&library, job)?;
                }
            }
        }
        Ok(libraries)
    }

    fn read(&mut self, library: &Source, job: &Job) -> Result<()> {
        let text = job.read_text(library)?;
        let mut current = None;
        for statement in text::statements(&text) {
            if statement.is("newmtl") {
                current = Some(self.materials.entry(statement.rest().to_owned()).or_default());
            } else if let Some(material) = &mut current {
                let applied = material.apply(&statement, library, job);
                applied.map_err(|cause| Error::at_line(library.path(), statement.line, cause))?;
            }
        }
        Ok(())
    }
}
