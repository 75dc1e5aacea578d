//! What a frame is rendered into: the screen or a texture.

use dc_formats::texture::Arrangement;

use crate::{ColorDepth, Error, Mode, PixelFormat, Texture};

const TILE_SIDE: u32 = 32;
/// Those of 640×480, for which the lists have room.
pub(crate) const MAX_TILES: u32 = 300;
/// The accelerator has four bits for a tile's row.
const MAX_HEIGHT: u32 = 512;

const WRITE_RGB565: u32 = 1;
const WRITE_ARGB4444: u32 = 2;
const WRITE_ARGB1555: u32 = 3 | 128 << 16;
const WRITE_RGB0888: u32 = 5;
const WRITE_DITHERED: u32 = 1 << 3;
const IN_64_BIT_VIEW: u32 = 1 << 24;
const SCALE_ONE: u32 = 0x400;
/// The least step above one turns on the filter that steadies thin lines in an interlaced picture.
const SCALE_FLICKER_FILTER: u32 = 0x401;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub size: [u32; 2],
    pub line_bytes: u32,
    /// FB_W_CTRL.
    pub packing: u32,
    /// SCALER_CTL.
    pub scaling: u32,
    /// FB_W_SOF1, unless it is the screen.
    pub texture: Option<u32>,
}

impl Target {
    pub fn screen(mode: Mode) -> Self {
        let packing = match mode.color_depth() {
            ColorDepth::Rgb565 => WRITE_RGB565 | WRITE_DITHERED,
            ColorDepth::Rgb888 => WRITE_RGB0888,
        };
        let scaling = if mode.is_interlaced() { SCALE_FLICKER_FILTER } else { SCALE_ONE };
        Self { size: [mode.width(), mode.height()], line_bytes: mode.line_bytes(), packing, scaling, texture: None }
    }

    pub fn texture(texture: &Texture) -> Result<Self, Error> {
        let packing = match (texture.layout().arrangement(), texture.format()) {
            (Arrangement::Rows, PixelFormat::Rgb565) => WRITE_RGB565,
            (Arrangement::Rows, PixelFormat::Argb4444) => WRITE_ARGB4444,
            (Arrangement::Rows, PixelFormat::Argb1555) => WRITE_ARGB1555,
            _ => {
                return Err(Error::Unsuitable("to render to a texture, give it Layout::rows in an RGB or ARGB format"));
            }
        };
        let (size, start) = ([texture.width(), texture.height()], IN_64_BIT_VIEW | texture.offset());
        let target = Self { size, line_bytes: 2 * size[0], packing, scaling: SCALE_ONE, texture: Some(start) };
        let [columns, rows] = target.tiles();
        if size[1] > MAX_HEIGHT || columns * rows > MAX_TILES {
            return Err(Error::Unsuitable(
                "a texture that is rendered to may be 512 high, and cover 300 tiles of 32x32",
            ));
        }
        Ok(target)
    }

    /// Columns and rows.
    pub fn tiles(&self) -> [u32; 2] {
        self.size.map(|side| side.div_ceil(TILE_SIDE))
    }
}
