//! The simulation's record of one collider.

use hecs::Entity;

use super::Id;
use crate::math::{Affine3, Mat3, Quat, Vec3, inverse_sqrt, length, sqrt, vec3};
use crate::physics::geometry::{Bounds, Capsule, Convex, Cuboid, Form, Leaf, PlacedMesh, greater, lesser};
use crate::physics::{Collider, Layers, RigidBody, Shape};

/// No half-size or radius is less, so that an entity may shrink to nothing.
const LEAST_SIZE: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Static,
    Kinematic,
    Dynamic,
    Character,
}

/// In this order, so that a search reads one cache line of a body that it passes over.
#[repr(C)]
pub(crate) struct Body {
    pub kind: Kind,
    pub is_trigger: bool,
    /// Whether it is in the space's list of what this step deals with.
    pub is_active: bool,
    pub is_asleep: bool,
    /// None while the collider is off.
    pub layers: Layers,
    pub touches: Layers,
    /// Its place in that list.
    pub slot: u16,
    /// The bodies that fell asleep together share this.
    pub island: Id,
    pub entity: Entity,
    /// The nearest entity with a body or a character, from this one up. Colliders with one owner never meet.
    pub owner: Entity,
    /// Around all that it may reach in this step.
    pub bounds: Bounds,
    pub form: Form,
    pub pose: Pose,
    /// From the entity's origin to the centre, along the pose's axes.
    pub arm: Vec3,
    /// The same as the pose's axes, for a dynamic body.
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// How far the centre moved in this step.
    pub travel: Vec3,
    /// Of the largest sphere inside it.
    pub inner_radius: f32,
    /// How far from the centre its turning can matter: 0 for a sphere.
    pub outer_radius: f32,
    pub friction: f32,
    pub restitution: f32,
    pub inverse_mass: f32,
    /// About each of its axes.
    pub inverse_inertia: Vec3,
    pub time_at_rest: f32,
    /// Whether it has been forced deep into scenery.
    pub is_squeezed: bool,
    pub leaf: Leaf,
    /// The component as it was last seen or written.
    pub settings: RigidBody,
}

/// A centre, with right-handed axes of length one.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub center: Vec3,
    pub axes: Mat3,
}

/// Where a collider is, and how large.
pub(crate) struct Placed {
    pub form: Form,
    pub pose: Pose,
    arm: Vec3,
}

/// Splits a matrix into axes and the sizes of their scales.
fn axes_and_scale(matrix: &Mat3) -> (Mat3, Vec3) {
    let squares = vec3(matrix.x_axis.length_squared(), matrix.y_axis.length_squared(), matrix.z_axis.length_squared());
    let scale = squares.map(sqrt);
    let across = matrix.x_axis.cross(matrix.y_axis);
    if across.length_squared() < 1e-24 {
        return (Mat3::IDENTITY, scale);
    }
    let (x, z) = (matrix.x_axis * (1.0 / scale.x), across * inverse_sqrt(across.length_squared()));
    (Mat3::from_cols(x, z.cross(x), z), scale)
}

impl Placed {
    pub fn new(collider: &Collider, kind: Kind, matrix: &Affine3) -> Self {
        let (mut axes, scale) = axes_and_scale(&matrix.matrix3);
        let mut offset = collider.offset;
        let upright = |radius: f32, half_height: f32| (radius, greater(half_height - radius, 0.0));
        let (mut half_size, mut round) = (Vec3::ZERO, None);
        match &collider.shape {
            Shape::Cuboid { size } => half_size = size.abs() * scale * 0.5,
            Shape::Sphere { radius } => round = Some((radius * scale.max_element(), 0.0)),
            Shape::Capsule { radius, height } => {
                round = Some(upright(radius * greater(scale.x, scale.z), height * scale.y * 0.5));
            }
            Shape::Mesh(mesh) if collider.is_trigger || matches!(kind, Kind::Dynamic | Kind::Character) => {
                offset += mesh.bounds().center();
                half_size = mesh.bounds().half_size() * scale;
            }
            Shape::Mesh(mesh) => {
                let center = matrix.transform_point3(offset);
                // Searches invert the matrix, so a flattened one is given some thickness.
                let is_flat = matrix.matrix3.determinant().abs() < 1e-12;
                let thick = || axes * Mat3::from_diagonal(scale.max(Vec3::splat(LEAST_SIZE)));
                let placement = Affine3::from_mat3_translation(if is_flat { thick() } else { matrix.matrix3 }, center);
                let form = Form::Mesh(PlacedMesh::new(mesh.clone(), &placement));
                return Self { form, pose: Pose { center, axes }, arm: Vec3::ZERO };
            }
        }
        if kind == Kind::Character {
            axes = Mat3::IDENTITY;
            round = round.or(Some(upright(lesser(greater(half_size.x, half_size.z), half_size.y), half_size.y)));
        }
        let arm = matrix.transform_vector3(offset);
        let center = matrix.translation + arm;
        let convex = match round {
            Some((radius, half_length)) => {
                let radius = greater(radius, LEAST_SIZE);
                Convex::Capsule(Capsule { center, half_axis: axes.y_axis * half_length, radius })
            }
            None => {
                let half_size = half_size.max(Vec3::splat(LEAST_SIZE));
                Convex::Cuboid(Cuboid { center, axes: [axes.x_axis, axes.y_axis, axes.z_axis], half_size })
            }
        };
        Self { form: Form::Convex(convex), pose: Pose { center, axes }, arm: axes.transpose() * arm }
    }
}

