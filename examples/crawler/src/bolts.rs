//! What turrets shoot, and the sword sends back. Bolts are made once, and used over and over.

use dc_engine::prelude::*;

use crate::cues::{self, Cue};
use crate::health::{self, Health};
use crate::{assets, ground};

const MOST: usize = 48;
const HEIGHT: f32 = 1.05;
const RADIUS: f32 = 0.15;
const RANGE: f32 = 16.0;
const PARRIED_SPEED: f32 = 15.0;

#[derive(Default)]
struct Bolt {
    velocity: Vec3,
    /// The bolt is spare when this has run out.
    seconds_left: f32,
    shooter: Option<Entity>,
    is_parried: bool,
}

pub fn stock(engine: &mut Engine) -> Result<(), Error> {
    let prefab = engine.load_prefab(assets::prefabs::BOLT_CHPREFAB)?;
    for _ in 0..MOST {
        let bolt = engine.spawn_prefab(&prefab, Transform::IDENTITY)?;
        engine.world.insert(bolt, (Bolt::default(), Persistent));
    }
    clear(engine);
    Ok(())
}

pub fn clear(engine: &mut Engine) {
    for (bolt, sprite) in engine.world.query_mut::<(&mut Bolt, &mut Sprite)>() {
        (bolt.seconds_left, sprite.is_visible) = (0.0, false);
    }
}

/// Shoots from a muzzle, unless every bolt is in the air.
pub fn fire(engine: &mut Engine, shooter: Entity, muzzle: Vec3, direction: Vec3, speed: f32) {
    let muzzle = muzzle.with_y(HEIGHT);
    // Walls stand still, so one ray now saves one in every step.
    let range = engine.physics.ray_cast(muzzle, direction, RANGE, Filter::SCENERY).map_or(RANGE, |hit| hit.distance);
    let mut bolts = engine.world.query_mut::<(Entity, &mut Bolt, &mut Sprite)>().into_iter();
    let Some((entity, bolt, sprite)) = bolts.find(|(_, bolt, _)| bolt.seconds_left <= 0.0) else { return };
    *bolt =
        Bolt { velocity: direction * speed, seconds_left: range / speed, shooter: Some(shooter), is_parried: false };
    sprite.play("bolt");
    sprite.is_visible = true;
    engine.world.teleport(entity, muzzle);
}

/// Turns the bolts near a point back on those who shot them.
pub fn parry(engine: &mut Engine, center: Vec3, radius: f32) {
    let mut spark = None;
    for (bolt, sprite, transform) in engine.world.query::<(&mut Bolt, &mut Sprite, &Transform)>().iter() {
        let position = transform.translation;
        if bolt.seconds_left > 0.0 && !bolt.is_parried && ground::is_within(center, position, radius) {
            let shooter = bolt.shooter.and_then(|shooter| engine.world.get::<Placement>(shooter));
            let way = shooter.map_or(-bolt.velocity, |shooter| ground::offset(position, shooter.position()));
            bolt.velocity = math::normalize(way) * PARRIED_SPEED;
            (bolt.seconds_left, bolt.is_parried) = (math::length(way) / PARRIED_SPEED, true);
            sprite.play("parried");
            spark = Some(position);
        }
    }
    if let Some(position) = spark {
        cues::play_at(engine, Cue::Parry, position);
    }
}

pub fn step(engine: &mut Engine) {
    let seconds = engine.clock.delta();
    let hero = health::living_hero(&engine.world).and_then(|(hero, position)| {
        let health = engine.world.get::<Health>(hero)?;
        (!health.is_shielded).then_some((hero, position, health.radius + RADIUS))
    });
    // One blow lands in a step. A second bolt waits for the next.
    let mut victim = None;
    for (bolt, sprite, transform) in engine.world.query_mut::<(&mut Bolt, &mut Sprite, &mut Transform)>() {
        if bolt.seconds_left <= 0.0 {
            continue;
        }
        let target = if bolt.is_parried {
            bolt.shooter.filter(|_| bolt.seconds_left <= seconds)
        } else {
            hero.filter(|&(_, at, reach)| ground::is_within(at, transform.translation, reach)).map(|(hero, ..)| hero)
        };
        if target.is_none() {
            transform.translation += bolt.velocity * seconds;
            bolt.seconds_left -= seconds;
        } else if victim.is_none() {
            (victim, bolt.seconds_left) = (target, 0.0);
        }
        sprite.is_visible = bolt.seconds_left > 0.0;
    }
    if let Some(victim) = victim {
        health::hurt(&mut engine.world, victim);
    }
}
