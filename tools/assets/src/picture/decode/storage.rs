//! How a file stores its pixels, which decoding hides.

use crate::Facts;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Model {
    Grey,
    Palette,
    Rgb,
    Cmyk,
}

pub(super) struct Storage {
    pub model: Model,
    /// As a channel: a palette's alpha, or one clear colour, does not count.
    pub has_alpha: bool,
    /// Of a whole pixel.
    pub bits: usize,
}

impl Storage {
    pub fn describe(&self, facts: Facts) -> Facts {
        let model = ["grey", "palette", "rgb", "cmyk"][self.model as usize];
        facts
            .with("color_model", if self.has_alpha { format!("{model}+alpha") } else { model.to_owned() })
            .with("bits_per_pixel", self.bits)
            .with("mode", self.mode())
    }

    /// The name in Pillow's terms, for artists' scripts.
    fn mode(&self) -> &'static str {
        match (self.model, self.has_alpha, self.bits) {
            (Model::Grey, false, 1) => "1",
            (Model::Grey, false, 16) => "I;16",
            (Model::Grey, false, _) => "L",
            (Model::Grey, true, ..=16) => "LA",
            // Pillow has no mode for deep grey with alpha.
            (Model::Grey | Model::Rgb, true, _) => "RGBA",
            (Model::Rgb, false, _) => "RGB",
            (Model::Palette, false, _) => "P",
            (Model::Palette, true, _) => "PA",
            (Model::Cmyk, ..) => "CMYK",
        }
    }
}

impl Model {
    /// For formats that store grey only as a palette: of black and white, or of all 256 levels in order.
    pub fn of_palette(palette: &[super::Rgba]) -> Self {
        let levels = (0..=255).map(|level| [level, level, level, 255]);
        match palette {
            [] => Self::Rgb,
            _ if palette == [[0, 0, 0, 255], [255; 4]] || levels.eq(palette.iter().copied()) => Self::Grey,
            _ => Self::Palette,
        }
    }
}
