//! Main RAM, which starts as garbage.

use super::{LINE, RAM_SIZE};
use crate::word::{Word, noise};

pub(super) struct Ram {
    /// Each word's difference from its garbage, and above that its defined bits. Zero is thus a word
    /// never written, and the host allocates only the pages that a program touches.
    cells: Vec<u64>,
    seed: u32,
}

impl Ram {
    pub(super) fn new(seed: u32) -> Ram {
        Ram { cells: vec![0; RAM_SIZE as usize / 4], seed }
    }

    pub(super) fn get(&self, address: u32) -> Word {
        let index = address % RAM_SIZE / 4;
        let cell = self.cells[index as usize];
        Word { value: cell as u32 ^ noise(self.seed, index), undefined: !(cell >> 32) as u32 }
    }

    pub(super) fn set(&mut self, address: u32, word: Word) {
        let index = address % RAM_SIZE / 4;
        self.cells[index as usize] = u64::from(!word.undefined) << 32 | u64::from(word.value ^ noise(self.seed, index));
    }

    pub(super) fn line(&self, address: u32) -> [Word; 8] {
        std::array::from_fn(|word| self.get(address / LINE * LINE + 4 * word as u32))
    }

    pub(super) fn set_line(&mut self, address: u32, line: &[Word; 8]) {
        for (offset, &word) in (0..LINE).step_by(4).zip(line) {
            self.set(address / LINE * LINE + offset, word);
        }
    }

    pub(super) fn write_bytes(&mut self, mut address: u32, mut bytes: &[u8]) {
        while let Some(&first) = bytes.first() {
            let (size, value) = match bytes.first_chunk() {
                Some(&word) if address.is_multiple_of(4) => (4, u32::from_le_bytes(word)),
                _ => (1, first.into()),
            };
            self.set(address, self.get(address).with_part(address, size, Word::new(value)));
            (address, bytes) = (address.wrapping_add(size), &bytes[size as usize..]);
        }
    }
}
