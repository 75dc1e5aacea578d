//! The endless country: its hills, woods, towns and people, and the hero who walks through it.

mod hero;
mod mushrooms;
mod towns;
mod traffic;
mod villagers;
mod wilds;

use dc_engine::land::{Place, Spot};
use dc_engine::prelude::*;

pub use hero::{Hero, RUN};
pub use mushrooms::{Mushroom, pick_mushrooms};
pub use traffic::Cart;
pub use villagers::Villager;

use crate::assets;

/// The seed of the country that the game is played in.
pub const SEED: u32 = 12;
/// The middle of the hero's town. Nothing stands within 6 of the middle of any town.
pub const HOME: Spot = Spot::new(120, 120);
/// The middle of the next, along +X. Nothing stands within 4 of the straight line between the two.
pub const MARKET: Spot = Spot::new(248, 120);
/// Where a new game begins, looking over the home town's square towards the other.
pub const START: Spot = Spot::new(112, 120);

const FRAGMENT: u32 = 48;
/// Two fragments are loaded beyond the hero's, and the camera may look across him from behind.
const SIGHT: f32 = 94.0;
/// The colour of the sky's picture at the horizon.
const HAZE: Color = Color::rgb(200, 220, 236);

/// Adds the engine's parts that the country needs, and its operators. `Engine::make_land` and [`enter`] follow.
///
/// `fixtures` gives what the game wants at fixed spots. Trees and rocks keep clear of those.
pub fn add<I>(engine: Engine, fixtures: impl FnOnce(&Engine) -> Result<I, Error>) -> Result<Engine, Error>
where
    I: IntoIterator<Item = Place>,
{
    let engine = engine.with_physics().with_animation().with_shadows().with_sky().with_land(FRAGMENT);
    let mut engine = engine.with_component::<Mushroom>("Mushroom");
    wilds::add_ground(&mut engine)?;
    towns::add(&mut engine)?;
    for place in fixtures(&engine)? {
        engine.land.add(place);
    }
    mushrooms::add_trail(&mut engine)?;
    wilds::add_cover(&mut engine)?;
    mushrooms::add_wild(&mut engine)?;
    let (traffic, villagers) = (traffic::Traffic::new(&engine)?, villagers::Villagers::new(&engine)?);
    Ok(engine.with_population::<Cart>(traffic).with_population::<Villager>(villagers))
}

/// Sets the light and the sky, and puts the hero at a spot, spawning him and his camera if there is no player.
pub fn enter(engine: &mut Engine, spot: Spot) -> Result<Entity, Error> {
    engine.sky = Sky::Sphere(engine.cache.load(assets::textures::SKY_PNG)?);
    engine.renderer.fog = Some(Fog::new(HAZE, 24.0, SIGHT));
    engine.renderer.sun = Some(Sun::new(vec3(0.45, -0.7, -0.55), Color::rgb(176, 160, 124)));
    engine.renderer.ambient = vec3(0.5, 0.54, 0.62);
    let hero = engine.world.player().map_or_else(|| hero::spawn(engine), Ok)?;
    engine.enter_land(spot, 0.02)?;
    Ok(hero)
}

/// The rotation that faces along a way of X and Z.
fn facing(way: Vec2) -> Quat {
    math::rotation(Vec3::Y, math::atan2(-way.x, -way.y))
}

/// Turns something towards a way of X and Z, by no more than an angle.
fn turn(transform: &mut Transform, way: Vec2, most: f32) {
    let forward = level(transform.forward());
    let angle = math::atan2(way.perp_dot(forward), way.dot(forward));
    if angle.abs() > 0.005 {
        transform.rotate(Vec3::Y, angle.clamp(-most, most));
    }
}

fn level(vector: Vec3) -> Vec2 {
    vec2(vector.x, vector.z)
}

fn hero_position(engine: &Engine) -> Option<Vec3> {
    engine.world.transform(engine.world.player()?).map(|hero| hero.translation)
}
