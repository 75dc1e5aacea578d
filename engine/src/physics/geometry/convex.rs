//! The convex shapes, of which every collider is one or many.

use super::{Bounds, best, greater, lesser};
use crate::math::{Vec3, normalize, vec3};

/// All that is within `radius` of a segment. With no `half_axis` it is a sphere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub center: Vec3,
    pub half_axis: Vec3,
    pub radius: f32,
}

/// A box whose `axes` have length one and are right-handed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid {
    pub center: Vec3,
    pub axes: [Vec3; 3],
    pub half_size: Vec3,
}

/// Solid from both sides. The corners run anticlockwise about `normal`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [Vec3; 3],
    pub normal: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Convex {
    Capsule(Capsule),
    Cuboid(Cuboid),
    Triangle(Triangle),
}

/// A flat side of a shape. The corners run anticlockwise about `normal`.
pub(crate) struct Face {
    pub corners: heapless::Vec<Vec3, 4>,
    pub normal: Vec3,
}

impl Capsule {
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { center, half_axis: Vec3::ZERO, radius }
    }

    pub fn is_sphere(&self) -> bool {
        self.half_axis == Vec3::ZERO
    }

    pub fn ends(&self) -> [Vec3; 2] {
        [self.center - self.half_axis, self.center + self.half_axis]
    }
}

impl Cuboid {
    /// A direction as the box sees it.
    #[inline]
    pub fn inward(&self, vector: Vec3) -> Vec3 {
        vec3(self.axes[0].dot(vector), self.axes[1].dot(vector), self.axes[2].dot(vector))
    }

    /// The reverse of that.
    #[inline]
    pub fn outward(&self, vector: Vec3) -> Vec3 {
        self.axes[0] * vector.x + self.axes[1] * vector.y + self.axes[2] * vector.z
    }

    /// How far it extends from its centre in a direction.
    #[inline]
    pub fn reach(&self, direction: Vec3) -> f32 {
        self.inward(direction).abs().dot(self.half_size)
    }

    fn face(&self, towards: Vec3) -> Face {
        let along = self.inward(towards).to_array();
        let axis = best(&along, |share| share.abs());
        let (across, up) = [(1, 2), (2, 0), (0, 1)][axis];
        let sign = if along[axis] < 0.0 { -1.0 } else { 1.0 };
        let half = self.half_size.to_array();
        let normal = self.axes[axis] * sign;
        let middle = self.center + normal * half[axis];
        let (across, up) = (self.axes[across] * (half[across] * sign), self.axes[up] * half[up]);
        let corners = [middle + across + up, middle - across + up, middle - across - up, middle + across - up];
        Face { corners: heapless::Vec::from_array(corners), normal }
    }

    fn edge(&self, towards: Vec3) -> [Vec3; 2] {
        let along = self.inward(towards);
        let mut corner = Vec3::select(along.cmplt(Vec3::ZERO), -self.half_size, self.half_size);
        let start = self.center + self.outward(corner);
        corner[best(&along.to_array(), |share| -share.abs())] *= -1.0;
        [start, self.center + self.outward(corner)]
    }
}

impl Triangle {
    pub fn new(corners: [Vec3; 3]) -> Self {
        Self { corners, normal: normalize((corners[1] - corners[0]).cross(corners[2] - corners[0])) }
    }

    /// Whether a point is straight above or below the triangle.
    pub fn covers(&self, point: Vec3) -> bool {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(self.normal) >= 0.0)
    }
}

impl Convex {
    pub fn center(&self) -> Vec3 {
        match self {
            Self::Capsule(Capsule { center, .. }) | Self::Cuboid(Cuboid { center, .. }) => *center,
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => (a + b + c) * (1.0 / 3.0),
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        match self {
            Self::Capsule(Capsule { center, .. }) | Self::Cuboid(Cuboid { center, .. }) => *center += by,
            Self::Triangle(triangle) => triangle.corners.iter_mut().for_each(|corner| *corner += by),
        }
    }

    pub fn shifted(&self, by: Vec3) -> Self {
        let mut copy = *self;
        copy.shift(by);
        copy
    }

    /// With a layer taken off all round. A triangle has none to lose.
    pub fn shrunk(&self, by: f32) -> Self {
        match *self {
            Self::Capsule(capsule) => Self::Capsule(Capsule { radius: capsule.radius - by, ..capsule }),
            Self::Cuboid(cuboid) => Self::Cuboid(Cuboid { half_size: cuboid.half_size - by, ..cuboid }),
            triangle => triangle,
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Capsule(capsule) => Bounds::around(capsule.center, capsule.half_axis.abs() + capsule.radius),
            Self::Cuboid(Cuboid { center, axes: [x, y, z], half_size: half }) => {
                Bounds::around(*center, x.abs() * half.x + y.abs() * half.y + z.abs() * half.z)
            }
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                Bounds { min: a.min(*b).min(*c), max: a.max(*b).max(*c) }
            }
        }
    }

    /// The least and the greatest of its points along a direction of length one.
    pub fn span(&self, direction: Vec3) -> (f32, f32) {
        let (center, reach) = match self {
            Self::Capsule(capsule) => (capsule.center, capsule.half_axis.dot(direction).abs() + capsule.radius),
            Self::Cuboid(cuboid) => (cuboid.center, cuboid.reach(direction)),
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                let (a, b, c) = (a.dot(direction), b.dot(direction), c.dot(direction));
                return (lesser(lesser(a, b), c), greater(greater(a, b), c));
            }
        };
        let middle = center.dot(direction);
        (middle - reach, middle + reach)
    }

    /// One normal for each pair of opposite faces.
    pub fn face_normals(&self) -> &[Vec3] {
        match self {
            Self::Capsule(_) => &[],
            Self::Cuboid(cuboid) => &cuboid.axes,
            Self::Triangle(triangle) => core::slice::from_ref(&triangle.normal),
        }
    }

    /// The face that looks most nearly `towards`. For a capsule it is the axis, without a normal.
    pub fn face(&self, towards: Vec3) -> Face {
        match *self {
            Self::Capsule(capsule) => Face { corners: heapless::Vec::from_array(capsule.ends()), normal: Vec3::ZERO },
            Self::Cuboid(ref cuboid) => cuboid.face(towards),
            Self::Triangle(Triangle { corners: [a, b, c], normal }) => {
                let (corners, normal) =
                    if normal.dot(towards) < 0.0 { ([a, c, b], -normal) } else { ([a, b, c], normal) };
                Face { corners: heapless::Vec::from_array(corners), normal }
            }
        }
    }

    /// The edge that is furthest `towards`, of those at right angles to that.
    pub fn edge(&self, towards: Vec3) -> [Vec3; 2] {
        match self {
            Self::Capsule(capsule) => capsule.ends(),
            Self::Cuboid(cuboid) => cuboid.edge(towards),
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                let edges = [[*a, *b], [*b, *c], [*c, *a]];
                edges[best(&edges, |[from, to]| (from + to).dot(towards))]
            }
        }
    }
}
