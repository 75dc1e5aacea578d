//! Reads the framebuffer as the video output does.

use super::memory::VideoMemory;
use super::registers::{FB_R_CTRL, FB_R_SIZE, FB_R_SOF1, FB_R_SOF2, SPG_CONTROL, VO_BORDER_COL, VO_CONTROL};
use super::vram::{SIZE, Vram};
use crate::devices::bus::{bit, bits};
use crate::devices::registers::Registers;

/// What the screen shows. Low resolutions are doubled, as they are on the screen.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Red, green and blue bytes, row by row from the top left.
    pub rgb: Vec<u8>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}

pub(super) fn scan_out(registers: &Registers, memory: &mut VideoMemory) -> Picture {
    let (control, size) = (registers[FB_R_CTRL], registers[FB_R_SIZE]);
    let pixel_bytes = [2, 2, 3, 4][bits(control, 3, 2) as usize];
    let row_words = bits(size, 9, 0) + 1;
    if !bit(control, 0) || bit(registers[VO_CONTROL], 3) {
        let [_, border @ ..] = registers[VO_BORDER_COL].to_be_bytes();
        return Picture { width: 640, height: 480, rgb: border.repeat(640 * 480) };
    }
    let (columns, rows) = (row_words * 4 / pixel_bytes, bits(size, 19, 10) + 1);
    let stride = (row_words + bits(size, 29, 20) - 1) * 4;
    let [first, second] = [FB_R_SOF1, FB_R_SOF2].map(|register| registers[register] % SIZE);
    let fields = match (bit(registers[SPG_CONTROL], 4), bit(control, 23) && !bit(control, 1)) {
        (true, _) => &[first, second][..],
        (false, true) => &[first],
        (false, false) => &[first, first],
    };
    for &start in fields {
        memory.settled(&(start..start + stride * (rows - 1) + row_words * 4));
    }

    let repeats = 1 + u32::from(bit(registers[VO_CONTROL], 8));
    let (width, height) = (columns * repeats, rows * fields.len() as u32);
    let mut rgb = Vec::with_capacity((width * height * 3) as usize);
    for row in (0..rows).flat_map(|row| fields.iter().map(move |start| start + row * stride)) {
        for column in 0..columns {
            let colour = pixel(memory.without_renders(), row + column * pixel_bytes, control);
            (0..repeats).for_each(|_| rgb.extend_from_slice(&colour));
        }
    }
    Picture { width, height, rgb }
}

fn pixel(vram: &Vram, offset: u32, control: u32) -> [u8; 3] {
    let packed = vram.word(offset) >> (offset % 4 * 8);
    // The low bits that 16-bit pixels lack come from the register.
    let low = bits(control, 6, 4);
    let five = |at: u32| (bits(packed, at + 4, at) << 3 | low) as u8;
    match bits(control, 3, 2) {
        0 => [five(10), five(5), five(0)],
        1 => [five(11), (bits(packed, 10, 5) << 2 | low & 3) as u8, five(0)],
        _ => [2, 1, 0].map(|byte| vram.byte(offset + byte)),
    }
}
