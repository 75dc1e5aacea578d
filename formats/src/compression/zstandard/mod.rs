//! Zstandard frames (RFC 8878), without dictionaries.

mod bits;
mod fse;
mod huffman;
mod literals;
mod sequences;

use core::cell::Cell;

use super::DAMAGED;
use super::bytes::take_number;
use crate::Error;

const MAGIC: usize = 0xFD2F_B528;

/// The tables that decoding needs, about 10 KiB. It never allocates.
pub struct Decoder {
    huffman: huffman::Table,
    sequences: sequences::Decoder,
}

impl core::fmt::Debug for Decoder {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}

impl Default for Decoder {
    fn default() -> Self {
        Self { huffman: huffman::Table::EMPTY, sequences: sequences::Decoder::EMPTY }
    }
}

/// Takes the header of a frame that should hold `len` bytes, and gives the length of its checksum.
fn read_header(input: &mut &[u8], len: usize) -> Option<usize> {
    const ONE_SEGMENT: u8 = 0x20;
    const RESERVED_OR_DICTIONARY: u8 = 0x0B;
    const CHECKSUM: u8 = 0x04;

    let (magic, flags) = (take_number(input, 4)?, *input.split_off_first()?);
    if magic != MAGIC || flags & RESERVED_OR_DICTIONARY != 0 {
        return None;
    }
    let has_window = flags & ONE_SEGMENT == 0;
    let size_len = [usize::from(!has_window), 2, 4, 8][usize::from(flags >> 6)];
    input.split_off(..usize::from(has_window))?;
    // A size of two bytes counts from 256. No output is large enough for the upper half of one of eight.
    let size = take_number(input, size_len.min(4))? + if size_len == 2 { 256 } else { 0 };
    if size_len != 0 && size != len || take_number(input, size_len.saturating_sub(4))? != 0 {
        return None;
    }
    Some(if flags & CHECKSUM == 0 { 0 } else { 4 })
}

impl Decoder {
    /// Fills `output` from one frame. It is an error if the frame holds more or less than that. A frame's checksum is
    /// not looked at, as a pack has its own.
    pub fn decompress(&mut self, frame: &[u8], output: &mut [u8]) -> Result<(), Error> {
        self.decode(frame, output).ok_or(DAMAGED)
    }

    fn decode(&mut self, mut input: &[u8], output: &mut [u8]) -> Option<()> {
        let checksum_len = read_header(&mut input, output.len())?;
        self.huffman.forget();
        self.sequences.forget();
        let mut written = 0;
        loop {
            let header = take_number(&mut input, 3)?;
            let (is_last, kind, size) = (header & 1 != 0, header >> 1 & 3, header >> 3);
            let free = output.get_mut(written..)?;
            match kind {
                0 => free.get_mut(..size)?.copy_from_slice(input.split_off(..size)?),
                1 => free.get_mut(..size)?.fill(*input.split_off_first()?),
                2 => {}
                _ => return None,
            }
            written =
                if kind == 2 { self.decode_block(input.split_off(..size)?, output, written)? } else { written + size };
            if is_last {
                return (input.len() == checksum_len && written == output.len()).then_some(());
            }
        }
    }

    /// The literals wait at the end of the output. They all have to fit in it, so none is overwritten before its use.
    fn decode_block(&mut self, mut block: &[u8], output: &mut [u8], written: usize) -> Option<usize> {
        let count = literals::decode(&mut block, &mut self.huffman, output.get_mut(written..)?)?;
        self.sequences.execute(block, Cell::from_mut(output).as_slice_of_cells(), written, count)
    }
}
