//! The converter, driven as `cargo dc build` drives it, and read back as the console reads it.

mod corpus;
mod folder;
mod models;
mod pictures;

use std::fs;
use std::path::PathBuf;

use dc_assets::{Error, Report, convert_folder};
use dc_formats::Buffer;
use dc_formats::mesh::{Mesh, Vertex, Vertices};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// An assets folder and its output.
struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.asset("")).unwrap();
        project
    }

    fn asset(&self, name: &str) -> PathBuf {
        self.0.path().join("assets").join(name)
    }

    fn output(&self, name: &str) -> PathBuf {
        self.0.path().join("out").join(name)
    }

    fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.asset(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    fn convert(&self) -> Result<Report, Error> {
        convert_folder(&self.asset(""), &self.output(""))
    }

    fn read(&self, name: &str) -> Buffer {
        Buffer::from(&fs::read(self.output(name)).unwrap()[..])
    }

    /// Converts, and returns one of the results.
    fn result(&self, name: &str) -> Buffer {
        self.convert().unwrap();
        self.read(name)
    }

    #[track_caller]
    fn assert_fails(&self, expected: &str) {
        let message = self.convert().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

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
