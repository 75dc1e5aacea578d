//! What can go wrong.

use core::fmt;

/// Why the [`Gpu`](crate::Gpu) could not do something. It stays usable after every one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The buffers that the [`Config`](crate::Config) asks for do not fit in video memory.
    BuffersTooLarge,
    /// No free stretch of video memory can hold a texture.
    OutOfVideoMemory {
        /// The texture's size in bytes.
        wanted: usize,
        /// The longest free stretch, in bytes.
        largest_free: usize,
    },
    /// Palette memory is full. It holds four palettes of 256 colours, or sixteen of 16 in the place of each.
    OutOfPalettes,
    /// A texture's file is damaged, or its layout is one that the hardware lacks.
    Format(dc_formats::Error),
    /// A texture, palette or buffer does not suit the call, for the reason given here.
    Unsuitable(&'static str),
    /// A frame was dropped because it drew stride textures of different widths.
    MixedStrides,
    /// A frame was dropped because it had both [shadows](crate::Style::with_shadows) and
    /// [dual styles](crate::Frame::draw_dual).
    MixedVolumeEffects,
    /// A frame was dropped because it had more vertices than [`Config::with_vertices`](crate::Config::with_vertices).
    TooManyVertices {
        /// How many a frame may have.
        limit: usize,
    },
    /// A frame was dropped because its tiles needed more than
    /// [`Config::with_tile_entries`](crate::Config::with_tile_entries).
    TileListsFull,
    /// A frame was dropped because the tile accelerator refused its data.
    Rejected,
    /// The hardware did not finish what is named here in time. Any frame under way was dropped.
    TimedOut(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuffersTooLarge => {
                f.write_str("the frame buffers and lists do not fit in video memory; configure fewer vertices or tile entries")
            }
            Self::OutOfVideoMemory { wanted, largest_free } => write!(
                f,
                "a texture needs {wanted} bytes of video memory and the largest gap is {largest_free}; use fewer or smaller textures"
            ),
            Self::OutOfPalettes => {
                f.write_str("palette memory is full; share a palette with Style::with_palette, or use 4-bit textures")
            }
            Self::Format(cause) => cause.fmt(f),
            Self::Unsuitable(reason) => f.write_str(reason),
            Self::MixedStrides => f.write_str(
                "frame dropped: its stride textures differ in width; give them one width, or widths that are powers of two",
            ),
            Self::MixedVolumeEffects => {
                f.write_str("frame dropped: it has both Style::with_shadows and Frame::draw_dual; use one or the other")
            }
            Self::TooManyVertices { limit } => {
                write!(f, "frame dropped: it has more than {limit} vertices; draw less, or raise Config::with_vertices")
            }
            Self::TileListsFull => f.write_str(
                "frame dropped: too many polygons cover its tiles; draw fewer large ones, or raise Config::with_tile_entries",
            ),
            Self::Rejected => {
                f.write_str("frame dropped: the tile accelerator refused its data; check that nothing else writes to it")
            }
            Self::TimedOut(what) => write!(f, "{what} timed out; check that interrupts are on and every vertex is finite"),
        }
    }
}

impl core::error::Error for Error {}

impl From<dc_formats::Error> for Error {
    fn from(cause: dc_formats::Error) -> Self {
        Self::Format(cause)
    }
}
