//! Gold, hearts and the Ember. They spin where they lie, and fly to a hero who comes near.

use dc_engine::prelude::*;

use crate::cues::{self, Cue};
use crate::health::{self, Health};
use crate::{Progress, ground};

const REACH: f32 = 0.6;
const FLYING_SPEED: f32 = 9.0;
const SPIN_SPEED: f32 = 3.0;
/// How long a dropped thing is seen before it can be taken.
const SETTLING_SECONDS: f32 = 0.35;

#[derive(Clone, Copy)]
pub struct Pickup {
    gold: u32,
    hearts: u8,
    is_ember: bool,
    /// From how far it flies to the hero.
    pull: f32,
    age: f32,
}

impl FromScene for Pickup {
    fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
        Ok(Self {
            gold: settings.get_or("Gold", 0)?,
            hearts: settings.get_or("Hearts", 0)?,
            is_ember: settings.get_or("IsEmber", false)?,
            pull: settings.get_or("Pull", 1.6)?,
            age: SETTLING_SECONDS - settings.get_or("Delay", SETTLING_SECONDS)?,
        })
    }
}

/// Says whether the hero has just taken the Ember.
pub fn step(engine: &mut Engine, progress: &mut Progress, steps: u32) -> bool {
    let Some((hero, position)) = health::living_hero(&engine.world) else { return false };
    let is_wounded = engine.world.get::<Health>(hero).is_some_and(|health| health.points < health.most);
    let seconds = engine.clock.delta();
    let spin = math::rotation(Vec3::Y, steps as f32 * seconds * SPIN_SPEED);
    let mut taken = None;
    for (entity, pickup, transform) in engine.world.query_mut::<(Entity, &mut Pickup, &mut Transform)>() {
        pickup.age += seconds;
        transform.rotation = spin;
        let is_wanted = pickup.age > SETTLING_SECONDS && (pickup.hearts == 0 || is_wounded);
        if is_wanted && ground::is_within(transform.translation, position, REACH) {
            taken = Some((entity, *pickup, transform.translation));
        } else if is_wanted && ground::is_within(transform.translation, position, pickup.pull) {
            let way = math::normalize(ground::offset(transform.translation, position));
            transform.translation += way * FLYING_SPEED * seconds;
        }
    }
    let Some((entity, pickup, position)) = taken else { return false };
    engine.world.despawn(entity);
    progress.gold += pickup.gold;
    if let Some(health) = engine.world.get_mut::<Health>(hero) {
        health.points = (health.points + pickup.hearts).min(health.most);
    }
    cues::play_at(engine, if pickup.hearts > 0 { Cue::Heal } else { Cue::Coin }, position);
    pickup.is_ember
}

/// What an enemy or a pot leaves behind: the prefab that its `Loot` names.
pub struct Loot(Prefab);

impl Loot {
    pub fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        settings.prefab(engine, "Loot").map(Self)
    }

    /// Puts the loot in an entity's place.
    pub fn replace(&self, engine: &mut Engine, entity: Entity, cue: Cue) -> Result<(), Error> {
        let position = engine.world.position(entity).unwrap_or_default();
        cues::play_at(engine, cue, position.with_y(1.0));
        engine.world.despawn(entity);
        engine.spawn_prefab(&self.0, Transform::at(position.with_y(1.0))).map(drop)
    }
}
