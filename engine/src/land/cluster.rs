//! Towns, and other groups of things that span fragments.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::noise::mix;
use super::plan::{Entry, Relief};
use super::{Area, Cell, ClusterOperator, FragmentOperator, Plan, Road, Spot, WorldOperator};
use crate::Error;
use crate::math::{Random, vec2};

/// How far a cluster strays from the middle of its square, as a share of the side.
const STRAY: f32 = 0.2;

/// The world operator for a kind of cluster. The map is cut into squares, each of which has one such cluster or none.
#[derive(Clone)]
#[must_use]
pub struct Clusters {
    kind: &'static str,
    spacing: u32,
    radius: f32,
    chance: f32,
    lowest: f32,
    sites: Vec<Spot>,
    pub(super) operators: Vec<Rc<dyn ClusterOperator>>,
}

crate::describe::debug_with!(Clusters { kind, spacing, radius });

impl Clusters {
    /// One of a radius in every square of `spacing` fragments a side, which is from 2 to 64.
    pub fn new(kind: &'static str, spacing: u32, radius: f32) -> Self {
        Self { kind, spacing, radius, chance: 1.0, lowest: f32::MIN, sites: Vec::new(), operators: Vec::new() }
    }

    /// Leaves only this share of the squares with one.
    pub fn with_chance(self, chance: f32) -> Self {
        Self { chance, ..self }
    }

    /// Keeps them and their roads from lying below a height, such as that of lakes.
    pub fn with_lowest(self, lowest: f32) -> Self {
        Self { lowest, ..self }
    }

    /// Puts the cluster of a spot's square exactly there, whatever the seed.
    pub fn with_site(mut self, spot: Spot) -> Self {
        self.sites.push(spot);
        self
    }

    /// Adds an operator, to run after those before it.
    pub fn with(mut self, operator: impl ClusterOperator + 'static) -> Self {
        self.operators.push(Rc::new(operator));
        self
    }

    /// The square that holds a fragment.
    pub(super) fn square_of(&self, cell: Cell) -> Cell {
        Cell::new(cell.x.div_euclid(self.spacing as i32), cell.z.div_euclid(self.spacing as i32))
    }

    fn site(&self, plan: &Plan, entry: usize, square: Cell) -> Option<Site> {
        let side = self.spacing * plan.size;
        let mut random = Random::new(mix(plan.seed, &[entry as u32, square.x as u32, square.z as u32]));
        let (is_there, stray) = (random.chance(self.chance), [(); 2].map(|()| random.between(-STRAY, STRAY)));
        let fixed = self.sites.iter().copied().find(|spot| spot.cell(side) == square);
        let chosen = || Spot::corner_of(square, side) + (vec2(stray[0], stray[1]) + 0.5) * side as f32;
        let center = fixed.or_else(|| is_there.then(chosen))?;
        Some(Site {
            square,
            center,
            cell: center.cell(plan.size),
            level: plan.height_at(center).max(self.lowest),
            seed: random.bits(),
        })
    }

    /// A square's cluster, before any operator has run on it.
    pub(super) fn begin(&self, plan: &Plan, entry: usize, square: Cell) -> Option<Cluster> {
        let site = self.site(plan, entry, square)?;
        let sides = [(1, 0), (0, 1), (-1, 0), (0, -1)];
        Some(Cluster {
            random: Random::new(site.seed),
            kind: self.kind,
            site,
            radius: self.radius,
            neighbors: sides.map(|(x, z)| self.site(plan, entry, square.offset(x, z))),
            relief: plan.relief.clone().map(|relief| (relief, plan.seed)),
            lowest: self.lowest,
            roads: Vec::new(),
            plots: Vec::new(),
            stage: 0,
            operators: Vec::new(),
        })
    }
}

impl WorldOperator for Clusters {
    fn run(&self, plan: &mut Plan) -> Result<(), Error> {
        if !(2..=64).contains(&self.spacing) {
            return Err(Error::new(self.kind, "clusters must be spaced 2 to 64 fragments apart"));
        }
        let side = self.spacing * plan.size;
        if !(self.radius > 0.0 && self.radius <= (0.5 - STRAY) * side as f32) {
            return Err(Error::new(self.kind, "a cluster's radius must be above 0, and at most 0.3 of the spacing"));
        }
        let squares = self.sites.iter().map(|spot| spot.cell(side));
        if squares.clone().enumerate().any(|(index, square)| squares.clone().take(index).any(|other| other == square)) {
            return Err(Error::new(self.kind, "two of the sites are in one square; move one, or lessen the spacing"));
        }
        plan.entries.push(Entry::Clusters(self.clone()));
        Ok(())
    }
}

/// What is known of a cluster without making it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Its square, counted in its kind's spacing.
    pub square: Cell,
    /// Its middle.
    pub center: Spot,
    /// The fragment that has that.
    pub cell: Cell,
    /// The height there.
    pub level: f32,
    /// A number of its own, as for choosing its name.
    pub seed: u32,
}

/// A fragment operator of a cluster's.
pub(super) struct Added {
    /// Which cluster operator added it.
    pub stage: usize,
    pub area: Area,
    pub operator: Rc<dyn FragmentOperator>,
}

/// A town or the like, as its operators make it and as the game finds it in [`Land::clusters`](super::Land::clusters).
pub struct Cluster {
    /// Numbers that follow from its site.
    pub random: Random,
    kind: &'static str,
    site: Site,
    radius: f32,
    neighbors: [Option<Site>; 4],
    relief: Option<(Relief, u32)>,
    lowest: f32,
    pub(super) roads: Vec<Road>,
    plots: Vec<(Spot, f32)>,
    /// How many operators have run on it.
    pub(super) stage: usize,
    pub(super) operators: Vec<Added>,
}

crate::describe::debug_with!(Cluster { kind, site, radius });

impl Cluster {
    /// The name of its [`Clusters`].
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Where it is.
    pub fn site(&self) -> Site {
        self.site
    }

    /// How far it spreads.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Those of its kind in the next squares along +X, +Z, −X and −Z.
    pub fn neighbors(&self) -> [Option<Site>; 4] {
        self.neighbors
    }

    /// The roads that begin or end here.
    pub fn roads(&self) -> &[Road] {
        &self.roads
    }

    /// The height of the terrain before anything is levelled, but no less than [its kind's lowest](Clusters::with_lowest).
    pub fn height_at(&self, spot: Spot) -> f32 {
        self.relief.as_ref().map_or(0.0, |(relief, seed)| relief(*seed, spot)).max(self.lowest)
    }

    /// Keeps later cluster operators from building in a circle.
    pub fn reserve(&mut self, center: Spot, radius: f32) {
        self.plots.push((center, radius));
    }

    /// Whether a circle is clear of its roads and of all that is reserved.
    pub fn is_free(&self, center: Spot, radius: f32) -> bool {
        self.plots.iter().all(|&(plot, reach)| plot.distance(center) >= reach + radius)
            && self.roads.iter().all(|road| road.nearest(center).1 >= road.width() * 0.5 + radius)
    }

    /// Adds a fragment operator. It reaches no further than this cluster's square and the eight round that.
    ///
    /// Where clusters of a kind overlap, all that their first operator added runs before any that their second did.
    pub fn add(&mut self, operator: impl FragmentOperator + 'static) {
        self.operators.push(Added { stage: self.stage, area: operator.area(), operator: Rc::new(operator) });
    }
}
