//! The YUV converter: macroblocks of 4:2:0 in, rows of a YUV422 texture out.

use super::memory::VideoMemory;
use super::registers::{TA_YUV_TEX_BASE, TA_YUV_TEX_CTRL};
use super::vram::from_texture_view;
use crate::Rule;
use crate::devices::bus::{Burst, Signals, bit, bits, to_bytes};
use crate::devices::clock::microseconds;
use crate::devices::interrupts::Event;
use crate::devices::registers::Registers;

const SIDE: u32 = 16;
/// A block of 8x8 samples each of U and V, then four of Y.
const BLOCK_BYTES: usize = 64;
const MACROBLOCK_BYTES: usize = 6 * BLOCK_BYTES;
/// An estimate of how long the last macroblock takes to reach memory.
const DRAIN_TIME: u64 = microseconds(10);

#[derive(Default)]
pub(super) struct Converter {
    has_base: bool,
    pending: Vec<u8>,
    /// The macroblocks of this picture so far.
    pub count: u32,
}

impl Converter {
    /// Follows a write to TA_YUV_TEX_BASE.
    pub fn begin(&mut self) {
        *self = Converter { has_base: true, ..Converter::default() };
    }

    pub fn write(&mut self, burst: &Burst, registers: &Registers, memory: &mut VideoMemory, signals: &mut Signals) {
        let control = registers[TA_YUV_TEX_CTRL];
        if !self.has_base {
            return signals.broken(Rule::TaInit, "YUV data was sent before TA_YUV_TEX_BASE was written");
        }
        if bit(control, 24) || bit(control, 16) {
            return signals.unmodelled("converting YUV from 4:2:2, or into separate textures");
        }
        self.pending.extend(to_bytes(&burst.words));
        if self.pending.len() < MACROBLOCK_BYTES {
            return;
        }
        let (columns, rows) = (bits(control, 5, 0) + 1, bits(control, 13, 8) + 1);
        let (left, top) = (self.count % columns * SIDE, self.count / columns * SIDE);
        for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).step_by(2).map(move |x| (x, y))) {
            let at = registers[TA_YUV_TEX_BASE] + 2 * ((top + y) * columns * SIDE + left + x);
            memory.write(from_texture_view(at), self.pair(x, y), u32::MAX, "the YUV converter", signals);
        }
        self.pending.clear();
        self.count += 1;
        if self.count >= columns * rows {
            self.count = 0;
            signals.interrupts.raise_at(signals.now + DRAIN_TIME, Event::YuvDone);
        }
    }

    /// The texels of an even column and the next.
    fn pair(&self, x: u32, y: u32) -> u32 {
        let sample = |block: u32, x: u32, y: u32| self.pending[block as usize * BLOCK_BYTES + (8 * y + x) as usize];
        let luma = |x: u32| sample(2 + y / 8 * 2 + x / 8, x % 8, y % 8);
        u32::from_le_bytes([sample(0, x / 2, y / 2), luma(x), sample(1, x / 2, y / 2), luma(x + 1)])
    }
}
