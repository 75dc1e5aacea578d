//! The settings that say what texture to make.

use dc_formats::texture::{Layout, MAX_CODES, MAX_SIDE, MIN_SIDE, PixelFormat};
use serde_json::Value;

use super::reader::Parsed;
use crate::{Options, Result};

/// The keys that [`encode`](super::encode()) reads.
pub(crate) const OPTIONS: &[&str] = &[
    "pixel-format",
    "mipmaps",
    "vq",
    "dither",
    "color-key",
    "max-size",
    "resize",
    "pixel-art",
    "twiddle",
    "bump-height",
];

const FORMATS: [(&str, Option<PixelFormat>); 8] = [
    ("auto", None),
    ("argb1555", Some(PixelFormat::Argb1555)),
    ("rgb565", Some(PixelFormat::Rgb565)),
    ("argb4444", Some(PixelFormat::Argb4444)),
    ("yuv422", Some(PixelFormat::Yuv422)),
    ("bump", Some(PixelFormat::Bump)),
    ("palette4", Some(PixelFormat::Palette4)),
    ("palette8", Some(PixelFormat::Palette8)),
];
const STRIDE_STEP: u32 = 32;

/// A format's name in the settings.
pub(super) fn format_name(format: PixelFormat) -> &'static str {
    FORMATS.iter().find(|(_, named)| *named == Some(format)).map_or("unknown", |(name, _)| name)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rounding {
    Nearest,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    /// Chosen from the alpha channel if there is none.
    pub format: Option<PixelFormat>,
    pub has_mipmaps: bool,
    /// The most entries in the codebook, or 0 for no compression.
    pub codes: usize,
    /// The share of each pixel's error that is passed on.
    pub dither: f32,
    pub color_key: Option<[u8; 3]>,
    pub max_side: u32,
    pub rounding: Rounding,
    pub is_pixel_art: bool,
    pub is_twiddled: bool,
    /// How many texels white stands above black in a height map.
    pub bump_height: f32,
}

impl Recipe {
    pub fn new(options: &Options) -> Result<Self> {
        let codes = |value: &Value| match value.as_bool() {
            Some(is_on) => Some(if is_on { MAX_CODES } else { 0 }),
            None => value.as_u64().map(|codes| codes as usize).filter(|codes| (2..=MAX_CODES).contains(codes)),
        };
        let share =
            |value: &Value| value.as_bool().map(f64::from).or(value.as_f64()).filter(|n| (0.0..=1.0).contains(n));
        let side = |value: &Value| value.as_u64().filter(|side| (3..=10).any(|bits| *side == 1 << bits));
        let roundings = [("nearest", Rounding::Nearest), ("up", Rounding::Up), ("down", Rounding::Down)];
        Ok(Self {
            format: options.choice("pixel-format", &FORMATS)?.flatten(),
            has_mipmaps: options.flag("mipmaps")?.unwrap_or(false),
            codes: options.get("vq", "true, false or a number of codes from 2 to 256", codes)?.unwrap_or(0),
            dither: options.get("dither", "true, false or a number from 0 to 1", share)?.unwrap_or(0.0) as f32,
            color_key: options.get("color-key", "a colour such as \"#ff00ff\"", hex_color)?,
            max_side: options
                .get("max-size", "a power of two from 8 to 1024", side)?
                .map_or(MAX_SIDE, |side| side as u32),
            rounding: options.choice("resize", &roundings)?.unwrap_or(Rounding::Nearest),
            is_pixel_art: options.flag("pixel-art")?.unwrap_or(false),
            is_twiddled: options.flag("twiddle")?.unwrap_or(true),
            bump_height: options.number("bump-height", 0.0..=1024.0)?.unwrap_or(4.0),
        })
    }

    /// The size to stretch a picture to.
    pub fn fit(&self, size: [u32; 2]) -> [u32; 2] {
        let [width, height] = size.map(|side| {
            let side = side.clamp(MIN_SIDE, self.max_side);
            self.round(side, 1 << side.ilog2(), side.next_power_of_two())
        });
        if !self.is_twiddled {
            let wanted = size[0].min(self.max_side);
            let stride = self.round(wanted, wanted - wanted % STRIDE_STEP, wanted.next_multiple_of(STRIDE_STEP));
            return [if wanted > STRIDE_STEP { stride } else { width }, size[1].min(self.max_side)];
        }
        if self.has_mipmaps { [width.max(height); 2] } else { [width, height] }
    }

    fn round(&self, side: u32, below: u32, above: u32) -> u32 {
        match self.rounding {
            // Whichever stretches or shrinks by the smaller factor.
            Rounding::Nearest if side * side < below * above => below,
            Rounding::Down => below,
            _ => above,
        }
    }

    /// The layout at a size that [`fit`](Self::fit) gave, unless the hardware cannot draw what the settings ask for.
    pub fn layout(&self, format: PixelFormat, [width, height]: [u32; 2]) -> Parsed<Layout> {
        let layout = match (self.is_twiddled, self.has_mipmaps) {
            (true, false) => Layout::twiddled(format, width, height),
            (true, true) => Layout::mipmapped(format, width),
            (false, false) => Layout::rows(format, width, height),
            (false, true) => Err(dc_formats::Error::Invalid("a mipmapped texture must be twiddled")),
        };
        let layout = layout.and_then(|layout| if self.codes == 0 { Ok(layout) } else { layout.compressed(self.codes) });
        layout.map_err(|error| match error {
            dc_formats::Error::Invalid(rule) => format!("its settings do not go together: {rule}"),
            other => other.to_string(),
        })
    }
}

fn hex_color(value: &Value) -> Option<[u8; 3]> {
    let digits = value.as_str()?.trim().trim_start_matches('#');
    let [_, r, g, b] = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6)?.to_be_bytes();
    Some([r, g, b])
}
