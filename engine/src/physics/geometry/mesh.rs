//! Triangles to collide with.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::fmt;

use dc_formats::model::{Affine, Model};

use super::Bounds;
use super::bvh::{Bvh, Corners};
use crate::math::{Affine3, Mat3, Vec3, round, vec3};

/// The triangles of a mesh collider, indexed for searching. Clones share them.
///
/// Corners move to the nearest point of a grid whose step is at most a 32,000th of the mesh's longest side.
/// Triangles are solid from both sides.
#[derive(Clone)]
pub struct TriangleMesh(Arc<Indexed>);

struct Indexed {
    bvh: Bvh,
    origin: Vec3,
    step: f32,
}

/// A mesh that lasts only while a collider has it.
pub(crate) struct WeakMesh(Weak<Indexed>);

/// Why triangles cannot be a [`TriangleMesh`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeshError {
    /// None of them has an area.
    Empty,
    /// There are more than [`TriangleMesh::MAX_TRIANGLES`].
    TooLarge,
    /// A corner is not a number, or is over a million units out.
    BadCorner,
}

impl MeshError {
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::Empty => "has no triangles to collide with; give it a box, sphere or capsule collider",
            Self::TooLarge => "has over 65,535 triangles to collide with; split it, or collide with a simpler model",
            Self::BadCorner => "has a corner that is not a number, or is over a million units from the origin",
        }
    }
}

impl fmt::Display for MeshError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the mesh {}", self.message())
    }
}

impl core::error::Error for MeshError {}

impl TriangleMesh {
    /// The most that one mesh holds.
    pub const MAX_TRIANGLES: usize = 65_535;

    /// Indexes triangles, leaving out those that have no area.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self, MeshError> {
        Self::index(&triangles.into_iter().take(Self::MAX_TRIANGLES + 1).collect::<Vec<_>>())
    }

    /// Indexes all the triangles of a model, at rest.
    pub fn from_model(model: &Model<'_>) -> Result<Self, MeshError> {
        let count = model.triangle_count();
        if count > Self::MAX_TRIANGLES {
            return Err(MeshError::TooLarge);
        }
        let pose: Vec<_> = model.nodes().map(|node| node.rest()).collect();
        let mut placements = alloc::vec![Affine::IDENTITY; pose.len()];
        model.place(&pose, &mut placements);

        let (mut triangles, mut points) = (Vec::with_capacity(count), Vec::new());
        for node in model.nodes() {
            let Some(mesh) = node.mesh().map(|mesh| model.mesh(mesh)) else { continue };
            for batch in mesh.parts().flat_map(|part| part.batches()) {
                points.clear();
                points.extend(mesh.positions(batch, node.index(), &placements).map(Vec3::from));
                triangles.extend(batch.triangles().map(|corners| corners.map(|corner| points[usize::from(corner)])));
            }
        }
        Self::index(&triangles)
    }

    fn index(triangles: &[[Vec3; 3]]) -> Result<Self, MeshError> {
        if triangles.len() > Self::MAX_TRIANGLES {
            return Err(MeshError::TooLarge);
        }
        let grid = Snapping::over(triangles.as_flattened())?;
        let mut snapped = Vec::with_capacity(triangles.len());
        snapped.extend(triangles.iter().map(|corners| corners.map(|corner| grid.snap(corner))).filter(has_area));
        if snapped.is_empty() {
            return Err(MeshError::Empty);
        }
        Ok(Self(Arc::new(Indexed { bvh: Bvh::new(&snapped), origin: grid.origin, step: grid.step })))
    }

    /// Indexes triangles far more quickly, where the list already has neighbours together.
    pub(crate) fn in_order(points: &[Vec3], triangles: &[[u16; 3]]) -> Option<Self> {
        let grid = Snapping::over(points).ok()?;
        let points: Vec<_> = points.iter().map(|&point| grid.snap(point)).collect();
        let corners = |&[a, b, c]: &[u16; 3]| [points[usize::from(a)], points[usize::from(b)], points[usize::from(c)]];
        let mut snapped = Vec::with_capacity(triangles.len());
        snapped.extend(triangles.iter().map(corners).filter(has_area));
        let is_fit = (1..=Self::MAX_TRIANGLES).contains(&snapped.len());
        is_fit.then(|| Self(Arc::new(Indexed { bvh: Bvh::in_order(snapped), origin: grid.origin, step: grid.step })))
    }

    /// Its triangles, in no particular order.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        let Indexed { bvh, origin, step } = &*self.0;
        bvh.triangles.iter().map(move |corners| on_grid(corners).map(|corner| origin + corner * step))
    }

    /// How many bytes of RAM it takes.
    pub fn memory_used(&self) -> usize {
        self.0.bvh.bytes()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let [x, y, z] = self.0.bvh.extent().0;
        let corner = |side: usize| self.0.origin + vec3(x[side].into(), y[side].into(), z[side].into()) * self.0.step;
        Bounds { min: corner(0), max: corner(1) }
    }

    pub(crate) fn downgrade(&self) -> WeakMesh {
        WeakMesh(Arc::downgrade(&self.0))
    }

    pub(super) fn bvh(&self) -> &Bvh {
        &self.0.bvh
    }

    /// From the grid to the mesh's own space.
    pub(super) fn grid(&self) -> Affine3 {
        Affine3::from_mat3_translation(Mat3::from_diagonal(Vec3::splat(self.0.step)), self.0.origin)
    }
}

/// The grid that a mesh's corners move to.
struct Snapping {
    origin: Vec3,
    step: f32,
    scale: f32,
}

impl Snapping {
    fn over(corners: &[Vec3]) -> Result<Self, MeshError> {
        let first = *corners.first().ok_or(MeshError::Empty)?;
        let mut bounds = Bounds { min: first, max: first };
        for &corner in corners {
            if !corner.abs().cmple(Vec3::splat(1e6)).all() {
                return Err(MeshError::BadCorner);
            }
            bounds = bounds.union(&Bounds { min: corner, max: corner });
        }
        // A power of two, so that round coordinates stay exactly where they are.
        let mut step = 1.0 / (1 << 20) as f32;
        while step * 32_000.0 < bounds.half_size().max_element() {
            step *= 2.0;
        }
        let scale = 1.0 / step;
        Ok(Self { origin: (bounds.center() * scale).map(round) * step, step, scale })
    }

    #[inline]
    fn snap(&self, corner: Vec3) -> [i16; 3] {
        // The cast rounds towards zero, so it is given only positive numbers.
        ((corner - self.origin) * self.scale + 32_768.5).to_array().map(|value| (value as i32 - 32_768) as i16)
    }
}

#[inline]
fn has_area(corners: &Corners) -> bool {
    let [a, b, c] = on_grid(corners);
    (b - a).cross(c - a) != Vec3::ZERO
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "TriangleMesh({} triangles)", self.0.bvh.triangles.len())
    }
}

impl WeakMesh {
    pub fn upgrade(&self) -> Option<TriangleMesh> {
        self.0.upgrade().map(TriangleMesh)
    }
}

#[inline(always)]
pub(super) fn on_grid([a, b, c]: &Corners) -> [Vec3; 3] {
    let point = |&[x, y, z]: &[i16; 3]| vec3(x.into(), y.into(), z.into());
    [point(a), point(b), point(c)]
}
