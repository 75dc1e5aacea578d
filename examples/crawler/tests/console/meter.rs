//! Times frames, and counts what they allocate.

use dc_engine::boot::allocation_count;
use dc_engine::hal::time::{Duration, Instant};
use dc_engine::prelude::*;
use emberdeep::Game;

/// One field of the television.
const FIELD: Duration = Duration::from_micros(16_683);

/// A scene's music starts in its first second, which opens a stream.
const SETTLING_STEPS: u32 = 60;

/// The time that one processor has taken over frames.
#[derive(Default)]
struct Load {
    total: Duration,
    slowest: Duration,
}

impl Load {
    fn add(&mut self, time: Duration) {
        self.total += time;
        self.slowest = self.slowest.max(time);
    }
}

#[derive(Default)]
pub struct Meter {
    cpu: Load,
    pvr: Load,
    /// How many frames have lasted one field, two, and more.
    fields: [u32; 3],
    steady_frames: u32,
    allocating_frames: u32,
    /// Frames since anything was spawned, despawned, loaded or saved.
    calm: u32,
}

impl Meter {
    /// Plays a frame. One that begins or ends with a black screen is part of a load, and is not counted.
    pub fn frame(&mut self, game: &mut Game) -> Result<(), Error> {
        let engine = &game.engine;
        let (revision, was_black, blank) = (engine.world.revision(), engine.scenes.fade() >= 1.0, engine.gpu.vblanks());
        let (allocations, start) = (allocation_count(), Instant::now());
        game.frame()?;
        let (time, has_allocated) = (start.elapsed(), allocation_count() != allocations);

        let engine = &game.engine;
        let is_calm = engine.world.revision() == revision && engine.cache.is_idle() && !engine.saves.is_busy();
        self.calm = if is_calm && !engine.scenes.is_changing() { self.calm + 1 } else { 0 };
        if self.calm > 1 && game.steps() > SETTLING_STEPS {
            self.steady_frames += 1;
            self.allocating_frames += u32::from(has_allocated);
            if has_allocated {
                println!("step {} of {} allocated", game.steps(), game.progress.room);
            }
        }
        let statistics = engine.gpu.statistics();
        assert_eq!(statistics.dropped, 0, "a frame was too big to show");
        if !was_black && engine.scenes.fade() < 1.0 {
            let busy = time - statistics.wait_time;
            let fields = (engine.gpu.vblanks() - blank).clamp(1, 3) as usize;
            if busy.max(statistics.render_time) >= FIELD || fields > 1 {
                let [cpu, pvr] = [busy, statistics.render_time].map(|time| time.as_micros());
                println!("step {} of {} took {cpu} us, and {pvr} us to render", game.steps(), game.progress.room);
            }
            self.cpu.add(busy);
            self.pvr.add(statistics.render_time);
            self.fields[fields - 1] += 1;
        }
        Ok(())
    }

    /// Prints the figures, and holds them to the game's promises.
    pub fn check(&self, least_steady_frames: u32) {
        let frames: u32 = self.fields.iter().sum();
        println!("{frames} frames: {:?} of one field, two, and more", self.fields);
        for (name, load) in [("CPU", &self.cpu), ("PVR", &self.pvr)] {
            println!("{name}: mean {} us, slowest {} us", (load.total / frames).as_micros(), load.slowest.as_micros());
        }
        println!("{} of {} steady frames allocated", self.allocating_frames, self.steady_frames);
        // Without `--release`, every vertex is checked.
        if !cfg!(debug_assertions) {
            assert!(self.cpu.slowest < FIELD && self.pvr.slowest < FIELD && self.fields[1..] == [0, 0]);
        }
        assert!(self.steady_frames >= least_steady_frames && self.allocating_frames == 0);
    }
}
