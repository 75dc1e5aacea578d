//! Blends a sprite with a palette and a clear colour onto an RGB565 picture, clipped at its edges.

use crate::{Kernel, Random, checksum};

const WIDTH: usize = 80;
const HEIGHT: usize = 56;
const SIDE: usize = 24;
const STAMPS: usize = 24;

#[repr(C)]
struct Stamp {
    x: usize,
    y: usize,
    /// Out of 32.
    opacity: u32,
}

#[repr(C)]
pub struct State {
    count: usize,
    stamps: [Stamp; STAMPS],
    palette: [u16; 256],
    picture: [[u16; WIDTH]; HEIGHT],
    sprite: [[u8; SIDE]; SIDE],
}

/// With green in the upper half, each channel has room to be multiplied.
const CHANNELS: u32 = 0x07E0_F81F;

fn spread(colour: u16) -> u32 {
    (u32::from(colour) << 16 | u32::from(colour)) & CHANNELS
}

fn blend(under: u16, over: u16, opacity: u32) -> u16 {
    let mixed = (spread(over) * opacity + spread(under) * (32 - opacity)) >> 5 & CHANNELS;
    (mixed >> 16 | mixed) as u16
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        Self {
            count: STAMPS,
            stamps: core::array::from_fn(|_| Stamp {
                x: random.below(WIDTH as u32) as usize,
                y: random.below(HEIGHT as u32) as usize,
                opacity: random.below(33),
            }),
            palette: core::array::from_fn(|_| random.word() as u16),
            picture: [[0; WIDTH]; HEIGHT],
            sprite: core::array::from_fn(|_| core::array::from_fn(|_| random.below(340).saturating_sub(84) as u8)),
        }
    }

    #[inline(never)]
    fn run(&mut self) {
        for stamp in &self.stamps[..self.count] {
            for (row, indices) in self.picture[stamp.y..].iter_mut().zip(&self.sprite) {
                for (pixel, &index) in row[stamp.x..].iter_mut().zip(indices) {
                    if index != 0 {
                        *pixel = blend(*pixel, self.palette[usize::from(index)], stamp.opacity);
                    }
                }
            }
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.picture.as_flattened().iter().map(|&pixel| pixel.into()))
    }
}
