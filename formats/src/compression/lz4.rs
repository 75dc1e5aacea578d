//! LZ4's block format.

use core::cell::Cell;

use super::DAMAGED;
use super::bytes::{Cells, repeat};
use crate::Error;

const SHORTEST_MATCH: usize = 4;

/// Fills `output` from one block. It is an error if the block holds more or less than that.
pub fn decompress(block: &[u8], output: &mut [u8]) -> Result<(), Error> {
    decode(block, Cell::from_mut(output).as_slice_of_cells()).ok_or(DAMAGED)
}

/// A length of 15 in a token goes on in the bytes that follow.
#[inline(always)]
fn length(nibble: u8, input: &mut &[u8]) -> Option<usize> {
    let mut len = usize::from(nibble);
    if nibble == 15 {
        loop {
            let more = *input.split_off_first()?;
            len = len.checked_add(more.into())?;
            if more != u8::MAX {
                break;
            }
        }
    }
    Some(len)
}

fn decode(mut input: &[u8], output: &Cells) -> Option<()> {
    let mut written = 0;
    loop {
        let token = *input.split_off_first()?;
        if token >> 4 != 0 {
            let len = length(token >> 4, &mut input)?;
            for (target, &literal) in output.get(written..)?.get(..len)?.iter().zip(input.split_off(..len)?) {
                target.set(literal);
            }
            written += len;
        }
        let Some((&distance, rest)) = input.split_first_chunk() else {
            return (input.is_empty() && written == output.len()).then_some(());
        };
        input = rest;
        let distance = usize::from(u16::from_le_bytes(distance));
        if distance == 0 {
            return None;
        }
        written = repeat(output, written, distance, length(token & 15, &mut input)?.checked_add(SHORTEST_MATCH)?)?;
    }
}
