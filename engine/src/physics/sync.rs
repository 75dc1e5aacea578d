//! Carries changes from the world's components to the simulation, and the results back.

use alloc::vec::Vec;

use super::space::{Body, Id, Kind, LEAP, Placed, Space, turned};
use super::{BodyKind, Character, Collider, Layers, Physics, RigidBody, Shape};
use crate::math::{Quat, Vec3};
use crate::world::{Placement, With, Without, World};
use crate::{Entity, Error, Transform};

/// No position or size is greater. Contacts are poor long before that.
const FURTHEST: f32 = 1e7;

/// Which body a collider has. A copy of a collider has a ticket too, but the link does not name its entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ticket {
    id: Id,
    serial: u32,
}

/// What each step compares, kept apart from the body so that a still one is never read.
struct Link {
    entity: Entity,
    serial: u32,
    /// The placement's revision when the body was last in step with it.
    revision: u32,
    kind: Kind,
    /// The last reading of the world to find the collider.
    reading: u32,
}

#[derive(Default)]
pub(super) struct Links {
    /// Indexed by the body's number.
    links: Vec<Option<Link>>,
    serial: u32,
    reading: u32,
    /// The world's revision at the last search for bodies that lack a collider.
    world_revision: u32,
    /// The characters that the last reading found, and the bodies that it placed.
    characters: Vec<Id>,
    placed: Vec<Id>,
}

impl Links {
    fn find(&mut self, entity: Entity, ticket: Option<Ticket>) -> Option<(Id, &mut Link)> {
        let Ticket { id, serial } = ticket?;
        let link = self.links.get_mut(usize::from(id))?.as_mut()?;
        (link.serial == serial && link.entity == entity).then_some((id, link))
    }

    fn add(&mut self, id: Id, entity: Entity, kind: Kind, revision: u32) -> Ticket {
        self.serial = self.serial.wrapping_add(1);
        self.links.resize_with(self.links.len().max(usize::from(id) + 1), || None);
        self.links[usize::from(id)] = Some(Link { entity, serial: self.serial, revision, kind, reading: self.reading });
        Ticket { id, serial: self.serial }
    }

    fn remove_where(&mut self, space: &mut Space, is_gone: impl Fn(&Link) -> bool) {
        for (link, id) in self.links.iter_mut().zip(0..) {
            if link.take_if(|link| is_gone(link)).is_some() {
                space.remove(id);
            }
        }
    }

    /// Moves a body's entity, and expects the revision that this will give its placement.
    fn write(&mut self, world: &mut World, id: Id, position: Vec3, rotation: Option<Quat>) {
        let Some(link) = &mut self.links[usize::from(id)] else { return };
        let has_changed = if world.parent(link.entity).is_none() {
            let Some(transform) = world.transform_mut(link.entity) else { return };
            let new = (position, rotation.unwrap_or(transform.rotation));
            let old = (transform.translation, transform.rotation);
            (transform.translation, transform.rotation) = new;
            old != new
        } else {
            let old = world.transform(link.entity);
            match rotation {
                Some(rotation) => world.set_pose(link.entity, position, rotation),
                None => world.set_position(link.entity, position),
            }
            old != world.transform(link.entity)
        };
        link.revision = link.revision.wrapping_add(has_changed.into());
    }
}

/// An entity's part in physics.
struct Parts<'a> {
    entity: Entity,
    placement: &'a Placement,
    collider: &'a mut Collider,
    settings: Option<&'a mut RigidBody>,
    character: Option<&'a mut Character>,
}

type Problem = &'static str;

fn is_sound(vector: Vec3) -> bool {
    vector.abs().element_sum() < FURTHEST
}

