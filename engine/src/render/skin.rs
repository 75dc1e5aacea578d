//! Poses skinned meshes. The result is on a grid of its own, so from there on it is drawn like a rigid mesh.

use alloc::vec::Vec;

use dc_formats::model::{Affine, Batch, Grid, Mesh, Vertex};
use dc_hal::cache::{self, LINE};
use dc_hal::math::Matrix;

use super::instance::{Ball, stretch};
use super::loops::{Bone, fast};
use crate::math::{self, Vec3, to_affine3};

/// How much of an `i16` a posed position or normal may use. The rest is for rounding.
const RANGE: f32 = 32_700.0;
/// Stands in for the step along an axis on which a mesh is flat, so that its normals survive the grid.
const LEAST_STEP: f32 = 1e-12;
/// Two joints whose scales differ by less than this share count as the same size, within what [`RANGE`] leaves over.
const ALIKE: f32 = 1e-3;
const PER_WEIGHT: f32 = 1.0 / 255.0;

/// Where a skinned mesh is within its model.
pub(super) struct Pose {
    pub ball: Ball,
    pub grid: Grid<3>,
    pub is_mirrored: bool,
}

/// Adds a bone for each of a mesh's joints, given where the model's nodes are.
#[inline(never)]
pub(super) fn add_bones(mesh: &Mesh<'_>, nodes: &[Affine], bones: &mut Vec<Bone>) -> Pose {
    let (first, source) = (bones.len(), mesh.grid());
    let step = Vec3::from(source.step).map(|step| if step.abs() > LEAST_STEP { step } else { LEAST_STEP });
    let (mut min, mut max, mut is_mirrored) = (Vec3::MAX, Vec3::MIN, false);
    let normal_scale = step.recip() * (RANGE / Vertex::NORMAL_SCALE);
    bones.reserve(mesh.joints().len());
    for joint in mesh.joints() {
        // Memory takes one line at a time, so the next joint's and the new bone's are asked for between the sums.
        let next = core::ptr::from_ref(joint).wrapping_add(1).cast::<u8>();
        let room = bones.as_ptr_range().end.cast::<u8>();
        cache::prefetch(next.wrapping_add(LINE));
        let moved = to_affine3(&joint.matrix(nodes));
        cache::prefetch(room.wrapping_add(LINE));
        let (axes, stretch) = (moved.matrix3, stretch(&moved.matrix3));
        cache::prefetch(next.wrapping_add(2 * LINE));
        // A joint that moves no vertex has no sphere to speak of.
        if joint.bounds.radius > 0.0 || joint.bounds.center != [0.0; 3] {
            let Ball { center, radius } = Ball::from(joint.bounds).placed(&moved, stretch);
            // Unlike `min` and `max`, these take one comparison each.
            let (low, high) = (center - radius, center + radius);
            (min, max) = (Vec3::select(low.cmplt(min), low, min), Vec3::select(high.cmpgt(max), high, max));
        }
        cache::prefetch(room.wrapping_add(2 * LINE));
        if bones.len() == first {
            is_mirrored = axes.determinant() < 0.0;
        }
        let origin = moved.transform_point3(source.origin.into());
        cache::prefetch(room.wrapping_add(3 * LINE));
        let column = |vector: Vec3, w: f32| [vector.x, vector.y, vector.z, w];
        let (x, y, z) = (axes.x_axis * step.x, axes.y_axis * step.y, axes.z_axis * step.z);
        let normal_scale = normal_scale * if stretch > 1e-6 { 1.0 / stretch } else { 0.0 };
        bones.push(Bone {
            matrix: Matrix([column(x, 0.0), column(y, 0.0), column(z, 0.0), column(origin, 1.0)]),
            normal_scale: normal_scale.into(),
        });
    }

    let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
    let posed_step = half.max_element().max(1e-6) * (1.0 / RANGE);
    let steps_per_unit = 1.0 / posed_step;
    for Bone { matrix: Matrix(columns), normal_scale } in &mut bones[first..] {
        let [x, y, z, origin] = columns;
        for (column, offset) in [(x, Vec3::ZERO), (y, Vec3::ZERO), (z, Vec3::ZERO), (origin, center)] {
            ((Vec3::from_slice(column) - offset) * steps_per_unit).write_to_slice(column);
        }
        *normal_scale = (Vec3::from(*normal_scale) * posed_step).into();
    }
    let grid = Grid { origin: center.into(), step: [posed_step; 3] };
    Pose { ball: Ball { center, radius: math::length(half) }, grid, is_mirrored }
}

