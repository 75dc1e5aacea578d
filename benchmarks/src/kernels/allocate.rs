//! Takes and returns ranges of a memory: first fit, from a sorted list of gaps that join their neighbours.

use crate::{Kernel, Random, checksum};

const OWNERS: usize = 128;
const REQUESTS: usize = 1500;
const MEMORY: u32 = 1 << 20;

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Range {
    start: u32,
    size: u32,
}

#[repr(C)]
struct Gaps {
    len: usize,
    ranges: [Range; OWNERS + 1],
}

impl Gaps {
    fn remove(&mut self, index: usize) {
        self.ranges.copy_within(index + 1..self.len, index);
        self.len -= 1;
    }

    fn insert(&mut self, index: usize, range: Range) {
        self.ranges.copy_within(index..self.len, index + 1);
        self.ranges[index] = range;
        self.len += 1;
    }

    fn take(&mut self, size: u32) -> Option<Range> {
        let index = self.ranges[..self.len].iter().position(|gap| gap.size >= size)?;
        let gap = &mut self.ranges[index];
        let start = gap.start;
        gap.start += size;
        gap.size -= size;
        if gap.size == 0 {
            self.remove(index);
        }
        Some(Range { start, size })
    }

    fn give_back(&mut self, mut range: Range) {
        let index = self.ranges[..self.len].iter().take_while(|gap| gap.start < range.start).count();
        if index < self.len && self.ranges[index].start == range.start + range.size {
            range.size += self.ranges[index].size;
            self.remove(index);
        }
        match self.ranges[..index].last_mut() {
            Some(before) if before.start + before.size == range.start => before.size += range.size,
            _ => self.insert(index, range),
        }
    }
}

/// An owner that holds a range gives it back. Any other takes one.
#[repr(C)]
struct Request {
    owner: u16,
    size: u16,
}

#[repr(C)]
pub struct State {
    count: usize,
    gaps: Gaps,
    held: [Range; OWNERS],
    requests: [Request; REQUESTS],
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let mut gaps = Gaps { len: 1, ranges: [Range::default(); OWNERS + 1] };
        gaps.ranges[0].size = MEMORY;
        let requests = core::array::from_fn(|_| Request {
            owner: random.below(OWNERS as u32) as u16,
            size: 1 + random.below(2000) as u16,
        });
        Self { count: REQUESTS, gaps, held: [Range::default(); OWNERS], requests }
    }

    #[inline(never)]
    fn run(&mut self) {
        for request in &self.requests[..self.count] {
            let held = &mut self.held[usize::from(request.owner)];
            if held.size != 0 {
                self.gaps.give_back(core::mem::take(held));
            } else if let Some(range) = self.gaps.take(u32::from(request.size).next_multiple_of(32)) {
                *held = range;
            }
        }
    }

    fn checksum(&self) -> u32 {
        let ranges = self.held.iter().chain(&self.gaps.ranges[..self.gaps.len]);
        checksum::of_words(ranges.flat_map(|range| [range.start, range.size]))
    }
}
