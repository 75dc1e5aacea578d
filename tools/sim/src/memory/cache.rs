//! The two direct-mapped caches, each with its own copy of the data.
//!
//! Beside each entry is a shortcut: the program's address for the line, set only while an access
//! needs no further check. The interpreter compares with that, and leaves the rest to slow paths.

use super::{LINE, RAM_SIZE, is_ram};
use crate::word::Word;

/// Bits of the cache control register.
pub(super) mod ccr {
    pub(crate) const OCE: u32 = 1 << 0;
    pub(crate) const WT: u32 = 1 << 1;
    pub(crate) const CB: u32 = 1 << 2;
    pub(crate) const OCI: u32 = 1 << 3;
    pub(crate) const ORA: u32 = 1 << 5;
    pub(crate) const OIX: u32 = 1 << 7;
    pub(crate) const ICE: u32 = 1 << 8;
    pub(crate) const ICI: u32 = 1 << 11;
    pub(crate) const IIX: u32 = 1 << 15;
    pub(crate) const STORED: u32 = OCE | WT | CB | ORA | OIX | ICE | IIX;
}

pub(super) const OPERAND_ENTRIES: usize = 512;
pub(super) const CODE_ENTRIES: usize = 256;
/// The entries with this bit set are the ones that CCR.ORA turns into RAM.
pub(super) const RAM_ENTRIES: usize = 0x80;

/// Equal to no address whose offset within its line has been cleared.
const NO_SHORTCUT: u32 = 16;

/// How an address picks an entry.
#[derive(Clone, Copy)]
struct Indexing {
    low_mask: u32,
    /// The top bit of the index, if it comes from bit 25 of the address.
    high_bit: u32,
}

impl Indexing {
    fn new(entries: usize, uses_bit_25: bool) -> Indexing {
        let high_bit = if uses_bit_25 { entries as u32 / 2 } else { 0 };
        Indexing { low_mask: entries as u32 - 1 - high_bit, high_bit }
    }

    #[inline(always)]
    fn entry(self, address: u32) -> usize {
        ((address / LINE) & self.low_mask | ((address >> 25 & 1) * self.high_bit)) as usize
    }

    /// The entries that may hold a physical address or a mirror of it.
    fn candidates(self, physical: u32) -> [usize; 2] {
        [self.entry(physical), self.entry(physical ^ 1 << 25)]
    }
}

fn is_same_line(a: u32, b: u32) -> bool {
    (a ^ b) < LINE || is_ram(a) && is_ram(b) && (a ^ b) % RAM_SIZE < LINE
}

#[derive(Clone, Copy, Default)]
pub(super) struct OperandLine {
    pub(super) physical: u32,
    pub(super) is_valid: bool,
    pub(super) is_dirty: bool,
    /// The words that `writer` has changed in RAM since they were cached.
    pub(super) stale: u8,
    pub(super) writer: &'static str,
    /// When a prefetch will have filled it.
    pub(super) ready: u64,
}

pub(super) struct OperandCache {
    pub(super) data: [[Word; 8]; OPERAND_ENTRIES],
    pub(super) lines: [OperandLine; OPERAND_ENTRIES],
    readable: [u32; OPERAND_ENTRIES],
    writable: [u32; OPERAND_ENTRIES],
    indexing: Indexing,
    /// False while it may hold the loader's lines.
    pub(super) was_invalidated: bool,
    seed: u32,
}

impl OperandCache {
    pub(super) fn new(seed: u32) -> OperandCache {
        let mut cache = OperandCache {
            data: [[Word::new(0); 8]; OPERAND_ENTRIES],
            lines: [OperandLine::default(); OPERAND_ENTRIES],
            readable: [NO_SHORTCUT; OPERAND_ENTRIES],
            writable: [NO_SHORTCUT; OPERAND_ENTRIES],
            indexing: Indexing::new(OPERAND_ENTRIES, false),
            was_invalidated: false,
            seed,
        };
        (0..OPERAND_ENTRIES).for_each(|entry| cache.spoil(entry));
        cache
    }

    pub(super) fn configure(&mut self, ccr: u32) {
        self.indexing = Indexing::new(OPERAND_ENTRIES, ccr & ccr::OIX != 0);
        if ccr & ccr::ORA != 0 {
            self.indexing.low_mask &= !(RAM_ENTRIES as u32);
        }
    }

    #[inline(always)]
    pub(super) fn entry(&self, address: u32) -> usize {
        self.indexing.entry(address) % OPERAND_ENTRIES
    }

    /// A misaligned address keeps some low bits, and so matches no shortcut.
    #[inline(always)]
    pub(super) fn can_read(&self, entry: usize, address: u32, size: u32) -> bool {
        self.readable[entry] == address & !(LINE - size)
    }

    #[inline(always)]
    pub(super) fn can_write(&self, entry: usize, address: u32, size: u32) -> bool {
        self.writable[entry] == address & !(LINE - size)
    }

    pub(super) fn allow_reads(&mut self, entry: usize, address: u32) {
        self.readable[entry] = address / LINE * LINE;
    }

