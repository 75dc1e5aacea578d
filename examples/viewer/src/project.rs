//! Skins, projects and lights one batch of vertices.

use core::array::from_fn;

use dc_formats::model::{self, Affine, Batch, Material, Mesh};
use dc_hal::math::{self, Matrix};
use dc_pvr::{Color, Vertex};

use crate::camera::{Camera, Fit};
use crate::light::{Lights, shade};

/// An animation may stray from the camera's ball between the moments that were fitted into it.
const NEAREST: f32 = 0.1;

pub struct Projector<'a> {
    pub camera: &'a Camera,
    pub view: Matrix,
    pub fit: Fit,
    pub placements: &'a [Affine],
}

/// What takes a mesh's stored vertices to the screen, for one node or joint.
struct Space {
    matrix: Matrix,
    lights: Lights,
}

/// x, y and w before the division, and how squarely the vertex faces each light. All five blend between joints.
type Sample = [f32; 5];

impl Projector<'_> {
    pub fn project(&self, node: usize, mesh: Mesh<'_>, batch: Batch<'_>, material: &Material<'_>, out: &mut [Vertex]) {
        let mut finish = |n: usize, vertex: &model::Vertex, [x, y, w, sun, glow]: Sample| {
            let depth = 1.0 / if w > NEAREST { w } else { NEAREST };
            let color = shade([sun, glow], batch.colors.get(n).copied().unwrap_or(!0), Color(material.color));
            out[n] = Vertex::new(x * depth, y * depth, depth).with_uv(batch.uv_grid.point(vertex.uv)).with_color(color);
        };
        let mut vertices = batch.vertices.iter().enumerate();
        for run in batch.runs {
            let [first, second] =
                run.joints.map(|joint| self.space(mesh, mesh.joints()[usize::from(joint)].matrix(self.placements)));
            math::load_matrix(&first.matrix);
            for (n, vertex) in vertices.by_ref().take(run.len.into()) {
                let (from, to) =
                    (first.sample(vertex, math::transform), second.sample(vertex, |p| second.matrix.transform(p)));
                let share = f32::from(batch.weights[n]) * (1.0 / 255.0);
                finish(n, vertex, from_fn(|k| from[k] + (to[k] - from[k]) * share));
            }
        }
        if batch.runs.is_empty() {
            let space = self.space(mesh, self.placements[node]);
            math::load_matrix(&space.matrix);
            vertices.for_each(|(n, vertex)| finish(n, vertex, space.sample(vertex, math::transform)));
        }
    }

    fn space(&self, mesh: Mesh<'_>, placement: Affine) -> Space {
        let Affine(columns) = self.fit.place(placement * mesh.grid().to_affine());
        let fitted = Matrix(from_fn(|n| [columns[n][0], columns[n][1], columns[n][2], if n == 3 { 1.0 } else { 0.0 }]));
        Space { matrix: self.view * fitted, lights: Lights::new(self.camera, &placement) }
    }
}

impl Space {
    #[inline(always)]
    fn sample(&self, vertex: &model::Vertex, transform: impl Fn([f32; 4]) -> [f32; 4]) -> Sample {
        let [x, y, z] = vertex.position.map(f32::from);
        let ([x, y, _, w], [sun, glow]) = (transform([x, y, z, 1.0]), self.lights.facing(vertex));
        [x, y, w, sun, glow]
    }
}
