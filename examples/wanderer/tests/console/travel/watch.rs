//! Holds the populations to their bounds.

use core::fmt;

use dc_engine::prelude::*;
use wayfare::country::{Cart, Villager};

/// Two seconds of patience, a count's period, and some turns.
const MOST_STEPS_AMISS: u32 = 140;
const PERIOD: u32 = 4;

#[derive(Default)]
struct Kind {
    /// For how many steps each loaded fragment has been out of its bounds. No two have the same place.
    amiss: [[u32; 8]; 8],
    longest: u32,
    /// The most entities that had the behaviour, and the most by which they outnumbered all the bounds together.
    most: u32,
    surplus: u32,
}

impl Kind {
    fn look<B: Behavior>(&mut self, engine: &Engine, alive: u32) {
        let (before, mut allowed) = (core::mem::take(&mut self.amiss), 0);
        for (cell, count) in engine.population.counts::<B>() {
            allowed += count.most;
            if !count.is_within_bounds() {
                let (x, z) = (cell.x as usize % 8, cell.z as usize % 8);
                self.amiss[z][x] = before[z][x] + PERIOD;
                self.longest = self.longest.max(self.amiss[z][x]);
            }
        }
        self.most = self.most.max(alive);
        self.surplus = self.surplus.max(alive.saturating_sub(allowed));
    }
}

#[derive(Default)]
pub struct Watch([Kind; 2]);

impl Watch {
    /// The entities are counted by their tags, and not by the population.
    pub fn step(&mut self, engine: &Engine) {
        match engine.clock.steps() % PERIOD {
            0 => self.0[0].look::<Villager>(engine, engine.world.tagged("Villager").count() as u32),
            2 => self.0[1].look::<Cart>(engine, engine.world.tagged("Cart").count() as u32),
            _ => {}
        }
    }

    /// Some outlast their own fragment for a while, by standing in the next. That is at most one town's, or a few roads'.
    pub fn check(&self) {
        assert!(self.0.iter().all(|kind| kind.longest <= MOST_STEPS_AMISS && kind.most > 0 && kind.surplus <= 8));
    }
}

impl fmt::Display for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().zip(["villagers", "carts"]).try_for_each(|(Kind { longest, most, surplus, .. }, name)| {
            write!(f, "{name}: at most {most}, {surplus} over all bounds, a fragment amiss for {longest} steps. ")
        })
    }
}
