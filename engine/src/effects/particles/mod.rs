//! Sparks, smoke and fire.

mod draw;
mod effect;
mod pool;

use dc_formats::scene::Component;

use crate::math::Vec3;
use crate::module::{Module, Order};
use crate::render::Painter;
use crate::world::Placement;
use crate::{Engine, Entity, Error};
pub use effect::{Effect, ParticleStyle};
pub use pool::Particles;

const DEFAULT_CAPACITY: usize = 512;

/// Gives off particles from its entity, the way that the effect's direction points in that entity's space.
///
/// Particles stay in the world: they do not follow the entity, and they outlive it.
#[derive(Clone, Debug)]
pub struct Emitter {
    /// What it gives off.
    pub effect: Effect,
    /// How many a second.
    pub rate: f32,
    /// Whether it is switched on.
    pub is_active: bool,
    /// The part of a particle that earlier steps left over.
    owed: f32,
    burst: u32,
}

impl Emitter {
    /// One that is switched on.
    pub fn new(effect: &Effect, rate: f32) -> Self {
        Self { effect: effect.clone(), rate, is_active: true, owed: 0.0, burst: 0 }
    }

    /// Gives off so many more at once, in the next step in which it is switched on.
    pub fn burst(&mut self, count: u32) {
        self.burst = self.burst.saturating_add(count);
    }

    fn run(&mut self, placement: &Placement, seconds: f32, particles: &mut Particles) {
        let due = self.owed + if self.rate > 0.0 { (self.rate * seconds).min(1e6) } else { 0.0 };
        let count = due as u32;
        self.owed = due - count as f32;
        if count == 0 && self.burst == 0 {
            return;
        }
        let direction: Vec3 = placement.matrix().transform_vector3(self.effect.style().direction);
        particles.burst_towards(&self.effect, placement.position(), direction, core::mem::take(&mut self.burst));
        // Each is born at its own moment of the step, so that a fast emitter leaves an even trail.
        particles.emit(&self.effect, direction, count, &|index| {
            let ago = ((self.owed + index as f32) / (self.rate * seconds)).min(1.0);
            (placement.drawn_position(1.0 - ago), ago * seconds)
        });
    }
}

static MODULE: Module = Module {
    method: "with_particles",
    component: Some(add_component),
    unload: Some(|engine| engine.particles.clear()),
    step: Some(step),
    frame: Some(draw::prepare),
    ..Module::new(Order::Effects)
};

impl Engine {
    /// Makes room for 512 [`particles`](Self::particles), runs [`Emitter`]s, and makes those from the `Particles` of
    /// scenes.
    #[must_use]
    pub fn with_particles(mut self) -> Self {
        if self.particles.capacity() == 0 {
            self.particles.set_capacity(DEFAULT_CAPACITY);
        }
        self.with_painters(&MODULE, &[Painter::Translucent(draw::draw)])
    }
}

fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    let Component::Custom(own) = component else { return Ok(false) };
    if !own.is("Particles") {
        return Ok(false);
    }
    let effect = Effect::new(ParticleStyle::from_scene(own, &engine.cache)?);
    // Twenty torches must count as one of the pool's effects.
    let mut others = engine.world.query_mut::<&Emitter>().into_iter().map(|emitter| &emitter.effect);
    let effect = others.find(|other| other.style() == effect.style()).unwrap_or(&effect);
    let burst = own.get_or("Burst", 0)?;
    let rate = own.get_or("Rate", if burst == 0 { 20.0 } else { 0.0 })?;
    let emitter = Emitter { is_active: own.get_or("Active", true)?, burst, ..Emitter::new(effect, rate) };
    drop(others);
    Ok(engine.world.insert_one(entity, emitter))
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    let seconds = engine.clock.delta();
    engine.particles.advance(seconds);
    for (emitter, placement) in engine.world.routine_mut::<(&mut Emitter, &Placement)>() {
        if emitter.is_active {
            emitter.run(placement, seconds, &mut engine.particles);
        }
    }
    Ok(())
}
