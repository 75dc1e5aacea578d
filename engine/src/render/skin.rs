//! Poses skinned meshes. The result is on a grid of its own, so from there on it is drawn like a rigid mesh.

use alloc::vec::Vec;

use dc_formats::model::{Affine, Batch, Grid, Mesh, Vertex};
use dc_hal::math::Matrix;

use super::instance::{Ball, stretch};
use super::loops::{Bone, Share, fast};
use crate::math::{self, Vec3, to_affine3};

/// How much of an `i16` a posed position or normal may use. The rest is for rounding.
const RANGE: f32 = 32_700.0;
/// Stands in for the step along an axis on which a mesh is flat, so that its normals survive the grid.
const LEAST_STEP: f32 = 1e-12;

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
    for joint in mesh.joints() {
        let moved = to_affine3(&joint.matrix(nodes));
        let (axes, stretch) = (moved.matrix3, stretch(&moved.matrix3));
        // A joint that moves no vertex has no sphere to speak of.
        if joint.bounds.radius > 0.0 || joint.bounds.center != [0.0; 3] {
            let Ball { center, radius } = Ball::from(joint.bounds).placed(&moved, stretch);
            (min, max) = (min.min(center - radius), max.max(center + radius));
        }
        if bones.len() == first {
            is_mirrored = axes.determinant() < 0.0;
        }
        let origin = moved.transform_point3(source.origin.into());
        let columns = [axes.x_axis * step.x, axes.y_axis * step.y, axes.z_axis * step.z, origin];
        let normal_scale = normal_scale * if stretch > 1e-6 { 1.0 / stretch } else { 0.0 };
        bones.push(Bone {
            matrix: Matrix(columns.map(|column| column.extend(0.0).into())),
            normal_scale: normal_scale.into(),
        });
    }

    let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
    let posed_step = half.max_element().max(1e-6) * (1.0 / RANGE);
    let steps_per_unit = 1.0 / posed_step;
    for Bone { matrix: Matrix(columns), normal_scale } in &mut bones[first..] {
        for axis in 0..3 {
            columns[3][axis] -= center[axis];
            columns.iter_mut().for_each(|column| column[axis] *= steps_per_unit);
            normal_scale[axis] *= posed_step;
        }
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
        let (vertices, weights) = (&batch.vertices[start..end], &batch.weights[start..end]);
        let shares: &[Share] =
            if run.joints[0] == run.joints[1] { &[Share::Whole] } else { &[Share::First, Share::Second] };
        for (&share, joint) in shares.iter().zip(run.joints) {
            fast::skin(vertices, weights, &bones[usize::from(joint)], share, &mut room[start..=end]);
        }
        start = end;
    }
    &room[1..=start]
}
