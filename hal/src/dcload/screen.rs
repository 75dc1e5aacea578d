//! Sends the framebuffer to the runner, which cannot see a real console's screen.
//!
//! The message `screen=1 CONTROL ROW_BYTES ROWS ACROSS DOWN BORDER` gives the format's version, FB_R_CTRL, the size, how many
//! times a pixel is shown in each direction, and the border's colour. `pixels` messages follow, with the rows in Base64. A
//! blank screen has no rows.

use alloc::vec::Vec;

use volatile_register::RO;

use super::{Link, Number, VO_BORDER_COL, call, entry, link, write};
use crate::{interrupt, mmio, print};

const FB_R_CTRL: usize = 0xA05F_8044;
const FB_R_SOF: [usize; 2] = [0xA05F_8050, 0xA05F_8054];
const FB_R_SIZE: usize = 0xA05F_805C;
const SPG_CONTROL: usize = 0xA05F_80D0;
const VO_CONTROL: usize = 0xA05F_80E8;
const VIDEO_MEMORY: usize = 0xA500_0000;
const WORD_IN_VIDEO_MEMORY: u32 = 0x7F_FFFC;

/// What dcload-serial needs in order to compress what it sends.
const COMPRESSION_WORDS: usize = (64 << 10) / 4;
/// Two rows of the usual width. Three words are 16 letters.
const WORDS_IN_MESSAGE: usize = 642;
const OPEN: &[u8] = b"\x1B_dc:pixels=";
const CLOSE: &[u8] = b"\x1B\\";

fn read(address: usize) -> u32 {
    // SAFETY: callers name the video registers or video memory, and reading them changes nothing.
    unsafe { mmio::block::<RO<u32>>(address) }.read()
}

/// Sends what the screen shows, if there is a loader to send it through. Nothing else runs until it has gone.
pub fn send_screen() {
    if entry().is_none() {
        return;
    }
    let mut memory = Vec::<u32>::new();
    let compresses = link() == Some(Link::Serial) && memory.try_reserve_exact(COMPRESSION_WORDS).is_ok();
    interrupt::free(|_| {
        if compresses {
            // SAFETY: the memory is taken back below.
            unsafe { call(Number::LendMemory, memory.as_mut_ptr().expose_provenance(), 0, 0) };
        }
        send_framebuffer();
        // SAFETY: this lends nothing.
        unsafe { call(Number::LendMemory, 0, 0, 0) };
    });
}

fn send_framebuffer() {
    let (control, size, output) = (read(FB_R_CTRL), read(FB_R_SIZE), read(VO_CONTROL));
    let is_shown = control & 1 != 0 && output & 1 << 3 == 0;
    let (row_words, rows) = ((size & 0x3FF) + 1, if is_shown { (size >> 10 & 0x3FF) + 1 } else { 0 });
    let stride = (row_words + (size >> 20 & 0x3FF) - 1) * 4;
    let starts = FB_R_SOF.map(read);
    let is_interlaced = read(SPG_CONTROL) & 1 << 4 != 0;
    let fields = &starts[..1 + usize::from(is_interlaced)];
    let has_all_lines = is_interlaced || (control & 1 << 23 != 0 && control & 1 << 1 == 0);
    print!(
        "\x1B_dc:screen=1 {control} {} {} {} {} {}\x1B\\",
        row_words * 4,
        rows * fields.len() as u32,
        1 + (output >> 8 & 1),
        2 - u32::from(has_all_lines),
        read(VO_BORDER_COL)
    );

    let mut words = heapless::Vec::<[u8; 4], WORDS_IN_MESSAGE>::new();
    for row in (0..rows).flat_map(|row| fields.iter().map(move |start| start.wrapping_add(row * stride))) {
        for column in 0..row_words {
            let offset = row.wrapping_add(4 * column) & WORD_IN_VIDEO_MEMORY;
            if words.is_full() {
                send_pixels(words.as_flattened());
                words.clear();
            }
            let _ = words.push(read(VIDEO_MEMORY + offset as usize).to_le_bytes());
        }
    }
    if !words.is_empty() {
        send_pixels(words.as_flattened());
    }
}

/// In one write, as each costs a round trip.
fn send_pixels(bytes: &[u8]) {
    const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut message = heapless::Vec::<u8, { OPEN.len() + WORDS_IN_MESSAGE / 3 * 16 + CLOSE.len() }>::new();
    message.extend(OPEN.iter().copied());
    for group in bytes.chunks(3) {
        let bits = group.iter().zip([16, 8, 0]).fold(0, |bits, (&byte, shift)| bits | usize::from(byte) << shift);
        message.extend([18, 12, 6, 0].iter().take(group.len() + 1).map(|shift| LETTERS[bits >> shift & 63]));
    }
    message.extend(CLOSE.iter().copied());
    write(&message);
}
