//! People who stroll about a town's square and streets.

use core::f32::consts::TAU;
use core::ops::RangeInclusive;

use dc_engine::land::{Cell, Cluster, Spot};
use dc_engine::population::SpawnOperator;
use dc_engine::prelude::*;

use super::{facing, hero_position, level, towns, turn};
use crate::assets::prefabs;

const IN_A_TOWN: RangeInclusive<u32> = 6..=8;
const SPEED: f32 = 1.3;
const TURN_SPEED: f32 = 5.0;
/// They stop and wave when the hero is so near.
const GREETING: f32 = 2.5;
/// They cross the square within this distance of its middle, where nothing stands.
const OPEN_RADIUS: f32 = 5.5;

/// A villager's behaviour. He counts in the fragment that has his town's middle, wherever he strolls.
pub struct Villager {
    home: Cell,
    center: Spot,
    /// The way that each street leaves the square.
    streets: [Option<Vec2>; 4],
    /// The street that he is in, or making for.
    street: Option<Vec2>,
    goal: Spot,
    rest: f32,
    random: Random,
}

impl Villager {
    /// From the square he goes to the mouth of a street, down it, and back the same way.
    fn choose_goal(&mut self) {
        let (random, mouth) = (&mut self.random, towns::SQUARE_RADIUS - 2.0);
        let is_at_mouth = (self.goal.distance(self.center) - mouth).abs() < 0.5;
        let way = match self.street {
            Some(street) if is_at_mouth && random.chance(0.6) => {
                street * random.between(mouth + 4.0, towns::RADIUS - 6.0) + street.perp() * random.between(-2.5, 2.5)
            }
            Some(street) if !is_at_mouth => street * mouth + street.perp() * random.between(-2.0, 2.0),
            None if let Some(&Some(street)) = random.pick(&self.streets) => *self.street.insert(street) * mouth,
            _ => {
                self.street = None;
                anywhere_open(random)
            }
        };
        self.goal = self.center + way;
        self.rest = if is_at_mouth { 0.0 } else { random.between(0.5, 4.0) };
    }
}

fn anywhere_open(random: &mut Random) -> Vec2 {
    Vec2::from(math::sin_cos(random.unit() * TAU)) * (OPEN_RADIUS * math::sqrt(random.unit()))
}

impl Behavior for Villager {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        let (hero, delta) = (hero_position(engine), engine.clock.delta());
        let Some((transform, animator)) = engine.world.query_one_mut::<(&mut Transform, &mut Animator)>(me) else {
            return Ok(());
        };
        let to_hero = hero.map(|hero| level(hero - transform.translation));
        if let Some(way) = to_hero.filter(|way| way.length_squared() < GREETING * GREETING) {
            turn(transform, way, TURN_SPEED * delta);
            animator.play("wave");
        } else if self.rest > 0.0 {
            self.rest -= delta;
            animator.play("idle");
        } else {
            let way = self.goal - engine.land.spot_at(transform.translation);
            if way.length_squared() < 0.1 {
                self.choose_goal();
                return Ok(());
            }
            turn(transform, way, TURN_SPEED * delta);
            // The town is level.
            transform.translation += math::normalize(vec3(way.x, 0.0, way.y)) * (SPEED * delta);
            animator.play("walk");
            if engine.land.cell_at(transform.translation) != self.home {
                engine.head_for(me, self.home);
            }
        }
        Ok(())
    }
}

pub struct Villagers {
    prefabs: [Prefab; 3],
    random: Random,
}

impl Villagers {
    pub fn new(engine: &Engine) -> Result<Self, Error> {
        let [farmer, maid, porter] = [prefabs::FARMER_CHPREFAB, prefabs::MAID_CHPREFAB, prefabs::PORTER_CHPREFAB]
            .map(|prefab| engine.load_prefab(prefab));
        Ok(Self { prefabs: [farmer?, maid?, porter?], random: Random::new(1) })
    }
}

fn town_in(cell: Cell, engine: &Engine) -> Option<&Cluster> {
    engine.land.clusters().find(|town| town.site().cell == cell)
}

impl SpawnOperator for Villagers {
    fn bounds(&mut self, cell: Cell, engine: &Engine) -> RangeInclusive<u32> {
        if town_in(cell, engine).is_some() { IN_A_TOWN } else { 0..=0 }
    }

    fn place(&mut self, cell: Cell, random: &mut Random, engine: &Engine) -> Option<Transform> {
        let way = anywhere_open(random);
        let position = engine.land.position(town_in(cell, engine)?.site().center + way);
        Some(Transform::at(position + Vec3::Y * 0.05).with_rotation(facing(way)))
    }

    fn spawn(&mut self, home: Cell, place: Transform, engine: &mut Engine) -> Result<Entity, Error> {
        let goal = engine.land.spot_at(place.translation);
        let (mut center, mut streets) = (goal, [None; 4]);
        if let Some(town) = town_in(home, engine) {
            center = town.site().center;
            for (street, road) in streets.iter_mut().zip(town.roads()) {
                *street = Some(if road.ends()[0] == center { road.at(0.0).1 } else { -road.at(road.length()).1 });
            }
        }
        let entity = engine.spawn_prefab(&self.prefabs[0], place)?;
        self.prefabs.rotate_left(1);
        let random = Random::new(self.random.bits());
        engine.add_behavior(entity, Villager { home, center, streets, street: None, goal, rest: 0.0, random });
        Ok(entity)
    }
}
