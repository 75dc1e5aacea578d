//! Palette memory: 1,024 colours in 64 banks. Changes wait in RAM until the renderer is between frames.

use alloc::{rc::Rc, vec::Vec};
use core::cell::RefCell;

use crate::memory::Shared;
use crate::{Color, Error, PixelFormat};

pub(crate) const ENTRIES: usize = 1024;
const BANK: usize = 16;

/// How the hardware stores the colours of all palettes. The values are its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaletteFormat {
    /// Five bits a colour, and either opaque or clear.
    Argb1555 = 0,
    /// Opaque, with six bits of green.
    Rgb565 = 1,
    /// Four bits a channel.
    Argb4444 = 2,
    /// Every bit of a [`Color`].
    Argb8888 = 3,
}

impl PaletteFormat {
    fn pack(self, color: Color) -> u32 {
        let format = match self {
            Self::Argb1555 => PixelFormat::Argb1555,
            Self::Rgb565 => PixelFormat::Rgb565,
            Self::Argb4444 => PixelFormat::Argb4444,
            Self::Argb8888 => return color.0,
        };
        format.pack(color.to_rgba()).into()
    }
}

/// Each mask has a bit for each bank.
#[derive(Debug)]
pub(crate) struct Palettes {
    format: PaletteFormat,
    /// Empty until the first palette is made.
    entries: Vec<u32>,
    taken: u64,
    /// Dropped, but perhaps used by the frame that is being built.
    released: u64,
    changed: u64,
}

fn mask(first: usize, len: usize) -> u64 {
    ((1 << (len / BANK)) - 1) << (first / BANK)
}

impl Palettes {
    pub fn new(format: PaletteFormat) -> Self {
        Self { format, entries: Vec::new(), taken: 0, released: 0, changed: 0 }
    }

    /// Small palettes fill up from the end, which keeps whole quarters free for large ones.
    fn allocate(&mut self, len: usize) -> Option<usize> {
        let mut free = (0..ENTRIES).step_by(len).filter(|&first| self.taken & mask(first, len) == 0);
        let first = if len == BANK { free.next_back() } else { free.next() }?;
        self.taken |= mask(first, len);
        self.entries.resize(ENTRIES, 0);
        Some(first)
    }

    /// Notes that no frame is being built.
    pub fn reclaim(&mut self) {
        self.taken &= !core::mem::take(&mut self.released);
    }

    /// Gives the index and value of each entry that the hardware has yet to be told.
    pub fn flush(&mut self, mut write: impl FnMut(usize, u32)) {
        while self.changed != 0 {
            let first = self.changed.trailing_zeros() as usize * BANK;
            (first..first + BANK).for_each(|index| write(index, self.entries[index]));
            self.changed &= self.changed - 1;
        }
    }
}

/// The 16 or 256 colours of a paletted texture, from [`Gpu::create_palette`](crate::Gpu::create_palette).
///
/// It may be changed or dropped at any time, without disturbing a frame that has been committed.
#[derive(Debug)]
pub struct Palette {
    memory: Rc<RefCell<Shared>>,
    first: usize,
    format: PixelFormat,
}

impl Palette {
    /// Clear black fills up what `colors` leaves.
    pub(crate) fn new(
        memory: &Rc<RefCell<Shared>>,
        format: PixelFormat,
        colors: impl ExactSizeIterator<Item = Color>,
    ) -> Result<Self, Error> {
        let len = format.palette_len();
        if len == 0 || colors.len() > len {
            return Err(Error::Unsuitable("a palette is for Palette4, with up to 16 colours, or Palette8, with 256"));
        }
        let first = memory.borrow_mut().palettes.allocate(len).ok_or(Error::OutOfPalettes)?;
        let palette = Self { memory: Rc::clone(memory), first, format };
        palette.write(0, colors.chain(core::iter::repeat(Color::CLEAR)));
        Ok(palette)
    }

    /// The format of the textures that it suits.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// Changes the colours from index `first` on, for the whole of every frame that is committed from now on.
    ///
    /// # Panics
    ///
    /// If they run past its end.
    #[track_caller]
    pub fn set(&self, first: usize, colors: &[Color]) {
        let len = self.format.palette_len();
        assert!(first <= len && colors.len() <= len - first, "the palette has only {len} colours");
        self.write(first, colors.iter().copied());
    }

    fn write(&self, first: usize, colors: impl Iterator<Item = Color>) {
        let (palettes, len) = (&mut self.memory.borrow_mut().palettes, self.format.palette_len());
        for (entry, color) in palettes.entries[self.first..][first..len].iter_mut().zip(colors) {
            *entry = palettes.format.pack(color);
        }
        palettes.changed |= mask(self.first, len);
    }

    /// Its part of a texture's control word.
    #[inline]
    pub(crate) fn selector(&self) -> u32 {
        ((self.first / BANK) as u32) << 21
    }
}

impl Drop for Palette {
    fn drop(&mut self) {
        self.memory.borrow_mut().palettes.released |= mask(self.first, self.format.palette_len());
    }
}