impl Body {
    pub fn new(entity: Entity, kind: Kind, collider: &Collider, placed: Placed) -> Self {
        let mut body = Self {
            kind,
            is_trigger: collider.is_trigger,
            is_active: false,
            is_asleep: false,
            layers: Layers::NONE,
            touches: Layers::NONE,
            slot: 0,
            island: 0,
            entity,
            owner: entity,
            bounds: placed.form.bounds(),
            form: placed.form,
            pose: placed.pose,
            arm: placed.arm,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            travel: Vec3::ZERO,
            inner_radius: 0.0,
            outer_radius: 0.0,
            friction: 0.0,
            restitution: 0.0,
            inverse_mass: 0.0,
            inverse_inertia: Vec3::ZERO,
            time_at_rest: 0.0,
            is_squeezed: false,
            leaf: Leaf::default(),
            settings: RigidBody::dynamic(1.0),
        };
        body.take_surface(collider);
        body.measure();
        body
    }

    pub fn take_surface(&mut self, collider: &Collider) {
        self.layers = if collider.is_enabled { collider.layers } else { Layers::NONE };
        self.touches = collider.touches;
        self.friction = greater(collider.friction, 0.0);
        self.restitution = lesser(greater(collider.restitution, 0.0), 1.0);
    }

    pub fn place(&mut self, placed: Placed) {
        (self.form, self.pose, self.arm) = (placed.form, placed.pose, placed.arm);
        self.bounds = self.form.bounds();
        self.measure();
    }

    fn measure(&mut self) {
        (self.inner_radius, self.outer_radius) = match self.form.convex() {
            Some(Convex::Capsule(capsule)) => (capsule.radius, length(capsule.half_axis)),
            Some(Convex::Cuboid(cuboid)) => (cuboid.half_size.min_element(), length(cuboid.half_size)),
            _ => (0.0, length(self.bounds.half_size()) + length(self.bounds.center() - self.pose.center)),
        };
    }

    /// Works out a dynamic body's inertia from its settings and its shape.
    pub fn weigh(&mut self) {
        self.inverse_mass = 1.0 / self.settings.mass;
        let inertia = match self.form.convex() {
            Some(Convex::Cuboid(cuboid)) => {
                let squares = cuboid.half_size * cuboid.half_size;
                (squares.element_sum() - squares) * (1.0 / 3.0)
            }
            _ => {
                let (radius, half_length) = (self.inner_radius, self.outer_radius);
                let caps = radius / (radius + 1.5 * half_length);
                let (tube, square) = (1.0 - caps, radius * radius);
                let across = tube * (square / 4.0 + half_length * half_length / 3.0)
                    + caps * (0.4 * square + half_length * (half_length + 0.75 * radius));
                vec3(across, square * (0.5 * tube + 0.4 * caps), across)
            }
        };
        self.inverse_inertia = if self.settings.has_fixed_rotation { Vec3::ZERO } else { self.inverse_mass / inertia };
    }

    pub fn world_inverse_inertia(&self) -> Mat3 {
        let (axes, inverse) = (&self.pose.axes, self.inverse_inertia);
        Mat3::from_cols(axes.x_axis * inverse.x, axes.y_axis * inverse.y, axes.z_axis * inverse.z) * axes.transpose()
    }

    /// Turns a dynamic body about its centre.
    pub fn set_rotation(&mut self, rotation: Quat) {
        let axes = Mat3::from_quat(rotation);
        (self.rotation, self.pose.axes) = (rotation, axes);
        match &mut self.form {
            Form::Convex(Convex::Cuboid(cuboid)) => cuboid.axes = [axes.x_axis, axes.y_axis, axes.z_axis],
            Form::Convex(Convex::Capsule(capsule)) => capsule.half_axis = axes.y_axis * self.outer_radius,
            _ => {}
        }
    }

    /// Moves a dynamic body or a character.
    pub fn set_center(&mut self, to: Vec3) {
        self.travel = to - self.pose.center;
        self.pose.center = to;
        if let Form::Convex(Convex::Capsule(Capsule { center, .. }) | Convex::Cuboid(Cuboid { center, .. })) =
            &mut self.form
        {
            *center = to;
        }
        self.bounds = self.form.bounds();
    }

    /// Where its entity is.
    pub fn origin(&self) -> Vec3 {
        self.pose.center - self.pose.axes * self.arm
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.touches.intersects(other.layers) && other.touches.intersects(self.layers) && self.owner != other.owner
    }

    pub fn collides_with(&self, other: &Self) -> bool {
        !self.is_trigger && !other.is_trigger && self.meets(other)
    }

    /// Whether the solver must reckon with its velocity. A character moves afterwards, by itself.
    pub fn is_moving(&self) -> bool {
        self.is_active && (self.kind == Kind::Dynamic || self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO)
    }
}
