//! The converter, driven as `cargo dc build` drives it, and read back as the console reads it.

mod archives;
mod by_hand;
mod corpus;
mod folder;
mod fonts;
mod models;
mod pictures;
mod scenes;
mod settings;
mod sounds;
mod sprites;
pub mod support;

use dc_formats::mesh::{Mesh, Vertex, Vertices};
use support::Project;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<u8> = (0..width * height).flat_map(|n| pixel(n % width, n / width)).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

fn white_png() -> Vec<u8> {
    png(8, 8, |_, _| [255; 4])
}

/// What a mesh file draws, each triangle anticlockwise.
fn triangles(file: &[u8]) -> Vec<[Vertex; 3]> {
    let mut triangles = Vec::new();
    for part in Mesh::parse(file).unwrap().parts() {
        let Vertices::Float(vertices) = part.vertices() else { unreachable!() };
        for (n, &[a, b, c]) in part.strips().flat_map(|strip| strip.array_windows().enumerate()) {
            let corners = if n % 2 == 0 { [a, b, c] } else { [b, a, c] };
            triangles.push(corners.map(|index| vertices[usize::from(index)]));
        }
    }
    triangles
}

/// A triangle's area as seen from the positive end of an axis: negative if it shows its back.
fn area(triangle: &[Vertex; 3], axis: usize) -> f32 {
    let [a, b, c] = triangle.map(|vertex| [1, 2].map(|step| vertex.position[(axis + step) % 3]));
    ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
}
