//! Casts and overlaps. They see the colliders as the last step or refresh left them.

use super::geometry::{Capsule, Convex, Cuboid, Form, Impact, Slabs, Tree, greater, lesser};
use super::space::{Body, Kind};
use super::{Layers, Physics};
use crate::Entity;
use crate::math::{Mat3, Quat, Vec3, normalize};

/// No cast goes further, so that an infinite one can be asked for.
const FURTHEST: f32 = 100_000.0;

/// Which colliders a cast or an overlap sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    layers: Layers,
    ignored: Option<Entity>,
    sees_triggers: bool,
    sees_bodies: bool,
}

impl Filter {
    /// All but triggers.
    pub const SOLID: Self = Self { layers: Layers::ALL, ignored: None, sees_triggers: false, sees_bodies: true };
    /// All but triggers, dynamic bodies and characters.
    pub const SCENERY: Self = Self { sees_bodies: false, ..Self::SOLID };

    /// Leaves out an entity. If it has a body or a character, the colliders below it are left out too.
    pub const fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    /// Leaves out what is on none of these layers.
    pub const fn on(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Takes in triggers.
    pub const fn with_triggers(self) -> Self {
        Self { sees_triggers: true, ..self }
    }

    fn sees(&self, body: &Body) -> bool {
        self.layers.intersects(body.layers)
            && (self.sees_bodies || matches!(body.kind, Kind::Static | Kind::Kinematic))
            && self.ignored.is_none_or(|ignored| ignored != body.entity && ignored != body.owner)
    }
}

/// What a cast met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Whose collider it is.
    pub entity: Entity,
    /// On its surface.
    pub point: Vec3,
    /// Out of its surface.
    pub normal: Vec3,
    /// How far the ray, or the sphere's centre, went.
    pub distance: f32,
}

impl Physics {
    /// The first collider along a ray. `direction` may have any length. A box, sphere or capsule that the ray starts
    /// inside is passed over.
    pub fn ray_cast(&self, origin: Vec3, direction: Vec3, max_distance: f32, filter: Filter) -> Option<Hit> {
        let cast = |form: &Form, direction, limit| form.ray(origin, direction, limit);
        self.first_hit(Capsule::sphere(origin, 0.0), direction, max_distance, filter, &cast)
    }

    /// The first collider that a moving sphere meets. One that it overlaps at the start is met at a distance of zero
    /// if the sphere is heading further in, and is otherwise passed over.
    pub fn sphere_cast(
        &self,
        origin: Vec3,
        radius: f32,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let sphere = Capsule::sphere(origin, greater(radius, 1e-3));
        let cast = |form: &Form, direction, limit| form.sweep(&Convex::Capsule(sphere), direction, limit);
        self.first_hit(sphere, direction, max_distance, filter, &cast)
    }

    /// Visits each collider that reaches into a sphere. A mesh is only its surface.
    pub fn overlap_sphere(&self, center: Vec3, radius: f32, filter: Filter, mut visit: impl FnMut(Entity)) {
        self.overlap(&Convex::Capsule(Capsule::sphere(center, radius)), filter, &mut visit);
    }

    /// Visits each collider that reaches into a box of this full extent.
    pub fn overlap_cuboid(
        &self,
        center: Vec3,
        size: Vec3,
        rotation: Quat,
        filter: Filter,
        mut visit: impl FnMut(Entity),
    ) {
        let Mat3 { x_axis, y_axis, z_axis } = Mat3::from_quat(rotation);
        let cuboid = Cuboid { center, axes: [x_axis, y_axis, z_axis], half_size: size.abs() * 0.5 };
        self.overlap(&Convex::Cuboid(cuboid), filter, &mut visit);
    }

    fn first_hit(
        &self,
        start: Capsule,
        direction: Vec3,
        max_distance: f32,
        filter: Filter,
        cast: &dyn Fn(&Form, Vec3, f32) -> Option<Impact>,
    ) -> Option<Hit> {
        let (direction, mut limit) = (normalize(direction), lesser(FURTHEST, max_distance));
        if !(limit >= 0.0 && direction.length_squared() > 0.5 && start.center.element_sum().is_finite()) {
            return None;
        }
        let slabs = Slabs::new(start.center, direction, Vec3::splat(start.radius));
        let mut first = None;
        let mut visit = |id, limit: &mut f32| {
            let body = &self.space.bodies[id];
            if filter.sees(body)
                && let Some(Impact { time, point, normal }) = cast(&body.form, direction, *limit)
            {
                *limit = time;
                first = Some(Hit { entity: body.entity, point, normal, distance: time });
            }
            *limit
        };
        for tree in self.trees(filter) {
            tree.along(&slabs, limit, &mut |id| visit(id, &mut limit));
        }
        first
    }

    fn overlap(&self, shape: &Convex, filter: Filter, visit: &mut dyn FnMut(Entity)) {
        let region = shape.bounds();
        if !(region.min.element_sum() + region.max.element_sum()).is_finite() {
            return;
        }
        let mut examine = |id| {
            let body = &self.space.bodies[id];
            if filter.sees(body) && body.form.is_within(0.0, shape) {
                visit(body.entity);
            }
        };
        self.trees(filter).for_each(|tree| tree.overlapping(&region, &mut examine));
    }

    fn trees(&self, filter: Filter) -> impl Iterator<Item = &Tree> {
        [&self.space.solids, &self.space.triggers].into_iter().take(1 + usize::from(filter.sees_triggers))
    }
}
