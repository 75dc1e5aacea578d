//! The second section of a block: each sequence copies some literals, and then repeats earlier output.

use super::bits::Bits;
use super::fse::{MOST_SYMBOLS, RARE, Table};
use crate::compression::bytes::{Cells, repeat, take_number};

/// What the format fixes for one of a sequence's three numbers.
struct Alphabet {
    symbols: usize,
    most_accuracy: u32,
    default_accuracy: u32,
    default_shares: &'static [i16],
}

const LITERAL_LENGTHS: Alphabet = Alphabet {
    symbols: 36,
    most_accuracy: 9,
    default_accuracy: 6,
    default_shares: &[
        4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, RARE, RARE,
        RARE, RARE,
    ],
};

const OFFSETS: Alphabet = Alphabet {
    symbols: 32,
    most_accuracy: 8,
    default_accuracy: 5,
    default_shares: &[
        1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, RARE, RARE, RARE, RARE, RARE,
    ],
};

const MATCH_LENGTHS: Alphabet = Alphabet {
    symbols: 53,
    most_accuracy: 9,
    default_accuracy: 6,
    default_shares: &[
        1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, RARE, RARE, RARE, RARE, RARE, RARE, RARE,
    ],
};

/// The first symbols are lengths as they stand. Each later one is the start of a range, and further bits pick from it.
struct Lengths<const PLAIN: u8, const SHORTEST: usize>([(u32, u32); MOST_SYMBOLS]);

impl<const PLAIN: u8, const SHORTEST: usize> Lengths<PLAIN, SHORTEST> {
    const fn new(further_bits: &[u32]) -> Self {
        let mut ranges = [(0, 0); MOST_SYMBOLS];
        let (mut index, mut start) = (0, PLAIN as u32 + SHORTEST as u32);
        while index < further_bits.len() {
            ranges[PLAIN as usize + index] = (start, further_bits[index]);
            start += 1 << further_bits[index];
            index += 1;
        }
        Self(ranges)
    }

    #[inline(always)]
    fn read(&self, symbol: u8, bits: &mut Bits) -> usize {
        if symbol < PLAIN {
            return usize::from(symbol) + SHORTEST;
        }
        let (start, count) = self.0[usize::from(symbol) % MOST_SYMBOLS];
        start as usize + bits.read(count)
    }
}

static LITERAL_RANGES: Lengths<16, 0> =
    Lengths::new(&[1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);
static MATCH_RANGES: Lengths<32, 3> =
    Lengths::new(&[1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]);

/// The last three distances, newest first.
struct Recent([usize; 3]);

impl Recent {
    const AT_START: Self = Self([1, 4, 8]);

    /// Offsets of 1 to 3 pick a recent distance. Without literals the newest cannot be meant, so they pick one later.
    #[inline(always)]
    fn distance(&mut self, offset: usize, has_literals: bool) -> Option<usize> {
        let [first, second, third] = self.0;
        if offset > 3 {
            self.0 = [offset - 3, first, second];
            return Some(offset - 3);
        }
        match offset - usize::from(has_literals) {
            0 => {}
            1 => self.0 = [second, first, third],
            2 => self.0 = [third, first, second],
            _ if first == 1 => return None,
            _ => self.0 = [first - 1, first, second],
        }
        Some(self.0[0])
    }
}

#[inline(always)]
fn read_offset(symbol: u8, bits: &mut Bits) -> usize {
    let count = u32::from(symbol);
    let low = if count <= 16 { bits.read(count) } else { bits.read(count - 16) << 16 | bits.read(16) };
    1 << count | low
}

/// What a block may take over from the one before.
pub struct Decoder {
    /// For literal lengths, offsets and match lengths.
    tables: [Table; 3],
    has_tables: bool,
    recent: Recent,
}

impl Decoder {
    pub const EMPTY: Self = Self { tables: [Table::EMPTY; 3], has_tables: false, recent: Recent::AT_START };

    pub fn forget(&mut self) {
        (self.has_tables, self.recent) = (false, Recent::AT_START);
    }

    fn read_tables(&mut self, input: &mut &[u8]) -> Option<()> {
        let modes = *input.split_off_first().filter(|&modes| modes & 3 == 0)?;
        let alphabets = [(&LITERAL_LENGTHS, modes >> 6), (&OFFSETS, modes >> 4), (&MATCH_LENGTHS, modes >> 2)];
        for (table, (alphabet, mode)) in self.tables.iter_mut().zip(alphabets) {
            match mode & 3 {
                0 => table.build(alphabet.default_shares, alphabet.default_accuracy),
                1 => table.set_only(*input.split_off_first().filter(|&&only| usize::from(only) < alphabet.symbols)?),
                2 => table.read(input, alphabet.symbols, alphabet.most_accuracy)?,
                _ if self.has_tables => {}
                _ => return None,
            }
        }
        self.has_tables = true;
        Some(())
    }

    /// Writes a block from `written` on, with the literals that are at the end of `output`, and gives where it ends.
    pub fn execute(&mut self, mut input: &[u8], output: &Cells, mut written: usize, literals: usize) -> Option<usize> {
        let count = match take_number(&mut input, 1)? {
            first @ ..128 => first,
            255 => take_number(&mut input, 2)? + 0x7F00,
            first => (first - 128) << 8 | take_number(&mut input, 1)?,
        };
        let mut literals = output.get(output.len().checked_sub(literals)?..)?;
        if count > 0 {
            self.read_tables(&mut input)?;
            (written, literals) = self.run(count, input, output, written, literals)?;
        } else if !input.is_empty() {
            return None;
        }
        place(literals, output, written)
    }

    #[inline(never)]
    fn run<'a>(
        &mut self,
        mut count: usize,
        stream: &[u8],
        output: &Cells,
        mut written: usize,
        mut literals: &'a Cells,
    ) -> Option<(usize, &'a Cells)> {
        let bits = &mut Bits::new(stream)?;
        let [literal_lengths, offsets, match_lengths] = &self.tables;
        let (mut literal, mut offset, mut matched) =
            (literal_lengths.first(bits), offsets.first(bits), match_lengths.first(bits));
        loop {
            let offset_value = read_offset(offset.symbol, bits);
            let match_len = MATCH_RANGES.read(matched.symbol, bits);
            let has_literals = literal.symbol != 0;
            if has_literals {
                written = place(literals.split_off(..LITERAL_RANGES.read(literal.symbol, bits))?, output, written)?;
            }
            written = repeat(output, written, self.recent.distance(offset_value, has_literals)?, match_len)?;
            count -= 1;
            if count == 0 {
                return (bits.left() == 0).then_some((written, literals));
            }
            literal = literal_lengths.after(literal, bits);
            matched = match_lengths.after(matched, bits);
            offset = offsets.after(offset, bits);
        }
    }
}

/// Copies literals down to `to`, and gives their end.
#[inline(always)]
fn place(literals: &Cells, output: &Cells, to: usize) -> Option<usize> {
    for (target, literal) in output.get(to..)?.get(..literals.len())?.iter().zip(literals) {
        target.set(literal.get());
    }
    Some(to + literals.len())
}
