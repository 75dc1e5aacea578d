//! The TA's output: polygons in parameter memory, and for each tile a list of pointers to those that may touch it.

use std::ops::Range;

use super::object::Tiles;
use crate::Rule;
use crate::devices::bus::{Signals, bit, bits};
use crate::devices::interrupts::Fault;
use crate::devices::pvr::control::{END_OF_LIST, LINK, List};
use crate::devices::pvr::memory::VideoMemory;
use crate::devices::pvr::registers::*;
use crate::devices::pvr::vram;
use crate::devices::registers::Registers;

/// The TA keeps its place in this many tiles' lists.
pub(super) const MOST_TILES: u32 = 600;

const ARRAY_COUNT: u32 = 0x1E00_0000;
const ARRAY_STEP: u32 = 0x0200_0000;
const OBJECT_ADDRESS: u32 = 0x001F_FFFF;

/// Where the TA has got to in one tile's list.
#[derive(Clone, Copy)]
struct Cursor {
    /// The word that holds the terminator.
    next: u32,
    /// The block's last word, which is kept for a link.
    last: u32,
    /// The latest entry if it is an array, and the address at which an object would extend it.
    array: Option<(u32, u32)>,
}

/// The buffers, as the registers described them when the TA was initialised.
#[derive(Default)]
pub(super) struct Bins {
    grid: [u32; 2],
    allocation: u32,
    list_base: u32,
    list_limit: u32,
    /// The edge of the extra blocks given out so far.
    frontier: u32,
    pub next_parameter: u32,
    parameter_base: u32,
    parameter_limit: u32,
    block_bytes: u32,
    /// One for each tile of the open list: `None` once its list has run out of memory.
    cursors: Vec<Option<Cursor>>,
    overflowed: bool,
}

fn put(memory: &mut VideoMemory, offset: u32, value: u32, signals: &mut Signals) {
    // The TA's addresses reach 16 MiB, and do not wrap round.
    if offset < vram::SIZE {
        memory.write(offset, value, u32::MAX, "the tile accelerator", signals);
    }
}

impl Bins {
    pub fn new(registers: &Registers) -> Bins {
        let mut bins = Bins {
            frontier: registers[TA_NEXT_OPB_INIT],
            next_parameter: registers[TA_ISP_BASE],
            parameter_base: registers[TA_ISP_BASE],
            ..Bins::default()
        };
        bins.begin_pass(registers);
        bins
    }

    /// Starts new lists after the parameters and extra blocks that are already there.
    pub fn begin_pass(&mut self, registers: &Registers) {
        let clip = registers[TA_GLOB_TILE_CLIP];
        self.grid = [bits(clip, 5, 0) + 1, bits(clip, 19, 16) + 1];
        self.allocation = registers[TA_ALLOC_CTRL];
        (self.list_base, self.list_limit) = (registers[TA_OL_BASE], registers[TA_OL_LIMIT]);
        self.parameter_limit = registers[TA_ISP_LIMIT];
    }

    pub fn tile_count(&self) -> u32 {
        self.grid[0] * self.grid[1]
    }

    pub fn screen(&self) -> Tiles {
        Tiles { first: [0, 0], last: self.grid.map(|tiles| tiles as i32 - 1) }
    }

    fn grows_down(&self) -> bool {
        bit(self.allocation, 20)
    }

    pub fn block_bytes(&self, list: List) -> u32 {
        [0, 32, 64, 128][(self.allocation >> (4 * list as u32) & 3) as usize]
    }

    /// Where `list` has its first block for each tile.
    pub fn first_blocks(&self, list: List) -> Range<u32> {
        let before: u32 = List::ALL[..list as usize].iter().map(|&list| self.block_bytes(list)).sum();
        let start = self.list_base + before * self.tile_count();
        start..start + self.block_bytes(list) * self.tile_count()
    }

    /// TA_NEXT_OPB, in bytes.
    pub fn next_block(&self) -> u32 {
        self.frontier.wrapping_sub(if self.grows_down() { self.block_bytes(List::Opaque) } else { 0 }) & 0x00FF_FFFF
    }

    fn overflow(&mut self, detail: impl FnOnce(&Bins) -> String, signals: &mut Signals) {
        if !std::mem::replace(&mut self.overflowed, true) {
            signals.broken(Rule::TaOverflow, detail(self));
        }
    }

    fn list_overflow(&mut self, signals: &mut Signals) {
        self.overflow(|bins| format!("the object lists have reached TA_OL_LIMIT ({:#x})", bins.list_limit), signals);
    }

