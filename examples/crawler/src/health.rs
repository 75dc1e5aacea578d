//! What can be hurt: the hero, his enemies and pots.

use dc_engine::prelude::*;

const FLASH_SECONDS: f32 = 0.15;

/// Hit points. Anyone may take one away; the entity's own behaviour reacts.
pub struct Health {
    /// How many are left.
    pub points: u8,
    /// How many it starts with.
    pub most: u8,
    pub(crate) is_shielded: bool,
    /// How near its middle a blow must land.
    pub(crate) radius: f32,
    /// The seconds of safety after a hit.
    grace: f32,
    since_hit: f32,
    has_news: bool,
}

impl FromScene for Health {
    fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
        let points = settings.get("Points")?;
        Ok(Self {
            points,
            most: points,
            is_shielded: false,
            radius: settings.get("Radius")?,
            grace: settings.get_or("Grace", 0.0)?,
            since_hit: f32::INFINITY,
            has_news: false,
        })
    }
}

/// What has become of an entity since its behaviour last asked.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Unharmed,
    Hurt,
    Killed,
}

/// Takes a point away, and says whether it could.
pub fn hurt(world: &mut World, entity: Entity) -> bool {
    let Some(health) = world.get_mut::<Health>(entity) else { return false };
    let lands = health.points > 0 && !health.is_shielded && health.since_hit >= health.grace;
    if lands {
        health.points -= 1;
        (health.since_hit, health.has_news) = (0.0, true);
    }
    lands
}

pub fn fate(world: &mut World, entity: Entity) -> Fate {
    let Some(health) = world.get_mut::<Health>(entity) else { return Fate::Unharmed };
    match (core::mem::take(&mut health.has_news), health.points) {
        (false, _) => Fate::Unharmed,
        (true, 0) => Fate::Killed,
        (true, _) => Fate::Hurt,
    }
}

pub fn set_shielded(world: &mut World, entity: Entity, is_shielded: bool) {
    if let Some(health) = world.get_mut::<Health>(entity) {
        health.is_shielded = is_shielded;
    }
}

/// The hero and where he stands, while he lives.
pub fn living_hero(world: &World) -> Option<(Entity, Vec3)> {
    let hero = world.player()?;
    let is_alive = world.get::<Health>(hero)?.points > 0;
    is_alive.then_some((hero, world.get::<Placement>(hero)?.position()))
}

/// Makes what has just been hit flash white, and then blink red for as long as it is safe.
pub fn step(engine: &mut Engine) {
    for (health, visual) in engine.world.query_mut::<(&mut Health, &mut Visual)>() {
        health.since_hit += engine.clock.delta();
        visual.emission = if health.since_hit < FLASH_SECONDS {
            Color::rgb(200, 200, 200)
        } else if health.since_hit < health.grace && engine.clock.steps() & 4 == 0 {
            Color::rgb(170, 20, 20)
        } else {
            Color::BLACK
        };
    }
}
