//! The SH-4's registers, as GDB numbers them.

use core::ops::Index;

/// Each register's value, where it is known. The general registers come first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registers(pub [Option<u32>; Registers::COUNT]);

#[expect(missing_docs, reason = "the names are the manual's")]
impl Registers {
    pub const SP: usize = 15;
    pub const PC: usize = 16;
    pub const PR: usize = 17;
    pub const GBR: usize = 18;
    pub const VBR: usize = 19;
    pub const MACH: usize = 20;
    pub const MACL: usize = 21;
    pub const SR: usize = 22;
    pub const FPUL: usize = 23;
    pub const FPSCR: usize = 24;
    pub const FR0: usize = 25;
    pub const SSR: usize = 41;
    pub const SPC: usize = 42;
    pub const R0_BANK_0: usize = 43;
    pub const R0_BANK_1: usize = 51;
    pub const COUNT: usize = 59;
}

impl Default for Registers {
    fn default() -> Self {
        Self([None; Self::COUNT])
    }
}

/// An unknown register reads as zero.
impl Index<usize> for Registers {
    type Output = u32;

    fn index(&self, number: usize) -> &u32 {
        self.0[number].as_ref().unwrap_or(&0)
    }
}

impl gdbstub::arch::Registers for Registers {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self[Self::PC]
    }

    fn gdb_serialize(&self, mut write_byte: impl FnMut(Option<u8>)) {
        for value in self.0 {
            (0..4).for_each(|index| write_byte(value.map(|value| value.to_le_bytes()[index])));
        }
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        let words = bytes.as_chunks().0.get(..Self::COUNT).ok_or(())?;
        self.0.iter_mut().zip(words).for_each(|(value, word)| *value = Some(u32::from_le_bytes(*word)));
        Ok(())
    }
}
