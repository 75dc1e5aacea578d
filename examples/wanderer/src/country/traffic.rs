//! Carts, which ply the roads.

use core::f32::consts::PI;
use core::ops::RangeInclusive;

use dc_engine::land::{Cell, Land, Road, Spot};
use dc_engine::population::SpawnOperator;
use dc_engine::prelude::*;

use super::{hero_position, level, towns};
use crate::assets::prefabs;

const SPEED: f32 = 2.8;
/// From the middle of the road to the middle of a lane.
const LANE: f32 = 1.5;
/// They turn back this far from a town's middle.
const TERMINUS: f32 = towns::SQUARE_RADIUS + 6.0;
/// From a cart's middle to its horse, and to its wheels.
const HALF_LENGTH: f32 = 1.3;
/// The fragments at these shares of a road's length each keep a cart on it.
const DEPOTS: [f32; 2] = [0.28, 0.72];

/// A cart's behaviour. It goes up one lane and down the other, and counts in its depot's fragment all the way.
pub struct Cart {
    depot: Cell,
    road: Road,
    /// Round the whole circuit.
    travelled: f32,
}

/// The length of one lane, and of a lane with the turn at its end.
fn lengths(road: &Road) -> (f32, f32) {
    let lane = (road.length() - 2.0 * TERMINUS).max(1.0);
    (lane, lane + PI * LANE)
}

/// Where a cart is that has gone so far round a road's circuit, which it joins at the start.
fn on_circuit(road: &Road, travelled: f32) -> Spot {
    let (lane, half) = lengths(road);
    let halves = math::floor(travelled / half);
    let (along, is_outward) = (travelled - halves * half, halves as i32 % 2 == 0);
    let (middle, way) = road.at(TERMINUS + if is_outward { along.min(lane) } else { (lane - along).max(0.0) });
    let way = if is_outward { way } else { -way };
    let (sin, cos) = math::sin_cos((along - lane).max(0.0) / LANE);
    middle + (way * sin + way.perp() * cos) * LANE
}

/// The horse and the wheels are both on the ground, unless that is not loaded.
fn pose(land: &Land, road: &Road, travelled: f32) -> Option<Transform> {
    let ground = |way: f32| {
        let position = land.position(on_circuit(road, travelled + way));
        land.is_loaded(land.cell_at(position)).then_some(position)
    };
    let (front, back) = (ground(HALF_LENGTH)?, ground(-HALF_LENGTH)?);
    Some(Transform::at((front + back) * 0.5).looking_at(front))
}

impl Behavior for Cart {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        let (hero, stride) = (hero_position(engine), SPEED * engine.clock.delta());
        let Some((transform, animator)) = engine.world.query_one_mut::<(&mut Transform, &mut Animator)>(me) else {
            return Ok(());
        };
        let ahead = transform.translation + transform.forward() * 3.0;
        let is_blocked = hero.is_some_and(|hero| level(hero - ahead).length_squared() < 1.2);
        animator.speed = if is_blocked { 0.0 } else { 1.0 };
        if is_blocked {
            return Ok(());
        }
        self.travelled = (self.travelled + stride) % (2.0 * lengths(&self.road).1);
        // At the edge of the loaded land it drives straight off, and is retired.
        let onward = Transform { translation: transform.translation + transform.forward() * stride, ..*transform };
        *transform = pose(&engine.land, &self.road, self.travelled).unwrap_or(onward);
        if engine.land.cell_at(transform.translation) != self.depot {
            engine.head_for(me, self.depot);
        }
        Ok(())
    }
}

/// What is known of a fragment: any road that has a depot there, and how far along.
struct Survey {
    key: (Option<u32>, Cell),
    depot: Option<(Road, f32)>,
}

pub struct Traffic {
    prefab: Prefab,
    /// Bounds are asked for often. No two loaded fragments have the same place here.
    surveys: [[Option<Survey>; 8]; 8],
}

impl Traffic {
    pub fn new(engine: &Engine) -> Result<Self, Error> {
        Ok(Self { prefab: engine.load_prefab(prefabs::CART_CHPREFAB)?, surveys: Default::default() })
    }

    fn depot(&mut self, cell: Cell, land: &Land) -> Option<&(Road, f32)> {
        let (known, key) = (&mut self.surveys[cell.z as usize % 8][cell.x as usize % 8], (land.seed(), cell));
        known.take_if(|survey| survey.key != key);
        let find = || {
            let middle = land.spot_at(land.corner(cell)) + Vec2::splat(land.fragment_size() * 0.5);
            let near = land.roads().filter(|road| road.ends().iter().all(|end| end.distance(middle) < road.length()));
            let mut depots = near.flat_map(|road| DEPOTS.map(|share| (road, share * road.length())));
            let found = depots.find(|(road, along)| land.cell_at(land.position(road.at(*along).0)) == cell);
            Survey { key, depot: found.map(|(road, along)| (road.clone(), along)) }
        };
        known.get_or_insert_with(find).depot.as_ref()
    }
}

impl SpawnOperator for Traffic {
    fn bounds(&mut self, cell: Cell, engine: &Engine) -> RangeInclusive<u32> {
        if self.depot(cell, &engine.land).is_some() { 1..=2 } else { 0..=0 }
    }

    fn place(&mut self, cell: Cell, random: &mut Random, engine: &Engine) -> Option<Transform> {
        let (road, along) = self.depot(cell, &engine.land)?;
        let ((lane, half), along) = (lengths(road), along - TERMINUS + random.between(-20.0, 20.0));
        pose(&engine.land, road, if random.chance(0.5) { along } else { half + lane - along })
    }

    fn spawn(&mut self, depot: Cell, place: Transform, engine: &mut Engine) -> Result<Entity, Error> {
        let entity = engine.spawn_prefab(&self.prefab, place)?;
        if let Some((road, _)) = self.depot(depot, &engine.land) {
            let (along, (lane, half)) = (road.nearest(engine.land.spot_at(place.translation)).0, lengths(road));
            let is_outward = road.at(along).1.dot(level(place.forward())) > 0.0;
            let travelled = if is_outward { along - TERMINUS } else { half + lane - (along - TERMINUS) };
            engine.add_behavior(entity, Cart { depot, road: road.clone(), travelled });
        }
        Ok(entity)
    }

    fn radius(&self) -> f32 {
        3.5
    }
}
