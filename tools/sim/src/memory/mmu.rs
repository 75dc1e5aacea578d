//! Address translation through the unified TLB. Instructions use it too: the small TLB that a
//! console keeps for them is not modelled.

use super::PHYSICAL;
use super::access::Direction;
use crate::Machine;
use crate::cpu::{Exception, Fault};

const ENTRIES: usize = 64;
const PAGE_NUMBER: u32 = !0x3FF;
const ASID: u32 = 0xFF;

mod mmucr {
    pub(super) const AT: u32 = 1;
    pub(super) const TI: u32 = 1 << 2;
    pub(super) const SV: u32 = 1 << 8;
    pub(super) const SQMD: u32 = 1 << 9;
    pub(super) const URC_SHIFT: u32 = 10;
    pub(super) const URB_SHIFT: u32 = 18;
    pub(super) const STORED: u32 = 0xFCFC_FF01;
}

mod ptel {
    pub(super) const WRITE_THROUGH: u32 = 1;
    pub(super) const SHARED: u32 = 1 << 1;
    pub(super) const DIRTY: u32 = 1 << 2;
    pub(super) const CACHEABLE: u32 = 1 << 3;
    pub(super) const WRITABLE: u32 = 1 << 5;
    pub(super) const USER: u32 = 1 << 6;
    pub(super) const VALID: u32 = 1 << 8;
    pub(super) const STORED: u32 = 0x1FFF_FDFF;
}

/// An entry, in the layout of PTEH and PTEL.
#[derive(Clone, Copy, Default)]
struct Entry {
    high: u32,
    low: u32,
}

impl Entry {
    fn offset_mask(self) -> u32 {
        [1 << 10, 4 << 10, 64 << 10, 1 << 20][(self.low >> 6 & 2 | self.low >> 4 & 1) as usize] - 1
    }

    fn maps(self, address: u32, asid: Option<u32>) -> bool {
        let is_visible = self.low & ptel::SHARED != 0 || asid.is_none_or(|asid| asid == self.high & ASID);
        self.low & ptel::VALID != 0 && is_visible && (self.high ^ address) & !self.offset_mask() == 0
    }
}

pub(super) struct Page {
    pub(super) physical: u32,
    pub(super) is_cacheable: bool,
    pub(super) is_copy_back: bool,
}

pub(crate) struct Mmu {
    entries: [Entry; ENTRIES],
    control: u32,
    pub(crate) pteh: u32,
    pub(crate) ptel: u32,
    pub(crate) ptea: u32,
    pub(crate) ttb: u32,
    pub(crate) tea: u32,
    pub(crate) misses: u64,
}

impl Mmu {
    pub(crate) fn new() -> Mmu {
        Mmu { entries: [Entry::default(); ENTRIES], control: 0, pteh: 0, ptel: 0, ptea: 0, ttb: 0, tea: 0, misses: 0 }
    }

    pub(super) fn is_enabled(&self) -> bool {
        self.control & mmucr::AT != 0
    }

    pub(super) fn lets_users_queue(&self) -> bool {
        self.control & mmucr::SQMD == 0
    }

    pub(crate) fn control(&self) -> u32 {
        self.control
    }

    pub(crate) fn set_control(&mut self, value: u32) {
        self.control = value & mmucr::STORED;
        if value & mmucr::TI != 0 {
            self.entries.iter_mut().for_each(|entry| entry.low &= !ptel::VALID);
        }
    }

    pub(super) fn note_fault(&mut self, address: u32) {
        (self.tea, self.pteh) = (address, address & PAGE_NUMBER | self.pteh & ASID);
    }

    fn next_victim(&self) -> u32 {
        (self.control >> mmucr::URC_SHIFT) % ENTRIES as u32
    }

    /// `ldtlb`.
    pub(crate) fn load_entry(&mut self) {
        self.entries[self.next_victim() as usize] =
            Entry { high: self.pteh & (PAGE_NUMBER | ASID), low: self.ptel & ptel::STORED };
    }

    fn count_access(&mut self) {
        let (old, boundary) = (self.next_victim(), (self.control >> mmucr::URB_SHIFT) % ENTRIES as u32);
        let new = if old + 1 == boundary { 0 } else { (old + 1) % ENTRIES as u32 };
        self.control ^= (old ^ new) << mmucr::URC_SHIFT;
    }

    fn asid(&self, is_privileged: bool) -> Option<u32> {
        (!is_privileged || self.control & mmucr::SV == 0).then_some(self.pteh & ASID)
    }

    fn look_up(&mut self, address: u32, direction: Direction, is_privileged: bool) -> Result<Page, Exception> {
        self.count_access();
        let (asid, is_write) = (self.asid(is_privileged), direction == Direction::Write);
        let mut matches = self.entries.iter().filter(|entry| entry.maps(address, asid));
        let Some(entry) = matches.next() else {
            self.misses += 1;
            return Err(if is_write { Exception::TlbMissWrite } else { Exception::TlbMissRead });
        };
        let has = |bit: u32| entry.low & bit != 0;
        if matches.next().is_some() {
            Err(Exception::TlbMultipleHit)
        } else if !is_privileged && !has(ptel::USER) || is_write && !has(ptel::WRITABLE) {
            Err(if is_write { Exception::ProtectedWrite } else { Exception::ProtectedRead })
        } else if is_write && !has(ptel::DIRTY) {
            Err(Exception::FirstPageWrite)
        } else {
            Ok(Page {
                physical: entry.low & PHYSICAL & !entry.offset_mask() | address & entry.offset_mask(),
                is_cacheable: has(ptel::CACHEABLE),
                is_copy_back: !has(ptel::WRITE_THROUGH),
            })
        }
    }

    /// Reads the address array at 0xF6000000 or the data array at 0xF7000000.
    pub(super) fn read_array(&self, address: u32) -> u32 {
        let Entry { high, low } = self.entries[(address >> 8) as usize % ENTRIES];
        if address >> 24 == 0xF7 { low } else { high | low & ptel::VALID | (low & ptel::DIRTY) << 7 }
    }

    pub(super) fn write_array(&mut self, address: u32, value: u32) {
        let (index, asid) = ((address >> 8) as usize % ENTRIES, self.asid(true));
        let set_flags = |entry: &mut Entry| {
            entry.low = entry.low & !(ptel::VALID | ptel::DIRTY) | value & ptel::VALID | value >> 7 & ptel::DIRTY;
        };
        if address >> 24 == 0xF7 {
            self.entries[index].low = value & ptel::STORED;
        } else if address & 0x80 != 0 {
            self.entries.iter_mut().filter(|entry| entry.maps(value, asid)).for_each(set_flags);
        } else {
            self.entries[index].high = value & (PAGE_NUMBER | ASID);
            set_flags(&mut self.entries[index]);
        }
    }
}

impl Machine {
    #[inline(never)]
    pub(super) fn translate(&mut self, address: u32, direction: Direction) -> Result<Page, Fault> {
        self.mmu.look_up(address, direction, self.cpu.is_privileged()).map_err(|exception| {
            self.mmu.note_fault(address);
            self.raise(exception)
        })
    }
}
