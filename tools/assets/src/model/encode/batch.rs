//! Turns a group of triangles into a batch's arrays.

use std::collections::{HashMap, HashSet};

use dc_formats::model::{Batch, Grid, Run, Sphere, Vertex};

use super::{Point, quantise, strips};
use crate::model::geometry::WHITE;

pub(super) struct OwnedBatch {
    bounds: Sphere,
    uv_grid: Grid<2>,
    vertices: Vec<Vertex>,
    colors: Vec<u32>,
    runs: Vec<Run>,
    weights: Vec<u8>,
    strip_bytes: Vec<u8>,
}

impl OwnedBatch {
    pub fn new(all_points: &[Point], triangles: &[[u32; 3]], grid: &Grid<3>, is_skinned: bool) -> Self {
        let strips = strips::stripify(triangles);
        let mut seen = HashSet::new();
        let mut order: Vec<u32> = strips.iter().flatten().copied().filter(|&number| seen.insert(number)).collect();
        order.sort_by_key(|&number| all_points[number as usize].influence.joints);
        let indices: HashMap<u32, u8> = order.iter().copied().zip(0..=u8::MAX).collect();
        let mut strip_bytes = Vec::new();
        for strip in &strips {
            strip_bytes.push(strip.len() as u8);
            strip_bytes.extend(strip.iter().map(|number| indices[number]));
        }

        let points: Vec<Point> = order.iter().map(|&number| all_points[number as usize]).collect();
        let uv = |point: &Point| point.uv.map(f32::from_bits);
        let uv_grid = quantise::grid(points.iter().map(uv));
        let vertex = |point: &Point| Vertex {
            position: point.position,
            normal: point.normal,
            uv: quantise::snap(&uv_grid, uv(point)),
        };
        let colored = if points.iter().all(|point| point.color == WHITE) { &[] } else { &points[..] };
        let skinned = if is_skinned { &points[..] } else { &[] };
        let runs = skinned.chunk_by(|a, b| a.influence.joints == b.influence.joints);
        Self {
            bounds: quantise::sphere(&points.iter().map(|point| grid.point(point.position)).collect::<Vec<_>>()),
            uv_grid,
            vertices: points.iter().map(vertex).collect(),
            colors: colored.iter().map(|point| point.color).collect(),
            runs: runs.map(|run| Run { joints: run[0].influence.joints, len: run.len() as u16 }).collect(),
            weights: skinned.iter().map(|point| point.influence.weight).collect(),
            strip_bytes,
        }
    }

    pub fn borrow(&self) -> Batch<'_> {
        let Self { bounds, uv_grid, vertices, colors, runs, weights, strip_bytes } = self;
        Batch { bounds: *bounds, uv_grid: *uv_grid, vertices, colors, runs, weights, strip_bytes }
    }
}
