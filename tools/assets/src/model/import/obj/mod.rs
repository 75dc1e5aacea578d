//! Reads Wavefront OBJ.
//!
//! The `tobj` crate gives no line numbers or smoothing groups, and lends a corner that lacks a normal or texture
//! coordinates those of the corner before it, so this reader is ours.

mod mtl;

use std::collections::HashMap;

use super::text::{self, Statement};
use crate::model::geometry::{Corner, Face, Geometry, Smoothing};
use crate::model::material::pack_color;
use crate::model::scene::Scene;
use crate::{Job, Result};
use mtl::Libraries;

struct Reader {
    parse_number: fn(&str) -> Option<f32>,
    geometry: Geometry,
    /// One for each position.
    colors: Vec<u32>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    material_names: Vec<String>,
    material_numbers: HashMap<String, usize>,
    material_name: String,
    smoothing: Smoothing,
}

/// OBJ has no transforms, so its objects and groups make one mesh.
pub(in crate::model) fn read(job: &Job, parse_number: fn(&str) -> Option<f32>) -> Result<Scene> {
    let text = job.text()?;
    let libraries = Libraries::load(job, &text)?;
    let mut reader = Reader::new(parse_number);
    let mut first_undrawable = None;
    for statement in text::statements(&text) {
        reader.read(&statement).map_err(|cause| {
            let is_unfinished = statement.line > text.matches('\n').count();
            let hint = if is_unfinished { " (the file stops within this line, so it may be cut short)" } else { "" };
            job.error_at(statement.line, cause + hint)
        })?;
        if ["l", "p", "curv", "surf"].iter().any(|keyword| statement.is(keyword)) {
            first_undrawable.get_or_insert(statement.line);
        }
    }
    if let Some(line) = first_undrawable {
        job.warn_of(&job.error_at(line, super::LINES_LEFT_OUT));
    } else if !text.ends_with('\n') && reader.awaits_faces() {
        return Err(job.error(
            "it is cut short: it stops within a line, and no face uses its last vertex; export it again, or end that line",
        ));
    }
    let mut scene = Scene::default();
    libraries.add_materials(job, &reader.material_names, &mut scene);
    scene.add_object("", reader.geometry).map_err(|cause| job.error(cause))?;
    Ok(scene)
}

impl Reader {
    fn new(parse_number: fn(&str) -> Option<f32>) -> Self {
        Self {
            parse_number,
            geometry: Geometry::default(),
            colors: Vec::new(),
            uvs: Vec::new(),
            normals: Vec::new(),
            material_names: Vec::new(),
            material_numbers: HashMap::new(),
            material_name: String::new(),
            smoothing: Smoothing::default(),
        }
    }

    /// OBJ has no end mark, but exporters write an object's faces after its vertices.
    fn awaits_faces(&self) -> bool {
        let mut corners = self.geometry.faces.iter().flat_map(|face| &face.corners);
        self.geometry.positions.len().checked_sub(1).is_some_and(|last| corners.all(|corner| corner.position != last))
    }

    fn numbers(&self, statement: &Statement) -> Result<Vec<f32>, String> {
        statement.words().map(|word| text::finite((self.parse_number)(word), word)).collect()
    }

    fn read(&mut self, statement: &Statement) -> Result<(), String> {
        if statement.is("v") {
            let (position, color) = match self.numbers(statement)?[..] {
                [x, y, z] | [x, y, z, _] => ([x, y, z], [1.0; 3]),
                [x, y, z, r, g, b, ..] => ([x, y, z], [r, g, b]),
                _ => return Err("a vertex needs x, y and z, and may add red, green and blue".into()),
            };
            // Scanners write colours from 0 to 255.
            let range = if color.iter().any(|&channel| channel >= 2.0) { 255.0 } else { 1.0 };
            self.geometry.positions.push(position);
            self.colors.push(pack_color(color.map(|channel| channel / range), 1.0));
        } else if statement.is("vt") {
            self.uvs.push(match self.numbers(statement)?[..] {
                [u] => [u, 0.0],
                [u, v, ..] => [u, v],
                [] => return Err("vt needs u and v".into()),
            });
        } else if statement.is("vn") {
            // Exporters write NaN for a degenerate face's normal.
            let numbers: Option<Vec<f32>> = statement.words().map(self.parse_number).collect();
            let normal = numbers.and_then(|numbers| numbers.try_into().ok());
            self.normals.push(normal.ok_or("a normal needs three numbers, written like -0.25")?);
        } else if statement.is("f") {
            self.add_face(statement)?;
        } else if statement.is("usemtl") {
            statement.rest().clone_into(&mut self.material_name);
        } else if statement.is("s") {
            let word = statement.words().next().unwrap_or_default();
            let group = word.parse().unwrap_or(u64::from(word.eq_ignore_ascii_case("on")));
            self.smoothing = if group == 0 { Smoothing::Flat } else { Smoothing::Group(group) };
        }
        Ok(())
    }

    fn add_face(&mut self, statement: &Statement) -> Result<(), String> {
        let corners = statement.words().map(|word| self.corner(word)).collect::<Result<Vec<_>, _>>()?;
        let material = *self.material_numbers.entry(self.material_name.clone()).or_insert_with(|| {
            self.material_names.push(self.material_name.clone());
            self.material_names.len() - 1
        });
        self.geometry.faces.push(Face::new(corners, material, self.smoothing)?);
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<Corner, String> {
        let mut fields = word.split('/');
        let position = index(fields.next().unwrap_or_default(), self.geometry.positions.len(), "vertex")?;
        let mut optional = |count, what| {
            fields.next().filter(|field| !field.is_empty()).map(|field| index(field, count, what)).transpose()
        };
        let uv = optional(self.uvs.len(), "texture coordinate")?.map_or([0.0; 2], |index| self.uvs[index]);
        let normal = optional(self.normals.len(), "normal")?.map_or([0.0; 3], |index| self.normals[index]);
        Ok(Corner { position, uv, normal, color: self.colors[position] })
    }
}

/// Indices count from one, or backwards from the latest when negative.
fn index(field: &str, count: usize, what: &str) -> Result<usize, String> {
    let number: isize = field.parse().map_err(|_| {
        format!("{:?} is not a {what} number; a corner looks like 1, 1/2, 1//3 or 1/2/3", text::shorten(field))
    })?;
    let index = if number < 0 { count.checked_add_signed(number) } else { number.unsigned_abs().checked_sub(1) };
    index.filter(|&index| index < count).ok_or_else(|| {
        format!("the face uses {what} {number}, but the lines above define {count}; export the model again")
    })
}
