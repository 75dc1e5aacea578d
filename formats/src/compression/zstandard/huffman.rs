//! The prefix code of the literals.

use super::bits::Bits;
use super::fse;

const LONGEST_CODE: u32 = 11;
const MOST_WEIGHT_ACCURACY: u32 = 6;

#[derive(Clone, Copy)]
#[repr(align(2))]
struct Code {
    byte: u8,
    len: u8,
}

/// Always indexed by as many bits as the longest code may have, so a look-up needs no check.
pub struct Table {
    codes: [Code; 1 << LONGEST_CODE],
    is_set: bool,
}

/// Each way of storing the weights gives how many there are.
fn plain_weights(input: &mut &[u8], count: usize, weights: &mut [u8]) -> Option<usize> {
    for (pair, byte) in weights.as_chunks_mut().0.iter_mut().zip(input.split_off(..count.div_ceil(2))?) {
        *pair = [byte >> 4, byte & 15];
    }
    Some(count)
}

fn compressed_weights(mut input: &[u8], weights: &mut [u8]) -> Option<usize> {
    let mut table = fse::Table::EMPTY;
    table.read(&mut input, LONGEST_CODE as usize + 1, MOST_WEIGHT_ACCURACY)?;
    let mut bits = Bits::new(input)?;
    // Two states take turns, until one runs out of bits.
    let (mut state, mut other) = (table.first(&mut bits), table.first(&mut bits));
    for (index, weight) in weights.iter_mut().enumerate() {
        *weight = state.symbol;
        if bits.left() < 0 {
            return Some(index + 1);
        }
        (state, other) = (other, table.after(state, &mut bits));
    }
    None
}

impl Table {
    pub const EMPTY: Self = Self { codes: [Code { byte: 0, len: 0 }; 1 << LONGEST_CODE], is_set: false };

    pub fn forget(&mut self) {
        self.is_set = false;
    }

    /// Makes the table that `input` starts by describing.
    pub fn read(&mut self, input: &mut &[u8]) -> Option<()> {
        let mut weights = [0; 256];
        let count = match usize::from(*input.split_off_first()?) {
            len @ ..128 => compressed_weights(input.split_off(..len)?, &mut weights[..255])?,
            header => plain_weights(input, header - 127, &mut weights)?,
        };
        // The last weight is left out: it brings the total to a power of two.
        let total: u32 = weights[..count].iter().map(|weight| 1 << weight >> 1).sum();
        let longest = total.checked_ilog2()? + 1;
        let rest: u32 = (1 << longest) - total;
        if longest > LONGEST_CODE || !rest.is_power_of_two() {
            return None;
        }
        weights[count] = rest.ilog2() as u8 + 1;
        self.build(&weights[..=count], longest);
        Some(())
    }

    /// The longest codes come first, and those of one length in the order of their bytes.
    fn build(&mut self, weights: &[u8], longest: u32) {
        let span = |weight: u8| 1 << weight >> 1 << (LONGEST_CODE - longest);
        let mut starts = [0; LONGEST_CODE as usize + 2];
        for &weight in weights {
            starts[usize::from(weight) + 1] += span(weight);
        }
        for weight in 1..starts.len() {
            starts[weight] += starts[weight - 1];
        }
        for (byte, &weight) in weights.iter().enumerate() {
            let start = &mut starts[usize::from(weight)];
            self.codes[*start..][..span(weight)].fill(Code { byte: byte as u8, len: longest as u8 + 1 - weight });
            *start += span(weight);
        }
        self.is_set = true;
    }

    /// Fills `output`, which must take the whole stream.
    #[inline(never)]
    pub fn decode(&self, stream: &[u8], output: &mut [u8]) -> Option<()> {
        let mut bits = Bits::new(stream).filter(|_| self.is_set)?;
        for byte in output {
            let code = self.codes[(bits.peek(LONGEST_CODE) >> (32 - LONGEST_CODE)) as usize];
            bits.skip(code.len.into());
            *byte = code.byte;
        }
        (bits.left() == 0).then_some(())
    }
}
