//! The way from finished tiles to the framebuffer: scaling, clipping, dithering and packing.

use std::ops::Range;

use super::colour::Colour;
use crate::Rule;
use crate::devices::bus::{Signals, bit, bits};
use crate::devices::pvr::control::TILE;
use crate::devices::pvr::registers::*;
use crate::devices::pvr::vram::{self, Vram};
use crate::devices::registers::Registers;

const SIDE: u32 = TILE as u32;
const UNSCALED: u32 = 0x400;
const DITHER: [[u32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// The finished tiles, as ARGB8888.
pub struct Image {
    size: [u32; 2],
    pixels: Vec<u32>,
}

impl Image {
    pub(super) fn put_tile(&mut self, [left, top]: [u32; 2], mut pixels: impl Iterator<Item = u32>) {
        for y in top..top + SIDE {
            let row = &mut self.pixels[(y * self.size[0] + left) as usize..][..TILE];
            row.iter_mut().zip(&mut pixels).for_each(|(slot, pixel)| *slot = pixel);
        }
    }

    fn get(&self, x: u32, y: u32) -> u32 {
        self.pixels[(y.min(self.size[1] - 1) * self.size[0] + x) as usize]
    }
}

/// Which pixels a render writes, where, and how.
#[derive(PartialEq)]
pub struct Target {
    /// A bit for each tile that is stored, by row.
    tiles: [u64; 64],
    /// In pixels before scaling.
    size: [u32; 2],
    columns: Range<u32>,
    rows: Range<u32>,
    /// Bit 24 is set for the 64-bit view.
    start: u32,
    stride: u32,
    control: u32,
    halves_width: bool,
    vertical_scale: u32,
    filter: u32,
}

impl Target {
    pub(in crate::devices::pvr) fn new(
        registers: &Registers,
        stored: impl Iterator<Item = [u32; 2]>,
        signals: &mut Signals,
    ) -> Target {
        let (mut tiles, mut size) = ([0; 64], [0; 2]);
        for [x, y] in stored {
            tiles[(y / SIDE) as usize] |= 1 << (x / SIDE);
            size = [size[0].max(x + SIDE), size[1].max(y + SIDE)];
        }
        let scaler = registers[SCALER_CTL];
        let (halves_width, vertical_scale) = (bit(scaler, 16), bits(scaler, 15, 0).max(1));
        let clip = |register, end: u32| registers[register] & 0xFFFF..((registers[register] >> 16) + 1).min(end);
        let target = Target {
            tiles,
            size,
            columns: clip(FB_X_CLIP, size[0] >> u32::from(halves_width)),
            rows: clip(FB_Y_CLIP, (size[1] * UNSCALED).div_ceil(vertical_scale)),
            start: registers[FB_W_SOF1],
            stride: registers[FB_W_LINESTRIDE] * 8,
            control: registers[FB_W_CTRL],
            halves_width,
            vertical_scale,
            filter: registers[Y_COEFF],
        };
        if bits(target.control, 2, 0) == 7 {
            signals.unmodelled("the reserved framebuffer format 7");
        }
        let row_bytes = target.columns.len() as u32 * target.pixel_bytes();
        if target.rows.len() > 1 && row_bytes > target.stride {
            let detail = format!(
                "the framebuffer's rows are {row_bytes} bytes long, and FB_W_LINESTRIDE puts them {} apart",
                target.stride
            );
            signals.broken(Rule::VramOverlap, detail);
        }
        target
    }

    pub(super) fn blank_image(&self) -> Image {
        Image { size: self.size, pixels: vec![0; (self.size[0] * self.size[1]) as usize] }
    }

    fn pixel_bytes(&self) -> u32 {
        [2, 2, 2, 2, 3, 4, 4, 4][bits(self.control, 2, 0) as usize]
    }

    fn position(&self, x: u32, y: u32) -> u32 {
        self.start % vram::SIZE + y * self.stride + x * self.pixel_bytes()
    }

    /// The memory from the first pixel written to the last.
    pub fn spans(&self) -> Vec<Range<u32>> {
        if self.columns.is_empty() || self.rows.is_empty() {
            return Vec::new();
        }
        let span =
            self.position(self.columns.start, self.rows.start)..self.position(self.columns.end, self.rows.end - 1);
        if bit(self.start, 24) { vram::texture_spans(span).to_vec() } else { vec![span] }
    }

    pub(in crate::devices::pvr) fn store(&self, image: &Image, vram: &mut Vram) {
        let bytes = self.pixel_bytes();
        let mut put = |position: u32, value: u32, lanes: u32| {
            let offset = if bit(self.start, 24) { vram::from_texture_view(position) } else { position };
            vram.set(offset, value << (offset % 4 * 8), lanes << (offset % 4 * 8));
        };
        for y in self.rows.clone() {
            let source_y = y * self.vertical_scale / UNSCALED;
            let tiles = self.tiles[(source_y / SIDE) as usize];
            for x in self.columns.clone() {
                let source_x = x << u32::from(self.halves_width);
                if tiles >> (source_x / SIDE) & 1 == 0 {
                    continue;
                }
                let (packed, position) = (self.pack(self.scaled(image, source_x, source_y), x, y), self.position(x, y));
                match bytes {
                    2 => put(position, packed, 0xFFFF),
                    3 => (0..3).for_each(|byte| put(position + byte, packed >> (8 * byte), 0xFF)),
                    _ => put(position, packed, u32::MAX),
                }
            }
        }
    }

    /// Any vertical shrinking, however slight, turns on a filter over three rows: that is the cure for flicker.
    fn scaled(&self, image: &Image, x: u32, y: u32) -> u32 {
        let filters = self.vertical_scale > UNSCALED;
        if !filters && !self.halves_width {
            return image.get(x, y);
        }
        let row = |y| {
            (Colour::unpack(image.get(x, y)) + Colour::unpack(image.get(x + u32::from(self.halves_width), y))) * 0.5
        };
        if !filters {
            return row(y).pack();
        }
        let [outer, centre, ..] = self.filter.to_le_bytes().map(|weight| f32::from(weight) / 256.0);
        ((row(y.saturating_sub(1)) + row(y + 1)) * outer + row(y) * centre).pack()
    }

    fn pack(&self, argb: u32, x: u32, y: u32) -> u32 {
        let [blue, green, red, alpha] = argb.to_le_bytes().map(u32::from);
        let noise = if bit(self.control, 3) { DITHER[y as usize % 4][x as usize % 4] } else { 0 };
        let keep = |channel: u32, kept: u32| (channel + (noise >> (kept - 4))).min(255) >> (8 - kept);
        let rgb555 = || keep(red, 5) << 10 | keep(green, 5) << 5 | keep(blue, 5);
        let constant = bits(self.control, 15, 8);
        match bits(self.control, 2, 0) {
            0 => constant >> 7 << 15 | rgb555(),
            1 => keep(red, 5) << 11 | keep(green, 6) << 5 | keep(blue, 5),
            2 => alpha >> 4 << 12 | keep(red, 4) << 8 | keep(green, 4) << 4 | keep(blue, 4),
            3 => u32::from(alpha >= bits(self.control, 23, 16)) << 15 | rgb555(),
            5 => constant << 24 | argb & 0x00FF_FFFF,
            _ => argb,
        }
    }
}
