//! A world to test in, and shapes to fill it with.

mod bodies;
mod character;
mod events;
mod geometry;
mod queries;
mod speed;

extern crate std;

use alloc::vec::Vec;

use fastrand::Rng;

use super::*;
use crate::Transform;
use crate::math::{Quat, normalize};

const DELTA: f32 = 1.0 / 60.0;

/// How many cases a property test tries.
fn cases(usual: u64) -> core::ops::Range<u64> {
    0..if crate::is_soak() { usual * 100 } else { usual }
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

fn within(random: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([0; 3].map(|_| between(random, -reach, reach)))
}

fn any_rotation(random: &mut Rng) -> Quat {
    Quat::from_axis_angle(normalize(within(random, 1.0)), between(random, 0.0, 6.3))
}

/// A grid of `cells` by `cells` squares from a corner, along two sides.
fn sheet(corner: Vec3, along: Vec3, across: Vec3, cells: u16) -> impl Iterator<Item = [Vec3; 3]> {
    let at = move |u: u16, v: u16| corner + (along * f32::from(u) + across * f32::from(v)) / f32::from(cells);
    (0..cells * cells).flat_map(move |cell| {
        let (u, v) = (cell % cells, cell / cells);
        [[at(u, v), at(u + 1, v), at(u + 1, v + 1)], [at(u, v), at(u + 1, v + 1), at(u, v + 1)]]
    })
}

fn block(min: Vec3, max: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * (max - min));
    [(x, y), (y, z), (z, x)].into_iter().flat_map(move |(u, v)| sheet(min, u, v, 1).chain(sheet(max, -u, -v, 1)))
}

/// What scenery is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stuff {
    Boxes,
    Triangles,
}

const STUFFS: [Stuff; 2] = [Stuff::Boxes, Stuff::Triangles];

/// Something that a game does to an entity.
type Change = fn(&mut Lab, Entity);

#[derive(Default)]
struct Lab {
    world: World,
    physics: Physics,
    events: Vec<Event>,
}

impl Lab {
    /// With a floor at a height of zero, of tiles 2 wide, out to 12 each way.
    fn with_floor(stuff: Stuff) -> Self {
        let mut lab = Self::default();
        match stuff {
            Stuff::Boxes => (0..144_u8).for_each(|tile| {
                let corner = vec3(f32::from(tile % 12) * 2.0 - 12.0, -1.0, f32::from(tile / 12) * 2.0 - 12.0);
                lab.block(stuff, corner, corner + vec3(2.0, 1.0, 2.0));
            }),
            Stuff::Triangles => _ = lab.mesh(sheet(vec3(-12.0, 0.0, -12.0), Vec3::Z * 24.0, Vec3::X * 24.0, 12)),
        }
        lab
    }

    fn mesh(&mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Entity {
        self.world.spawn((Collider::mesh(TriangleMesh::new(triangles).unwrap()),))
    }

    fn block(&mut self, stuff: Stuff, min: Vec3, max: Vec3) -> Entity {
        let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
        let collider = match stuff {
            Stuff::Boxes => Collider::cuboid(max - min),
            Stuff::Triangles => Collider::mesh(TriangleMesh::new(block(-half, half)).unwrap()),
        };
        self.world.spawn((Transform::at(center), collider))
    }

    /// A slope 20 long that rises along X from `foot`.
    fn ramp(&mut self, stuff: Stuff, foot: Vec3, degrees: f32) -> Entity {
        let ramp = self.block(stuff, vec3(-10.0, -0.5, -5.0), vec3(10.0, 0.5, 5.0));
        let rotation = Quat::from_rotation_z(degrees.to_radians());
        self.world.set_transform(ramp, Transform::at(foot + rotation * vec3(10.0, -0.5, 0.0)).with_rotation(rotation));
        ramp
    }

    fn body(&mut self, at: Vec3, collider: Collider) -> Entity {
        self.world.spawn((Transform::at(at), collider, RigidBody::dynamic(1.0)))
    }

    fn cube(&mut self, at: Vec3) -> Entity {
        self.body(at, Collider::cuboid(Vec3::ONE))
    }

    /// A character whose entity is at its feet.
    fn walker(&mut self, feet: Vec3) -> Entity {
        self.world.spawn((
            Transform::at(feet),
            Collider::capsule(0.4, 1.8).with_offset(Vec3::Y * 0.9),
            Character::new(),
        ))
    }

    fn get<T: hecs::Component>(&mut self, entity: Entity) -> &mut T {
        self.world.get_mut(entity).unwrap()
    }

    fn at(&self, entity: Entity) -> Vec3 {
        self.world.position(entity).unwrap()
    }

    /// One step, in which the game does something first.
    fn step_with(&mut self, game: impl FnOnce(&mut World)) -> Result<(), Error> {
        self.world.settle();
        self.world.set_stepping(true);
        game(&mut self.world);
        self.world.update();
        self.physics.step(&mut self.world, DELTA)?;
        self.world.update();
        self.world.set_stepping(false);
        self.events.extend(self.physics.events());
        Ok(())
    }

    fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.step_with(|_| ()).unwrap());
    }

    /// Runs until everything sleeps, and gives the number of steps.
    #[track_caller]
    fn settle(&mut self, most: u32) -> u32 {
        let is_still = |_: &u32| {
            self.run(1);
            self.physics.statistics().awake == 0
        };
        (1..=most).find(is_still).expect("the bodies never came to rest")
    }

    /// The phases of the events so far between two entities.
    fn phases(&self, one: Entity, other: Entity) -> Vec<Phase> {
        self.events.iter().filter(|event| event.other(one) == Some(other)).map(|event| event.phase).collect()
    }
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_about(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
