//! The broad phase: a balanced tree of boxes that things join, leave and move in.

use alloc::vec::Vec;

use super::{Bounds, Slabs};
use crate::math::Vec3;

const NONE: u16 = u16::MAX;
/// Siblings differ in height by at most one, so 16,384 leaves are at most 20 deep.
const DEPTH: usize = 24;

/// The nodes that a search has still to try.
type Stack = heapless::Vec<u16, DEPTH>;

/// A thing's place in a [`Tree`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leaf(u16);

/// One cache line.
#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    /// A leaf has its thing's number in the first.
    children: [u16; 2],
    parent: u16,
    /// 0 for a leaf.
    height: u16,
}

#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    unused: Vec<u16>,
    root: Option<u16>,
}

impl Tree {
    pub const MOST_LEAVES: usize = 16_384;

    pub fn insert(&mut self, bounds: Bounds, thing: u16) -> Leaf {
        let leaf = self.store(Node { bounds, children: [thing, NONE], parent: NONE, height: 0 });
        let Some(mut sibling) = self.root else {
            self.root = Some(leaf);
            return Leaf(leaf);
        };
        while self.node(sibling).height > 0 {
            // Growth alone would send everything down the branch that holds the level's own box.
            let cost = |child: u16| {
                let own = &self.node(child).bounds;
                let distance = (own.center() - bounds.center()).length_squared();
                own.union(&bounds).area() - own.area() + distance
            };
            let [left, right] = self.node(sibling).children;
            sibling = if cost(left) <= cost(right) { left } else { right };
        }
        let above = self.node(sibling).parent;
        let fork = self.store(Node { bounds, children: [sibling, leaf], parent: above, height: 1 });
        self.replace(above, sibling, fork);
        self.node_mut(sibling).parent = fork;
        self.node_mut(leaf).parent = fork;
        self.mend(fork);
        Leaf(leaf)
    }

    pub fn remove(&mut self, Leaf(leaf): Leaf) {
        self.unused.push(leaf);
        let fork = self.node(leaf).parent;
        if fork == NONE {
            self.root = None;
            return;
        }
        let Node { children: [left, right], parent: above, .. } = *self.node(fork);
        self.replace(above, fork, if left == leaf { right } else { left });
        self.unused.push(fork);
        self.mend(above);
    }

    pub fn bounds(&self, Leaf(leaf): Leaf) -> &Bounds {
        &self.node(leaf).bounds
    }

    pub fn shift(&mut self, by: Vec3) {
        self.nodes.iter_mut().for_each(|node| node.bounds.shift(by));
    }

    /// Visits the things whose boxes overlap a region.
    pub fn overlapping(&self, region: &Bounds, visit: &mut dyn FnMut(u16)) {
        let mut later = self.start();
        while let Some(thing) = self.next(&mut later, region, |region, bounds| bounds.overlaps(region)) {
            visit(thing);
        }
    }

    /// Visits the things whose boxes a line meets within `limit`. `visit` gives a new limit.
    pub fn along(&self, slabs: &Slabs, mut limit: f32, visit: &mut dyn FnMut(u16) -> f32) {
        let mut later = self.start();
        while let Some(thing) = self.next(&mut later, slabs, move |slabs, bounds| slabs.meet_bounds(limit, bounds)) {
            limit = visit(thing);
        }
    }

    #[inline(always)]
    fn start(&self) -> Stack {
        let mut later = Stack::new();
        later.extend(self.root);
        later
    }

    /// The next thing that a search enters. It is never inlined, so that the probe stays in registers.
    #[inline(never)]
    fn next<P>(&self, later: &mut Stack, probe: &P, enters: impl Fn(&P, &Bounds) -> bool) -> Option<u16> {
        let mut index = later.pop()?;
        loop {
            let node = self.nodes.get(usize::from(index))?;
            if !enters(probe, &node.bounds) {
                index = later.pop()?;
            } else if node.height > 0 {
                later.push(node.children[1]).ok();
                index = node.children[0];
            } else {
                return Some(node.children[0]);
            }
        }
    }

    fn node(&self, index: u16) -> &Node {
        &self.nodes[usize::from(index)]
    }

    fn node_mut(&mut self, index: u16) -> &mut Node {
        &mut self.nodes[usize::from(index)]
    }

    fn store(&mut self, node: Node) -> u16 {
        if let Some(index) = self.unused.pop() {
            *self.node_mut(index) = node;
            return index;
        }
        self.nodes.push(node);
        // Moving a leaf frees two nodes for a moment, and must not allocate.
        self.unused.reserve(2);
        (self.nodes.len() - 1) as u16
    }

    /// Hangs `new` where `old` hung.
    fn replace(&mut self, parent: u16, old: u16, new: u16) {
        self.node_mut(new).parent = parent;
        if parent == NONE {
            self.root = Some(new);
        } else {
            let children = &mut self.node_mut(parent).children;
            children[usize::from(children[0] != old)] = new;
        }
    }

    fn shorter_first(&self, fork: u16) -> [u16; 2] {
        let [left, right] = self.node(fork).children;
        if self.node(left).height <= self.node(right).height { [left, right] } else { [right, left] }
    }

    fn refit(&mut self, fork: u16) {
        let [left, right] = self.node(fork).children.map(|child| self.node(child));
        let (bounds, height) = (left.bounds.union(&right.bounds), left.height.max(right.height) + 1);
        let node = self.node_mut(fork);
        (node.bounds, node.height) = (bounds, height);
    }

    /// Balances and refits a fork and all above it.
    fn mend(&mut self, mut fork: u16) {
        while fork != NONE {
            let [short, tall] = self.shorter_first(fork);
            if self.node(tall).height > self.node(short).height + 1 {
                let tallest = self.shorter_first(tall)[1];
                self.replace(fork, short, tallest);
                self.replace(tall, tallest, short);
                self.refit(tall);
            }
            self.refit(fork);
            fork = self.node(fork).parent;
        }
    }
}
