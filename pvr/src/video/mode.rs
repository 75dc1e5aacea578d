//! The pictures that the console can send.

use dc_hal::av;
use dc_hal::flash::{self, Broadcast};

use crate::{Cable, Config};

/// A television standard. It sets the timing; how colour is encoded is built into the console.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Television {
    /// 525 lines, and 60 fields a second.
    Ntsc,
    /// 625 lines, and 50 fields a second. The picture is no taller, so it has borders above and below.
    Pal,
    /// The timing of NTSC on a PAL console, which most PAL televisions can show, but not all.
    Pal60,
}

impl Television {
    /// The one that this console was sold for, which its television is sure to show.
    pub fn of_console() -> Self {
        match flash::settings().map(|settings| settings.broadcast) {
            Ok(Broadcast::Pal | Broadcast::PalN) => Self::Pal,
            Ok(Broadcast::PalM) => Self::Pal60,
            _ => Self::Ntsc,
        }
    }
}

/// The size of the picture. Either fills the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resolution {
    /// 640×480, which a television interlaces.
    High,
    /// 320×240, which is never interlaced.
    Low,
}

impl Resolution {
    pub(crate) const fn size(self) -> [u32; 2] {
        match self {
            Self::High => [640, 480],
            Self::Low => [320, 240],
        }
    }
}

/// How the picture's pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorDepth {
    /// In two bytes. The renderer dithers them.
    Rgb565,
    /// In four bytes, with eight bits of each colour.
    Rgb888,
}

impl ColorDepth {
    pub(crate) const fn bytes(self) -> u32 {
        match self {
            Self::Rgb565 => 2,
            Self::Rgb888 => 4,
        }
    }
}

/// The picture that is being sent to the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    cable: Cable,
    television: Option<Television>,
    resolution: Resolution,
    color_depth: ColorDepth,
}

impl Mode {
    pub(crate) fn detect(config: &Config) -> Self {
        Self::new(av::cable(), config.television.unwrap_or_else(Television::of_console), config)
    }

    pub(super) fn new(cable: Cable, television: Television, config: &Config) -> Self {
        let Config { resolution, color_depth, .. } = *config;
        Self { cable, television: None, resolution, color_depth }.with_television(television)
    }

    /// The cable has the last word, so that no mode can contradict it.
    pub(crate) fn with_television(self, television: Television) -> Self {
        Self { television: (self.cable != Cable::Vga).then_some(television), ..self }
    }

    /// The cable that was detected.
    pub fn cable(&self) -> Cable {
        self.cable
    }

    /// The television standard, or `None` on VGA.
    pub fn television(&self) -> Option<Television> {
        self.television
    }

    /// The picture's size.
    pub fn resolution(&self) -> Resolution {
        self.resolution
    }

    /// How the picture's pixels are stored.
    pub fn color_depth(&self) -> ColorDepth {
        self.color_depth
    }

    /// The picture's width in pixels.
    pub fn width(&self) -> u32 {
        self.resolution.size()[0]
    }

    /// The picture's height in pixels.
    pub fn height(&self) -> u32 {
        self.resolution.size()[1]
    }

    /// Vertical blanks a second, to the nearest whole number.
    pub fn refresh_rate(&self) -> u32 {
        if self.television == Some(Television::Pal) { 50 } else { 60 }
    }

    /// Whether each field shows only every other line.
    pub fn is_interlaced(&self) -> bool {
        self.television.is_some() && self.resolution == Resolution::High
    }

    pub(crate) fn line_bytes(&self) -> u32 {
        self.width() * self.color_depth.bytes()
    }
}
