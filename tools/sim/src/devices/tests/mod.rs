//! Tests of the devices. Most drive them directly through [`bench`]; the rules are tripped by SH-4 programs.

mod bench;
mod drive;
mod flycast;
mod gallery;
mod input;
mod lxdream;
mod maple;
mod program;
mod rendering;
mod rules;
mod sound;
mod steps;
mod system;
mod textures;

/// A seeded stream of numbers for property tests.
struct Random(u64);

impl Random {
    fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.word() % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}
