//! Distances and headings. Every fight is on one floor, so height does not count.

use dc_engine::prelude::*;

/// The way from one point to another.
pub fn offset(from: Vec3, to: Vec3) -> Vec3 {
    vec3(to.x - from.x, 0.0, to.z - from.z)
}

pub fn is_within(from: Vec3, to: Vec3, distance: f32) -> bool {
    offset(from, to).length_squared() < distance * distance
}

/// The direction of an angle, anticlockwise from north.
pub fn direction(heading: f32) -> Vec3 {
    let (sin, cos) = math::sin_cos(heading);
    vec3(-sin, 0.0, -cos)
}

pub fn heading(direction: Vec3) -> f32 {
    math::atan2(-direction.x, -direction.z)
}

/// Turns an entity towards a direction, by no more than an angle, and gives the way that it then faces.
pub fn turn(world: &mut World, entity: Entity, towards: Vec3, most: f32) -> Vec3 {
    let Some(transform) = world.transform_mut(entity) else { return towards };
    let facing = transform.forward();
    let angle = math::atan2(facing.cross(towards).y, facing.dot(towards)).clamp(-most, most);
    transform.rotation = math::rotation(Vec3::Y, heading(facing) + angle);
    transform.forward()
}
