//! Instruction fetch.

use super::access::Direction;
use super::cache::{CodeLine, ccr};
use super::{LINE, PHYSICAL, RAM_SIZE, is_ram, latency};
use crate::boot::{BIOS_SIZE, LOADER_RETURN};
use crate::cpu::{Fault, Freeze};
use crate::word::Word;
use crate::{Machine, Rule};

impl Machine {
    #[inline(always)]
    pub(crate) fn fetch(&mut self, address: u32) -> Result<u16, Fault> {
        match self.memory.code.shortcut(address) {
            Some(opcode) => Ok(opcode),
            None => self.fetch_slowly(address),
        }
    }

    #[inline(never)]
    fn fetch_slowly(&mut self, address: u32) -> Result<u16, Fault> {
        #[cfg(test)]
        if let Some(memory) = &self.flat_memory {
            return Ok(memory.fetch(address));
        }
        self.watch_fetch(address)?;
        if let Some(opcode) = self.fetch_from_bios(address) {
            return Ok(opcode);
        }
        let (physical, is_cacheable) = self.locate_code(address)?;
        if self.memory.settling > 0 {
            self.memory.settling -= 1;
            if address >> 29 != 5 {
                self.memory.settling = 0;
                let detail = format_args!("the program left P2 within eight instructions of changing a cache");
                self.broke(Rule::CacheControl, detail);
            }
        }
        let opcode = if is_cacheable && self.memory.ccr & ccr::ICE != 0 {
            let entry = self.memory.code.entry(address);
            let line = self.memory.code.lines[entry];
            if !line.is_valid || line.physical != physical / LINE * LINE {
                self.fill_code(entry, physical);
            }
            if !self.memory.code.lines[entry].is_suspect {
                // The slot of an `rte` may be fetched with a privilege that then ends.
                if self.allows_shortcut(address) && !self.is_returning {
                    self.memory.code.allow_fetches(entry, address);
                }
                return Ok(self.memory.code.opcode(entry, address));
            }
            self.memory.code.opcode(entry, address)
        } else {
            if address.is_multiple_of(4) {
                self.claim_bus(Freeze::Fetch);
                self.pipeline.freeze(Freeze::Fetch, latency::UNCACHED_FETCH);
            }
            self.memory.ram.get(physical).part(physical, 2).value as u16
        };
        self.check_opcode(physical, opcode);
        if self.stop.is_some() { Err(Fault) } else { Ok(opcode) }
    }

    /// The physical address of code, which must be in RAM, and whether it may be cached.
    fn locate_code(&mut self, address: u32) -> Result<(u32, bool), Fault> {
        if !address.is_multiple_of(2) {
            self.broke(Rule::Misaligned, format_args!("the program jumped to {address:#010x}"));
        }
        let is_allowed = address >> 31 == 0 || self.cpu.is_privileged() || self.is_returning;
        if !address.is_multiple_of(2) || !is_allowed || address >> 29 == 7 {
            return Err(self.address_error(address, Direction::Read));
        }
        let (physical, is_cacheable) = match address >> 29 {
            4 | 5 => (address & PHYSICAL, address >> 29 == 4),
            _ if self.mmu.is_enabled() => {
                self.translate(address, Direction::Read).map(|page| (page.physical, page.is_cacheable))?
            }
            _ => (address & PHYSICAL, true),
        };
        if self.runs_loader(address) {
            return Err(Fault);
        }
        if is_ram(physical)
            && (physical % RAM_SIZE >= BIOS_SIZE || self.memory.owns_loader_ram && address != LOADER_RETURN)
        {
            return Ok((physical, is_cacheable));
        }
        if address == LOADER_RETURN {
            self.exit(self.cpu.r[0].value as i32);
        } else {
            let place =
                if is_ram(physical) { "which is the BIOS's: there is none here" } else { "which is not in RAM" };
            self.insist(Rule::Unmodelled, format_args!("the program jumped to {address:#010x}, {place}"));
        }
        Err(Fault)
    }

    fn fill_code(&mut self, entry: usize, physical: u32) {
        self.counts.instruction_misses += 1;
        self.claim_bus(Freeze::Fetch);
        self.pipeline.freeze(Freeze::Fetch, latency::INSTRUCTION_MISS);
        let memory = &mut self.memory;
        let words = memory.ram.line(physical);
        memory.code.data[entry] = std::array::from_fn(|n| (words[n / 2].value >> (n % 2 * 16)) as u16);
        let dirty_copy = memory.operands.find_dirty(physical);
        if let Some(copy) = dirty_copy {
            // The next store must take the slow path, which tells this cache.
            memory.operands.forget_shortcut(copy);
        }
        let is_suspect = dirty_copy.is_some() || words.iter().any(|word| word.undefined != 0);
        memory.code.set_line(entry, CodeLine { physical: physical / LINE * LINE, is_valid: true, is_suspect });
    }

    fn check_opcode(&mut self, physical: u32, opcode: u16) {
        let newest = self.memory.newest(physical).part(physical, 2);
        if newest.undefined != 0 {
            self.broke(Rule::Uninitialized, format_args!("the program ran into memory that holds no code"));
        } else if newest != Word::new(opcode.into()) {
            let pc = self.cpu.pc;
            let [old, new] = [opcode, newest.value as u16].map(|opcode| dc_sh4::disassemble(opcode, pc));
            self.broke(Rule::StaleCode, format_args!("`{old}` ran where `{new}` had been written"));
        }
    }
}
