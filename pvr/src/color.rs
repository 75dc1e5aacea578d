//! Colours.

use core::f32::consts::TAU;

use dc_hal::math;

/// A colour, as `0xAARRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Color(pub u32);

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Black that lets everything through.
    pub const CLEAR: Self = Self(0);

    /// An opaque colour.
    #[inline]
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::rgba(red, green, blue, 255)
    }

    /// A colour whose alpha runs from 0, clear, to 255, opaque.
    #[inline]
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self((alpha as u32) << 24 | (red as u32) << 16 | (green as u32) << 8 | blue as u32)
    }

    /// Its red, green, blue and alpha.
    #[inline]
    pub const fn to_rgba(self) -> [u8; 4] {
        self.0.rotate_left(8).to_be_bytes()
    }

    /// The [highlight](crate::Vertex::highlight) that lights a [bump map](crate::PixelFormat::Bump).
    ///
    /// `strength`, from 0 to 1, is the share of the light that comes from one direction; the rest is ambient. The
    /// angles point to the light, and are those of [`pack_bump`](dc_formats::texture::pack_bump).
    pub fn bump_light(strength: f32, elevation: f32, bearing: f32) -> Self {
        let (overhead, level) = math::sin_cos(elevation);
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let turns = (bearing * (256.0 / TAU)) as i32 as u8;
        Self::rgba(byte(strength * overhead), byte(strength * level), turns, byte(1.0 - strength))
    }
}
