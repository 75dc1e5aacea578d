//! The kernels' inputs. `c/kernel.h` makes the same numbers.

/// A xorshift generator.
#[derive(Debug)]
pub struct Random(u32);

impl Random {
    /// Every seed is allowed.
    pub fn new(seed: u32) -> Self {
        Self(seed.wrapping_mul(0x9E37_79B9) | 1)
    }

    /// Any 32 bits.
    pub fn word(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }

    /// A number below `limit`, which is at most 65,536.
    pub fn below(&mut self, limit: u32) -> u32 {
        ((self.word() >> 16) * limit) >> 16
    }

    /// A number from `-reach` to `reach`.
    pub fn within(&mut self, reach: f32) -> f32 {
        (self.word() as i32 >> 8) as f32 / 8_388_608.0 * reach
    }
}
