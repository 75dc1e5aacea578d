//! Loads and stores: the fast path for cache hits, and the address map behind it.

use super::cache::{RAM_ENTRIES, ccr};
use super::{Memory, PHYSICAL, is_loader_ram, is_ram, latency};
use crate::boot::LOADER_STACK;
use crate::cpu::{Exception, Fault, Freeze};
use crate::devices::{Devices, Width};
use crate::word::{Word, low_bytes};
use crate::{Machine, Rule};

/// Addresses below this are taken for a null pointer and an offset. On a console they lead to the boot ROM.
const NULL_RANGE: u32 = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
}

/// Where an address leads.
pub(super) enum Route {
    StoreQueue,
    /// The processor's own registers and arrays.
    Control(u32),
    /// An entry of the operand cache that serves as RAM.
    CacheRam(usize),
    Cached {
        physical: u32,
        is_copy_back: bool,
    },
    Uncached(u32),
}

pub(super) fn is_store_queue(address: u32) -> bool {
    address >> 26 == 0xE000_0000 >> 26
}

fn is_cache_ram(address: u32) -> bool {
    address >> 26 == 0x7C00_0000 >> 26
}

impl Memory {
    pub(super) fn cache_ram_entry(&self, address: u32) -> Option<usize> {
        let is_enabled = self.ccr & (ccr::OCE | ccr::ORA) == ccr::OCE | ccr::ORA;
        let half = address >> if self.ccr & ccr::OIX != 0 { 25 } else { 13 } & 1;
        (is_enabled && is_cache_ram(address)).then_some((half << 8 | address >> 5 & 0x7F) as usize | RAM_ENTRIES)
    }
}

impl Machine {
    /// Loads and sign-extends.
    #[inline(always)]
    pub(crate) fn load<const SIZE: u32>(&mut self, address: Word) -> Result<Word, Fault> {
        let address = self.require_defined(address, "the address of a load");
        let cache = &self.memory.operands;
        let entry = cache.entry(address);
        let value = if cache.can_read(entry, address, SIZE) {
            cache.word(entry, address).part(address, SIZE)
        } else {
            self.load_slowly(address, SIZE)?
        };
        Ok(value.sign_extended(SIZE))
    }

    #[inline(always)]
    pub(crate) fn store<const SIZE: u32>(&mut self, address: Word, value: Word) -> Result<(), Fault> {
        let address = self.require_defined(address, "the address of a store");
        let cache = &mut self.memory.operands;
        let entry = cache.entry(address);
        if cache.can_write(entry, address, SIZE) {
            cache.set(entry, address, SIZE, value);
            return Ok(());
        }
        self.store_slowly(address, SIZE, value)
    }

    pub(crate) fn load_pair(&mut self, address: Word) -> Result<[Word; 2], Fault> {
        self.require_aligned(address.value, 8, Direction::Read)?;
        Ok([self.load::<4>(address)?, self.load::<4>(address.offset(4))?])
    }

    pub(crate) fn store_pair(&mut self, address: Word, pair: [Word; 2]) -> Result<(), Fault> {
        self.require_aligned(address.value, 8, Direction::Write)?;
        self.store::<4>(address, pair[0])?;
        self.store::<4>(address.offset(4), pair[1])
    }

    #[inline(always)]
    pub(super) fn require_aligned(&mut self, address: u32, size: u32, direction: Direction) -> Result<(), Fault> {
        #[cfg(test)]
        if self.flat_memory.is_some() {
            return Ok(());
        }
        if address & (size - 1) == 0 { Ok(()) } else { Err(self.misaligned(address, size, direction)) }
    }

    #[cold]
    fn misaligned(&mut self, address: u32, size: u32, direction: Direction) -> Fault {
        let verb = if direction == Direction::Read { "read from" } else { "written to" };
        self.broke(Rule::Misaligned, format_args!("{size} bytes were {verb} {address:#010x}"));
        self.address_error(address, direction)
    }

    #[cold]
    pub(super) fn address_error(&mut self, address: u32, direction: Direction) -> Fault {
        self.mmu.note_fault(address);
        self.raise(if direction == Direction::Read { Exception::AddressRead } else { Exception::AddressWrite })
    }

