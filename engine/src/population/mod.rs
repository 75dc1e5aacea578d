//! How many living things each place holds. `docs/engine/population.md` is the manual.
//!
//! ```no_run
//! use core::ops::RangeInclusive;
//!
//! use dc_engine::land::Cell;
//! use dc_engine::population::SpawnOperator;
//! use dc_engine::prelude::*;
//!
//! struct Sheep;
//! # impl Behavior for Sheep { fn step(&mut self, _: Entity, _: &mut Engine) -> Result<(), Error> { Ok(()) } }
//!
//! struct Flocks(Prefab);
//!
//! impl SpawnOperator for Flocks {
//!     fn bounds(&mut self, _: Cell, _: &Engine) -> RangeInclusive<u32> {
//!         2..=5
//!     }
//!
//!     fn spawn(&mut self, _: Cell, place: Transform, engine: &mut Engine) -> Result<Entity, Error> {
//!         let sheep = engine.spawn_prefab(&self.0, place)?;
//!         engine.add_behavior(sheep, Sheep);
//!         Ok(sheep)
//!     }
//! }
//!
//! # fn start(engine: Engine, prefab: Prefab) {
//! let engine = engine.with_population::<Sheep>(Flocks(prefab));
//! # }
//! ```

mod balance;
mod census;
mod count;
mod operator;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::TypeId;

pub use count::Count;
pub use operator::SpawnOperator;

use crate::land::Cell;
use crate::math::Random;
use crate::module::{Module, Order};
use crate::scene::{Behavior, Roll};
use crate::{Engine, Entity, Error};

pub(crate) static MODULE: Module = Module { step: Some(step), unload: Some(forget), ..Module::new(Order::Population) };

/// Counts living things, and spawns and retires them to keep each fragment and each stocked zone within its bounds.
pub struct Population {
    /// The steps from one count to the next: 8 at first.
    pub period: u32,
    /// The most that are spawned or retired in a step, besides those left without ground: 2 at first.
    pub pace: u32,
    /// The seconds for which a place waits to be put right unseen, before that is done in sight: 2 at first.
    pub patience: f32,
    /// Nothing is spawned while there are so many [`Resident`]s: 512 at first.
    pub limit: u32,
    /// Chooses the places.
    pub random: Random,
    kinds: Vec<Kind>,
    groups: Vec<Group>,
    /// Those that a group may retire, with its index.
    members: Vec<(Entity, usize)>,
    /// Room for the entities of one behaviour.
    listed: Vec<Entity>,
    residents: u32,
    steps_to_count: u32,
    /// The group that is next to be put right.
    turn: usize,
}

crate::describe::debug_with!(Population { period, pace, patience, limit });

impl Default for Population {
    fn default() -> Self {
        Self {
            period: 8,
            pace: 2,
            patience: 2.0,
            limit: 512,
            random: Random::default(),
            kinds: Vec::new(),
            groups: Vec::new(),
            members: Vec::new(),
            listed: Vec::new(),
            residents: 0,
            steps_to_count: 0,
            turn: 0,
        }
    }
}

/// A behaviour that has an operator.
struct Kind {
    roll: Roll,
    name: &'static str,
    /// It is taken out while it runs.
    operator: Option<Box<dyn SpawnOperator>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Area {
    /// With the index of a [`Kind`].
    Fragment(usize, Cell),
    Zone(Entity),
}

/// The things that are counted together.
struct Group {
    area: Area,
    count: Count,
    is_active: bool,
    /// For how many seconds it has been out of its bounds.
    waited: f32,
    /// Whether it has never yet been within them.
    is_new: bool,
    /// How many it is filled to while it is new.
    starting: u32,
}

impl Group {
    fn is_short(&self) -> bool {
        self.count.expected() < self.count.least.max(self.starting.min(self.count.most))
    }

