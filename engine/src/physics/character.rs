//! What walks.

use hecs::Entity;

use crate::math::{Vec3, vec3};

/// For this long after walking off an edge, a character may still jump.
const GRACE: f32 = 0.1;

/// The component that walks an entity about: it slides along walls, climbs steps and slopes, rides what it stands on
/// and pushes dynamic bodies.
///
/// It is the upright capsule that fits the entity's [`Collider`](super::Collider), which is 2 high and 1 wide if the
/// entity has none. Physics never turns it, except with the ground. Set the entity's transform to put it elsewhere.
#[derive(Clone, Debug)]
pub struct Character {
    /// The highest ledge that it walks up or down without leaving the ground.
    pub step_height: f32,
    /// The steepest slope that it stands on, in radians.
    pub slope_limit: f32,
    /// The most force with which it pushes dynamic bodies.
    pub push_force: f32,
    /// Multiplies gravity, of which it feels only the vertical part.
    pub gravity_scale: f32,
    pub(super) walk: Vec3,
    /// Upward speed, while it is in the air.
    pub(super) rise: f32,
    /// Horizontal velocity from a launch, which fades on the ground.
    pub(super) knock: Vec3,
    /// The velocity of the last ground, which it keeps in the air.
    pub(super) momentum: Vec3,
    pub(super) ground: Option<Ground>,
    /// Whether it is to leave the ground in the next step.
    pub(super) is_taking_off: bool,
    pub(super) time_in_air: f32,
    pub(super) velocity: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ground {
    pub entity: Entity,
    pub body: u16,
    pub normal: Vec3,
    /// How far above the character's lowest point it is touched.
    pub height: f32,
}

impl Character {
    /// One that climbs steps of 0.35 and slopes of 50°, and pushes with a force of 200.
    pub const fn new() -> Self {
        Self {
            step_height: 0.35,
            slope_limit: 50_f32.to_radians(),
            push_force: 200.0,
            gravity_scale: 1.0,
            walk: Vec3::ZERO,
            rise: 0.0,
            knock: Vec3::ZERO,
            momentum: Vec3::ZERO,
            ground: None,
            is_taking_off: false,
            time_in_air: GRACE,
            velocity: Vec3::ZERO,
        }
    }

    /// Walks at this velocity, in the air too, until it is given another. The vertical part is ignored.
    pub fn walk(&mut self, velocity: Vec3) {
        self.walk = vec3(velocity.x, 0.0, velocity.z);
    }

    /// Leaves the ground at this upward speed, if it is on it or was a tenth of a second ago. Says whether it did.
    pub fn jump(&mut self, speed: f32) -> bool {
        let can_jump = self.time_in_air < GRACE;
        if can_jump {
            self.take_off(speed);
        }
        can_jump
    }

    /// Throws it, wherever it is. The horizontal part adds to its walk, and fades once it is on the ground.
    pub fn launch(&mut self, velocity: Vec3) {
        self.knock = vec3(velocity.x, 0.0, velocity.z);
        if velocity.y > 0.0 {
            self.take_off(velocity.y);
        } else if velocity.y < 0.0 && !self.is_grounded() {
            self.rise = velocity.y;
        }
    }

    fn take_off(&mut self, speed: f32) {
        (self.rise, self.is_taking_off, self.time_in_air) = (speed, true, GRACE);
    }

    /// Forgets its fall, after being put somewhere else.
    pub(super) fn arrive(&mut self) {
        (self.ground, self.momentum) = (None, Vec3::ZERO);
        if !self.is_taking_off {
            (self.rise, self.knock) = (0.0, Vec3::ZERO);
        }
    }

    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// What it stands on.
    pub fn ground(&self) -> Option<Entity> {
        self.ground.map(|ground| ground.entity)
    }

    /// The way that the ground faces.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.ground.map(|ground| ground.normal)
    }

    /// How fast it really moved in the last step, apart from being carried.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }
}

impl Default for Character {
    fn default() -> Self {
        Self::new()
    }
}
