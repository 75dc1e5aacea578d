//! Things to pick, which stay picked.

use dc_engine::land::{Place, Scatter};
use dc_engine::prelude::*;

use super::{HOME, hero_position, wilds};
use crate::assets;

const REACH: f32 = 1.2;
/// How far from the home town's middle, towards the market, the first few grow.
const TRAIL: [f32; 3] = [44.0, 62.0, 80.0];

/// The component of one that can be picked.
pub struct Mushroom;

impl FromScene for Mushroom {
    fn from_scene(_: &Settings, _: &mut Engine) -> Result<Self, Error> {
        Ok(Self)
    }
}

pub fn add_trail(engine: &mut Engine) -> Result<(), Error> {
    let prefab = engine.load_prefab(assets::prefabs::MUSHROOM_CHPREFAB)?;
    for distance in TRAIL {
        engine.land.add(Place::new(prefab.clone(), HOME + Vec2::X * distance));
    }
    Ok(())
}

pub fn add_wild(engine: &mut Engine) -> Result<(), Error> {
    let prefab = engine.load_prefab(assets::prefabs::MUSHROOM_CHPREFAB)?;
    engine.land.add(Scatter::new([prefab], 2).with_density(wilds::dryness));
    Ok(())
}

/// Takes a mushroom that the hero has reached, for good, and says how many that was. Call it in each step.
pub fn pick_mushrooms(engine: &mut Engine) -> Result<u32, Error> {
    let Some(hero) = hero_position(engine) else { return Ok(0) };
    let mushrooms = engine.world.query_mut::<With<(Entity, &Placement), &Mushroom>>();
    let reached = mushrooms.into_iter().find(|(_, it)| it.position().distance_squared(hero) < REACH * REACH);
    let Some((mushroom, _)) = reached else { return Ok(0) };
    if engine.land.change_count() < dc_engine::land::Land::MAX_CHANGES {
        engine.land.take(&mut engine.world, mushroom)?;
    } else {
        // The land can remember no more, so this one will grow again.
        engine.world.despawn(mushroom);
    }
    Ok(1)
}