    /// Empties every tile's list.
    pub fn open(&mut self, list: List, memory: &mut VideoMemory, signals: &mut Signals) {
        self.block_bytes = self.block_bytes(list);
        self.cursors.clear();
        let blocks = self.first_blocks(list);
        if blocks.is_empty() {
            return;
        }
        let has_room =
            if self.grows_down() { self.list_limit < self.list_base } else { self.list_limit > self.list_base };
        if !has_room || !self.grows_down() && blocks.end > self.list_limit {
            self.list_overflow(signals);
        }
        for block in blocks.step_by(self.block_bytes as usize) {
            if has_room || self.list_limit == self.list_base {
                put(memory, block, END_OF_LIST, signals);
            }
            self.cursors.push(has_room.then(|| Cursor {
                next: block,
                last: block + self.block_bytes - 4,
                array: None,
            }));
        }
    }

    /// Appends to parameter memory, as far as its limit allows. Gives where the words went, if any did.
    pub fn store(
        &mut self,
        words: impl Iterator<Item = u32>,
        memory: &mut VideoMemory,
        signals: &mut Signals,
    ) -> Option<Range<u32>> {
        let start = self.next_parameter;
        for word in words {
            if self.next_parameter == self.parameter_limit {
                signals.interrupts.fault(Fault::ParameterOverflow);
                let size = self.parameter_limit.wrapping_sub(self.parameter_base);
                self.overflow(|_| format!("the polygons need more than the {size} bytes up to TA_ISP_LIMIT"), signals);
                break;
            }
            put(memory, self.next_parameter, word, signals);
            self.next_parameter = (self.next_parameter + 4) & 0x00FF_FFFF;
        }
        (self.next_parameter != start).then_some(start..self.next_parameter)
    }

    /// An object's address as pointers hold it: in words, from the megabyte in which the parameters begin.
    pub fn pointer_to(&self, object: u32) -> u32 {
        (object.wrapping_sub(self.parameter_base & 0x00F0_0000) / 4) & OBJECT_ADDRESS
    }

    /// Adds `entry` to a tile's list. A lone triangle or sprite gives its `extent`, and may join the array before it.
    pub fn append(
        &mut self,
        [x, y]: [i32; 2],
        entry: u32,
        extent: Option<&Range<u32>>,
        memory: &mut VideoMemory,
        signals: &mut Signals,
    ) {
        let tile = (y as u32 * self.grid[0] + x as u32) as usize;
        let Some(&Some(mut cursor)) = self.cursors.get(tile) else { return };
        let extends = |&(array, follower): &(u32, u32)| {
            extent.is_some_and(|extent| extent.start == follower)
                && array & ARRAY_COUNT != ARRAY_COUNT
                && (array ^ entry) & !(ARRAY_COUNT | OBJECT_ADDRESS) == 0
        };
        let latest = if let Some((array, _)) = cursor.array.filter(extends) {
            put(memory, cursor.next - 4, array + ARRAY_STEP, signals);
            array + ARRAY_STEP
        } else {
            if cursor.next == cursor.last {
                let Some(block) = self.link_block(cursor.last, memory, signals) else {
                    self.cursors[tile] = None;
                    return;
                };
                (cursor.next, cursor.last) = (block, block + self.block_bytes - 4);
            }
            put(memory, cursor.next, entry, signals);
            cursor.next += 4;
            put(memory, cursor.next, END_OF_LIST, signals);
            entry
        };
        cursor.array = extent.map(|extent| (latest, extent.end));
        self.cursors[tile] = Some(cursor);
    }

    /// Links the word at `link` to an extra block, and gives that block if it may be used.
    ///
    /// The hardware raises its error when one block is left, gives that block out again and again, and writes a
    /// terminator at the limit itself if it never had one to give.
    fn link_block(&mut self, link: u32, memory: &mut VideoMemory, signals: &mut Signals) -> Option<u32> {
        let size = self.block_bytes;
        let block = if self.grows_down() { self.frontier.wrapping_sub(size) & 0x00FF_FFFF } else { self.frontier };
        let (at, limit) = (i64::from(block), i64::from(self.list_limit));
        let room = if self.grows_down() { at - limit } else { limit - at };
        put(memory, link, LINK | block, signals);
        if (self.list_base..self.first_blocks(List::PunchThrough).end).contains(&block) {
            let detail =
                format!("TA_NEXT_OPB_INIT puts an extra pointer block at {block:#x}, among the tiles' first blocks");
            signals.broken(Rule::VramOverlap, detail);
        }
        if room <= 2 * i64::from(size) {
            self.list_overflow(signals);
        }
        if room > i64::from(size) {
            self.frontier = if self.grows_down() { block } else { block + size };
            if room <= 2 * i64::from(size) {
                signals.interrupts.fault(Fault::ObjectListOverflow);
            }
        } else if room == 0 {
            put(memory, block, END_OF_LIST, signals);
        }
        (room > 0).then_some(block)
    }
}
