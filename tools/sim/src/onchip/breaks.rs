//! The user break controller: two hardware breakpoints or watchpoints.

use crate::Machine;
use crate::cpu::{Exception, Fault, sr};
use crate::memory::LINE;
use crate::word::low_bytes;

/// The registers in their order: three for each channel, then those below.
const ADDRESS: usize = 0;
const MASK: usize = 1;
const CYCLE: usize = 2;
const DATA: usize = 6;
const DATA_MASK: usize = 7;
const CONTROL: usize = 8;

const ANY_ASID: u32 = 1 << 2;

const READ: u32 = 1 << 2;
const WRITE: u32 = 1 << 3;
const INSTRUCTION: u32 = 1 << 4;
const OPERAND: u32 = 1 << 5;

const USE_DBR: u32 = 1;
const SEQUENTIAL: u32 = 1 << 3;
const MATCH_DATA: u32 = 1 << 7;
/// For channels A and B.
const BREAK_AFTER: [u32; 2] = [1 << 10, 1 << 6];
const MATCHED: [u32; 2] = [1 << 15, 1 << 14];

const MOST_COVERED: usize = 4;

pub(super) fn width(offset: u32) -> u32 {
    [4, 1, 2, 4, 1, 2, 4, 4, 2][offset as usize / 4]
}

fn ignored_address_bits(mask: u32) -> u32 {
    let count = [0, 10, 12, 32, 16, 20, 0, 0][(mask >> 1 & 4 | mask & 3) as usize];
    ((1_u64 << count) - 1) as u32
}

#[derive(Default)]
pub(crate) struct Breaks {
    registers: [u32; 9],
    pub(super) asids: [u32; 2],
    pub(super) matches: [u64; 2],
    /// In sequential mode, whether channel A has matched since B last did.
    is_primed: bool,
    /// A break that is taken once the instruction has finished.
    pub(crate) is_pending: bool,
    /// What has been watched lately: an address, and the bits of it that matter. A stack's guard moves at every interrupt,
    /// and this saves forgetting the interpreter's shortcuts each time.
    covered: Vec<(u32, u32)>,
}

struct Access {
    address: u32,
    size: u32,
    /// `INSTRUCTION` or `OPERAND`, with `READ` or `WRITE`.
    kind: u32,
    data: u32,
    asid: u32,
}

impl Breaks {
    pub(super) fn read(&self, offset: u32) -> u32 {
        self.registers[offset as usize / 4]
    }

    /// Tells whether there are now lines that [`Breaks::covers`] and did not before.
    pub(super) fn write(&mut self, offset: u32, value: u32) -> bool {
        self.registers[offset as usize / 4] = value;
        let watched = [0, 1].map(|channel| {
            let [address, mask, cycle] = self.channel(channel);
            let significant = !(ignored_address_bits(mask) | (LINE - 1));
            (cycle & (INSTRUCTION | OPERAND) != 0).then_some((address & significant, significant))
        });
        let has_grown = watched.iter().flatten().any(|range| !self.covered.contains(range));
        if !self.is_armed() || has_grown && self.covered.len() >= MOST_COVERED {
            self.covered.clear();
        }
        for range in watched.into_iter().flatten() {
            if !self.covered.contains(&range) {
                self.covered.push(range);
            }
        }
        has_grown
    }

    /// Whether an access to the line at `address` might match, and so must not take a shortcut.
    pub(crate) fn covers(&self, address: u32) -> bool {
        self.covered.iter().any(|&(start, significant)| address & significant == start)
    }

    fn channel(&self, channel: usize) -> [u32; 3] {
        [ADDRESS, MASK, CYCLE].map(|register| self.registers[3 * channel + register])
    }

    fn is_armed(&self) -> bool {
        (self.registers[CYCLE] | self.registers[3 + CYCLE]) & (INSTRUCTION | OPERAND) != 0
    }

    pub(crate) fn uses_dbr(&self) -> bool {
        self.registers[CONTROL] & USE_DBR != 0
    }

    fn is_match(&self, channel: usize, access: &Access) -> bool {
        let [address, mask, cycle] = self.channel(channel);
        let ignored = ignored_address_bits(mask) | (access.size - 1);
        let size = [0, 1, 2, 4, 8, 0, 0, 0][(cycle >> 4 & 4 | cycle & 3) as usize];
        let is_operand = access.kind & OPERAND != 0;
        let checks_data = is_operand && channel == 1 && self.registers[CONTROL] & MATCH_DATA != 0;
        let data_difference =
            (access.data ^ self.registers[DATA]) & !self.registers[DATA_MASK] & low_bytes(access.size);
        cycle & access.kind == access.kind
            && (address ^ access.address) & !ignored == 0
            && (mask & ANY_ASID != 0 || self.asids[channel] == access.asid)
            && (!is_operand || size == 0 || size == access.size)
            && (!checks_data || data_difference == 0)
    }

    /// Whether `access` makes `channel` break.
    fn breaks(&mut self, channel: usize, access: &Access) -> bool {
        if !self.is_match(channel, access) {
            return false;
        }
        self.matches[channel] += 1;
        if self.registers[CONTROL] & SEQUENTIAL != 0
            && !std::mem::replace(&mut self.is_primed, channel == 0) | (channel == 0)
        {
            self.registers[CONTROL] |= if channel == 0 { MATCHED[0] } else { 0 };
            return false;
        }
        self.registers[CONTROL] |= MATCHED[channel];
        true
    }
}

impl Machine {
    fn is_watching(&self, address: u32) -> bool {
        self.onchip.breaks.covers(address) && self.cpu.sr & sr::BL == 0 && !self.is_returning
    }

    pub(crate) fn watch_fetch(&mut self, address: u32) -> Result<(), Fault> {
        if !self.is_watching(address) {
            return Ok(());
        }
        let access = Access { address, size: 2, kind: INSTRUCTION | READ, data: 0, asid: self.mmu.pteh & 0xFF };
        let breaks = &mut self.onchip.breaks;
        let is_after = [0, 1].map(|channel| {
            breaks.breaks(channel, &access).then(|| breaks.registers[CONTROL] & BREAK_AFTER[channel] != 0)
        });
        if is_after.contains(&Some(false)) {
            return Err(self.raise(Exception::UserBreak));
        }
        if is_after.contains(&Some(true)) {
            self.break_afterwards();
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn watch_operand(&mut self, address: u32, size: u32, is_write: bool, data: u32) {
        self.note_access_for_debugger(address, size, is_write);
        if self.is_watching(address) {
            let kind = OPERAND | if is_write { WRITE } else { READ };
            let access = Access { address, size, kind, data, asid: self.mmu.pteh & 0xFF };
            if self.onchip.breaks.breaks(0, &access) | self.onchip.breaks.breaks(1, &access) {
                self.break_afterwards();
            }
        }
    }

    fn break_afterwards(&mut self) {
        self.onchip.breaks.is_pending = true;
        self.attend();
    }
}
