//! A stream of bits that is read from its end.

/// Past the stream's start it gives zeros, so that a loop needs to ask [`Bits::left`] only when it is done.
pub struct Bits<'a> {
    pairs: &'a [[u8; 2]],
    /// How many pairs are unread. It goes below zero.
    unread: isize,
    /// The next bits, from the top down.
    held: u32,
    count: u32,
}

impl<'a> Bits<'a> {
    /// The highest set bit of the last byte marks the end.
    #[inline(always)]
    pub fn new(stream: &'a [u8]) -> Option<Self> {
        let padding = stream.last().filter(|&&last| last != 0)?.leading_zeros() + 1;
        let (pairs, odd) = stream.as_chunks();
        let (held, count) = odd.first().map_or((0, 0), |&byte| (u32::from(byte) << 24, 8));
        let mut bits = Self { pairs, unread: pairs.len() as isize, held, count };
        bits.read(padding);
        Some(bits)
    }

    /// Makes sure of `count` bits, at most 16, and gives them at the top of a word.
    #[inline(always)]
    pub fn peek(&mut self, count: u32) -> u32 {
        if self.count < count {
            self.unread -= 1;
            if let Some(&pair) = self.pairs.get(self.unread as usize) {
                self.held |= u32::from(u16::from_le_bytes(pair)) << (16 - self.count);
            }
            self.count += 16;
        }
        self.held
    }

    /// Drops bits that have been peeked at.
    #[inline(always)]
    pub fn skip(&mut self, count: u32) {
        self.held <<= count;
        self.count -= count;
    }

    /// Takes at most 16 bits.
    #[inline(always)]
    pub fn read(&mut self, count: u32) -> usize {
        let value = self.peek(count) >> 1 >> (31 - count);
        self.skip(count);
        value as usize
    }

    /// Negative once more has been read than there was.
    #[inline(always)]
    pub fn left(&self) -> isize {
        self.unread * 16 + self.count as isize
    }
}
