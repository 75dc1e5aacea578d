//! The records that open a list and tell the tile accelerator how to read the vertices after them.

use dc_hal::store_queue::Writer;

use crate::list::Kind;
use crate::{Color, Fog, Style};

pub(crate) const POLYGON: u32 = 4 << 29;
const SPRITE: u32 = 5 << 29;
/// Without it, the accelerator ignores the strip length and the clip mode.
const GROUP_ENABLE: u32 = 1 << 23;
/// The allowance of parameter memory for a vertex depends on this.
const PIECES_OF_SIX_TRIANGLES: u32 = 3 << 18;
pub(crate) const SHADOWED: u32 = 1 << 7;
pub(crate) const TWO_VOLUMES: u32 = 1 << 6;
pub(crate) const INTENSITIES: u32 = 2 << 4;
pub(crate) const FLOAT_COLORS: u32 = 1 << 4;
pub(crate) const TEXTURED: u32 = 1 << 3;
pub(crate) const OFFSET_COLOR: u32 = 1 << 2;
pub(crate) const GOURAUD: u32 = 1 << 1;
pub(crate) const SHORT_UV: u32 = 1;
/// The depth word repeats the last four flags this far up.
pub(crate) const FLAGS_IN_DEPTH_WORD: u32 = 22;

/// Where a header's polygons go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub list: Kind,
    pub clip_mode: u32,
    pub is_darkened: bool,
}

impl Place {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        (self.list as u32) << 24 | GROUP_ENABLE | PIECES_OF_SIX_TRIANGLES | self.clip_mode << 16
    }

    /// A header for no polygons, which suits every list.
    pub fn send_blank(self, input: &mut Writer<'_>) {
        input.send_words([POLYGON | self.bits(), 0, 0, 0, 0, 0, 0, 0]);
    }

    /// `flags` are from [`Style::flags`]. `affected` counts only for two volumes.
    #[inline(always)]
    pub fn send_strips(self, flags: u32, [plain, affected]: [&Style<'_>; 2], input: &mut Writer<'_>) {
        let [control, depth, shading, texture] = self.start(POLYGON, flags, plain);
        input.put(0, control);
        input.put(1, depth);
        input.put(2, shading);
        input.put(3, texture);
        if flags & TWO_VOLUMES != 0 {
            let [shading, texture] = self.material(affected, flags);
            input.put(4, shading);
            input.put(5, texture);
        }
        if flags & INTENSITIES != 0 {
            if flags & (TWO_VOLUMES | OFFSET_COLOR) == 0 {
                put_face(plain.color, 4, input);
            } else {
                input.send();
                put_face(plain.color, 0, input);
                put_face(if flags & TWO_VOLUMES == 0 { plain.highlight } else { affected.color }, 4, input);
            }
        }
        input.send();
    }

    /// The words of a header for sprites, but for their colour.
    #[inline(always)]
    pub fn sprite_header(self, flags: u32, style: &Style<'_>) -> [u32; 5] {
        let [control, depth, shading, texture] = self.start(SPRITE, flags & !GOURAUD, style);
        [control, depth, shading, texture, style.highlight.0]
    }

    #[inline(always)]
    fn material(self, style: &Style<'_>, flags: u32) -> [u32; 2] {
        if self.is_darkened { style.with_fog(Fog::Table) } else { *style }.material(self.list, flags)
    }

    #[inline(always)]
    fn start(self, kind: u32, flags: u32, style: &Style<'_>) -> [u32; 4] {
        let [shading, texture] = self.material(style, flags);
        let depth = style.depth_bits(self.list) | (flags & 15) << FLAGS_IN_DEPTH_WORD;
        [kind | self.bits() | flags, depth, shading, texture]
    }
}

#[inline]
fn put_face(color: Color, first: usize, input: &mut Writer<'_>) {
    for (index, channel) in (first..).zip(color.0.to_be_bytes()) {
        input.put(index, f32::from(channel) * (1.0 / 255.0));
    }
}
