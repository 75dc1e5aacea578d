//! Reads the material libraries that an OBJ file names.

use std::collections::BTreeMap;

use dc_catalog::Source;
use dc_formats::model::Wrap;
use glam::Affine2;

use crate::model::import::text::{self, Statement};
use crate::model::material::{Material, Picture};
use crate::model::scene::Scene;
use crate::{Error, Job, Result};

/// What the statements after one `newmtl` say.
struct Definition {
    material: Material,
    dissolve: Option<f32>,
    transparency: f32,
    picture: Option<Picture>,
    uv_scale: [f32; 2],
    uv_offset: [f32; 2],
    is_from_blender: bool,
}

impl Definition {
    fn new(name: &str) -> Self {
        Self {
            material: Material::named(name),
            dissolve: None,
            transparency: 0.0,
            picture: None,
            uv_scale: [1.0; 2],
            uv_offset: [0.0; 2],
            is_from_blender: false,
        }
    }

    fn add_to(&self, scene: &mut Scene) {
        // Some exporters write black beside a texture to mean that the texture replaces the colour.
        let is_replaced = self.picture.is_some() && self.material.color == [0.0; 3];
        // Others write `Tr 1` to mean opaque, and nobody models what is wholly invisible.
        let from_transparency = if self.transparency < 1.0 { 1.0 - self.transparency } else { 1.0 };
        let mut material = Material {
            color: if is_replaced { [1.0; 3] } else { self.material.color },
            alpha: self.dissolve.unwrap_or(from_transparency),
            picture: self.picture.clone().map(|picture| scene.add_picture(picture)),
            uv_transform: Affine2::from_scale_angle_translation(self.uv_scale.into(), 0.0, self.uv_offset.into()),
            ..self.material.clone()
        };
        if self.is_from_blender {
            material.convert_linear_colors();
        }
        scene.add_material(material);
    }

    fn apply(&mut self, statement: &Statement, library: &Source) -> Result<(), String> {
        let last_number = || text::number(statement.words().last().unwrap_or_default());
        let color = || match statement.numbers()?[..] {
            [grey] => Ok([grey; 3]),
            [r, g, b, ..] => Ok([r, g, b]),
            _ => Err(String::from("a colour needs a red, a green and a blue")),
        };
        if statement.is("Kd") {
            self.material.color = color()?;
        } else if statement.is("Ke") {
            self.material.emission = color()?;
        } else if statement.is("d") {
            self.dissolve = Some(last_number()?);
        } else if statement.is("Tr") {
            self.transparency = last_number()?;
        } else if statement.is("map_Kd") {
            let reference = self.take_map_options(statement.rest()).to_owned();
            self.picture = (!reference.is_empty()).then(|| Picture::Named { from: library.clone(), reference });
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
            if option == "-clamp" && first.eq_ignore_ascii_case("on") {
                self.material.wrap = [Wrap::Clamp; 2];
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

#[derive(Default)]
pub(super) struct Libraries {
    definitions: BTreeMap<String, Definition>,
    /// Those that the model names and the assets lack.
    missing: Vec<String>,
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

    /// Adds one material for each name, in order.
    pub fn add_materials(&self, job: &Job, names: &[String], scene: &mut Scene) {
        for name in names {
            self.definitions.get(name).unwrap_or(&Definition::new(name)).add_to(scene);
        }
        let is_undefined = |name: &&String| !name.is_empty() && !self.definitions.contains_key(*name);
        let Some(name) = names.iter().find(is_undefined) else { return };
        let cure = match self.missing.first() {
            Some(library) => format!("put {library} beside the model"),
            None => "define it in the MTL file that the model's mtllib line names".into(),
        };
        job.warn(format!("material {name:?} is not defined, so it is plain white; {cure}"));
    }

    fn read(&mut self, library: &Source, job: &Job) -> Result<()> {
        let text = job.read_text(library)?;
        let (is_from_blender, mut current) = (text.starts_with("# Blender "), None);
        for statement in text::statements(&text) {
            if statement.is("newmtl") {
                let name = statement.rest();
                let new = || Definition { is_from_blender, ..Definition::new(name) };
                current = Some(self.definitions.entry(name.to_owned()).or_insert_with(new));
            } else if let Some(material) = &mut current {
                let applied = material.apply(&statement, library);
                applied.map_err(|cause| Error::at_line(library.path(), statement.line, cause))?;
            }
        }
        Ok(())
    }
}
