//! Writes the steps of a [`Console`] as an SH-4 program. It runs with the caches off.

use std::fmt::Write;

use super::steps::Console;
use crate::devices::Width;

const START: u32 = 0x8C01_0000;
const UNCACHED: u32 = 0xA000_0000;
const STORE_QUEUES: u32 = 0xE000_0000;
const QACR0: u32 = 0xFF00_0038;

#[derive(Default)]
pub struct Program {
    text: String,
}

fn suffix(width: Width) -> char {
    match width {
        Width::Byte => 'b',
        Width::Word => 'w',
        Width::Long => 'l',
    }
}

impl Program {
    fn emit(&mut self, lines: &str) {
        writeln!(self.text, "{}", lines.replace("; ", "\n")).unwrap();
    }

    /// Loads `values` into r1 and the registers after it.
    fn load(&mut self, values: &[u32]) {
        (1..=values.len()).for_each(|register| self.emit(&format!("mov.l {register}f,r{register}")));
        self.emit("bra 9f; nop; .balign 4");
        (1..).zip(values).for_each(|(register, value)| self.emit(&format!("{register}: .long {value:#x}")));
        self.emit("9:");
    }

    /// Points r0 at a copy of `words`.
    fn point_at(&mut self, words: &[u32]) {
        self.emit("mov.l 1f,r5; mova 2f,r0; jmp @r5; nop; .balign 4; 1: .long 3f; 2:");
        words.iter().for_each(|word| self.emit(&format!(".long {word:#x}")));
        self.emit("3:");
    }

    /// Repeats `steps` for ever.
    pub fn forever(&mut self, steps: impl FnOnce(&mut Program)) {
        self.emit("again:");
        steps(self);
        self.emit("mov.l 1f,r1; jmp @r1; nop; .balign 4; 1: .long again");
    }

    /// The machine code, which ends by reporting exit code 0 on the serial port.
    pub fn assemble(mut self) -> Vec<u8> {
        self.put_as(0xFFE8_0008, Width::Word, 0x20);
        b"\x1B_dc:exit=0\x1B\\".iter().for_each(|&byte| self.put_as(0xFFE8_000C, Width::Byte, byte.into()));
        self.emit("1: sleep; nop; bra 1b; nop");
        dc_sh4::assemble_at(&self.text, START).unwrap()
    }
}

impl Console for Program {
    fn put_as(&mut self, address: u32, width: Width, value: u32) {
        self.load(&[address | UNCACHED, value]);
        self.emit(&format!("mov.{} r2,@r1", suffix(width)));
    }

    fn put_words(&mut self, address: u32, words: &[u32]) {
        self.load(&[address | UNCACHED, words.len() as u32]);
        self.point_at(words);
        self.emit("1: mov.l @r0+,r3; mov.l r3,@r1; dt r2; bf/s 1b; add #4,r1");
    }

    fn touch(&mut self, address: u32, width: Width, count: u32) {
        self.load(&[address | UNCACHED, count]);
        self.emit(&format!("1: mov.{} @r1,r0; dt r2; bf/s 1b; add #4,r1", suffix(width)));
    }

    fn wait_as(&mut self, address: u32, width: Width, mask: u32, value: u32) {
        self.load(&[address | UNCACHED, mask, value]);
        self.emit(&format!("1: mov.{} @r1,r0; and r2,r0; cmp/eq r3,r0; bf 1b", suffix(width)));
    }

    fn burst(&mut self, address: u32, words: &[u32]) {
        self.put_words(QACR0, &[address >> 24 & 0x1C; 2]);
        self.load(&[STORE_QUEUES | address & 0x03FF_FFFF, words.len() as u32, 31]);
        self.point_at(words);
        self.emit("1: mov.l @r0+,r4; mov.l r4,@r1; mov r1,r5; add #4,r1; tst r3,r1; bf 2f; pref @r5; 2: dt r2; bf 1b");
        self.emit("tst r3,r1; bt 1f; pref @r5; 1:");
    }
}
