//! The first section of a block: the bytes that no match supplies.

use super::huffman::Table;
use crate::compression::bytes::take_number;

const RAW: u8 = 0;
const ONE_BYTE: u8 = 1;
const WITH_TABLE: u8 = 2;

fn end_of(free: &mut [u8], count: usize) -> Option<&mut [u8]> {
    let start = free.len().checked_sub(count)?;
    Some(&mut free[start..])
}

/// Puts the literals at the end of `free`, and gives their number.
pub fn decode(block: &mut &[u8], table: &mut Table, free: &mut [u8]) -> Option<usize> {
    let first = *block.split_off_first()?;
    let (kind, format, low_bits) = (first & 3, usize::from(first >> 2 & 3), usize::from(first >> 4));
    if kind == RAW || kind == ONE_BYTE {
        let count = match format {
            0 | 2 => usize::from(first >> 3),
            _ => take_number(block, format.div_ceil(2))? << 4 | low_bits,
        };
        match kind {
            RAW => end_of(free, count)?.copy_from_slice(block.split_off(..count)?),
            _ => end_of(free, count)?.fill(*block.split_off_first()?),
        }
        return Some(count);
    }

    // Two sizes of 10, 14 or 18 bits, of which the first byte held four.
    let (len, count_bits) = [(2, 6), (2, 6), (3, 10), (4, 14)][format];
    let sizes = take_number(block, len)?;
    let count = (sizes & ((1 << count_bits) - 1)) << 4 | low_bits;
    let mut streams = block.split_off(..sizes >> count_bits)?;
    if kind == WITH_TABLE {
        table.read(&mut streams)?;
    }
    let mut output = end_of(free, count)?;
    if format != 0 {
        for &len in streams.split_off(..6)?.as_chunks().0 {
            let stream = streams.split_off(..usize::from(u16::from_le_bytes(len)))?;
            table.decode(stream, output.split_off_mut(..count.div_ceil(4))?)?;
        }
    }
    table.decode(streams, output)?;
    Some(count)
}
