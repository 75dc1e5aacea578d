//! How long a render takes.
//!
//! The first four rates come from published readings of a console, for untextured polygons. The others are
//! uncalibrated, and chosen to err on the slow side. docs/simulator/video.md has the sources.

use super::control::{List, TILE};
use super::scene::Scene;
use crate::devices::clock::nanoseconds;

/// Shading every pixel once: 3.12 ms at 640x480.
const TILE_NANOSECONDS: f64 = 3_120_000.0 / 300.0;
const PARAMETER_BYTE_NANOSECONDS: f64 = 10.7;
const TRANSLUCENT_PIXEL_NANOSECONDS: f64 = 10.13;
/// Finding what is in front runs beside shading, so it counts only when it is the slower of the two.
const DEPTH_PIXEL_NANOSECONDS: f64 = 0.647;

/// On top of the above, for each pixel that is shaded with a texture.
const TEXTURED_PIXEL_NANOSECONDS: f64 = 10.13;
const PUNCH_THROUGH_PIXEL_NANOSECONDS: f64 = 10.13;
const VOLUME_PIXEL_NANOSECONDS: f64 = 5.0;

pub(super) fn render_cycles(scene: &Scene) -> u64 {
    let mut shading = scene.parameter_bytes as f64 * PARAMETER_BYTE_NANOSECONDS;
    let mut depth = 0.0;
    for region in &scene.regions {
        if region.clears {
            shading += TILE_NANOSECONDS;
        }
        for list in List::ALL {
            let (mut all, mut textured) = (0, 0);
            for triangle in scene.triangles_of(region, list) {
                let mut pixels = 0;
                triangle.for_each_span(region.origin, scene.sample_offset(), |_, columns| pixels += columns.len());
                all += pixels;
                textured += if triangle.isp.textured() && !list.holds_volumes() { pixels } else { 0 };
            }
            match list {
                List::Opaque => {
                    depth += all as f64 * DEPTH_PIXEL_NANOSECONDS;
                    // Only what ends up in front is shaded.
                    let textured_background = region.clears && scene.background.isp.textured();
                    textured = if textured_background { TILE * TILE } else { textured.min(TILE * TILE) };
                }
                List::Translucent => shading += all as f64 * TRANSLUCENT_PIXEL_NANOSECONDS,
                List::PunchThrough => shading += all as f64 * PUNCH_THROUGH_PIXEL_NANOSECONDS,
                List::OpaqueModifier | List::TranslucentModifier => shading += all as f64 * VOLUME_PIXEL_NANOSECONDS,
            }
            shading += textured as f64 * TEXTURED_PIXEL_NANOSECONDS;
        }
    }
    nanoseconds(shading.max(depth) as u64).max(1)
}
