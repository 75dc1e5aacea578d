//! Reads STL, binary or text.

use super::text;
use crate::model::geometry::{Corner, Face, Geometry, Smoothing};
use crate::model::scene::{Scene, limit_triangles};
use crate::{Job, Result};

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;

/// Facets' own normals are often wrong, so normals are made from the corners' order.
pub(super) fn read(job: &Job) -> Result<Scene> {
    let (file, mut scene) = (job.bytes()?, Scene::default());
    let material = scene.plain_material();
    let mut geometry = match as_text(&file) {
        Some(text) => read_text(job, &text, material)?,
        None => read_binary(&file, material).map_err(|cause| job.error(cause))?,
    };
    geometry.weld();
    scene.add_object("", geometry).map_err(|cause| job.error(cause))?;
    Ok(scene)
}

/// A binary file may start with `solid` too, but the top byte of its count is zero.
fn as_text(file: &[u8]) -> Option<String> {
    let head = dc_catalog::text::decode(&file[..file.len().min(4 * HEADER_BYTES)]);
    let is_text = text::statements(&head).next().is_some_and(|first| first.is("solid")) && !head.contains('\0');
    is_text.then(|| dc_catalog::text::decode(file))
}

fn read_binary(file: &[u8], material: usize) -> Result<Geometry, String> {
    let (&[.., a, b, c, d], facets) =
        file.split_first_chunk::<HEADER_BYTES>().ok_or("it is too short for an STL file; export it again")?;
    let (count, facets) = (u32::from_le_bytes([a, b, c, d]) as usize, facets.as_chunks::<FACET_BYTES>().0);
    let facets = facets.get(..count).ok_or_else(|| {
        format!("it is cut short: its header claims {count} triangles, and it holds {}; export it again", facets.len())
    })?;
    limit_triangles(count)?;
    let mut geometry = Geometry::default();
    for facet in facets {
        let numbers = facet.as_chunks::<4>().0.as_chunks::<3>().0;
        let points: Vec<_> = numbers[1..].iter().map(|point| point.map(f32::from_le_bytes)).collect();
        add_facet(&mut geometry, points, material)?;
    }
    Ok(geometry)
}

fn read_text(job: &Job, text: &str, material: usize) -> Result<Geometry> {
    let (mut geometry, mut points, mut is_ended) = (Geometry::default(), Vec::new(), false);
    for statement in text::statements(text) {
        let at_line = |cause: String| job.error_at(statement.line, cause);
        if statement.is("vertex") {
            let point = statement.numbers().map_err(at_line)?.try_into();
            points.push(point.map_err(|_| at_line("a vertex needs x, y and z".into()))?);
        } else if statement.is("endloop") {
            add_facet(&mut geometry, std::mem::take(&mut points), material).map_err(at_line)?;
        }
        is_ended = (is_ended && !statement.is("facet")) || statement.is("endsolid") || statement.is("end");
    }
    if is_ended { Ok(geometry) } else { Err(job.error("it is cut short before `endsolid`; export it again")) }
}

fn add_facet(geometry: &mut Geometry, points: Vec<[f32; 3]>, material: usize) -> Result<(), String> {
    let corners = (geometry.positions.len()..).take(points.len()).map(Corner::at).collect();
    geometry.faces.push(Face::new(corners, material, Smoothing::ByAngle)?);
    geometry.positions.extend(points);
    Ok(())
}
