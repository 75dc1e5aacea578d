//! Spawning and retiring, a few at a time and out of sight where that can be done.

use core::mem;

use super::{Area, Resident, census};
use crate::math::Vec3;
use crate::scene::{SpawnZone, Stock};
use crate::{Engine, Entity, Error, Transform};

/// How large a thing is taken to be, unless its operator says.
pub(super) const RADIUS: f32 = 2.0;
/// How many places are tried in one turn.
const TRIES: usize = 4;
/// After this long, a new fragment makes do with its least.
const STARTING_SECONDS: f32 = 4.0;

pub(super) fn step(engine: &mut Engine) -> Result<(), Error> {
    for group in &mut engine.population.groups {
        if group.is_right() || group.count.is_within_bounds() && group.waited > STARTING_SECONDS {
            (group.waited, group.is_new, group.starting) = (0.0, false, 0);
        } else {
            group.waited += engine.clock.delta();
        }
    }
    for _ in 0..engine.population.pace {
        // They take turns, so that one that cannot be put right holds up no other.
        let population = &mut engine.population;
        let (groups, turn) = (&population.groups, population.turn.min(population.groups.len()));
        let is_wrong = |&index: &usize| groups[index].is_active && !groups[index].is_right();
        let Some(index) = (turn..groups.len()).chain(0..turn).find(is_wrong) else { break };
        population.turn = index + 1;
        let group = &groups[index];
        // A place that has only just appeared has nothing to hide.
        let may_be_seen = group.is_new || group.waited >= population.patience;
        if !group.is_short() {
            thin(engine, index, may_be_seen)?;
        } else if population.residents < population.limit {
            fill(engine, index, may_be_seen)?;
        }
    }
    Ok(())
}

/// Chooses the first candidate that is out of sight, or else if need be the farthest.
struct Choice<T> {
    radius: f32,
    may_be_seen: bool,
    best: Option<(T, f32)>,
}

impl<T> Choice<T> {
    fn new(engine: &Engine, area: Area, may_be_seen: bool) -> Self {
        let operator = area.kind().and_then(|kind| engine.population.kinds[kind].operator.as_ref());
        Self { radius: operator.map_or(RADIUS, |operator| operator.radius()), may_be_seen, best: None }
    }

    /// Says whether the search is over.
    fn offer(&mut self, engine: &Engine, candidate: T, position: Vec3) -> bool {
        let view = engine.renderer.view();
        let depth = (position - view.eye).dot(view.forward);
        let is_hidden = engine.renderer.fog.is_some_and(|fog| depth - self.radius > fog.end)
            || !view.sees_sphere(position, self.radius);
        if is_hidden || self.may_be_seen && self.best.as_ref().is_none_or(|best| depth > best.1) {
            self.best = Some((candidate, depth));
        }
        is_hidden
    }
}

impl Area {
    fn kind(self) -> Option<usize> {
        if let Self::Fragment(kind, _) = self { Some(kind) } else { None }
    }
}

fn fill(engine: &mut Engine, group: usize, may_be_seen: bool) -> Result<(), Error> {
    let area = engine.population.groups[group].area;
    let mut choice = Choice::new(engine, area, may_be_seen);
    let mut random = mem::take(&mut engine.population.random);
    for _ in 0..TRIES {
        let place = match area {
            // It may have been dropped since the count.
            Area::Fragment(_, cell) if !engine.land.is_loaded(cell) => None,
            Area::Fragment(kind, cell) => engine
                .with_operator(kind, |operator, engine| operator.place(cell, &mut random, engine))
                .flatten()
                .filter(|place| engine.land.is_loaded(engine.land.cell_at(place.translation))),
            Area::Zone(zone) => engine.world.get::<SpawnZone>(zone).filter(|zone| zone.is_active).and_then(|shape| {
                engine.world.placement(zone).map(|placement| shape.random_place(&placement, &mut random))
            }),
        };
        if place.is_some_and(|place| choice.offer(engine, place, place.translation)) {
            break;
        }
    }
    engine.population.random = random;
    choice.best.map_or(Ok(()), |(place, _)| spawn(engine, area, place))
}

fn spawn(engine: &mut Engine, area: Area, place: Transform) -> Result<(), Error> {
    match area {
        Area::Fragment(kind, cell) => {
            let (name, roll) = (engine.population.kinds[kind].name, engine.population.kinds[kind].roll);
            let made = engine.with_operator(kind, |operator, engine| operator.spawn(cell, place, engine));
            let Some(entity) = made.transpose().map_err(|error| error.within(name))? else { return Ok(()) };
            if !(roll.has)(&engine.world, entity) {
                engine.world.despawn(entity);
                return Err(Error::new(name, "its operator spawned a thing without it; use add_behavior in `spawn`"));
            }
            let mut resident = engine.world.get_mut::<Resident>(entity).map(mem::take).unwrap_or_default();
            resident.heading.get_or_insert(cell);
            engine.world.insert_one(entity, resident);
            census::count_one(engine, kind, entity, engine.world.position(entity).unwrap_or_default());
        }
        Area::Zone(zone) => {
            let Some(prefab) = engine.world.get::<Stock>(zone).and_then(|stock| stock.prefab.clone()) else {
                return Ok(());
            };
            let entity = engine.spawn_prefab(&prefab, place).map_err(|error| error.within(engine.world.name(zone)))?;
            engine.world.insert_one(entity, Resident { zone: Some(zone), ..Resident::default() });
            if let Some(group) = engine.population.find(area) {
                engine.population.groups[group].count.present += 1;
                engine.population.members.push((entity, group));
            }
        }
    }
    engine.population.residents += 1;
    Ok(())
}

fn thin(engine: &mut Engine, group: usize, may_be_seen: bool) -> Result<(), Error> {
    let area = engine.population.groups[group].area;
    let mut choice = Choice::new(engine, area, may_be_seen);
    for &(entity, _) in engine.population.members.iter().filter(|member| member.1 == group) {
        let (Some(resident), Some(position)) = (engine.world.get::<Resident>(entity), engine.world.position(entity))
        else {
            // One has gone since the count, so there may be none too many.
            return Ok(());
        };
        let is_still_ours = match (area, resident.counted) {
            (Area::Fragment(_, cell), Some((_, stood))) => resident.heading.unwrap_or(stood) == cell,
            _ => true,
        };
        let is_free = is_still_ours && !resident.is_kept && engine.world.player() != Some(entity);
        if is_free && choice.offer(engine, (entity, resident.counted), position) {
            break;
        }
    }
    let Some(((entity, counted), _)) = choice.best else { return Ok(()) };
    engine.head_for(entity, None);
    let population = &mut engine.population;
    population.members.retain(|member| member.0 != entity);
    let stood = counted.map(|(kind, cell)| Area::Fragment(kind, cell));
    let areas = [stood, Some(area).filter(|area| area.kind().is_none())];
    for group in population.groups.iter_mut().filter(|group| areas.contains(&Some(group.area))) {
        group.count.present = group.count.present.saturating_sub(1);
    }
    retire(engine, area.kind(), entity)
}

pub(super) fn retire(engine: &mut Engine, kind: Option<usize>, entity: Entity) -> Result<(), Error> {
    let outcome = kind.and_then(|kind| engine.with_operator(kind, |operator, engine| operator.retire(entity, engine)));
    engine.world.despawn(entity);
    engine.population.residents = engine.population.residents.saturating_sub(1);
    outcome.unwrap_or(Ok(()))
}
