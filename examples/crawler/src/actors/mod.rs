//! The behaviours that scenes give to their entities.

mod bat;
mod gate;
mod hero;
mod pot;
mod spikes;
mod turret;
mod warden;

use dc_engine::prelude::*;

pub use hero::Hero;

/// The tag of all that must fall before a room's gate opens.
pub const TURRET: &str = "Turret";

/// Tells the engine what the behaviours are called in scene files.
pub fn register(engine: Engine) -> Engine {
    engine
        .with_behavior::<bat::Bat>("Bat")
        .with_behavior::<gate::Gate>("Gate")
        .with_behavior::<Hero>("Hero")
        .with_behavior::<pot::Pot>("Pot")
        .with_behavior::<spikes::Spikes>("Spikes")
        .with_behavior::<turret::Turret>("Turret")
        .with_behavior::<warden::Warden>("Warden")
}