    pub(super) fn allow_writes(&mut self, entry: usize, address: u32) {
        self.writable[entry] = address / LINE * LINE;
    }

    pub(super) fn forget_shortcut(&mut self, entry: usize) {
        (self.readable[entry], self.writable[entry]) = (NO_SHORTCUT, NO_SHORTCUT);
    }

    pub(super) fn forget_shortcuts(&mut self) {
        self.readable.fill(NO_SHORTCUT);
        self.writable.fill(NO_SHORTCUT);
    }

    #[inline(always)]
    pub(super) fn word(&self, entry: usize, address: u32) -> Word {
        self.data[entry][(address % LINE / 4) as usize]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, entry: usize, address: u32, size: u32, value: Word) {
        let word = &mut self.data[entry][(address % LINE / 4) as usize];
        *word = word.with_part(address, size, value);
    }

    pub(super) fn spoil(&mut self, entry: usize) {
        self.data[entry] = std::array::from_fn(|word| Word::garbage(!self.seed, (entry * 8 + word) as u32));
    }

    pub(super) fn holds(&self, entry: usize, physical: u32) -> bool {
        self.lines[entry].is_valid && self.lines[entry].physical == physical / LINE * LINE
    }

    /// The entry with a copy of this memory, by whichever mirror it was loaded.
    pub(super) fn find(&self, physical: u32) -> Option<usize> {
        let has_copy =
            |&entry: &usize| self.lines[entry].is_valid && is_same_line(self.lines[entry].physical, physical);
        self.indexing.candidates(physical).into_iter().find(has_copy)
    }

    pub(super) fn find_dirty(&self, physical: u32) -> Option<usize> {
        self.find(physical).filter(|&entry| self.lines[entry].is_dirty)
    }

    pub(super) fn invalidate(&mut self, entry: usize) {
        self.lines[entry] = OperandLine { physical: self.lines[entry].physical, ..OperandLine::default() };
        self.forget_shortcut(entry);
    }

    pub(super) fn mark_stale(&mut self, entry: usize, words: u8, writer: &'static str) {
        self.lines[entry].stale |= words;
        self.lines[entry].writer = writer;
        self.forget_shortcut(entry);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct CodeLine {
    pub(super) physical: u32,
    pub(super) is_valid: bool,
    /// It may differ from what the program last wrote there, so each fetch is compared.
    pub(super) is_suspect: bool,
}

pub(super) struct InstructionCache {
    pub(super) data: [[u16; 16]; CODE_ENTRIES],
    pub(super) lines: [CodeLine; CODE_ENTRIES],
    fetchable: [u32; CODE_ENTRIES],
    indexing: Indexing,
    pub(super) was_invalidated: bool,
}

impl InstructionCache {
    pub(super) fn new() -> InstructionCache {
        InstructionCache {
            data: [[0; 16]; CODE_ENTRIES],
            lines: [CodeLine::default(); CODE_ENTRIES],
            fetchable: [NO_SHORTCUT; CODE_ENTRIES],
            indexing: Indexing::new(CODE_ENTRIES, false),
            was_invalidated: false,
        }
    }

    pub(super) fn configure(&mut self, ccr: u32) {
        self.indexing = Indexing::new(CODE_ENTRIES, ccr & ccr::IIX != 0);
    }

    pub(super) fn entry(&self, address: u32) -> usize {
        self.indexing.entry(address)
    }

    /// Looks only in the entry that the address has without CCR.IIX, to save the interpreter time.
    #[inline(always)]
    pub(super) fn shortcut(&self, address: u32) -> Option<u16> {
        let entry = (address / LINE) as usize % CODE_ENTRIES;
        (self.fetchable[entry] == address & !(LINE - 2)).then(|| self.opcode(entry, address))
    }

    #[inline(always)]
    pub(super) fn opcode(&self, entry: usize, address: u32) -> u16 {
        self.data[entry][(address % LINE / 2) as usize]
    }

    pub(super) fn allow_fetches(&mut self, entry: usize, address: u32) {
        self.fetchable[entry] = address / LINE * LINE;
    }

    pub(super) fn set_line(&mut self, entry: usize, line: CodeLine) {
        (self.lines[entry], self.fetchable[entry]) = (line, NO_SHORTCUT);
    }

    pub(super) fn forget_shortcuts(&mut self) {
        self.fetchable.fill(NO_SHORTCUT);
    }

    fn find(&self, physical: u32) -> Option<usize> {
        let has_copy =
            |&entry: &usize| self.lines[entry].is_valid && is_same_line(self.lines[entry].physical, physical);
        self.indexing.candidates(physical).into_iter().find(has_copy)
    }

    /// Notes a write to `physical`.
    pub(super) fn suspect(&mut self, physical: u32) {
        if let Some(entry) = self.find(physical) {
            self.set_line(entry, CodeLine { is_suspect: true, ..self.lines[entry] });
        }
    }

    pub(super) fn discard(&mut self, physical: u32) {
        if let Some(entry) = self.find(physical) {
            self.set_line(entry, CodeLine::default());
        }
    }
}
