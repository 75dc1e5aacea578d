//! Runs the operators of clusters and fragments, one at a time.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::noise::mix;
use super::plan::Entry;
use super::{Cell, Cluster, Fragment, FragmentOperator, Plan, REACH};
use crate::Error;
use crate::math::Random;

/// A square of one kind of cluster.
struct Square {
    /// The kind's place in the plan.
    entry: usize,
    square: Cell,
    cluster: Option<Cluster>,
    is_done: bool,
}

/// The clusters that can reach the loaded fragments.
#[derive(Default)]
pub(super) struct Atlas(Vec<Square>);

/// In an order that is the same wherever the player came from.
fn around(square: Cell) -> impl Iterator<Item = Cell> + Clone {
    (0..9).map(move |n| square.offset(n % 3 - 1, n / 3 - 1))
}

impl Atlas {
    pub fn clusters(&self) -> impl Iterator<Item = &Cluster> {
        self.0.iter().filter(|known| known.is_done).filter_map(|known| known.cluster.as_ref())
    }

    fn find(&self, entry: usize, square: Cell) -> Option<usize> {
        self.0.iter().position(|known| known.square == square && known.entry == entry)
    }

    /// Drops one cluster that no fragment round `center` needs, and says whether there was one.
    pub fn drop_one(&mut self, plan: &Plan, center: Cell) -> bool {
        let is_far = |known: &Square| {
            let Entry::Clusters(kind) = &plan.entries[known.entry] else { return true };
            let [min, max] = [-REACH, REACH].map(|reach| kind.square_of(center.offset(reach, reach)));
            !((min.x - 1..=max.x + 1).contains(&known.square.x) && (min.z - 1..=max.z + 1).contains(&known.square.z))
        };
        self.0.iter().position(is_far).map(|index| self.0.swap_remove(index)).is_some()
    }

    /// Does a little for the clusters that may reach a fragment, and says whether there was anything to do.
    fn advance(&mut self, plan: &Plan, cell: Cell) -> Result<bool, Error> {
        for (entry, kind) in plan.entries.iter().enumerate() {
            let Entry::Clusters(kind) = kind else { continue };
            for square in around(kind.square_of(cell)) {
                let Some(index) = self.find(entry, square) else {
                    let cluster = kind.begin(plan, entry, square);
                    self.0.push(Square {
                        entry,
                        square,
                        is_done: cluster.is_none() || kind.operators.is_empty(),
                        cluster,
                    });
                    return Ok(true);
                };
                if let Square { cluster: Some(cluster), is_done: is_done @ false, .. } = &mut self.0[index] {
                    if let Err(error) = kind.operators[cluster.stage].run(cluster) {
                        let error = error.within(cluster.kind());
                        self.0.swap_remove(index);
                        return Err(error);
                    }
                    cluster.stage += 1;
                    *is_done = cluster.stage == kind.operators.len();
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// A fragment on which operators have still to run.
pub(super) struct Survey {
    pub fragment: Fragment,
    /// Each has a seed of its own. The next to run is the last.
    operators: Option<Vec<(Rc<dyn FragmentOperator>, u32)>>,
    part: u32,
}

impl Survey {
    pub fn new(plan: &Plan, cell: Cell) -> Self {
        Self { fragment: Fragment::new(cell, plan.size, plan.seed), operators: None, part: 0 }
    }

    /// Does one slice of the work, and says whether there was any left.
    pub fn advance(&mut self, plan: &Plan, atlas: &mut Atlas) -> Result<bool, Error> {
        let cell = self.fragment.cell();
        let Some(operators) = &mut self.operators else {
            if !atlas.advance(plan, cell)? {
                self.operators = Some(self.gather(plan, atlas));
            }
            return Ok(true);
        };
        let Some((operator, seed)) = operators.last() else { return Ok(false) };
        let parts = operator.parts();
        if self.part < parts {
            self.fragment.random = Random::new(mix(*seed, &[cell.x as u32, cell.z as u32, self.part]));
            self.fragment.part = (self.part, parts);
            operator.run(&mut self.fragment)?;
        }
        self.part += 1;
        if self.part >= parts {
            operators.pop();
            self.part = 0;
        }
        Ok(true)
    }

    fn gather(&self, plan: &Plan, atlas: &Atlas) -> Vec<(Rc<dyn FragmentOperator>, u32)> {
        let (area, mut found) = (self.fragment.area(), Vec::new());
        for (index, entry) in plan.entries.iter().enumerate() {
            match entry {
                Entry::Operator(own, operator) if own.touches(area) => {
                    found.push((Rc::clone(operator), mix(plan.seed, &[index as u32])));
                }
                Entry::Operator(..) => {}
                Entry::Clusters(kind) => {
                    let squares = around(kind.square_of(self.fragment.cell()));
                    let near: heapless::Vec<_, 9> =
                        squares.filter_map(|square| atlas.0[atlas.find(index, square)?].cluster.as_ref()).collect();
                    for stage in 0..kind.operators.len() {
                        for cluster in &near {
                            for (added, serial) in cluster.operators.iter().zip(0..) {
                                if added.stage == stage && added.area.touches(area) {
                                    found.push((Rc::clone(&added.operator), mix(cluster.site().seed, &[serial])));
                                }
                            }
                        }
                    }
                }
            }
        }
        found.reverse();
        found
    }
}
