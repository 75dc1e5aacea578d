//! The small game that the tests of scenes and of memory play.

use dc_engine::prelude::*;

pub struct Health(pub u32);

impl FromScene for Health {
    fn from_scene(settings: &Settings<'_>, _: &mut Engine) -> Result<Self, Error> {
        settings.get("points").map(Self)
    }
}

/// Fires from its muzzle every few steps.
pub struct Turret {
    pub muzzle: Entity,
    pub fired: u32,
    shot: Prefab,
    every: u32,
    waited: u32,
}

impl FromScene for Turret {
    fn from_scene(settings: &Settings<'_>, engine: &mut Engine) -> Result<Self, Error> {
        let (muzzle, shot) = (settings.entity(engine, "Muzzle")?, settings.prefab(engine, "Shot")?);
        Ok(Self { muzzle, shot, every: settings.get("Every")?, fired: 0, waited: 0 })
    }
}

impl Behavior for Turret {
    fn step(&mut self, _: Entity, engine: &mut Engine) -> Result<(), Error> {
        self.waited += 1;
        if self.waited == self.every {
            (self.waited, self.fired) = (0, self.fired + 1);
            engine.spawn_prefab(&self.shot, Transform::at(engine.world.position(self.muzzle).unwrap()))?;
        }
        Ok(())
    }
}

/// Rises for a number of steps, and then despawns itself.
struct Shot(u32);

impl FromScene for Shot {
    fn from_scene(settings: &Settings<'_>, _: &mut Engine) -> Result<Self, Error> {
        settings.get("Steps").map(Self)
    }
}

impl Behavior for Shot {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        engine.world.transform_mut(me).unwrap().translation.y += 1.0;
        self.0 -= 1;
        if self.0 == 0 {
            engine.world.despawn(me);
        }
        Ok(())
    }
}

pub fn start(console: Peripherals) -> Result<Engine, Error> {
    let engine = Engine::new(console)?.with_physics().with_audio()?.with_primitives();
    Ok(engine.with_component::<Health>("Health").with_behavior::<Turret>("Turret").with_behavior::<Shot>("Shot"))
}

pub fn play(engine: &mut Engine, frames: u32) -> Result<(), Error> {
    (0..frames).try_for_each(|_| engine.draw())
}
