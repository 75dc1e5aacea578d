//! Spreads ripples over a grid of heights, each pulled towards the mean of its neighbours.

use crate::{Kernel, Random, checksum};

const SIDE: usize = 32;
const FRAMES: u32 = 10;

#[repr(C)]
pub struct State {
    width: usize,
    damping: f32,
    heights: [f32; SIDE * SIDE],
    speeds: [f32; SIDE * SIDE],
}

fn accelerate(speeds: &mut [f32], heights: &[f32], width: usize, damping: f32) {
    for y in 1..heights.len() / width - 1 {
        for x in 1..width - 1 {
            let at = y * width + x;
            let around = heights[at - width] + heights[at - 1] + heights[at + 1] + heights[at + width];
            speeds[at] = (speeds[at] + (0.25 * around - heights[at])) * damping;
        }
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let heights = core::array::from_fn(|_| random.within(1.0));
        Self { width: SIDE, damping: 0.98, heights, speeds: [0.0; SIDE * SIDE] }
    }

    #[inline(never)]
    fn run(&mut self) {
        for _ in 0..FRAMES {
            accelerate(&mut self.speeds, &self.heights, self.width, self.damping);
            for (height, speed) in self.heights.iter_mut().zip(&self.speeds) {
                *height += speed;
            }
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_floats(self.heights.iter().copied())
    }
}
