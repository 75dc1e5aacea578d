//! Sound RAM, and which of its words the program has written.

pub const SIZE: u32 = 2 << 20;

pub struct Memory {
    words: Vec<u32>,
    is_written: Vec<bool>,
}

const GARBAGE: u32 = 0xA55A_C33C;

impl Memory {
    pub fn new() -> Memory {
        Memory { words: vec![0; SIZE as usize / 4], is_written: vec![false; SIZE as usize / 4] }
    }

    fn index(offset: u32) -> usize {
        (offset % SIZE / 4) as usize
    }

    pub fn is_written(&self, offset: u32) -> bool {
        self.is_written[Memory::index(offset)]
    }

    pub fn word(&self, offset: u32) -> u32 {
        if self.is_written(offset) { self.words[Memory::index(offset)] } else { GARBAGE }
    }

    pub fn set_word(&mut self, offset: u32, word: u32) {
        (self.words[Memory::index(offset)], self.is_written[Memory::index(offset)]) = (word, true);
    }
}
