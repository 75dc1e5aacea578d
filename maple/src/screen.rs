//! Pictures for a VMU's screen.

use crate::frame::Word;

/// 48×32 pixels, each dark or clear, the way up that the player sees them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap([u8; 192]);

impl Bitmap {
    /// Its width.
    pub const WIDTH: usize = 48;
    /// Its height.
    pub const HEIGHT: usize = 32;
    /// Nothing dark.
    pub const CLEAR: Self = Self([0; 192]);

    /// From rows of six bytes, the top one first and the left pixel highest, as in a PBM file.
    pub const fn from_bytes(bytes: [u8; 192]) -> Self {
        Self(bytes)
    }

    /// From whether each (x, y) is dark.
    pub fn from_fn(mut is_dark: impl FnMut(usize, usize) -> bool) -> Self {
        Self(core::array::from_fn(|at| (0..8).fold(0, |byte, x| byte << 1 | u8::from(is_dark(at % 6 * 8 + x, at / 6)))))
    }

    /// Changes a pixel, unless it is outside.
    pub fn set(&mut self, x: usize, y: usize, is_dark: bool) {
        if x < Self::WIDTH && y < Self::HEIGHT {
            let (byte, bit) = (&mut self.0[y * 6 + x / 8], 0x80 >> (x % 8));
            *byte = if is_dark { *byte | bit } else { *byte & !bit };
        }
    }

    pub(crate) fn to_words(&self, is_upside_down: bool) -> [Word; 48] {
        let byte = |at: usize| if is_upside_down { self.0[191 - at].reverse_bits() } else { self.0[at] };
        core::array::from_fn(|word| core::array::from_fn(|index| byte(4 * word + index)))
    }
}