impl Parts<'_> {
    fn kind(&self) -> Kind {
        match self.settings.as_ref().map(|settings| settings.kind) {
            _ if self.character.is_some() => Kind::Character,
            Some(BodyKind::Dynamic) => Kind::Dynamic,
            Some(BodyKind::Kinematic) => Kind::Kinematic,
            Some(BodyKind::Static) | None => Kind::Static,
        }
    }

    #[inline(always)]
    fn read(mut self, space: &mut Space, links: &mut Links, delta: Option<f32>) -> Result<(), Problem> {
        let (kind, revision, reading) = (self.kind(), self.placement.revision(), links.reading);
        let known = links.find(self.entity, self.collider.ticket).filter(|(_, link)| link.kind == kind);
        let is_new = known.is_none();
        let id = match (known, delta) {
            (Some(_), None) => return Ok(()),
            (Some((id, link)), Some(delta)) => {
                link.reading = reading;
                if link.revision != revision {
                    self.follow(space, id, delta)?;
                    link.revision = revision;
                    links.placed.push(id);
                }
                id
            }
            (None, _) => {
                let id = self.create(space, kind)?;
                self.collider.ticket = Some(links.add(id, self.entity, kind, revision));
                links.placed.push(id);
                id
            }
        };
        if self.collider.is_changed {
            self.collider.is_changed = false;
            space.bodies[id].take_surface(self.collider);
            space.activate(id);
        }
        if let Some(character) = self.character {
            let rates = Vec3::new(character.rise, character.gravity_scale, character.step_height);
            if !is_sound(character.walk.abs() + character.knock.abs() + rates.abs()) {
                return Err("has a character with a velocity or setting that is not a number");
            }
            links.characters.push(id);
        } else if let Some(settings) = self.settings.filter(|_| kind == Kind::Dynamic)
            && (is_new || *settings != space.bodies[id].settings)
        {
            take_settings(space, id, settings, delta.unwrap_or(1.0 / 60.0))?;
        }
        Ok(())
    }

    fn placed(&self, kind: Kind) -> Result<Placed, Problem> {
        let matrix = self.placement.matrix();
        let axes = &matrix.matrix3;
        if !is_sound(matrix.translation.abs() + axes.x_axis.abs() + axes.y_axis.abs() + axes.z_axis.abs()) {
            return Err("has a collider, and a transform that is not a number or is over ten million units out");
        }
        Ok(Placed::new(self.collider, kind, matrix))
    }

    #[cold]
    #[inline(never)]
    fn create(&mut self, space: &mut Space, kind: Kind) -> Result<Id, Problem> {
        let sizes = match self.collider.shape {
            Shape::Cuboid { size } => size.abs(),
            Shape::Sphere { radius } => Vec3::splat(radius),
            Shape::Capsule { radius, height } => Vec3::new(radius, height, radius),
            Shape::Mesh(_) => Vec3::ONE,
        };
        if !is_sound(sizes) || !is_sound(self.collider.offset) || sizes.min_element() < 0.0 {
            return Err("has a collider whose size or offset is not a number, or whose radius or height is negative");
        }
        if space.len() == Space::MOST_BODIES {
            return Err("would be collider number 16,385; join small ones into a mesh, or split the scene");
        }
        let placed = self.placed(kind)?;
        let id = space.add(Body::new(self.entity, kind, self.collider, placed));
        if let Some(character) = &mut self.character {
            character.arrive();
        }
        Ok(id)
    }

    /// The entity has been moved by something other than physics.
    #[inline(never)]
    fn follow(&mut self, space: &mut Space, id: Id, delta: f32) -> Result<(), Problem> {
        let body = &space.bodies[id];
        let placed = self.placed(body.kind)?;
        match (body.kind, &mut self.character) {
            (_, Some(character)) => {
                if placed.pose.center.distance_squared(body.pose.center) > LEAP * LEAP / 4.0 {
                    character.arrive();
                }
                space.put(id, placed);
            }
            (Kind::Static | Kind::Kinematic, _) if self.placement.is_moving() => space.carry(id, placed, delta),
            _ => space.put(id, placed),
        }
        Ok(())
    }
}

/// Takes in what a body that has just been placed has from the entities above its own.
#[inline(never)]
fn follow_hierarchy(world: &World, space: &mut Space, id: Id) {
    let Body { entity, kind, .. } = space.bodies[id];
    match kind {
        Kind::Dynamic => {
            let turns =
                [entity].into_iter().chain(world.ancestors(entity)).filter_map(|entity| world.transform(entity));
            space.orient(id, turns.fold(Quat::IDENTITY, |below, above| above.rotation * below));
        }
        Kind::Character => {}
        Kind::Static | Kind::Kinematic => {
            let owner =
                world.ancestors(entity).find(|&above| world.has::<RigidBody>(above) || world.has::<Character>(above));
            space.bodies[id].owner = owner.unwrap_or(entity);
        }
    }
}

/// Takes in what the game has done to a dynamic body's component.
#[inline(never)]
fn take_settings(space: &mut Space, id: Id, settings: &mut RigidBody, delta: f32) -> Result<(), Problem> {
    if !(settings.mass > 1e-6 && settings.mass < 1e12) {
        return Err("has a dynamic body, whose mass must be above zero; make it kinematic if nothing should move it");
    }
    let rates = Vec3::new(settings.gravity_scale, settings.linear_damping, settings.angular_damping);
    let all = settings.velocity + settings.angular_velocity + settings.force + settings.moment + rates;
    if !all.is_finite() {
        return Err("has a body with a velocity, force or setting that is not a number");
    }
    space.activate(id);
    let body = &mut space.bodies[id];
    // A character's push is in the body, but has not reached the component.
    body.velocity = settings.velocity + (body.velocity - body.settings.velocity);
    body.settings = *settings;
    body.time_at_rest = 0.0;
    body.weigh();
    body.velocity += settings.force * (body.inverse_mass * delta);
    let torque = settings.moment - body.pose.center.cross(settings.impulse);
    body.spin = settings.angular_velocity + body.world_inverse_inertia() * torque;
    (settings.force, settings.impulse, settings.moment) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
    body.settings = *settings;
    Ok(())
}

