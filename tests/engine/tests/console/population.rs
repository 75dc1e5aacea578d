//! Spawn zones, and the numbers of living things.

use alloc::rc::Rc;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use dc_engine::land::{Cell, Spot, Terrain};
use dc_engine::population::{Resident, SpawnOperator};
use dc_engine::prelude::*;
use dc_engine::scene::{SpawnZone, Stock};

use crate::assets::population as assets;
use crate::pads::only_in_a_soak;

struct Rat;

impl FromScene for Rat {
    fn from_scene(_: &Settings<'_>, _: &mut Engine) -> Result<Self, Error> {
        Ok(Self)
    }
}

impl Behavior for Rat {
    fn step(&mut self, _: Entity, _: &mut Engine) -> Result<(), Error> {
        Ok(())
    }
}

fn rats(engine: &Engine) -> Vec<Entity> {
    engine.world.tagged("Rat").collect()
}

#[dc_engine::test]
fn a_zone_replaces_the_dead_but_not_the_strays_and_waits_to_be_unseen(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_behavior::<Rat>("Rat");
    (engine.population.period, engine.population.patience) = (2, 0.2);
    engine.load_scene(assets::SEWER_CHSCENE)?;
    let nest = engine.world.find("nest").unwrap();
    engine.simulate(3)?;
    // The scene's own rat makes the third.
    let first = rats(&engine);
    assert_eq!((first.len(), engine.population.count_in(nest).present), (2, 3));
    let at = engine.world.position(first[0]).unwrap();
    assert!(at.y == 1.0 && at.x.abs() <= 2.0 && (at.z + 10.0).abs() <= 2.0, "{at}");

    // The camera looks at the nest, and not behind itself.
    engine.world.teleport(first[0], vec3(0.0, 0.0, 50.0));
    engine.world.despawn(first[1]);
    engine.simulate(8)?;
    assert_eq!(rats(&engine), [first[0]]);
    engine.simulate(8)?;
    assert_eq!(rats(&engine).len(), 2);

    engine.world.get_mut::<Stock>(nest).unwrap().most = 2;
    engine.world.get_mut::<Resident>(first[0]).unwrap().is_kept = true;
    engine.simulate(4)?;
    assert_eq!(rats(&engine).len(), 2);
    engine.world.get_mut::<Resident>(first[0]).unwrap().is_kept = false;
    engine.simulate(1)?;
    assert!(rats(&engine).len() == 1 && !engine.world.contains(first[0]));

    engine.world.get_mut::<SpawnZone>(nest).unwrap().is_active = false;
    engine.world.get_mut::<Stock>(nest).unwrap().most = 0;
    engine.simulate(16)?;
    assert_eq!(rats(&engine).len(), 1);
    engine.world.despawn(nest);
    engine.simulate(2)?;
    assert!(rats(&engine).is_empty() && engine.world.find("old rat").is_some());
    assert_eq!(engine.warnings().count(), 0);
    Ok(())
}

#[dc_engine::test]
fn a_greedy_zone_keeps_to_the_pace_and_the_limit(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_behavior::<Rat>("Rat");
    let (zone, rat) =
        (engine.world.spawn((SpawnZone::checkpoint(Vec3::ONE),)), engine.load_prefab(assets::RAT_CHPREFAB)?);
    engine.stock_zone(zone, Stock::new(rat, u32::MAX..=u32::MAX));
    engine.population.limit = 7;
    engine.simulate(2)?;
    assert_eq!(rats(&engine).len(), 4);
    engine.simulate(20)?;
    assert_eq!(rats(&engine).len(), 7);
    Ok(())
}

const SIDE: f32 = 8.0;

/// Walks to the fragment that it is heading for. If it roams, it then chooses another that has room.
struct Sheep {
    roams: bool,
}

impl Behavior for Sheep {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        if !self.roams {
            return Ok(());
        }
        let position = engine.world.position(me).unwrap();
        if let Some(cell) = engine.world.get_mut::<Resident>(me).unwrap().heading() {
            let way = (engine.land.corner(cell) + SIDE / 2.0 - position).with_y(0.0);
            engine.world.set_position(me, position + way.clamp_length_max(0.5));
            return Ok(());
        }
        let here = engine.land.cell_at(position);
        let [x, z] = [(); 2].map(|()| engine.population.random.below(3) as i32 - 1);
        let [from, to] = [here, here.offset(x, z)].map(|cell| engine.population.count::<Sheep>(cell));
        if from.has_spare() && to.has_room() {
            engine.head_for(me, here.offset(x, z));
        }
        Ok(())
    }
}

struct Flocks {
    bounds: RangeInclusive<u32>,
    starting: u32,
    roams: bool,
    /// How many have been spawned, and how many retired.
    tally: Rc<[core::cell::Cell<u32>; 2]>,
}

