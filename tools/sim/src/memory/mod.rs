//! The address map, main RAM, and what stands between it and the processor.

mod access;
mod arrays;
mod cache;
mod fetch;
mod latency;
mod lines;
mod mmu;
mod ram;
mod store_queue;

pub(crate) use access::width;
pub(crate) use lines::LineOperation;
pub(crate) use mmu::Mmu;
pub(crate) use store_queue::{SavedQueues, StoreQueues};

use crate::devices::Burst;
use crate::word::Word;
use crate::{Rule, Violation};
use cache::{InstructionCache, OperandCache};
use ram::Ram;

pub(crate) const LINE: u32 = 32;
/// What is left of an address on the external bus.
pub(crate) const PHYSICAL: u32 = 0x1FFF_FFFF;
pub(crate) const RAM_SIZE: u32 = 16 << 20;
/// The first 64 KiB of RAM belong to the BIOS and the loader.
pub(crate) const LOADER_SIZE: u32 = 64 << 10;

/// Whether a physical address is in main RAM or one of its three mirrors.
pub(crate) fn is_ram(physical: u32) -> bool {
    physical >> 26 == 3
}

fn is_loader_ram(physical: u32) -> bool {
    is_ram(physical) && physical % RAM_SIZE < LOADER_SIZE
}

/// Main RAM and the two caches, which nothing keeps in step with it or with each other.
pub(crate) struct Memory {
    ram: Ram,
    operands: OperandCache,
    code: InstructionCache,
    ccr: u32,
    /// Instructions that must still run uncached after a write to CCR.
    settling: u32,
    /// When the external bus has finished its background work.
    bus_free: u64,
    /// Whether the program was linked into the loader's memory, and so may write there.
    pub(crate) owns_loader_ram: bool,
    /// Rules that were broken behind the processor's back, for the machine to report.
    pub(crate) broken: Vec<Violation>,
}

impl Memory {
    pub(crate) fn new(seed: u32) -> Memory {
        Memory {
            ram: Ram::new(seed),
            operands: OperandCache::new(seed),
            code: InstructionCache::new(),
            ccr: 0,
            settling: 0,
            bus_free: 0,
            owns_loader_ram: false,
            broken: Vec::new(),
        }
    }

    pub(crate) fn ccr(&self) -> u32 {
        self.ccr
    }

    /// Makes every next access take the slow path, where modes and breakpoints are checked.
    pub(crate) fn forget_shortcuts(&mut self) {
        self.operands.forget_shortcuts();
        self.code.forget_shortcuts();
    }

    /// The aligned word around an untranslated address, as the program last wrote it.
    pub(crate) fn peek(&self, address: u32) -> Option<Word> {
        if let Some(entry) = self.cache_ram_entry(address) {
            return Some(self.operands.word(entry, address));
        }
        let physical = address & PHYSICAL;
        (is_ram(physical) && address >> 29 != 7).then(|| self.newest(physical))
    }

    /// Writes a byte of RAM and of any cached copy. False outside RAM.
    pub(crate) fn poke(&mut self, address: u32, byte: u8) -> bool {
        let (physical, byte) = (address & PHYSICAL, Word::new(byte.into()));
        if !is_ram(physical) || address >> 29 == 7 {
            return false;
        }
        self.ram.set(physical, self.ram.get(physical).with_part(physical, 1, byte));
        if let Some(entry) = self.operands.find(physical) {
            self.operands.set(entry, physical, 1, byte);
        }
        self.code.discard(physical);
        true
    }

    /// Fills RAM at boot, before anything is cached.
    pub(crate) fn load_image(&mut self, address: u32, bytes: &[u8]) {
        self.ram.write_bytes(address, bytes);
    }

    /// Lets the program rely on whatever the garbage in a range of RAM is.
    pub(crate) fn define(&mut self, range: std::ops::Range<u32>) {
        for address in range.step_by(4) {
            self.ram.set(address, Word::new(self.ram.get(address).value));
        }
    }

    fn newest(&self, physical: u32) -> Word {
        match self.operands.find_dirty(physical) {
            Some(entry) => self.operands.word(entry, physical),
            None => self.ram.get(physical),
        }
    }

    /// Reads a line of RAM for DMA, which does not see the cache.
    pub(crate) fn dma_read(&mut self, physical: u32) -> Burst {
        if self.operands.find_dirty(physical).is_some() {
            let detail = format!("DMA read {physical:#010x}, whose newest data is still in the operand cache");
            self.broken.push(Violation { rule: Rule::DmaDirty, detail });
        }
        burst(&self.ram.line(physical))
    }

    pub(crate) fn dma_write(&mut self, physical: u32, bytes: &[u8]) {
        let (mut address, end) = (physical, physical + bytes.len() as u32);
        if is_loader_ram(physical) && !self.owns_loader_ram {
            let detail = format!("DMA wrote to {physical:#010x}");
            self.broken.push(Violation { rule: Rule::LowMemory, detail });
        }
        while address < end {
            let size = end.min(address / LINE * LINE + LINE) - address;
            self.note_bypass(address, size, "DMA");
            address += size;
        }
        self.ram.write_bytes(physical, bytes);
    }

    /// Notes that `writer` changed RAM, within one line, without going through the caches.
    fn note_bypass(&mut self, physical: u32, size: u32, writer: &'static str) {
        self.code.suspect(physical);
        let Some(entry) = self.operands.find(physical) else { return };
        if self.operands.lines[entry].is_dirty {
            let detail = format!(
                "{writer} wrote to {physical:#010x}, in a line that is dirty in the operand cache and will overwrite it"
            );
            self.broken.push(Violation { rule: Rule::StaleCache, detail });
        }
        let (first, last) = (physical % LINE / 4, (physical + size - 1) % LINE / 4);
        self.operands.mark_stale(entry, ((2_u32 << last) - (1 << first)) as u8, writer);
    }
}

fn burst(line: &[Word; 8]) -> Burst {
    let undefined = line.iter().rev().fold(0, |mask, word| mask << 1 | u8::from(word.undefined != 0));
    Burst { words: line.map(|word| word.value), undefined }
}
