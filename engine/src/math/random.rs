//! Random numbers for games.

use core::f32::consts::TAU;

use super::{Vec3, sin_cos, sqrt};

/// A seeded source of random numbers, with a period of 2³². It uses only 32-bit arithmetic, and is not for secrets.
///
/// ```
/// let mut random = dc_engine::math::Random::new(7);
/// let damage = 2 + random.below(6);
/// # assert!((2..8).contains(&damage));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Random(u32);

impl Random {
    /// The same seed gives the same numbers. For others in each game, use the frame in which the player pressed Start.
    pub const fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// The seed that would carry on from here, for a saved game.
    pub const fn seed(&self) -> u32 {
        self.0
    }

    /// Any 32 bits.
    #[inline]
    pub fn bits(&mut self) -> u32 {
        // A counter with an odd stride, scrambled with the multipliers of MurmurHash3's last stage.
        self.0 = self.0.wrapping_add(0x9E37_79B9);
        let mixed = (self.0 ^ self.0 >> 16).wrapping_mul(0x85EB_CA6B);
        let mixed = (mixed ^ mixed >> 13).wrapping_mul(0xC2B2_AE35);
        mixed ^ mixed >> 16
    }

    /// A whole number less than `limit`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, limit: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(limit)) >> 32) as u32
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as i32 as f32 * (1.0 / 16_777_216.0)
    }

    /// A number from `low` to `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// True with a probability from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// A vector of length one, with every direction as likely.
    pub fn direction(&mut self) -> Vec3 {
        let height = self.between(-1.0, 1.0);
        let (radius, (sin, cos)) = (sqrt(1.0 - height * height), sin_cos(self.unit() * TAU));
        Vec3::new(radius * cos, height, radius * sin)
    }

    /// One of the items, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_of_dice_and_directions_are_spread_evenly() {
        let (mut random, mut counts, mut sum) = (Random::new(0), [[0; 6]; 6], Vec3::ZERO);
        for _ in 0..36_000 {
            counts[random.below(6) as usize][random.below(6) as usize] += 1;
            let direction = random.direction();
            assert!((direction.length() - 1.0).abs() < 1e-3);
            sum += direction;
        }
        assert!(counts.as_flattened().iter().all(|count| (880..1120).contains(count)), "{counts:?}");
        assert!(sum.length() < 500.0);
    }
}
