//! Pictures in video memory.

use alloc::rc::Rc;
use core::{cell::RefCell, ops::Range};

use dc_formats::texture::{Arrangement, CODE_BYTES, MAX_CODES, MIN_SIDE};

use crate::memory::Shared;
use crate::{Layout, Palette, PixelFormat};

const MIPMAPPED: u32 = 1 << 31;
const COMPRESSED: u32 = 1 << 30;
const UNTWIDDLED: u32 = 1 << 26;
const STRIDE: u32 = 1 << 25;

/// A picture in video memory, from [`Gpu::load_texture`](crate::Gpu::load_texture).
///
/// It may be dropped at any time: its memory is not reused until every frame that could show it has been drawn.
#[derive(Debug)]
pub struct Texture {
    memory: Rc<RefCell<Shared>>,
    block: Range<u32>,
    layout: Layout,
    pub(crate) palette: Option<Palette>,
    size_bits: u32,
    stride_bit: u32,
    /// Without the address and the palette.
    control: u32,
    /// A short codebook is the end of a full one, which would start this much before the block.
    missing_codes: u32,
}

/// The sides that the hardware is told, which for rows may be more than there is.
fn nominal_size(layout: Layout) -> [u32; 2] {
    [layout.width(), layout.height()].map(|side| side.next_power_of_two().max(MIN_SIDE))
}

impl Texture {
    /// `block` is the texture's to release.
    pub(crate) fn new(memory: &Rc<RefCell<Shared>>, block: Range<u32>, layout: Layout) -> Self {
        let has_stride = !layout.width().is_power_of_two();
        let arrangement = match layout.arrangement() {
            Arrangement::Mipmapped => MIPMAPPED,
            Arrangement::Rows if has_stride => UNTWIDDLED | STRIDE,
            Arrangement::Rows => UNTWIDDLED,
            _ => 0,
        };
        let (compression, missing_codes) = match layout.codes() {
            0 => (0, 0),
            codes => (COMPRESSED, ((MAX_CODES - codes) * CODE_BYTES) as u32),
        };
        let [across, down] = nominal_size(layout).map(|side| (side / MIN_SIDE).trailing_zeros());
        Self {
            memory: Rc::clone(memory),
            block,
            layout,
            palette: None,
            size_bits: across << 3 | down,
            stride_bit: if has_stride { 1 << (layout.width() / 32) } else { 0 },
            control: arrangement | compression | (layout.format() as u32) << 27,
            missing_codes,
        }
    }

    /// Its format, size and order.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The width in texels.
    pub fn width(&self) -> u32 {
        self.layout.width()
    }

    /// The height in texels.
    pub fn height(&self) -> u32 {
        self.layout.height()
    }

    /// How each texel stores its colour, which says what list suits it.
    #[inline]
    pub fn format(&self) -> PixelFormat {
        self.layout.format()
    }

    /// The texture coordinates of its bottom right corner: 1 and 1, unless a side is not a power of two from 8 up.
    ///
    /// Beyond such a side lies garbage, so keep half a texel inside it when filtering.
    pub fn uv_extent(&self) -> [f32; 2] {
        let [width, height] = nominal_size(self.layout);
        [self.width() as f32 / width as f32, self.height() as f32 / height as f32]
    }

    /// The palette that came with its image.
    pub fn palette(&self) -> Option<&Palette> {
        self.palette.as_ref()
    }

    pub(crate) fn is_in(&self, memory: &Rc<RefCell<Shared>>) -> bool {
        Rc::ptr_eq(&self.memory, memory)
    }

    /// Takes `block` for its own, and releases the one that it had.
    pub(crate) fn move_to(&mut self, block: Range<u32>) {
        self.memory.borrow_mut().heap.release(core::mem::replace(&mut self.block, block));
    }

    /// In the 64-bit view.
    pub(crate) fn offset(&self) -> u32 {
        self.block.start
    }

    /// Its part of the shading word.
    #[inline(always)]
    pub(crate) fn size_bits(&self) -> u32 {
        self.size_bits
    }

    /// Bit n is set if it needs TEXT_CONTROL to give a stride of n × 32 texels.
    #[inline(always)]
    pub(crate) fn stride_bit(&self) -> u32 {
        self.stride_bit
    }

    #[inline(always)]
    pub(crate) fn control_word(&self, palette: Option<&Palette>) -> u32 {
        let selector = if self.format().bits() == 16 { 0 } else { self.selector(palette) };
        self.control | selector | ((self.block.start - self.missing_codes) / 8)
    }

    fn selector(&self, palette: Option<&Palette>) -> u32 {
        let palette = palette.or(self.palette.as_ref()).filter(|palette| palette.format() == self.format());
        palette.expect("this paletted texture needs Style::with_palette, with a palette of its own format").selector()
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.memory.borrow_mut().heap.release(self.block.clone());
    }
}