    fn is_right(&self) -> bool {
        !self.is_short() && self.count.is_within_bounds()
    }
}

/// A component of all that the population spawns. Things without it are counted, but never retired.
#[derive(Clone, Debug, Default)]
pub struct Resident {
    /// Keeps it from being retired to make room, as while the player talks to it.
    pub is_kept: bool,
    heading: Option<Cell>,
    zone: Option<Entity>,
    /// Its kind, and the fragment that it stood in, when it was last counted.
    counted: Option<(usize, Cell)>,
}

impl Resident {
    /// The fragment that it is [heading for](Engine::head_for), until it is counted there.
    pub fn heading(&self) -> Option<Cell> {
        self.heading
    }

    /// The spawn zone that it came from.
    pub fn zone(&self) -> Option<Entity> {
        self.zone
    }
}

impl Population {
    /// How many things with a behaviour a fragment holds. It is all zeros unless that is loaded and `B` has an operator.
    pub fn count<B: Behavior>(&self, cell: Cell) -> Count {
        self.counts::<B>().find(|found| found.0 == cell).map_or(Count::default(), |found| found.1)
    }

    /// The same for every loaded fragment.
    pub fn counts<B: Behavior>(&self) -> impl Iterator<Item = (Cell, Count)> {
        let wanted = self.kind(TypeId::of::<B>());
        self.groups.iter().filter_map(move |group| match group.area {
            Area::Fragment(kind, cell) if Some(kind) == wanted => Some((cell, group.count)),
            _ => None,
        })
    }

    /// How many things with a behaviour stand in all the loaded fragments.
    pub fn total<B: Behavior>(&self) -> u32 {
        self.counts::<B>().map(|(_, count)| count.present).sum()
    }

    /// How many things a [stocked](crate::scene::Stock) zone has.
    pub fn count_in(&self, zone: Entity) -> Count {
        self.find(Area::Zone(zone)).map_or(Count::default(), |index| self.groups[index].count)
    }

    fn kind(&self, id: TypeId) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.roll.id == id)
    }

    fn find(&self, area: Area) -> Option<usize> {
        self.groups.iter().position(|group| group.area == area)
    }

    /// Counts a thing as on its way from one fragment to another, or with -1 as no longer so.
    fn note_journey(&mut self, kind: usize, from: Cell, to: Option<Cell>, change: i32) {
        let Some(to) = to.filter(|&to| to != from) else { return };
        for Group { area, count, .. } in &mut self.groups {
            if *area == Area::Fragment(kind, from) {
                count.leaving = count.leaving.saturating_add_signed(change);
            } else if *area == Area::Fragment(kind, to) {
                count.coming = count.coming.saturating_add_signed(change);
            }
        }
    }
}

impl Engine {
    /// Keeps each loaded fragment stocked with things that have the behaviour `B`. Call it once for each behaviour: a
    /// second operator for the same one replaces the first.
    #[must_use]
    pub fn with_population<B: Behavior>(mut self, operator: impl SpawnOperator) -> Self {
        self.add_module(&MODULE);
        let kind =
            Kind { roll: Roll::of::<B>(), name: core::any::type_name::<B>(), operator: Some(Box::new(operator)) };
        match self.population.kind(kind.roll.id) {
            Some(index) => self.population.kinds[index] = kind,
            None => self.population.kinds.push(kind),
        }
        self
    }

    /// Says which fragment a [`Resident`] is going to, or with `None` that it has given up. From this moment it counts
    /// there, and not where it stands.
    pub fn head_for(&mut self, entity: Entity, cell: impl Into<Option<Cell>>) {
        let Some(resident) = self.world.get_mut::<Resident>(entity) else { return };
        let before = core::mem::replace(&mut resident.heading, cell.into());
        if let Some((kind, from)) = resident.counted.filter(|_| before != resident.heading) {
            self.population.note_journey(kind, from, before, -1);
            self.population.note_journey(kind, from, resident.heading, 1);
        }
    }
}

fn step(engine: &mut Engine) -> Result<(), Error> {
    if engine.population.steps_to_count == 0 {
        engine.population.steps_to_count = engine.population.period.max(1);
        census::take(engine)?;
    }
    engine.population.steps_to_count = engine.population.steps_to_count.saturating_sub(1);
    balance::step(engine)
}

fn forget(engine: &mut Engine) {
    let population = &mut engine.population;
    population.groups.clear();
    population.members.clear();
    population.steps_to_count = 0;
}