    #[inline(always)]
    pub(super) fn route(&mut self, address: u32, direction: Direction) -> Result<Route, Fault> {
        let is_privileged = self.cpu.is_privileged();
        if is_store_queue(address) && (is_privileged || self.mmu.lets_users_queue()) {
            return Ok(Route::StoreQueue);
        }
        if address >> 31 != 0 && !is_privileged {
            return Err(self.address_error(address, direction));
        }
        let control = self.memory.ccr;
        let (physical, is_cacheable, is_copy_back) = match address >> 29 {
            7 => return Ok(Route::Control(address)),
            5 => (address & PHYSICAL, false, false),
            4 => (address & PHYSICAL, true, control & ccr::CB != 0),
            _ if let Some(entry) = self.memory.cache_ram_entry(address) => return Ok(Route::CacheRam(entry)),
            _ if self.mmu.is_enabled() => {
                let page = self.translate(address, direction)?;
                (page.physical, page.is_cacheable, page.is_copy_back && control & ccr::WT == 0)
            }
            _ if is_cache_ram(address) => return Ok(self.missing_cache_ram(address)),
            _ => (address & PHYSICAL, true, control & ccr::WT == 0),
        };
        Ok(if physical >> 26 == 7 {
            Route::Control(physical | !PHYSICAL)
        } else if is_cacheable && control & ccr::OCE != 0 {
            Route::Cached { physical, is_copy_back }
        } else {
            Route::Uncached(physical)
        })
    }

    #[cold]
    fn missing_cache_ram(&mut self, address: u32) -> Route {
        let role = if is_cache_ram(self.cpu.r[15].value) { ", where the stack is," } else { "" };
        let detail = format_args!("{address:#010x}{role} was used while cache RAM was disabled");
        self.broke(Rule::CacheRam, detail);
        Route::Control(address)
    }

    /// Whether the interpreter may skip the slow path the next time that it meets `address`.
    pub(super) fn allows_shortcut(&self, address: u32) -> bool {
        !self.onchip.breaks.covers(address)
            && !self.debugger.watches_line(address)
            && (address >> 29 == 4 || !self.mmu.is_enabled())
    }

    #[inline(never)]
    fn load_slowly(&mut self, address: u32, size: u32) -> Result<Word, Fault> {
        #[cfg(test)]
        if let Some(memory) = &mut self.flat_memory {
            return Ok(memory.read(address, size));
        }
        self.require_aligned(address, size, Direction::Read)?;
        let route = self.route(address, Direction::Read)?;
        self.guard_null(address, &route, "read");
        let value = match route {
            Route::StoreQueue => {
                self.broke(Rule::StoreQueue, format_args!("a store queue was read, at {address:#010x}"));
                Word::derived(0, !0)
            }
            Route::Control(address) => self.read_control(address, size),
            Route::CacheRam(entry) => self.memory.operands.word(entry, address).part(address, size),
            Route::Cached { physical, .. } => self.load_cached(address, physical, size),
            Route::Uncached(physical) => self.load_uncached(physical, size),
        };
        self.watch_operand(address, size, false, value.value);
        Ok(value)
    }

    #[inline(never)]
    fn store_slowly(&mut self, address: u32, size: u32, value: Word) -> Result<(), Fault> {
        #[cfg(test)]
        if let Some(memory) = &mut self.flat_memory {
            memory.write(address, size, value);
            return Ok(());
        }
        self.require_aligned(address, size, Direction::Write)?;
        let route = self.route(address, Direction::Write)?;
        self.guard_null(address, &route, "written");
        self.watch_operand(address, size, true, value.value);
        match route {
            Route::StoreQueue => self.write_queue(address, size, value),
            Route::Control(address) => self.write_control(address, size, value),
            Route::CacheRam(entry) => self.memory.operands.set(entry, address, size, value),
            Route::Cached { physical, is_copy_back } => self.store_cached(address, physical, size, value, is_copy_back),
            Route::Uncached(physical) => {
                if is_ram(physical) {
                    self.memory.note_bypass(physical, size, "an uncached store");
                    self.collect_reports();
                }
                self.store_uncached(physical, size, value);
            }
        }
        Ok(())
    }

