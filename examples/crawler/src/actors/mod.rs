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
        .with_behaviour::<bat::Bat>("Bat")
        .with_behaviour::<gate::Gate>("Gate")
        .with_behaviour::<Hero>("Hero")
        .with_behaviour::<pot::Pot>("Pot")
        .with_behaviour::<spikes::Spikes>("Spikes")
        .with_behaviour::<turret::Turret>("Turret")
        .with_behaviour::<warden::Warden>("Warden")
}
