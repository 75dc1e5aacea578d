//! The operand cache at work: misses, write-backs and the cache instructions.

use super::access::{Direction, Route, is_store_queue};
use super::cache::OperandLine;
use super::{LINE, burst, is_loader_ram, is_ram, latency};
use crate::cpu::{Fault, Freeze};
use crate::devices::Devices;
use crate::word::Word;
use crate::{Machine, Rule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineOperation {
    Invalidate,
    WriteBack,
    Purge,
}

impl Machine {
    pub(super) fn load_cached(&mut self, address: u32, physical: u32, size: u32) -> Word {
        if self.is_cached_register(address, physical) {
            return self.load_uncached(physical, size);
        }
        let entry = self.memory.operands.entry(address);
        if !self.memory.operands.holds(entry, physical) {
            self.counts.read_misses += 1;
            self.claim_bus(Freeze::Data);
            self.pipeline.freeze(Freeze::Data, latency::READ_MISS);
            self.fill(entry, physical);
        }
        let OperandLine { stale, writer, ready, .. } = self.memory.operands.lines[entry];
        self.pipeline.freeze_until(Freeze::Data, ready);
        if stale >> (address % LINE / 4) & 1 != 0 {
            let detail =
                format_args!("{address:#010x} was read from the operand cache, but {writer} has changed it in RAM");
            self.broke(Rule::StaleCache, detail);
        } else if stale == 0 && self.allows_shortcut(address) {
            self.memory.operands.allow_reads(entry, address);
        }
        self.memory.operands.word(entry, address).part(address, size)
    }

    pub(super) fn store_cached(&mut self, address: u32, physical: u32, size: u32, value: Word, is_copy_back: bool) {
        if self.is_cached_register(address, physical) {
            return self.store_uncached(physical, size, value);
        }
        let entry = self.memory.operands.entry(address);
        let is_hit = self.memory.operands.holds(entry, physical);
        self.memory.code.suspect(physical);
        if !is_copy_back {
            if is_hit {
                self.memory.operands.set(entry, address, size, value);
            }
            return self.store_uncached(physical, size, value);
        }
        self.guard_loader(physical);
        // The bus would object only when the line is evicted, in some innocent function, or never.
        if !is_ram(physical) && !Devices::takes_writes(physical) {
            let detail = format_args!("{address:#010x} was written, where there is no RAM: it may be a wild pointer");
            self.broke(Rule::Unmodelled, detail);
        }
        if !is_hit {
            self.counts.write_misses += 1;
            self.claim_bus(Freeze::Data);
            // The measured freeze includes writing back the line that this one replaces.
            self.fill(entry, physical);
            self.pipeline.freeze(Freeze::Data, latency::WRITE_MISS);
        }
        let OperandLine { stale, writer, ready, .. } = self.memory.operands.lines[entry];
        self.pipeline.freeze_until(Freeze::Data, ready);
        if stale != 0 {
            let detail = format_args!(
                "{address:#010x} was written, in a cached line that will overwrite what {writer} has put in RAM"
            );
            self.broke(Rule::StaleCache, detail);
        } else if self.allows_shortcut(address) && !is_loader_ram(physical) {
            self.memory.operands.allow_reads(entry, address);
            self.memory.operands.allow_writes(entry, address);
        }
        self.memory.operands.lines[entry].is_dirty = true;
        self.memory.operands.set(entry, address, size, value);
    }

    fn is_cached_register(&mut self, address: u32, physical: u32) -> bool {
        let is_register = !is_ram(physical) && Devices::is_register(physical);
        if is_register {
            let detail = format_args!("the register at {address:#010x} was accessed through the cache");
            self.broke(Rule::RegisterAccess, detail);
        }
        is_register
    }

    /// Gives `entry` to another line, whose data the caller supplies.
    fn replace(&mut self, entry: usize, physical: u32) {
        self.write_back(entry);
        let cache = &mut self.memory.operands;
        cache.forget_shortcut(entry);
        cache.lines[entry] = OperandLine { physical: physical / LINE * LINE, is_valid: true, ..OperandLine::default() };
    }

    fn fill(&mut self, entry: usize, physical: u32) {
        self.replace(entry, physical);
        self.memory.operands.data[entry] = self.read_line(physical, Freeze::Data);
    }

    pub(super) fn read_line(&mut self, physical: u32, cause: Freeze) -> [Word; 8] {
        if is_ram(physical) {
            return self.memory.ram.line(physical);
        }
        self.pipeline.freeze(cause, Devices::access_cycles(physical, false).into());
        std::array::from_fn(|word| Word::new(self.read_device(physical / LINE * LINE + 4 * word as u32, 4)))
    }

    /// Cleans a dirty line, in the background.
    pub(super) fn write_back(&mut self, entry: usize) {
        let cache = &mut self.memory.operands;
        let OperandLine { physical, is_valid: true, is_dirty: true, .. } = cache.lines[entry] else { return };
        (cache.lines[entry].is_dirty, cache.lines[entry].stale) = (false, 0);
        cache.forget_shortcut(entry);
        let data = cache.data[entry];
        self.write_line(physical, &data);
    }

    pub(super) fn write_line(&mut self, physical: u32, data: &[Word; 8]) {
        self.memory.bus_free = self.memory.bus_free.max(self.cycles()) + latency::BURST;
        if is_ram(physical) {
            self.memory.ram.set_line(physical, data);
        } else {
            self.note_device_write();
            self.with_devices(|devices, now, host| devices.write_burst(now, physical, &burst(data), host));
        }
    }

    #[inline(never)]
    pub(crate) fn prefetch(&mut self, address: Word) -> Result<(), Fault> {
        if is_store_queue(address.value) {
            let address = self.require_defined(address, "the address of a store queue's `pref`");
            return self.send_queue(address);
        }
        let entry = self.memory.operands.entry(address.value);
        if self.memory.operands.can_read(entry, address.value, 1) {
            return Ok(());
        }
        // A prefetch of an address that a load could not read does nothing.
        let route = self.route(address.value, Direction::Read);
        self.exception = None;
        if let Ok(Route::Cached { physical, .. }) = route
            && is_ram(physical)
            && !self.memory.operands.holds(entry, physical)
        {
            self.claim_bus(Freeze::Data);
            let ready = self.cycles() + latency::READ_MISS;
            self.memory.bus_free = ready;
            self.fill(entry, physical);
            self.memory.operands.lines[entry].ready = ready;
        }
        Ok(())
    }

    /// `movca.l`: on a miss, takes the line without reading it.
    #[inline(never)]
    pub(crate) fn allocate_and_store(&mut self, address: Word, value: Word) -> Result<(), Fault> {
        #[cfg(test)]
        if self.flat_memory.is_some() {
            return self.store::<4>(address, value);
        }
        self.require_aligned(address.value, 4, Direction::Write)?;
        let entry = self.memory.operands.entry(address.value);
        if let Route::Cached { physical, is_copy_back: true } = self.route(address.value, Direction::Write)?
            && !self.memory.operands.holds(entry, physical)
        {
            if self.memory.operands.lines[entry].is_dirty {
                self.claim_bus(Freeze::Data);
            }
            self.replace(entry, physical);
            self.memory.operands.spoil(entry);
        }
        self.store::<4>(address, value)
    }

    #[inline(never)]
    pub(crate) fn operate_on_line(&mut self, address: Word, operation: LineOperation) -> Result<(), Fault> {
        #[cfg(test)]
        if self.flat_memory.is_some() {
            return Ok(());
        }
        let address = self.require_defined(address, "the address of a cache operation");
        let direction = if operation == LineOperation::Invalidate { Direction::Write } else { Direction::Read };
        let entry = self.memory.operands.entry(address);
        if let Route::Cached { physical, .. } = self.route(address, direction)?
            && self.memory.operands.holds(entry, physical)
        {
            if operation != LineOperation::Invalidate && self.memory.operands.lines[entry].is_dirty {
                self.claim_bus(Freeze::Data);
                self.write_back(entry);
            }
            if operation != LineOperation::WriteBack {
                self.memory.operands.invalidate(entry);
            }
        }
        Ok(())
    }
}
