//! Keeps the fragments round the player loaded, and the origin near.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use dc_hal::time::Instant;

use super::changes::{Saved, TAG};
use super::job::Job;
use super::{Cell, Land, Plan, REACH, Slot, Spot, WIDTH};
use crate::math::Vec3;
use crate::module::{Module, Order};
use crate::{Engine, Error};

/// The origin moves when the player's fragment is more than so many units from it.
const ORIGIN_REACH: u32 = 512;
/// More steps than this without a frame are being simulated, and each then gets a frame's time.
const MOST_STEPS: u32 = 16;

static MODULE: Module = Module {
    unload: Some(Engine::leave_land),
    begin_step: Some(begin_step),
    step: Some(step),
    frame: Some(frame),
    ..Module::new(Order::Land)
};

impl Engine {
    /// Adds [`land`](Self::land), whose fragments have a side of 8 to 256 units, and its section of saved games.
    #[must_use]
    pub fn with_land(mut self, fragment_size: u32) -> Self {
        self.land.plan.size = fragment_size;
        self.land.size = fragment_size as f32;
        self.add_module(&MODULE);
        self.saves.register_tagged("land", Some(TAG), save, restore, |_| Ok(()));
        self
    }

    /// Runs the world operators for a seed. Any land there was is left, and the player's changes are forgotten.
    pub fn make_land(&mut self, seed: u32) -> Result<(), Error> {
        self.leave_land();
        (self.land.changes, self.land.origin) = Default::default();
        self.plan_land(seed)
    }

    fn plan_land(&mut self, seed: u32) -> Result<(), Error> {
        if !self.has_added(&MODULE) {
            return Err(Error::new("land", "call `Engine::with_land` first"));
        }
        let land = &mut *self.land;
        if !(8..=256).contains(&land.plan.size) {
            return Err(Error::new("land", "a fragment's side must be from 8 to 256 units"));
        }
        (land.is_made, land.atlas, land.plan) = (false, Default::default(), Plan::new(seed, land.plan.size));
        land.operators.iter().try_for_each(|it| it.run(&mut land.plan)).map_err(|error| error.within("land"))?;
        land.is_made = true;
        Ok(())
    }

    /// Loads the fragments round a spot at once, and puts the player there, `lift` above the ground.
    ///
    /// From then on they follow the player. Call it to begin, after a scene has loaded, or to go far in one leap.
    pub fn enter_land(&mut self, spot: Spot, lift: f32) -> Result<(), Error> {
        if !self.land.is_made {
            return Err(Error::new("land", "call `Engine::make_land`, or load a saved game, first"));
        }
        if !spot.is_on_map() {
            return Err(Error::new("land", "the spot is over 16 million units from the start"));
        }
        let cell = spot.cell(self.land.plan.size);
        if self.land.is_far(cell) {
            self.move_origin(cell);
        }
        let land = &mut *self.land;
        land.slots.resize_with(WIDTH * WIDTH, || None);
        (land.is_entered, land.center, land.is_settled) = (true, cell, false);
        self.finish_land()?;
        // Physics would keep the old fragments' colliders, and their memory, until its next step.
        self.physics.forget_despawned(&self.world);
        if let Some(player) = self.world.player() {
            self.world.teleport(player, self.land.position(spot) + Vec3::Y * lift);
        }
        Ok(())
    }

    /// Drops all the fragments, as loading a scene does. The player's changes stay.
    pub fn leave_land(&mut self) {
        self.drop_fragments();
        self.land.is_entered = false;
    }

    /// Does all the work that the land has waiting, whatever the budget. That time is not played.
    pub fn finish_land(&mut self) -> Result<(), Error> {
        self.land.note_places(&self.world);
        while self.work_on_land()? {
            self.cache.feed_streams();
        }
        self.world.update();
        self.skip_time();
        Ok(())
    }

    fn drop_fragments(&mut self) {
        let (land, world) = (&mut *self.land, &mut *self.world);
        land.note_places(world);
        for slot in land.slots.iter_mut().filter_map(Option::take) {
            slot.scenery.into_iter().for_each(|entity| _ = world.despawn(entity));
        }
        land.drop_things(world, |_| true);
        (land.job, land.atlas, land.mesher) = Default::default();
        land.is_settled = false;
    }

    fn drop_fragment(&mut self, cell: Cell) {
        let (land, world) = (&mut *self.land, &mut *self.world);
        land.job.take_if(|job| job.cell() == cell);
        if let Some(slot) = land.slots[Land::index(cell)].take() {
            slot.scenery.into_iter().for_each(|entity| _ = world.despawn(entity));
        }
        land.drop_things(world, |owner| owner == cell);
    }

