//! What nearly every game names: `use dc_engine::prelude::*;`.

pub use crate::animation::{Animator, Attachment};
pub use crate::audio::{AudioSource, Listener, Play};
pub use crate::cache::{Cache, Handle};
pub use crate::effects::{Effect, Emitter, Facing, ParticleStyle, Primitive, Shadow, Shape, Sky, Sprite};
pub use crate::gui::{Anchor, Control, Menu, Rect, TextStyle, Widget};
pub use crate::input::{Action, Button, Direction};
pub use crate::manners::OnReset;
pub use crate::math::{self, FloatMath, Quat, Random, Vec2, Vec3, vec2, vec3};
pub use crate::physics::{Character, Collider, Filter, Player, RigidBody};
pub use crate::render::{Camera, Fog, Light, Material, Rig, Sun, Surface, Visual};
pub use crate::save::{Outcome, SaveFile};
pub use crate::scene::{Behavior, FromScene, Prefab, Settings, Transition};
pub use crate::world::{Id, Persistent, Placement, With, Without, World};
pub use crate::{Color, Engine, Entity, Error, Peripherals, Transform, println};
