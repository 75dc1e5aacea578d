//! Finds the cheapest way across a map of tiles: A*, with a binary heap.

use crate::{Kernel, Random, checksum};

const SIDE: usize = 40;
const TILES: usize = SIDE * SIDE;
const WALL: u8 = 0;
const OPEN: usize = 512;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Entry {
    estimate: u16,
    tile: u16,
}

#[repr(C)]
struct Heap {
    len: usize,
    entries: [Entry; OPEN],
}

impl Heap {
    fn push(&mut self, entry: Entry) {
        let mut hole = self.len;
        self.len += 1;
        while hole > 0 {
            let parent = (hole - 1) / 2;
            if self.entries[parent].estimate <= entry.estimate {
                break;
            }
            self.entries[hole] = self.entries[parent];
            hole = parent;
        }
        self.entries[hole] = entry;
    }

    fn pop(&mut self) -> Option<Entry> {
        self.len = self.len.checked_sub(1)?;
        let (first, last) = (self.entries[0], self.entries[self.len]);
        let mut hole = 0;
        loop {
            let mut child = 2 * hole + 1;
            if child >= self.len {
                break;
            }
            if child + 1 < self.len && self.entries[child + 1].estimate < self.entries[child].estimate {
                child += 1;
            }
            if last.estimate <= self.entries[child].estimate {
                break;
            }
            self.entries[hole] = self.entries[child];
            hole = child;
        }
        self.entries[hole] = last;
        Some(first)
    }
}

#[repr(C)]
pub struct State {
    start: usize,
    goal: usize,
    open: Heap,
    costs: [u16; TILES],
    came_from: [u16; TILES],
    /// What it costs to enter each tile. The edge is all wall.
    tolls: [u8; TILES],
}

fn distance(from: usize, to: usize) -> u16 {
    ((from % SIDE).abs_diff(to % SIDE) + (from / SIDE).abs_diff(to / SIDE)) as u16
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let mut tolls = [WALL; TILES];
        for y in 1..SIDE - 1 {
            for x in 1..SIDE - 1 {
                tolls[y * SIDE + x] = random.below(6) as u8;
            }
        }
        let (start, goal) = (3 * SIDE + 3, TILES - 3 * SIDE - 4);
        tolls[goal] = 1;
        let open = Heap { len: 0, entries: [Entry::default(); OPEN] };
        Self { start, goal, open, costs: [0; TILES], came_from: [0; TILES], tolls }
    }

    #[inline(never)]
    fn run(&mut self) {
        self.costs.fill(u16::MAX);
        self.costs[self.start] = 0;
        self.open.push(Entry { estimate: 0, tile: self.start as u16 });
        while let Some(entry) = self.open.pop() {
            let tile = usize::from(entry.tile);
            if tile == self.goal {
                break;
            }
            for next in [tile - SIDE, tile - 1, tile + 1, tile + SIDE] {
                let toll = self.tolls[next];
                let cost = self.costs[tile] + u16::from(toll);
                if toll != WALL && cost < self.costs[next] {
                    self.costs[next] = cost;
                    self.came_from[next] = entry.tile;
                    self.open.push(Entry { estimate: cost + distance(next, self.goal), tile: next as u16 });
                }
            }
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.costs.iter().chain(&self.came_from).map(|&value| value.into()))
    }
}
