//! Poses a skeleton: each bone's 4×4 matrix is its parent's times its own.

use crate::{Kernel, Random, checksum};

const BONES: usize = 64;
const FRAMES: u32 = 12;

type Matrix = [[f32; 4]; 4];

#[repr(C)]
pub struct State {
    count: usize,
    local: [Matrix; BONES],
    world: [Matrix; BONES],
    /// A parent comes before its children.
    parents: [u8; BONES],
}

fn multiply(left: &Matrix, right: &Matrix) -> Matrix {
    let mut product = [[0.0; 4]; 4];
    for (output, row) in product.iter_mut().zip(left) {
        for (column, cell) in output.iter_mut().enumerate() {
            *cell = row[0] * right[0][column]
                + row[1] * right[1][column]
                + row[2] * right[2][column]
                + row[3] * right[3][column];
        }
    }
    product
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let local = core::array::from_fn(|_| core::array::from_fn(|_| core::array::from_fn(|_| random.within(0.9))));
        let parents = core::array::from_fn(|bone| random.below(bone as u32) as u8);
        Self { count: BONES, local, world: local, parents }
    }

    #[inline(never)]
    fn run(&mut self) {
        for _ in 0..FRAMES {
            for bone in 0..self.count {
                self.world[bone] = multiply(&self.world[usize::from(self.parents[bone])], &self.local[bone]);
            }
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_floats(self.world.as_flattened().as_flattened().iter().copied())
    }
}
