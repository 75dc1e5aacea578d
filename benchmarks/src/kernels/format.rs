//! Writes a table of scores as text, digit by digit. `core::fmt` and `printf` would not be the same algorithm.

use crate::{Kernel, Random, checksum};

const ROWS: usize = 160;
const TEXT: usize = ROWS * 48;

#[repr(C)]
struct Row {
    score: i32,
    frames: u32,
    id: u32,
}

#[repr(C)]
struct Text {
    len: usize,
    bytes: [u8; TEXT],
}

impl Text {
    fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    fn append(&mut self, bytes: &[u8]) {
        self.bytes[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    fn decimal(&mut self, mut value: u32, width: usize, padding: u8) {
        let mut digits = [0; 10];
        let mut first = digits.len();
        loop {
            first -= 1;
            digits[first] = b'0' + (value % 10) as u8;
            value /= 10;
            if value == 0 {
                break;
            }
        }
        for _ in digits.len() - first..width {
            self.push(padding);
        }
        self.append(&digits[first..]);
    }

    fn hexadecimal(&mut self, value: u32) {
        for place in (0..8).rev() {
            self.push(b"0123456789abcdef"[(value >> (4 * place) & 15) as usize]);
        }
    }
}

#[repr(C)]
pub struct State {
    count: usize,
    rows: [Row; ROWS],
    text: Text,
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let rows = core::array::from_fn(|_| Row {
            score: random.word() as i32 >> random.below(24),
            frames: random.word() >> 14,
            id: random.word(),
        });
        Self { count: ROWS, rows, text: Text { len: 0, bytes: [0; TEXT] } }
    }

    #[inline(never)]
    fn run(&mut self) {
        let text = &mut self.text;
        for (rank, row) in (1..).zip(&self.rows[..self.count]) {
            text.decimal(rank, 3, b' ');
            text.append(b". score ");
            if row.score < 0 {
                text.push(b'-');
            }
            text.decimal(row.score.unsigned_abs(), 0, b' ');
            text.append(b" in ");
            text.decimal(row.frames / 3600, 2, b' ');
            text.push(b':');
            text.decimal(row.frames / 60 % 60, 2, b'0');
            text.append(b" #");
            text.hexadecimal(row.id);
            text.push(b'\n');
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.text.bytes[..self.text.len].iter().map(|&byte| byte.into()))
    }
}
