//! Pictures in video memory.

use alloc::rc::Rc;
use core::{cell::RefCell, ops::Range};

use crate::memory::Heap;
use crate::{Image, PixelFormat};

/// A picture in video memory, from [`Gpu::load_texture`](crate::Gpu::load_texture).
///
/// It may be dropped at any time: its memory is not reused until every frame that could show it has been drawn.
#[derive(Debug)]
pub struct Texture {
    heap: Rc<RefCell<Heap>>,
    block: Range<u32>,
    format: PixelFormat,
    /// Each side is 8 shifted left by this.
    size_codes: [u32; 2],
}

impl Texture {
    /// Finds room for `image`, but does not copy it.
    pub(crate) fn allocate(heap: &Rc<RefCell<Heap>>, image: &Image<'_>) -> Option<Self> {
        let block = heap.borrow_mut().allocate(image.data().len() as u32)?;
        let size_codes = [image.width(), image.height()].map(|side| (side / 8).trailing_zeros());
        Some(Self { heap: Rc::clone(heap), block, format: image.format(), size_codes })
    }

    /// The width in texels.
    pub fn width(&self) -> u32 {
        8 << self.size_codes[0]
    }

    /// The height in texels.
    pub fn height(&self) -> u32 {
        8 << self.size_codes[1]
    }

    /// How each texel stores its colour, which says what list suits it.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// In the 64-bit view.
    pub(crate) fn offset(&self) -> u32 {
        self.block.start
    }

    /// Its part of the shading word.
    pub(crate) fn size_bits(&self) -> u32 {
        self.size_codes[0] << 3 | self.size_codes[1]
    }

    pub(crate) fn control_word(&self) -> u32 {
        (self.format as u32) << 27 | (self.offset() / 8)
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.heap.borrow_mut().release(self.block.clone());
    }
}
