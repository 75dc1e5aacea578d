//! The top of the address space: CCR, the arrays of the caches and the TLB, and the way to the
//! on-chip modules.

use super::cache::{CODE_ENTRIES, CodeLine, OPERAND_ENTRIES, RAM_ENTRIES, ccr};
use super::{LINE, PHYSICAL};
use crate::word::Word;
use crate::{Machine, Rule};

const TAG: u32 = PHYSICAL & !0x3FF;
const VALID: u32 = 1;
const DIRTY: u32 = 2;
/// Set in an address, this makes a write apply only if its tag matches.
const ASSOCIATIVE: u32 = 8;
const SETTLING_INSTRUCTIONS: u32 = 8;

/// The top bytes of the arrays' addresses.
const CODE_ADDRESSES: u32 = 0xF0;
const CODE_DATA: u32 = 0xF1;
const OPERAND_ADDRESSES: u32 = 0xF4;
const OPERAND_DATA: u32 = 0xF5;
const TLB_ADDRESSES: u32 = 0xF6;
const TLB_DATA: u32 = 0xF7;

fn is_array(address: u32) -> bool {
    let is_pcmcia_array = address >> 23 == TLB_DATA << 1 | 1;
    matches!(address >> 24, CODE_ADDRESSES | CODE_DATA | OPERAND_ADDRESSES..=TLB_DATA) && !is_pcmcia_array
}

impl Machine {
    pub(super) fn read_control(&mut self, address: u32, size: u32) -> Word {
        if !is_array(address) {
            return self.read_onchip(address, size);
        }
        self.check_array_access(address, size);
        let (code, operands) = (&self.memory.code, &self.memory.operands);
        let entry = (address / LINE) as usize;
        Word::new(match address >> 24 {
            CODE_ADDRESSES => {
                let line = code.lines[entry % CODE_ENTRIES];
                line.physical & TAG | u32::from(line.is_valid)
            }
            CODE_DATA => {
                let [low, high] = [address, address + 2].map(|half| u32::from(code.opcode(entry % CODE_ENTRIES, half)));
                high << 16 | low
            }
            OPERAND_ADDRESSES => {
                let line = operands.lines[entry % OPERAND_ENTRIES];
                line.physical & TAG | (u32::from(line.is_dirty) * DIRTY) | u32::from(line.is_valid)
            }
            OPERAND_DATA => return operands.word(entry % OPERAND_ENTRIES, address),
            _ => self.mmu.read_array(address),
        })
    }

    pub(super) fn write_control(&mut self, address: u32, size: u32, word: Word) {
        if !is_array(address) {
            return self.write_onchip(address, size, word.part(0, size));
        }
        self.check_array_access(address, size);
        let entry = (address / LINE) as usize;
        if address >> 24 == OPERAND_DATA {
            return self.memory.operands.set(entry % OPERAND_ENTRIES, address, 4, word);
        }
        let value = self.require_defined(word, "a value written to a cache's or the TLB's array");
        let physical = value & TAG | address & 0x3E0;
        let (is_valid, is_associative) = (value & VALID != 0, address & ASSOCIATIVE != 0);
        match address >> 24 {
            CODE_ADDRESSES => {
                let old = self.memory.code.lines[entry % CODE_ENTRIES];
                if !is_associative || old.is_valid && old.physical == physical {
                    self.memory.code.set_line(entry % CODE_ENTRIES, CodeLine { physical, is_valid, is_suspect: true });
                }
            }
            CODE_DATA => {
                let (code, half) = (&mut self.memory.code, (address % LINE / 4 * 2) as usize);
                code.data[entry % CODE_ENTRIES][half..half + 2].copy_from_slice(&[value as u16, (value >> 16) as u16]);
            }
            OPERAND_ADDRESSES => {
                let entry = entry % OPERAND_ENTRIES;
                if !is_associative || self.memory.operands.holds(entry, physical) {
                    self.write_back(entry);
                    self.memory.operands.invalidate(entry);
                    let line = &mut self.memory.operands.lines[entry];
                    (line.physical, line.is_valid, line.is_dirty) =
                        (physical, is_valid, is_valid && value & DIRTY != 0);
                }
            }
            _ => self.mmu.write_array(address, value),
        }
    }

    fn check_array_access(&mut self, address: u32, size: u32) {
        if size != 4 {
            self.broke(Rule::RegisterAccess, format_args!("the array at {address:#010x} takes only 32-bit accesses"));
        }
        if address >> 24 < TLB_ADDRESSES {
            self.require_p2("a cache's array was accessed");
        }
    }

    fn require_p2(&mut self, what: &str) {
        if self.cpu.pc >> 29 == 5 {
            self.memory.settling = SETTLING_INSTRUCTIONS;
        } else {
            self.broke(Rule::CacheControl, format_args!("{what} by code outside P2"));
        }
        self.memory.code.forget_shortcuts();
    }

    pub(crate) fn write_ccr(&mut self, value: u32) {
        self.require_p2("CCR was written");
        let memory = &mut self.memory;
        let has_ram = |ccr: u32| ccr & (ccr::OCE | ccr::ORA) == ccr::OCE | ccr::ORA;
        for entry in 0..OPERAND_ENTRIES {
            let changes_role = entry & RAM_ENTRIES != 0 && has_ram(value) != has_ram(memory.ccr);
            if changes_role && value & ccr::ORA != memory.ccr & ccr::ORA {
                memory.operands.spoil(entry);
            }
            if changes_role || value & ccr::OCI != 0 {
                memory.operands.invalidate(entry);
            }
        }
        if value & ccr::ICI != 0 {
            memory.code.lines.fill(CodeLine::default());
        }
        memory.operands.was_invalidated |= value & ccr::OCI != 0;
        memory.code.was_invalidated |= value & ccr::ICI != 0;
        memory.ccr = value & ccr::STORED;
        memory.operands.configure(value);
        memory.code.configure(value);
        memory.forget_shortcuts();
        if value & ccr::OCE != 0 && !memory.operands.was_invalidated
            || value & ccr::ICE != 0 && !memory.code.was_invalidated
        {
            let detail = format_args!("CCR = {value:#06x} enabled a cache that may still hold the loader's lines");
            self.broke(Rule::CacheControl, detail);
        }
    }
}
