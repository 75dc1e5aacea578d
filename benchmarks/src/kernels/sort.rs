//! Sorts a draw list by depth: quicksort, with insertion sort for short runs.

use crate::{Kernel, Random, checksum};

const ITEMS: usize = 1024;
const SHORT_RUN: usize = 12;

#[derive(Clone, Copy)]
#[repr(C)]
struct Item {
    depth: u32,
    mesh: u32,
}

#[repr(C)]
pub struct State {
    count: usize,
    items: [Item; ITEMS],
}

fn insertion_sort(items: &mut [Item]) {
    for next in 1..items.len() {
        let item = items[next];
        let mut hole = next;
        while hole > 0 && items[hole - 1].depth > item.depth {
            items[hole] = items[hole - 1];
            hole -= 1;
        }
        items[hole] = item;
    }
}

fn partition(items: &mut [Item]) -> usize {
    let last = items.len() - 1;
    items.swap(last / 2, last);
    let pivot = items[last].depth;
    let mut split = 0;
    for index in 0..last {
        if items[index].depth < pivot {
            items.swap(index, split);
            split += 1;
        }
    }
    items.swap(split, last);
    split
}

fn quicksort(mut items: &mut [Item]) {
    while items.len() > SHORT_RUN {
        let split = partition(items);
        quicksort(&mut items[..split]);
        items = &mut items[split + 1..];
    }
    insertion_sort(items);
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        Self { count: ITEMS, items: core::array::from_fn(|mesh| Item { depth: random.word(), mesh: mesh as u32 }) }
    }

    #[inline(never)]
    fn run(&mut self) {
        quicksort(&mut self.items[..self.count]);
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.items.iter().map(|item| item.depth ^ item.mesh))
    }
}
