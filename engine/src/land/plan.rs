//! The three sorts of operator, and what the first sort leaves.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::{Area, Cluster, Clusters, Fragment, Spot};
use crate::Error;
use crate::math::Random;

/// Runs once for a seed, after those that were added before it. A closure that takes `&mut Plan` is one.
pub trait WorldOperator {
    /// Adds to the plan.
    fn run(&self, plan: &mut Plan) -> Result<(), Error>;
}

/// Runs on each cluster of a kind as that is made. A closure that takes `&mut Cluster` is one.
///
/// A cluster is made again whenever the player comes back, so the result must follow from the cluster alone.
pub trait ClusterOperator {
    /// Adds to the cluster.
    fn run(&self, cluster: &mut Cluster) -> Result<(), Error>;
}

/// Runs each time that a fragment which it touches is loaded. A closure that takes `&mut Fragment` is one.
///
/// The result must follow from the fragment alone.
pub trait FragmentOperator {
    /// What it touches.
    fn area(&self) -> Area {
        Area::ALL
    }

    /// How many times it is run on a fragment. A frame's work can stop between parts, but not within one.
    fn parts(&self) -> u32 {
        1
    }

    /// Does one [part](Fragment::part) of its work.
    fn run(&self, fragment: &mut Fragment) -> Result<(), Error>;
}

impl<F: Fn(&mut Plan) -> Result<(), Error>> WorldOperator for F {
    fn run(&self, plan: &mut Plan) -> Result<(), Error> {
        self(plan)
    }
}

impl<F: Fn(&mut Cluster) -> Result<(), Error>> ClusterOperator for F {
    fn run(&self, cluster: &mut Cluster) -> Result<(), Error> {
        self(cluster)
    }
}

impl<F: Fn(&mut Fragment) -> Result<(), Error>> FragmentOperator for F {
    fn run(&self, fragment: &mut Fragment) -> Result<(), Error> {
        self(fragment)
    }
}

/// Runs a fragment operator only on the fragments that touch an area.
#[derive(Clone, Debug)]
pub struct Within<T>(pub Area, pub T);

impl<T: FragmentOperator> FragmentOperator for Within<T> {
    fn area(&self) -> Area {
        self.0
    }

    fn parts(&self) -> u32 {
        self.1.parts()
    }

    fn run(&self, fragment: &mut Fragment) -> Result<(), Error> {
        self.1.run(fragment)
    }
}

/// The height of the land for a seed, before anything is levelled.
pub(super) type Relief = Rc<dyn Fn(u32, Spot) -> f32>;

pub(super) enum Entry {
    Operator(Area, Rc<dyn FragmentOperator>),
    Clusters(Clusters),
}

/// What the world operators have decided: the fragment operators and the kinds of cluster, in the order of their work.
pub struct Plan {
    /// Numbers that follow from the seed.
    pub random: Random,
    pub(super) seed: u32,
    pub(super) size: u32,
    pub(super) relief: Option<Relief>,
    pub(super) entries: Vec<Entry>,
}

crate::describe::debug_with!(Plan { seed });

impl Plan {
    pub(super) const fn new(seed: u32, size: u32) -> Self {
        Self { random: Random::new(seed), seed, size, relief: None, entries: Vec::new() }
    }

    /// The land's seed.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// The height that the latest [`Terrain`](super::Terrain) has at a spot, or 0 without one.
    pub fn height_at(&self, spot: Spot) -> f32 {
        self.relief.as_ref().map_or(0.0, |relief| relief(self.seed, spot))
    }

    /// Adds a fragment operator, to run after all that is in the plan so far.
    pub fn add(&mut self, operator: impl FragmentOperator + 'static) {
        self.entries.push(Entry::Operator(operator.area(), Rc::new(operator)));
    }
}
