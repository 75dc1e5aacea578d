//! Models and textures for the tests and the drawing benchmarks, made in code.

#![no_std]

extern crate alloc;

use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};

use dc_engine::asset::{Model, Texture};
use dc_engine::cache::{Shape, ShapeVertex};
use dc_engine::formats::model::{
    self, Affine, Batch, Bounds, Builder, Grid, Joint, Keys, RotationKey, Run, Sphere, Track,
};
use dc_engine::prelude::*;
use dc_engine::pvr::PixelFormat;

const SLICES: usize = 20;
const RINGS: usize = 21;
/// A skinned ball has a joint at every other ring, from the top.
const JOINTS: usize = RINGS / 2 + 2;

/// A square from −1 to 1 that faces +Z, of so many cells a side.
pub fn square(cache: &Cache, cells: u16, color: Color) -> Result<Handle<Model>, Error> {
    let side = cells + 1;
    let vertex = |n: u16| {
        let uv = vec2((n % side).into(), (n / side).into()) / f32::from(cells);
        ShapeVertex { color, ..ShapeVertex::new(vec3(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0), Vec3::Z, uv) }
    };
    let corners = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    let triangles: Vec<_> = corners.flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]]).collect();
    cache.add_shape("square", &Shape::new(&(0..side * side).map(vertex).collect::<Vec<_>>(), &triangles))
}

/// Has `colors[0]` at the top left and the bottom right.
pub fn checker(cache: &Cache, cells: u32, colors: [Color; 2]) -> Result<Handle<Texture>, Error> {
    let canvas = cache.add_canvas("checker", 64, 64, PixelFormat::Argb1555)?;
    let size = 64 / cells;
    canvas.draw(|pixels| {
        for (x, y) in (0..cells * cells).map(|cell| (cell % cells, cell / cells)) {
            pixels.fill_rect([x, y].map(|n| (n * size) as i32), [size; 2], colors[((x + y) % 2) as usize]);
        }
    });
    Ok(canvas.texture().clone())
}

/// The file of a ball of radius one and 800 triangles, with 462 vertices in two batches and 840 in its strips.
///
/// If it is skinned, every vertex follows two joints, and its clip `bend` turns all but the first by 0.1 about Z.
pub fn ball(is_skinned: bool) -> dc_engine::formats::Buffer {
    const GRID: Grid<3> = Grid { origin: [0.0; 3], step: [1.0 / 16384.0; 3] };
    const BOUNDS: Bounds = Bounds { min: [-1.0; 3], max: [1.0; 3] };
    let vertex = |ring: usize, slice: usize| {
        let (u, v) = (slice as f32 / SLICES as f32, ring as f32 / (RINGS - 1) as f32);
        let ((sin, cos), (width, y)) = (math::sin_cos(u * TAU), math::sin_cos(v * PI));
        let scaled = |scale: f32| [sin * width, y, cos * width].map(|n| (n * scale) as i16);
        model::Vertex { position: scaled(16384.0), normal: scaled(32767.0), uv: [u, v].map(|n| (n * 16384.0) as i16) }
    };
    let strip = |ring: usize| (0..2 * (SLICES + 1)).map(move |n| ((ring + n % 2) * (SLICES + 1) + n / 2) as u8);
    let strips: Vec<_> =
        (0..RINGS / 2).flat_map(|ring| [2 * (SLICES as u8 + 1)].into_iter().chain(strip(ring))).collect();
    let halves = [0..RINGS / 2 + 1, RINGS / 2..RINGS].map(|rings| {
        let places = rings.clone().flat_map(|ring| (0..=SLICES).map(move |slice| (ring, slice)));
        let vertices: Vec<_> = places.clone().map(|(ring, slice)| vertex(ring, slice)).collect();
        let weights: Vec<_> = places.filter(|_| is_skinned).map(|(ring, _)| [64, 191][ring % 2]).collect();
        let run = |ring: usize| {
            let len = (rings.end - ring).min(2) * (SLICES + 1);
            Run { joints: [ring as u16 / 2, ring as u16 / 2 + 1], len: len as u16 }
        };
        (vertices, weights, rings.clone().step_by(2).filter(|_| is_skinned).map(run).collect::<Vec<_>>())
    });
    let whole = Sphere { center: [0.0; 3], radius: 1.0 };

    let mut builder = Builder::new();
    let material = builder.add_material(model::Material::new("", Color::WHITE.0, None));
    builder.add_part(
        material,
        halves.iter().map(|(vertices, weights, runs)| Batch {
            bounds: whole,
            uv_grid: Grid { origin: [0.0; 2], step: [1.0 / 16384.0; 2] },
            vertices,
            colors: &[],
            runs,
            weights,
            strip_bytes: &strips,
        }),
    );
    let joint = |node| Joint { inverse_bind: Affine::IDENTITY, bounds: whole, node };
    let joints: Vec<_> = (0..JOINTS as u32).filter(|_| is_skinned).map(joint).collect();
    let mesh = builder.add_mesh(BOUNDS, GRID, &joints);
    builder.add_node("ball", None, Some(mesh), model::Transform::IDENTITY);
    for parent in 0..joints.len().saturating_sub(1) {
        builder.add_node("joint", Some(parent), None, model::Transform::IDENTITY);
    }
    let keys = [0.0, 1.0].map(|time| RotationKey { time, value: [0, 0, 1638, 32726] });
    builder.add_animation("bend", 1.0, (1..joints.len()).map(|node| Track { node, keys: Keys::Rotation(&keys) }));
    builder.finish(BOUNDS).unwrap()
}