impl Physics {
    /// Brings the simulation up to date with the world. Without `delta` it only takes in new colliders.
    pub(super) fn read_world(&mut self, world: &mut World, delta: Option<f32>) -> Result<(), Error> {
        let is_reshaped = self.links.world_revision != world.revision();
        if is_reshaped {
            self.supply_colliders(world);
            self.links.world_revision = world.revision();
        }
        if let Some(delta) = delta.filter(|_| is_reshaped || self.space.count(Kind::Kinematic) > 0) {
            drive_kinematic_bodies(world, delta);
        }
        let (space, links) = (&mut self.space, &mut self.links);
        links.reading = links.reading.wrapping_add(1);
        links.characters.clear();
        let (serial, mut found) = (links.serial, 0);
        let mut query =
            world.routine_mut::<(&mut Collider, Entity, &Placement, Option<&mut RigidBody>, Option<&mut Character>)>();
        let outcome = query.try_for_each(|(collider, entity, placement, settings, character)| {
            found += 1;
            let parts = Parts { entity, placement, collider, settings, character };
            parts.read(space, links, delta).map_err(|problem| (entity, problem))
        });
        links.placed.drain(..).for_each(|id| follow_hierarchy(world, space, id));
        outcome.map_err(|(entity, problem)| Error::new(world.describe(entity), problem))?;
        if delta.is_some() && found != space.len() {
            let reading = links.reading;
            links.remove_where(space, |link| link.reading != reading);
        }
        if links.serial != serial {
            space.reserve();
            links.placed.reserve(space.len());
        }
        Ok(())
    }

    /// Gives a character the usual capsule, and a body a sphere that touches nothing, if it has no collider.
    #[cold]
    fn supply_colliders(&mut self, world: &mut World) {
        self.entities.extend(world.query_mut::<Without<With<Entity, &Character>, &Collider>>());
        for entity in self.entities.drain(..) {
            world.insert_one(entity, Collider::capsule(0.5, 2.0));
        }
        self.entities.extend(world.query_mut::<Without<With<Entity, &RigidBody>, &Collider>>());
        for entity in self.entities.drain(..) {
            world.insert_one(entity, Collider::sphere(0.5).with_layers(Layers::NONE, Layers::NONE));
        }
    }

    /// Drops the bodies of entities that have gone, without events.
    pub(crate) fn forget_despawned(&mut self, world: &World) {
        self.links.remove_where(&mut self.space, |link| !world.contains(link.entity));
        self.space.events.clear();
        if self.space.len() == 0 {
            (self.space, self.links.links) = Default::default();
        }
    }

    pub(super) fn move_characters(&mut self, world: &mut World, delta: f32) {
        for &id in &self.links.characters {
            let entity = self.space.bodies[id].entity;
            if let Some(character) = world.get_mut::<Character>(entity)
                && let Some(yaw) = self.space.move_character(id, character, self.gravity.y, delta)
                && yaw != 0.0
                && let Some(transform) = world.transform_mut(entity)
            {
                transform.rotation = turned(transform.rotation, Vec3::Y * yaw);
            }
        }
    }

    pub(super) fn write_bodies(&mut self, world: &mut World) {
        for &id in &self.space.active {
            let body = &mut self.space.bodies[id];
            if body.kind == Kind::Character && body.travel != Vec3::ZERO {
                self.links.write(world, id, body.origin(), None);
            } else if body.kind == Kind::Dynamic {
                self.links.write(world, id, body.origin(), Some(body.rotation));
                let known = &mut body.settings;
                (known.velocity, known.angular_velocity, known.is_sleeping) =
                    (body.velocity, body.spin, body.is_asleep);
                if let Some(settings) = world.get_mut::<RigidBody>(body.entity) {
                    *settings = *known;
                }
            }
        }
    }
}

/// Moves kinematic bodies by their velocities, just as a game might.
fn drive_kinematic_bodies(world: &mut World, delta: f32) {
    let mut has_moved = false;
    for (settings, transform) in world.routine_mut::<Without<(&RigidBody, &mut Transform), &Character>>() {
        if settings.kind == BodyKind::Kinematic && (settings.velocity, settings.angular_velocity) != Default::default()
        {
            transform.translation += settings.velocity * delta;
            transform.rotation = turned(transform.rotation, settings.angular_velocity * delta);
            has_moved = true;
        }
    }
    if has_moved {
        world.update();
    }
}