    /// Does one slice of work, and says whether there was any.
    fn work_on_land(&mut self) -> Result<bool, Error> {
        let land = &mut *self.land;
        if land.is_settled || !land.is_entered {
            return Ok(false);
        }
        let center = land.center;
        let is_near = |cell: Cell| cell.distance(center) <= REACH as u32;
        if let Some(mut job) = land.job.take_if(|job| is_near(job.cell())) {
            let cell = job.cell();
            match job.advance(self) {
                Ok(true) => self.land.job = self.land.slot(cell).is_some().then_some(job),
                Ok(false) => self.land.slot_mut(cell).into_iter().for_each(|slot| slot.is_loaded = true),
                Err(error) => {
                    self.drop_fragment(cell);
                    return Err(error.within(&format!("fragment ({}, {})", cell.x, cell.z)).within("land"));
                }
            }
        } else if let Some(cell) = land.slots.iter().flatten().map(|slot| slot.cell).find(|&cell| !is_near(cell)) {
            self.drop_fragment(cell);
        } else if !land.atlas.drop_one(&land.plan, center) {
            let Some(cell) = land.nearest_missing() else {
                // Something may have been moved into a fragment that was left before it could be loaded.
                land.drop_things(&mut self.world, |owner| !is_near(owner));
                land.is_settled = true;
                return Ok(false);
            };
            land.slots[Land::index(cell)] = Some(Slot { cell, is_loaded: false, heights: None, scenery: Vec::new() });
            land.job = Some(Box::new(Job::new(land, cell)));
        }
        Ok(true)
    }

    /// Spends a frame's time on the land.
    fn tend_land(&mut self) -> Result<(), Error> {
        if self.land.is_settled {
            return Ok(());
        }
        let (start, revision) = (Instant::now(), self.world.revision());
        while self.work_on_land()? && start.elapsed() < self.land.budget {}
        if self.world.revision() != revision && !self.land.kept.is_empty() {
            self.world.update();
        }
        Ok(())
    }

    /// Centres the land on the player, who must not be left without ground.
    fn follow_player(&mut self, may_move_origin: bool) -> Result<(), Error> {
        let land = &mut *self.land;
        let position = self.world.player().and_then(|player| self.world.position(player));
        if let Some(position) = position.filter(|position| position.is_finite()) {
            let cell = land.cell_at(position);
            if cell != land.center {
                if !land.spot_at(position).is_on_map() {
                    return Err(Error::new("land", "the player is over 16 million units from the start"));
                }
                (land.center, land.is_settled) = (cell, false);
            }
        }
        let center = land.center;
        if core::mem::take(&mut land.has_strays) {
            land.drop_things(&mut self.world, |owner| owner.distance(center) > REACH as u32);
        }
        if may_move_origin && land.is_far(center) {
            self.move_origin(center);
        }
        if self.land.is_loaded(center) { Ok(()) } else { self.finish_land() }
    }

    fn move_origin(&mut self, to: Cell) {
        let by = -self.land.corner(to);
        self.land.origin = to;
        // A scene that has just been loaded is round whatever origin there is.
        if self.land.is_entered && by != Vec3::ZERO {
            self.land.next_shift += by;
            self.world.shift(by);
            self.physics.shift(by);
            self.renderer.shift(&mut self.world, by);
            self.particles.shift(by);
            self.audio.shift(by);
            self.scenes.shift(by);
        }
    }
}

impl Land {
    fn is_far(&self, cell: Cell) -> bool {
        cell.distance(self.origin).saturating_mul(self.plan.size) > ORIGIN_REACH
    }

    fn nearest_missing(&self) -> Option<Cell> {
        let ways = (-REACH..=REACH).flat_map(|z| (-REACH..=REACH).map(move |x| (x, z)));
        let missing = ways.filter(|&(x, z)| self.slot(self.center.offset(x, z)).is_none());
        missing.min_by_key(|(x, z)| x * x + z * z).map(|(x, z)| self.center.offset(x, z))
    }
}

fn begin_step(engine: &mut Engine) -> Result<(), Error> {
    if engine.land.is_entered {
        engine.follow_player(true)?;
    }
    // A step that falls due in a pause is not played, and what it would have been told is kept for the next.
    let land = &mut *engine.land;
    if core::mem::take(&mut land.has_played) {
        land.shift = Vec3::ZERO;
    }
    land.shift += core::mem::take(&mut land.next_shift);
    Ok(())
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    let land = &mut *engine.land;
    (land.has_played, land.steps) = (true, land.steps.saturating_add(1));
    if !land.is_entered {
        return Ok(());
    }
    land.note_places(&engine.world);
    engine.follow_player(false)?;
    if engine.land.steps > MOST_STEPS { engine.tend_land() } else { Ok(()) }
}

fn frame(engine: &mut Engine) -> Result<(), Error> {
    engine.land.steps = 0;
    if !engine.land.is_entered {
        return Ok(());
    }
    engine.land.note_places(&engine.world);
    engine.follow_player(true)?;
    engine.tend_land()
}

fn save(engine: &mut Engine) -> Saved {
    let land = &mut *engine.land;
    land.note_places(&engine.world);
    Saved { seed: land.seed(), origin: land.origin, changes: land.changes.clone() }
}

fn restore(engine: &mut Engine, saved: Saved) -> Result<(), Error> {
    let Some(seed) = saved.seed else { return Ok(()) };
    engine.drop_fragments();
    engine.land.changes = saved.changes;
    engine.move_origin(saved.origin);
    if engine.land.seed() == Some(seed) { Ok(()) } else { engine.plan_land(seed).inspect_err(|_| engine.leave_land()) }
}
