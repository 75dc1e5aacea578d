//! Arithmetic on colours.

use dc_formats::scene;

use crate::Color;

pub(crate) fn from_scene([red, green, blue, alpha]: scene::Color) -> Color {
    Color::rgba(red, green, blue, alpha)
}

/// `from` at 0, and `to` at 1.
pub(crate) fn mix(from: Color, to: Color, share: f32) -> Color {
    let share = ((share * 256.0 + 0.5) as u32).min(256);
    let pair = |shift: u32| {
        ((from.0 >> shift & 0x00FF_00FF) * (256 - share) + (to.0 >> shift & 0x00FF_00FF) * share) >> 8 & 0x00FF_00FF
    };
    Color(pair(0) | pair(8) << 8)
}

/// The colour `share` of the way along evenly spaced ones; white if there are none.
pub(crate) fn along(colors: &[Color], share: f32) -> Color {
    let Some(last) = colors.len().checked_sub(1) else { return Color::WHITE };
    let place = share.clamp(0.0, 1.0) * last as f32;
    let index = place as usize;
    let [from, to] = [index, (index + 1).min(last)].map(|index| colors[index].0.to_be_bytes());
    let mix = |channel: usize| {
        let from = f32::from(from[channel]);
        (from + (f32::from(to[channel]) - from) * (place - index as f32) + 0.5) as u8
    };
    Color(u32::from_be_bytes(core::array::from_fn(mix)))
}

/// The same colour with its alpha times `share`, which is from 0 to 1.
#[inline]
pub(crate) fn faded(color: Color, share: f32) -> Color {
    let alpha = ((color.0 >> 24) as f32 * share) as u32;
    Color(color.0 & 0x00FF_FFFF | alpha << 24)
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_passes_through_each_colour() {
        let colors = [Color::WHITE, Color::rgb(255, 0, 0), Color::CLEAR];
        let samples = [-1.0, 0.25, 0.5, 0.75, 1.0].map(|share| along(&colors, share).0);
        assert_eq!(samples, [0xFFFF_FFFF, 0xFFFF_8080, 0xFFFF_0000, 0x8080_0000, 0]);
        assert_eq!([along(&[], 0.5), along(&colors[1..2], 0.5)], colors[..2]);
    }
}
