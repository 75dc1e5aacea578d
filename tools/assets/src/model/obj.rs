//! Reads Wavefront OBJ geometry.
//!
//! The `tobj` crate gives no line numbers or smoothing groups, and lends a corner that lacks a normal or texture
//! coordinates those of the corner before it, so this reader is ours.

use std::collections::HashMap;

use super::geometry::{Corner, Face, Geometry, Smoothing, normalize};
use super::text::{self, Statement};
use crate::{Job, Result};

/// Cutting a concave face into triangles takes quadratic time at worst.
const MAX_CORNERS: usize = 10_000;

#[derive(Default)]
struct Reader {
    geometry: Geometry,
    uvs: Vec<[f32; 2]>,
    /// Exporters write zero or NaN for a degenerate face's normal, which is then as good as missing.
    normals: Vec<Option<[f32; 3]>>,
    material_numbers: HashMap<String, usize>,
    material_name: String,
    smoothing: Smoothing,
}

pub(super) fn parse(job: &Job, text: &str) -> Result<Geometry> {
    let mut reader = Reader::default();
    let mut first_undrawable = None;
    for statement in text::statements(text) {
        reader.read(&statement).map_err(|cause| job.error_at(statement.line, cause))?;
        if ["l", "p", "curv", "surf"].iter().any(|keyword| statement.is(keyword)) {
            first_undrawable.get_or_insert(statement.line);
        }
    }
    if reader.geometry.faces.is_empty() {
        return Err(job.error("it has no faces; export the model as a polygon mesh in Wavefront OBJ format"));
    }
    if let Some(line) = first_undrawable {
        job.warn_of(&job.error_at(line, "points, lines and curves are left out; only faces are drawn"));
    }
    Ok(reader.geometry)
}

impl Reader {
    fn read(&mut self, statement: &Statement) -> Result<(), String> {
        if statement.is("v") {
            let (position, color) = match statement.numbers()?[..] {
                [x, y, z] | [x, y, z, _] => ([x, y, z], [1.0; 3]),
                [x, y, z, r, g, b, ..] => ([x, y, z], [r, g, b]),
                _ => {
                    return Err("a vertex needs x, y and z, and may add red, green and blue".into());
                }
            };
            // Scanners write colours from 0 to 255.
            let range = if color.iter().any(|&channel| channel >= 2.0) { 255.0 } else { 1.0 };
            self.geometry.positions.push(position);
            self.geometry.colors.push(super::pack_color(color.map(|channel| channel / range), 1.0));
        } else if statement.is("vt") {
            self.uvs.push(match statement.numbers()?[..] {
                [u] => [u, 0.0],
                [u, v, ..] => [u, v],
                [] => return Err("vt needs u and v".into()),
            });
        } else if statement.is("vn") {
            let numbers: Result<Vec<f64>, _> = statement.words().map(str::parse).collect();
            let Ok(&[x, y, z]) = numbers.as_deref() else {
                return Err("a normal needs three numbers, written like -0.25".into());
            };
            self.normals.push(normalize([x, y, z]).map(|normal| normal.map(|n| n as f32)));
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
        if !(3..=MAX_CORNERS).contains(&corners.len()) {
            return Err(format!("a face needs from 3 to {MAX_CORNERS} corners, and this has {}", corners.len()));
        }
        let names = &mut self.geometry.material_names;
        let material = *self.material_numbers.entry(self.material_name.clone()).or_insert_with(|| {
            names.push(self.material_name.clone());
            names.len() - 1
        });
        self.geometry.faces.push(Face { corners, material, smoothing: self.smoothing });
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<Corner, String> {
        let mut fields = word.split('/');
        let position = index(fields.next().unwrap_or_default(), self.geometry.positions.len(), "vertex")?;
        let mut optional = |count, what| {
            fields.next().filter(|field| !field.is_empty()).map(|field| index(field, count, what)).transpose()
        };
        let uv = optional(self.uvs.len(), "texture coordinate")?.map(|index| self.uvs[index]);
        let normal = optional(self.normals.len(), "normal")?.and_then(|index| self.normals[index]);
        Ok(Corner { position, uv, normal })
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
