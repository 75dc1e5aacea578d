//! Colours while they are being worked on.

use std::ops::{Add, Mul, Sub};

/// Blue, green, red and alpha, from 0 to 1.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Colour(pub [f32; 4]);

impl Colour {
    pub const WHITE: Colour = Colour::all(1.0);

    pub const fn all(level: f32) -> Colour {
        Colour([level; 4])
    }

    pub fn unpack(argb: u32) -> Colour {
        let [blue, green, red, alpha] = argb.to_le_bytes();
        Colour([blue.into(), green.into(), red.into(), alpha.into()]) * (1.0 / 255.0)
    }

    pub fn pack(self) -> u32 {
        let [blue, green, red, alpha] = (self * 255.0 + Colour::all(0.5)).0;
        u32::from_le_bytes([blue as u8, green as u8, red as u8, alpha as u8])
    }

    pub fn alpha(self) -> f32 {
        self.0[3]
    }

    pub fn with_alpha(self, alpha: f32) -> Colour {
        Colour([self.0[0], self.0[1], self.0[2], alpha])
    }

    /// This colour with `amount` of `other` mixed in, and its own alpha.
    pub fn tinted(self, other: Colour, amount: f32) -> Colour {
        (self + (other - self) * amount).with_alpha(self.alpha())
    }

    pub fn clamped(self, least: Colour, most: Colour) -> Colour {
        self.zip(least, |a, b| if a > b { a } else { b }).zip(most, |a, b| if a < b { a } else { b })
    }

    pub fn saturated(self) -> Colour {
        self.clamped(Colour::all(0.0), Colour::WHITE)
    }

    #[inline(always)]
    fn zip(self, other: Colour, combine: impl Fn(f32, f32) -> f32) -> Colour {
        let (a, b) = (self.0, other.0);
        Colour([combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])])
    }
}

impl Add for Colour {
    type Output = Colour;

    fn add(self, other: Colour) -> Colour {
        self.zip(other, |a, b| a + b)
    }
}

impl Sub for Colour {
    type Output = Colour;

    fn sub(self, other: Colour) -> Colour {
        self.zip(other, |a, b| a - b)
    }
}

impl Mul for Colour {
    type Output = Colour;

    fn mul(self, other: Colour) -> Colour {
        self.zip(other, |a, b| a * b)
    }
}

impl Mul<f32> for Colour {
    type Output = Colour;

    fn mul(self, factor: f32) -> Colour {
        self * Colour::all(factor)
    }
}
