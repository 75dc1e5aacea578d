//! Endless country, made from a seed by operators. `docs/engine/land.md` is its manual.
//!
//! ```no_run
//! use dc_engine::land::{Prop, Scatter, Spot, Terrain};
//! use dc_engine::prelude::*;
//!
//! # fn start(console: Peripherals, pine: Handle<dc_engine::asset::Model>) -> Result<(), Error> {
//! let mut engine = Engine::new(console)?.with_physics().with_land(48);
//! engine.land.add(Terrain::hills(10.0, 128));
//! engine.land.add(Scatter::new([Prop::new(&pine)?], 30));
//! let hero = engine.world.spawn((Character::new(),));
//! engine.world.set_player(hero);
//! engine.make_land(7)?;
//! engine.enter_land(Spot::new(0, 0), 1.0)?;
//! # Ok(())
//! # }
//! ```

mod cell;
mod changes;
mod cluster;
mod decal;
mod fragment;
mod heights;
mod job;
mod mesher;
mod module;
mod noise;
mod operators;
mod plan;
mod prop;
mod road;
mod spot;
mod survey;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;
mod things;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub use cell::Cell;
pub use cluster::{Cluster, Clusters, Site};
use dc_hal::time::Duration;
pub use fragment::{Fragment, Ground, Piece};
pub use noise::{Noise, smooth_step};
pub use operators::{Buildings, Level, Paint, Place, Roads, Scatter, Terrain};
pub use plan::{ClusterOperator, FragmentOperator, Plan, Within, WorldOperator};
pub use prop::Prop;
pub use road::Road;
pub use spot::{Area, Spot};

use self::heights::Heights;
use crate::Entity;
use crate::math::{self, Vec2, Vec3, vec2, vec3};

/// How many fragments are loaded on each side of the player's.
const REACH: i32 = 2;
const WIDTH: usize = 2 * REACH as usize + 1;

/// A fragment that is loaded, or on its way in or out.
struct Slot {
    cell: Cell,
    is_loaded: bool,
    heights: Option<Heights>,
    /// The entities that show its ground and props.
    scenery: Vec<Entity>,
}

/// Endless country, made from a seed. It needs [`Engine::with_land`](crate::Engine::with_land).
pub struct Land {
    /// How long each frame works on fragments. It ends the slice that it is on, and always does one. At first it is 1 ms.
    pub budget: Duration,
    size: f32,
    /// The fragment whose corner is at the origin, and the player's.
    origin: Cell,
    center: Cell,
    /// A fragment's place follows from its cell, and no two that are near the player have the same.
    slots: Vec<Option<Slot>>,
    operators: Vec<Box<dyn WorldOperator>>,
    plan: Plan,
    atlas: survey::Atlas,
    job: Option<Box<job::Job>>,
    mesher: mesher::Mesher,
    things: Vec<things::Thing>,
    /// The things whose places are kept.
    kept: Vec<(Entity, changes::Name)>,
    changes: changes::Changes,
    /// How far everything moved before this step, and since it began.
    shift: Vec3,
    next_shift: Vec3,
    /// Since the last frame.
    steps: u32,
    has_played: bool,
    is_made: bool,
    is_entered: bool,
    /// Whether there is no work to do.
    is_settled: bool,
    /// Whether a thing has been moved beyond the loaded fragments.
    has_strays: bool,
}

crate::describe::debug_with!(Land { origin, budget });

impl Default for Land {
    fn default() -> Self {
        Self {
            budget: Duration::from_millis(1),
            size: 32.0,
            origin: Cell::default(),
            center: Cell::default(),
            slots: Vec::new(),
            operators: Vec::new(),
            plan: Plan::new(0, 32),
            atlas: survey::Atlas::default(),
            job: None,
            mesher: mesher::Mesher::default(),
            things: Vec::new(),
            kept: Vec::new(),
            changes: changes::Changes::default(),
            shift: Vec3::ZERO,
            next_shift: Vec3::ZERO,
            steps: 0,
            has_played: false,
            is_made: false,
            is_entered: false,
            is_settled: false,
            has_strays: false,
        }
    }
}

impl Land {
    /// Adds a world operator, to run after the others in the next [`make_land`](crate::Engine::make_land).
    pub fn add(&mut self, operator: impl WorldOperator + 'static) {
        self.operators.push(Box::new(operator));
    }

