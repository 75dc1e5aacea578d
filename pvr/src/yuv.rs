//! The YUV converter, which turns a video decoder's 4:2:0 pictures into YUV422 textures.

use dc_formats::texture::Arrangement;
use dc_hal::StoreQueues;
use dc_hal::store_queue::Writer;

use crate::registers::registers;
use crate::{Error, Layout, PixelFormat, Texture, upload};

pub(crate) const INPUT: u32 = 0x1080_0000;
const MACROBLOCK_SIDE: u32 = 16;
const MACROBLOCK_BYTES: usize = 384;

/// A picture as video decoders give it: a byte of Y for each pixel, and one of U and one of V for each 2×2.
///
/// All three use the whole range from 0 to 255, as in JPEG. Planes that start at multiples of four are quickest to send.
#[derive(Clone, Copy, Debug)]
pub struct Yuv420<'a> {
    /// Brightness, row by row from the top.
    pub y: &'a [u8],
    /// The difference of blue, plus 128.
    pub u: &'a [u8],
    /// The difference of red, plus 128.
    pub v: &'a [u8],
    /// The bytes from one row of `y` to the next. The other planes have half as many.
    pub stride: usize,
}

/// The bytes of macroblocks that fill a texture of this layout.
pub(crate) fn input_len(layout: Layout) -> Result<usize, Error> {
    let is_whole = (layout.width() | layout.height()).is_multiple_of(MACROBLOCK_SIDE);
    if layout.format() != PixelFormat::Yuv422 || layout.arrangement() != Arrangement::Rows || !is_whole {
        return Err(Error::Unsuitable("the YUV converter needs Layout::rows in Yuv422, with sides that divide by 16"));
    }
    Ok((layout.width() * layout.height() / MACROBLOCK_SIDE.pow(2)) as usize * MACROBLOCK_BYTES)
}

/// Makes the converter ready to fill `texture`.
///
/// # Safety
///
/// The converter must be idle, and the texture must pass [`input_len`] and be in no frame's use.
pub(crate) unsafe fn begin(texture: &Texture) {
    let (r, [columns, rows]) = (registers(), [texture.width(), texture.height()].map(|side| side / MACROBLOCK_SIDE));
    // SAFETY: it writes just this many macroblocks, as one texture, which the caller vouches for.
    unsafe {
        r.ta_yuv_tex_ctrl.write((rows - 1) << 8 | (columns - 1));
        r.ta_yuv_tex_base.write(texture.offset());
    }
    // Without this, the first data can overtake the write above.
    r.ta_yuv_tex_base.read();
    upload::await_converter();
}

impl Yuv420<'_> {
    pub(crate) fn check(&self, layout: Layout) -> Result<(), Error> {
        input_len(layout)?;
        let (width, height) = (layout.width() as usize, layout.height() as usize);
        let covers = |plane: &[u8], shrink: usize| {
            (self.stride / shrink).saturating_mul(height / shrink - 1).saturating_add(width / shrink) <= plane.len()
        };
        let is_whole = self.stride >= width && covers(self.y, 1) && covers(self.u, 2) && covers(self.v, 2);
        is_whole.then_some(()).ok_or(Error::Unsuitable("the YUV planes are smaller than the texture"))
    }

    /// # Safety
    ///
    /// The converter must have begun on a texture of this layout.
    pub(crate) unsafe fn send(&self, layout: Layout, queues: &mut StoreQueues) {
        // SAFETY: the largest picture is 1.5 MiB, and the converter's input is 8 MiB long.
        let mut input = unsafe { queues.writer(core::ptr::with_exposed_provenance_mut(INPUT as usize)) };
        let (stride, half) = (self.stride, self.stride / 2);
        for top in (0..layout.height() as usize).step_by(16) {
            for left in (0..layout.width() as usize).step_by(16) {
                for plane in [self.u, self.v] {
                    send_block(&plane[top / 2 * half + left / 2..], half, &mut input);
                }
                for quarter in [0, 8, 8 * stride, 8 * stride + 8] {
                    send_block(&self.y[top * stride + left + quarter..], stride, &mut input);
                }
            }
        }
        queues.wait();
    }
}

/// Sends the 8×8 samples at the start of `plane`.
fn send_block(plane: &[u8], stride: usize, input: &mut Writer<'_>) {
    let plane = &plane[..7 * stride + 8];
    let is_aligned = (plane.as_ptr().addr() | stride).is_multiple_of(4);
    for first_row in [0, 4] {
        for row in 0..4 {
            let start = plane.as_ptr().wrapping_add((first_row + row) * stride).cast::<[u32; 2]>();
            // SAFETY: the slice above holds all eight rows, and any bytes are valid words.
            let words = unsafe { if is_aligned { start.read_volatile() } else { start.read_unaligned() } };
            input.put(2 * row, words[0]);
            input.put(2 * row + 1, words[1]);
        }
        input.send();
    }
}
