//! Plays the clips of models.

mod animator;
mod playback;

use crate::module::{Module, Order};
use crate::{Engine, Error};
pub use animator::Animator;

static MODULE: Module = Module { step: Some(step), ..Module::new(Order::Animation) };

impl Engine {
    /// Runs [`Animator`]s.
    #[must_use]
    pub fn with_animation(mut self) -> Self {
        self.add_module(&MODULE);
        self
    }
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    let seconds = engine.clock.delta();
    engine.world.query_mut::<&mut Animator>().into_iter().try_for_each(|animator| animator.advance(seconds))
}