impl SpawnOperator for Flocks {
    fn bounds(&mut self, _: Cell, _: &Engine) -> RangeInclusive<u32> {
        self.bounds.clone()
    }

    fn starting(&mut self, _: Cell, _: &Engine) -> u32 {
        self.starting
    }

    fn spawn(&mut self, _: Cell, place: Transform, engine: &mut Engine) -> Result<Entity, Error> {
        self.tally[0].update(|count| count + 1);
        let sheep = engine.world.spawn((place,));
        engine.add_behavior(sheep, Sheep { roams: self.roams });
        Ok(sheep)
    }

    fn retire(&mut self, _: Entity, _: &mut Engine) -> Result<(), Error> {
        self.tally[1].update(|count| count + 1);
        Ok(())
    }
}

/// Also gives a way to read the tally.
fn pasture(console: Peripherals, most: u32, roams: bool) -> Result<(Engine, impl Fn() -> [u32; 2]), Error> {
    let flocks = Flocks { bounds: 1..=most, starting: 2, roams, tally: Rc::default() };
    let tally = flocks.tally.clone();
    let mut engine = Engine::new(console)?.with_land(SIDE as u32).with_population::<Sheep>(flocks);
    (engine.population.pace, engine.population.patience) = (8, 0.0);
    let player = engine.world.spawn(());
    engine.world.set_player(player);
    engine.land.add(Terrain::new(|_, _| 2.0));
    engine.make_land(1)?;
    engine.enter_land(Spot::new(4, 4), 0.0)?;
    engine.simulate(8)?;
    Ok((engine, move || tally.each_ref().map(core::cell::Cell::get)))
}

#[dc_engine::test]
fn fragments_count_those_on_their_way_and_are_emptied_when_dropped(console: Peripherals) -> Result<(), Error> {
    let (mut engine, tally) = pasture(console, 1, false)?;
    assert_eq!((tally(), engine.population.total::<Sheep>()), ([25, 0], 25));
    let sheep_in = |engine: &Engine, cell| {
        let mut all = engine.world.query::<(Entity, &Resident, &Transform)>();
        all.iter().find(|it| it.2.translation.y == 2.0 && engine.land.cell_at(it.2.translation) == cell).unwrap().0
    };

    // A fragment that has lost its own spawns none while another is on its way. The one that is being left does.
    let (from, to) = (Cell::new(1, 0), Cell::new(-2, 2));
    let (walker, lost) = (sheep_in(&engine, from), sheep_in(&engine, to));
    engine.world.despawn(lost);
    engine.head_for(walker, to);
    engine.simulate(9)?;
    let [left, awaited] = [from, to].map(|cell| engine.population.count::<Sheep>(cell));
    assert_eq!((left.present, left.leaving, awaited.present, awaited.coming, tally()), (2, 1, 0, 1, [26, 0]));

    // It gives up, so that one fragment has too many and the other too few.
    engine.head_for(walker, None);
    engine.simulate(1)?;
    assert_eq!(tally(), [27, 1]);

    engine.enter_land(Spot::new(12, 4), 0.0)?;
    engine.simulate(9)?;
    assert_eq!((tally(), engine.population.count::<Sheep>(to).most), ([32, 6], 0));
    assert!(engine.population.counts::<Sheep>().all(|(_, count)| count.present == 1));

    let mut engine =
        engine.with_population::<Rat>(Flocks { bounds: 1..=1, starting: 0, roams: false, tally: Rc::default() });
    let error = engine.simulate(9).unwrap_err().to_string();
    assert!(error.contains("Rat: its operator spawned a thing without it"), "{error}");
    Ok(())
}

#[dc_engine::test]
fn a_roaming_crowd_neither_drifts_off_nor_piles_up(console: Peripherals) -> Result<(), Error> {
    only_in_a_soak();
    let (mut engine, tally) = pasture(console, 3, true)?;
    engine.simulate(16)?;
    let (first, allocations, mut journeys) = (tally(), dc_engine::boot::allocation_count(), 0);
    for _ in 0..600 {
        engine.simulate(1)?;
        assert!(engine.population.counts::<Sheep>().all(|(_, count)| count.is_within_bounds()));
        journeys += engine.population.counts::<Sheep>().map(|(_, count)| count.coming).sum::<u32>();
    }
    assert_eq!((tally(), dc_engine::boot::allocation_count()), (first, allocations));
    assert!(journeys > 6000, "{journeys}");

    // Far enough for the origin to move.
    for step in 1..=150 {
        engine.enter_land(Spot::new(4 + step * 4, 4), 0.0)?;
        engine.simulate(16)?;
        assert!(engine.population.counts::<Sheep>().all(|(_, count)| count.is_within_bounds()), "step {step}");
        let [spawned, retired] = tally();
        assert!((25..=75).contains(&(spawned - retired)), "step {step}: {spawned} less {retired}");
    }
    Ok(())
}
