//! Runs straight across the country and comes back. `DC_SOAK=1` makes that ten minutes.

mod album;
mod meter;
mod watch;

use dc_engine::boot::free_heap_memory;
use dc_engine::land::Spot;
use dc_engine::prelude::*;
use dc_engine::testing::skip;
use wayfare::country::{self, Hero, Mushroom};

use album::Album;
use meter::Meter;
use watch::Watch;

/// How much the memory in use may differ from one stretch of country to another, or as lists grow to fit the busiest.
const VARIETY: usize = 256 << 10;
/// The same for one place, with lists that have finished growing: the heap's own headers, and a cart more or less.
const HEAP_SLACK: usize = 8 << 10;

/// Keeps the hero running along +X, and takes him round what is in his way.
struct Pilot {
    line: Spot,
    blocked: u32,
    /// Steps since the last detour.
    clear: u32,
    random: Random,
    /// The steps for which he has yet to go sideways, and which way.
    detour: (u32, f32),
}

impl Pilot {
    fn steer(&mut self, engine: &mut Engine, hero: Entity) {
        let aside = (engine.land.spot_at(engine.world.position(hero).unwrap()) - self.line).y;
        let velocity = engine.world.get::<Character>(hero).unwrap().velocity();
        self.blocked = if velocity.x < 2.0 && self.detour.0 == 0 { self.blocked + 1 } else { 0 };
        if self.blocked > 15 {
            // One detour straight after another means a corner, and then he tries his luck.
            let is_sliding = velocity.z.abs() > 0.5 && self.clear > 90;
            let side = if is_sliding { velocity.z } else { self.random.between(-1.0, 1.0) };
            self.detour = (if is_sliding { 45 } else { 45 + self.random.below(90) }, side.signum());
        }
        self.clear = if self.detour.0 > 0 { 0 } else { self.clear + 1 };
        self.detour.0 = self.detour.0.saturating_sub(1);
        let way = if self.detour.0 > 0 {
            vec3(-0.3, 0.0, self.detour.1)
        } else {
            vec3(1.0, 0.0, (aside * -0.02).clamp(-0.2, 0.2))
        };
        let way = math::normalize(way);
        engine.world.behavior_mut::<Hero>(hero).unwrap().course = Some(vec2(way.x, way.z));
    }
}

/// The free memory when the hero has stood at a spot for long enough for its people to be there.
fn free_memory_at(engine: &mut Engine, spot: Spot) -> Result<[usize; 2], Error> {
    let hero = country::enter(engine, spot)?;
    engine.world.behavior_mut::<Hero>(hero).unwrap().course = None;
    engine.simulate(30)?;
    (0..3).try_for_each(|_| engine.draw())?;
    Ok([free_heap_memory(), engine.gpu.free_texture_memory()])
}

/// Takes the villagers' `Character`, which is for the adventure that these tests leave out.
struct Role;

impl FromScene for Role {
    fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
        settings.get::<&str>("Value").map(|_| Self)
    }
}

fn travel(console: Peripherals, start: Spot, seconds: u32) -> Result<(), Error> {
    let engine = &mut country::add(Engine::new(console)?.with_component::<Role>("Character"), |_| Ok([]))?;
    engine.make_land(country::SEED)?;
    let (mut album, mut meter, mut watch) = (Album::new(seconds), Meter::default(), Watch::default());
    let before = free_memory_at(engine, start)?;
    let (hero, mut picked) = (engine.world.player().unwrap(), 0);
    let mut pilot = Pilot { line: start, blocked: 0, clear: 0, random: Random::new(1), detour: (0, 1.0) };
    let mut lowest = [usize::MAX; 2];

    for frame in 1..=seconds * 60 {
        meter.frame(engine, |engine| {
            while engine.step()? {
                pilot.steer(engine, hero);
                picked += country::pick_mushrooms(engine)?;
                watch.step(engine);
            }
            // Few mushrooms grow right in his way, so one is taken from each fragment that he leaves behind.
            if let Some(cell) = album.next_to_leave(engine) {
                let mushrooms = engine.world.query_mut::<With<(Entity, &Placement), &Mushroom>>().into_iter();
                let mut here = mushrooms.filter(|(_, it)| engine.land.cell_at(it.position()) == cell);
                if let Some((mushroom, _)) = here.next() {
                    engine.land.take(&mut engine.world, mushroom)?;
                    picked += 1;
                }
                album.add(engine, cell);
            }
            engine.draw()
        })?;
        let (half, free) = (usize::from(frame > seconds * 30), free_heap_memory());
        lowest[half] = lowest[half].min(free);
        if frame % 1800 == 0 {
            let distance = engine.land.spot_at(engine.world.position(hero).unwrap()).distance(start);
            println!("{} s, {distance:.0} units: {free} bytes free; {meter}", frame / 60);
            // Printing takes longer than a frame. The hero waits while the frames get back in step with the television.
            engine.clock.pause();
            (0..3).try_for_each(|_| engine.draw())?;
            engine.clock.resume();
        }
    }
    let distance = engine.land.spot_at(engine.world.position(hero).unwrap()).distance(start);
    println!("{distance:.0} units in {seconds} s: {meter}");
    println!("{watch}");
    println!("least free RAM in each half: {lowest:?}");

    let fragments = album.revisit(engine)?;
    let after = free_memory_at(engine, start)?;
    // Whatever the making of a fragment lost, making them all once more would lose again.
    album.revisit(engine)?;
    let again = free_memory_at(engine, start)?;
    println!("{fragments} fragments are as they were left, less {picked} mushrooms");
    println!("free RAM and video memory at the start: {before:?}, on return {after:?}, and once more {again:?}");
    assert!(distance > 6.0 * seconds as f32 && fragments >= 5 * (distance as usize / 48).max(1));
    assert!(picked > 0 && engine.land.change_count() == picked as usize);
    assert!(before[0].abs_diff(after[0]) < VARIETY && lowest[1] + VARIETY > lowest[0]);
    assert!(after[0].abs_diff(again[0]) < HEAP_SLACK && after[1] == again[1]);
    assert_eq!(engine.warnings().next(), None);
    watch.check();
    meter.check();
    Ok(())
}

#[dc_engine::test(timeout = 60)]
fn a_short_run_out_of_town(console: Peripherals) -> Result<(), Error> {
    travel(console, country::HOME + vec2(20.0, 0.0), 2)
}

#[dc_engine::test(timeout = 900)]
fn ten_minutes_of_travel(console: Peripherals) -> Result<(), Error> {
    crate::require_soak();
    if cfg!(debug_assertions) {
        skip("add --release to run it");
    }
    travel(console, country::START, 600)
}
