//! A collider's shape in the world, seen as convex pieces.

use super::bvh::{Corners, Extent, Path, Probe};
use super::cast::ray_to_triangle;
use super::convex::Triangle;
use super::mesh::on_grid;
use super::{Bounds, Convex, Impact, Slabs, TriangleMesh, gap, greater, lesser, ray, sweep};
use crate::math::{Affine3, Vec3, normalize};

/// In steps of a mesh's grid: covers the rounding of what is brought into it.
const GRID_SLACK: f32 = 0.5;

pub(crate) enum Form {
    Convex(Convex),
    Mesh(PlacedMesh),
}

/// A mesh is searched on its own grid, so that any number of placements can share it.
pub(crate) struct PlacedMesh {
    pub mesh: TriangleMesh,
    to_grid: Affine3,
    to_world: Affine3,
}

/// Half the size of the bounds of a box, once that is turned and scaled.
fn turned(matrix: &Affine3, half_size: Vec3) -> Vec3 {
    let axes = &matrix.matrix3;
    axes.x_axis.abs() * half_size.x + axes.y_axis.abs() * half_size.y + axes.z_axis.abs() * half_size.z
}

fn transformed(matrix: &Affine3, bounds: &Bounds) -> Bounds {
    Bounds::around(matrix.transform_point3(bounds.center()), turned(matrix, bounds.half_size()))
}

impl PlacedMesh {
    pub fn new(mesh: TriangleMesh, placement: &Affine3) -> Self {
        let grid = mesh.grid();
        Self { to_grid: grid.inverse() * placement.inverse(), to_world: *placement * grid, mesh }
    }

    pub fn placement(&self) -> Affine3 {
        self.to_world * self.mesh.grid().inverse()
    }

    #[inline(never)]
    fn triangle(&self, corners: &Corners) -> Triangle {
        let [a, b, c] = on_grid(corners);
        let place = |corner| self.to_world.transform_point3(corner);
        Triangle::new([place(a), place(b), place(c)])
    }

    fn pieces(&self, region: &Bounds, visit: &mut dyn FnMut(&Convex)) {
        let Bounds { min, max } = transformed(&self.to_grid, region).grown(1.0 + GRID_SLACK);
        let whole = |value: f32| lesser(greater(value, -32_767.0), 32_767.0) as i16;
        let region = Extent([[whole(min.x), whole(max.x)], [whole(min.y), whole(max.y)], [whole(min.z), whole(max.z)]]);
        let mut search = self.mesh.bvh().search();
        while let Some(leaf) = search.next(&region) {
            for corners in leaf.iter().filter(|corners| region.meets(&Extent::of(corners))) {
                visit(&Convex::Triangle(self.triangle(corners)));
            }
        }
    }

    #[inline(never)]
    fn ray(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<Impact> {
        let (start, along) = (self.to_grid.transform_point3(origin), self.to_grid.transform_vector3(direction));
        let mut path = Path::new(Slabs::new(start, along, Vec3::splat(GRID_SLACK)), limit);
        let (mut search, mut nearest) = (self.mesh.bvh().search(), None);
        while let Some(leaf) = search.next(&path) {
            for corners in leaf {
                if let Some(time) = ray_to_triangle(start, along, path.limit, &on_grid(corners)) {
                    (path.limit, nearest) = (time, Some(corners));
                }
            }
        }
        let (time, [a, b, c]) = (path.limit, on_grid(nearest?));
        let normal = normalize(self.to_grid.matrix3.transpose() * (b - a).cross(c - a));
        let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
        Some(Impact { time, normal, point: origin + direction * time })
    }

    fn pieces_along(&self, start: &Bounds, travel: Vec3, limit: f32, visit: &mut dyn FnMut(&Convex) -> f32) {
        let start = transformed(&self.to_grid, start).grown(GRID_SLACK);
        let slabs = Slabs::new(start.center(), self.to_grid.transform_vector3(travel), start.half_size());
        let (mut search, mut path) = (self.mesh.bvh().search(), Path::new(slabs, limit));
        while let Some(leaf) = search.next(&path) {
            for corners in leaf {
                if path.meets(&Extent::of(corners)) {
                    path.limit = visit(&Convex::Triangle(self.triangle(corners)));
                }
            }
        }
    }
}

impl Form {
    pub fn convex(&self) -> Option<&Convex> {
        if let Self::Convex(convex) = self { Some(convex) } else { None }
    }

    pub fn shift(&mut self, by: Vec3) {
        match self {
            Self::Convex(convex) => convex.shift(by),
            Self::Mesh(PlacedMesh { to_grid, to_world, .. }) => {
                to_world.translation += by;
                to_grid.translation = -(to_grid.matrix3 * to_world.translation);
            }
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Convex(convex) => convex.bounds(),
            Self::Mesh(placed) => transformed(&placed.placement(), &placed.mesh.bounds()),
        }
    }

    /// Visits at least the pieces that reach into a region.
    pub fn pieces(&self, region: &Bounds, visit: &mut dyn FnMut(&Convex)) {
        match self {
            Self::Convex(convex) => visit(convex),
            Self::Mesh(placed) => placed.pieces(region, visit),
        }
    }

    /// Visits at least the pieces that a box meets within a share `limit` of its travel. `visit` gives a new limit.
    pub fn pieces_along(&self, start: &Bounds, travel: Vec3, limit: f32, visit: &mut dyn FnMut(&Convex) -> f32) {
        match self {
            Self::Convex(convex) => _ = visit(convex),
            Self::Mesh(placed) => placed.pieces_along(start, travel, limit, visit),
        }
    }

    pub fn is_within(&self, distance: f32, of: &Convex) -> bool {
        let mut is_near = false;
        self.pieces(&of.bounds().grown(distance), &mut |piece| is_near = is_near || gap(of, piece, distance).is_some());
        is_near
    }

    pub fn ray(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<Impact> {
        match self {
            Self::Convex(convex) => ray(origin, direction, limit, convex),
            Self::Mesh(placed) => placed.ray(origin, direction, limit),
        }
    }

    /// What a shape meets first, within `limit` times `travel`.
    pub fn sweep(&self, shape: &Convex, travel: Vec3, mut limit: f32) -> Option<Impact> {
        let mut first = None;
        self.pieces_along(&shape.bounds(), travel, limit, &mut |piece| {
            if let Some(impact) = sweep(shape, travel * limit, piece, 0.0) {
                limit *= impact.time;
                first = Some(Impact { time: limit, ..impact });
            }
            limit
        });
        first
    }
}