    /// `tas.b` purges the line and then works on memory itself. Returns the old byte.
    #[inline(never)]
    pub(crate) fn test_and_set(&mut self, address: Word) -> Result<Word, Fault> {
        self.operate_on_line(address, super::LineOperation::Purge)?;
        let ccr = self.memory.ccr;
        if !is_cache_ram(address.value) {
            self.memory.ccr &= !ccr::OCE;
        }
        let old = self.load::<1>(address).and_then(|old| self.store::<1>(address, old | Word::new(0x80)).map(|()| old));
        self.memory.ccr = ccr;
        old
    }

    /// Waits for the bus to finish what it is doing in the background.
    pub(super) fn claim_bus(&mut self, cause: Freeze) {
        self.pipeline.freeze_until(cause, self.memory.bus_free);
    }

    pub(super) fn load_uncached(&mut self, physical: u32, size: u32) -> Word {
        self.claim_bus(Freeze::Data);
        if !is_ram(physical) {
            self.pipeline.freeze(Freeze::Data, Devices::access_cycles(physical, false).into());
            let value = self.read_device(physical, size);
            if Devices::is_register(physical) {
                self.note_poll(physical, value, self.devices.stable_until(self.cycles(), physical));
            }
            return Word::new(value);
        }
        self.pipeline.freeze(Freeze::Data, latency::UNCACHED_READ);
        let value = self.memory.ram.get(physical).part(physical, size);
        if self.memory.newest(physical).part(physical, size).value != value.value {
            let detail =
                format_args!("an uncached load read {physical:#010x}, whose newest data is still in the operand cache");
            self.broke(Rule::StaleCache, detail);
        }
        value
    }

    pub(super) fn store_uncached(&mut self, physical: u32, size: u32, value: Word) {
        self.claim_bus(Freeze::Data);
        if is_ram(physical) {
            self.guard_loader(physical);
            self.memory.bus_free = self.cycles() + latency::UNCACHED_WRITE;
            let ram = &mut self.memory.ram;
            ram.set(physical, ram.get(physical).with_part(physical, size, value));
        } else {
            let value = self.require_defined(value.part(0, size), "a value written to a device");
            self.pipeline.freeze(Freeze::Data, Devices::access_cycles(physical, true).into());
            self.note_device_write();
            self.with_devices(|devices, now, host| devices.write(now, physical, width(size), value, host));
        }
    }

    pub(super) fn read_device(&mut self, physical: u32, size: u32) -> u32 {
        self.with_devices(|devices, now, host| devices.read(now, physical, width(size), host)) & low_bytes(size)
    }

    /// The MMU may map the lowest addresses to something else, which makes them as good as any.
    #[inline(always)]
    fn guard_null(&mut self, address: u32, route: &Route, verb: &str) {
        if address < NULL_RANGE
            && matches!(*route, Route::Cached { physical, .. } | Route::Uncached(physical) if physical == address)
        {
            self.broke(Rule::NullPointer, format_args!("{address:#010x} was {verb} through a null pointer"));
        }
    }

    /// Reports a write into the loader's memory, unless it is the loader's own or a push on its stack.
    #[inline(always)]
    pub(super) fn guard_loader(&mut self, physical: u32) {
        if !is_loader_ram(physical) || self.memory.owns_loader_ram {
            return;
        }
        let stack = (LOADER_STACK - 0x2000) & PHYSICAL..=LOADER_STACK & PHYSICAL;
        let pointer = self.cpu.r[15].value & PHYSICAL;
        let is_push = stack.contains(&pointer) && (pointer - 8..*stack.end()).contains(&physical);
        if !is_push && !is_loader_ram(self.cpu.pc & PHYSICAL) {
            self.broke(Rule::LowMemory, format_args!("the program wrote to {:#010x}", physical | 1 << 31));
        }
    }
}

/// How the bus carries `size` bytes, or each part of them.
pub(crate) fn width(size: u32) -> Width {
    match size {
        1 => Width::Byte,
        2 => Width::Word,
        _ => Width::Long,
    }
}
