//! Reading and copying, as both decoders do it.

use core::cell::Cell;

/// The output. A match may overlap what it is writing, which cells allow without a check on each byte.
pub type Cells = [Cell<u8>];

/// Takes a little-endian number of up to four bytes.
#[inline]
pub fn take_number(input: &mut &[u8], len: usize) -> Option<usize> {
    Some(input.split_off(..len)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

/// Writes `len` bytes at `to` from `distance` before it, in order, and gives their end.
#[inline(always)]
pub fn repeat(output: &Cells, to: usize, distance: usize, len: usize) -> Option<usize> {
    let source = output.get(to.checked_sub(distance)?..)?;
    let target = source.get(distance..)?.get(..len)?;
    for (target, source) in target.iter().zip(source) {
        target.set(source.get());
    }
    Some(to + len)
}