    /// The seed that it was made from, if it has been.
    pub fn seed(&self) -> Option<u32> {
        self.is_made.then_some(self.plan.seed)
    }

    /// Whether the player is in it.
    pub fn is_entered(&self) -> bool {
        self.is_entered
    }

    /// The side of a fragment.
    pub fn fragment_size(&self) -> f32 {
        self.size
    }

    /// The fragment that a position is in.
    #[inline]
    pub fn cell_at(&self, position: Vec3) -> Cell {
        let count = |along: f32| math::floor(along / self.size) as i32;
        self.origin.offset(count(position.x), count(position.z))
    }

    /// Where a fragment has its least X and Z, at a height of zero. This changes when the origin moves.
    pub fn corner(&self, cell: Cell) -> Vec3 {
        let (x, z) = (cell.x.wrapping_sub(self.origin.x), cell.z.wrapping_sub(self.origin.z));
        Vec3::new(x as f32, 0.0, z as f32) * self.size
    }

    /// The spot above or below a position.
    pub fn spot_at(&self, position: Vec3) -> Spot {
        Spot::corner_of(self.origin, self.plan.size) + vec2(position.x, position.z)
    }

    /// The position of a spot: on the terrain if that is loaded, or else at a height of zero.
    pub fn position(&self, spot: Spot) -> Vec3 {
        let way = spot - Spot::corner_of(self.origin, self.plan.size);
        let position = vec3(way.x, 0.0, way.y);
        position.with_y(self.height_at(position).unwrap_or(0.0))
    }

    /// How far everything was moved just before this step, to keep the origin near the player. It is nearly always zero.
    ///
    /// A game adds it to any position that it keeps for itself, or keeps [`Spot`]s.
    pub fn shift(&self) -> Vec3 {
        self.shift
    }

    #[inline]
    fn index(cell: Cell) -> usize {
        cell.z.rem_euclid(WIDTH as i32) as usize * WIDTH + cell.x.rem_euclid(WIDTH as i32) as usize
    }

    fn slot(&self, cell: Cell) -> Option<&Slot> {
        self.slots.get(Self::index(cell))?.as_ref().filter(|slot| slot.cell == cell)
    }

    fn slot_mut(&mut self, cell: Cell) -> Option<&mut Slot> {
        self.slots.get_mut(Self::index(cell))?.as_mut().filter(|slot| slot.cell == cell)
    }

    fn is_ready(&self, slot: &Slot) -> bool {
        slot.is_loaded && slot.cell.distance(self.center) <= REACH as u32
    }

    /// The fragments that are fully loaded.
    pub fn loaded(&self) -> impl Iterator<Item = Cell> {
        self.slots.iter().flatten().filter(|slot| self.is_ready(slot)).map(|slot| slot.cell)
    }

    /// Whether a fragment is fully loaded.
    pub fn is_loaded(&self, cell: Cell) -> bool {
        self.slot(cell).is_some_and(|slot| self.is_ready(slot))
    }

    /// The entities that show a fragment's ground and props, and make them solid.
    pub fn scenery(&self, cell: Cell) -> &[Entity] {
        self.slot(cell).map_or(&[], |slot| &slot.scenery)
    }

    fn heights_at(&self, position: Vec3) -> Option<(&Heights, Vec2)> {
        let cell = self.cell_at(position);
        let within = position - self.corner(cell);
        Some((self.slot(cell)?.heights.as_ref()?, vec2(within.x, within.z)))
    }

    /// The height of the terrain above or below a position, if that is loaded.
    pub fn height_at(&self, position: Vec3) -> Option<f32> {
        self.heights_at(position).map(|(heights, point)| heights.plane(point).0)
    }

    /// The way that the terrain faces there.
    pub fn normal_at(&self, position: Vec3) -> Option<Vec3> {
        self.heights_at(position).map(|(heights, point)| heights.facing(point))
    }

    /// The clusters that may reach a loaded fragment, in no particular order.
    pub fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.atlas.clusters()
    }

    /// The roads that start at those, which include all that cross a loaded fragment.
    pub fn roads(&self) -> impl Iterator<Item = &Road> {
        self.clusters().flat_map(|it| it.roads.iter().filter(|road| road.ends()[0] == it.site().center))
    }
}
