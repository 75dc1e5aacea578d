//! Finite state entropy: tables in which each state gives a symbol, and says how to find the next state.

use super::bits::Bits;

const MOST_STATES: usize = 512;
/// No alphabet is larger. A power of two lets a mask stand in for a bounds check.
pub const MOST_SYMBOLS: usize = 64;

/// The share of a symbol that is too rare for a whole state.
pub const RARE: i16 = -1;

#[derive(Clone, Copy)]
pub struct State {
    pub symbol: u8,
    bits: u8,
    base: u16,
}

pub struct Table {
    /// The logarithm of the number of states.
    accuracy: u32,
    states: [State; MOST_STATES],
}

/// A table's description is read forwards, from the low bits up.
struct Description<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Description<'_> {
    fn peek(&self, count: u32) -> u32 {
        let byte = |index| self.bytes.get(self.position / 8 + index).map_or(0, |&byte| u32::from(byte));
        (byte(0) | byte(1) << 8 | byte(2) << 16) >> (self.position % 8) & ((1 << count) - 1)
    }

    fn read(&mut self, count: u32) -> u32 {
        let value = self.peek(count);
        self.position += count as usize;
        value
    }

    /// Takes a number from 0 to `most`. The codes that would be spare make the smallest numbers a bit shorter.
    fn read_up_to(&mut self, most: u32) -> u32 {
        let short = most.ilog2();
        let spare = (2 << short) - 1 - most;
        if self.peek(short) < spare {
            return self.read(short);
        }
        let value = self.read(short + 1);
        if value >> short == 0 { value } else { value - spare }
    }
}

impl Table {
    pub const EMPTY: Self = Self { accuracy: 0, states: [State { symbol: 0, bits: 0, base: 0 }; MOST_STATES] };

    /// Makes a table that gives one symbol, and reads nothing.
    pub fn set_only(&mut self, symbol: u8) {
        self.accuracy = 0;
        self.states[0] = State { symbol, bits: 0, base: 0 };
    }

    /// Makes the table that `input` starts by describing, for an alphabet of `symbols`.
    pub fn read(&mut self, input: &mut &[u8], symbols: usize, most_accuracy: u32) -> Option<()> {
        let mut description = Description { bytes: input, position: 0 };
        let accuracy = Some(description.read(4) + 5).filter(|&accuracy| accuracy <= most_accuracy)?;
        let shares = &mut [0; MOST_SYMBOLS][..symbols];
        let (mut symbol, mut unshared) = (0, 1 << accuracy);
        while unshared > 0 {
            let share = description.read_up_to(unshared + 1) as i16 - 1;
            *shares.get_mut(symbol)? = share;
            symbol += 1;
            unshared -= u32::from(share.unsigned_abs());
            let mut are_more_absent = share == 0;
            while are_more_absent {
                let absent = description.read(2);
                symbol += absent as usize;
                are_more_absent = absent == 3;
            }
        }
        let len = description.position.div_ceil(8);
        input.split_off(..len)?;
        self.build(shares, accuracy);
        Some(())
    }

    /// The shares must add up to the number of states, with each rare one counted as 1.
    pub fn build(&mut self, shares: &[i16], accuracy: u32) {
        self.accuracy = accuracy;
        let size = 1 << accuracy;
        let states = &mut self.states[..size];
        let mut ranks = [0_u16; MOST_SYMBOLS];
        let mut common = size;
        for ((symbol, &share), rank) in (0..).zip(shares).zip(&mut ranks) {
            *rank = share.unsigned_abs();
            if share == RARE {
                common -= 1;
                states[common].symbol = symbol;
            }
        }
        let (mut position, stride) = (0, size / 2 + size / 8 + 3);
        for (symbol, &share) in (0..).zip(shares) {
            for _ in 0..share {
                while position >= common {
                    position = (position + stride) & (size - 1);
                }
                states[position].symbol = symbol;
                position = (position + stride) & (size - 1);
            }
        }
        for state in states {
            let rank = &mut ranks[usize::from(state.symbol) % MOST_SYMBOLS];
            let (mut base, mut bits) = (usize::from(*rank), 0);
            while base < size {
                (base, bits) = (base * 2, bits + 1);
            }
            (state.base, state.bits) = ((base - size) as u16, bits);
            *rank += 1;
        }
    }

    #[inline(always)]
    pub fn first(&self, bits: &mut Bits) -> &State {
        &self.states[bits.read(self.accuracy) % MOST_STATES]
    }

    #[inline(always)]
    pub fn after(&self, state: &State, bits: &mut Bits) -> &State {
        &self.states[(usize::from(state.base) + bits.read(state.bits.into())) % MOST_STATES]
    }
}