/// Poses a batch in `room`, after a spare vertex.
#[inline(never)]
pub(super) fn pose<'a>(batch: &Batch<'_>, bones: &[Bone], room: &'a mut [Vertex]) -> &'a [Vertex] {
    let mut start = 0;
    for run in batch.runs {
        let end = start + usize::from(run.len);
        let (vertices, posed) = (&batch.vertices[start..end], &mut room[start..=end]);
        let (first, second) = (&bones[usize::from(run.joints[0])], &bones[usize::from(run.joints[1])]);
        let weights = &batch.weights[start..end];
        cache::prefetch(&raw const second.normal_scale);
        fast::place(vertices, first, posed);
        if run.joints[0] != run.joints[1] {
            let [own, other] = [first.normal_scale[0], second.normal_scale[0]];
            if (other - own).abs() <= own.abs() * ALIKE {
                cache::prefetch(weights.as_ptr());
                fast::pull(vertices, weights, &way(&first.matrix, &second.matrix, first), posed);
            } else {
                pull_unlike(vertices, weights, [first, second], posed);
            }
        }
        start = end;
    }
    &room[1..=start]
}

/// Takes a vertex that one matrix has placed to where another would, by one step of its weight.
#[inline(always)]
fn way(Matrix(from): &Matrix, Matrix(to): &Matrix, scaled_as: &Bone) -> Bone {
    let step = |column: usize, row: usize| (to[column][row] - from[column][row]) * PER_WEIGHT;
    let column = |n: usize| [step(n, 0), step(n, 1), step(n, 2), 0.0];
    Bone { matrix: Matrix([column(0), column(1), column(2), column(3)]), normal_scale: scaled_as.normal_scale }
}

/// Joints of different sizes need different scales for their normals, so one's share is taken off and the other's added.
#[cold]
#[inline(never)]
fn pull_unlike(vertices: &[Vertex], weights: &[u8], [first, second]: [&Bone; 2], posed: &mut [Vertex]) {
    const NOTHING: Matrix = Matrix([[0.0; 4]; 4]);
    for bone in &[way(&first.matrix, &NOTHING, first), way(&NOTHING, &second.matrix, second)] {
        fast::pull(vertices, weights, bone, posed);
    }
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use core::array::from_fn;

    use bytemuck::Zeroable;
    use dc_formats::model::{self, Bounds, Builder, Joint, Model, Run, Sphere, Transform};

    use super::*;
    use crate::math::Random;

    #[test]
    fn a_pose_is_the_blend_of_its_joints_whatever_their_sizes() {
        let mut random = Random::new(7);
        for round in 0..200 {
            let vertices: [Vertex; 12] = from_fn(|_| Vertex {
                position: from_fn(|_| random.bits() as i16),
                normal: (random.direction() * Vertex::NORMAL_SCALE).to_array().map(|n| n as i16),
                uv: [0; 2],
            });
            let weights: [u8; 12] = from_fn(|_| random.bits() as u8);
            let runs = [[0, 1], [1, 1], [1, 0]].map(|joints| Run { joints, len: 4 });
            let (bounds, uv_grid) =
                (Sphere { center: [0.0; 3], radius: 2.0 }, Grid { origin: [0.0; 2], step: [0.0; 2] });
            let strip_bytes = &[3, 0, 1, 2];
            let batch = Batch {
                bounds,
                uv_grid,
                vertices: &vertices,
                colors: &[],
                runs: &runs,
                weights: &weights,
                strip_bytes,
            };

            let (mut builder, whole) = (Builder::new(), Bounds { min: [-1.0; 3], max: [1.0; 3] });
            let material = builder.add_material(model::Material::new("", 0, None));
            builder.add_part(material, [batch]);
            let grid = Grid { origin: [0.1; 3], step: from_fn(|_| random.between(1e-5, 3e-5)) };
            let mesh = builder.add_mesh(
                whole,
                grid,
                &[0, 1].map(|node| Joint { inverse_bind: Affine::IDENTITY, bounds, node }),
            );
            _ = [Some(mesh), None].map(|mesh| builder.add_node("", None, mesh, Transform::IDENTITY));
            let file = builder.finish(whole).unwrap();
            let mesh = Model::parse(&file).unwrap().mesh(0);

            let turns = [(); 2].map(|()| math::rotation(random.direction(), random.between(0.0, 6.0)));
            let nodes = turns.map(|turn| {
                let scale = [if round % 2 == 0 { 1.5 } else { random.between(0.3, 2.0) }; 3];
                Transform { translation: random.direction().into(), rotation: turn.into(), scale }.to_affine()
            });
            let (mut bones, mut room) = (Vec::new(), [Vertex::zeroed(); 13]);
            let grid = add_bones(&mesh, &nodes, &mut bones).grid;
            let posed = pose(&batch, &bones, &mut room);
            for (index, expected) in mesh.positions(batch, 0, &nodes).enumerate() {
                assert!(Vec3::from(grid.point(posed[index].position)).abs_diff_eq(expected.into(), 1e-3));
                let normal = |vertex: &Vertex| Vec3::from(vertex.normal.map(f32::from)) / Vertex::NORMAL_SCALE;
                let [from, to] =
                    runs[index / 4].joints.map(|joint| turns[usize::from(joint)] * normal(&vertices[index]));
                assert!(normal(&posed[index]).abs_diff_eq(from.lerp(to, f32::from(weights[index]) / 255.0), 5e-3));
            }
        }
    }
}
