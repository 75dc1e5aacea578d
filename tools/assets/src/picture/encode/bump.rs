//! Bump maps, from height maps or from normal maps whose green points to the picture's top.

use std::f32::consts::{FRAC_PI_2, TAU};

use dc_formats::texture::pack_bump;

use crate::picture::{Picture, Rgba};

/// Takes a grey picture for heights, and leaves any other as it is.
pub(super) fn normal_map(picture: Picture, height: f32) -> Picture {
    if picture.pixels.iter().any(|&[r, g, b, _]| r != g || g != b) {
        return picture;
    }
    Picture::from_fn(picture.width, picture.height, |x, y| {
        let at = |step| f32::from(picture.beside(x, y, step)[0]) * height / 255.0;
        let [right, up] = [(at([-1, 0]) - at([1, 0])) / 2.0, (at([0, 1]) - at([0, -1])) / 2.0];
        let length = (right * right + up * up + 1.0).sqrt();
        color([right / length, up / length, 1.0 / length])
    })
}

fn color(normal: [f32; 3]) -> Rgba {
    let [r, g, b] = normal.map(|part| (part * 127.0 + 128.5) as u8);
    [r, g, b, 255]
}

pub(super) fn pack(color: Rgba) -> u16 {
    let [right, up, out, _] = color.map(|channel| f32::from(channel) - 128.0);
    pack_bump(out.max(0.0).atan2(right.hypot(up)), (-up).atan2(right))
}

pub(in crate::picture) fn unpack(texel: u16) -> Rgba {
    let [elevation, bearing] = texel.to_be_bytes().map(|angle| f32::from(angle) / 256.0);
    let ((out, along), (down, right)) = ((elevation * FRAC_PI_2).sin_cos(), (bearing * TAU).sin_cos());
    color([along * right, -along * down, out])
}
