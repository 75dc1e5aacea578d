//! Blocks of 32-bit registers, described by tables.

use std::ops::{Index, IndexMut};

use super::bus::Signals;
use crate::Rule;

/// What a program may do with a register. The masks are the bits that a write keeps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    ReadOnly,
    WriteOnly(u32),
    ReadWrite(u32),
    /// An address or length of DMA, which must be a multiple of 32.
    Aligned(u32),
}

pub(super) struct Register {
    pub name: &'static str,
    pub address: u32,
    pub access: Access,
    pub initial: u32,
}

/// Defines a constant for each register's address, and a table of them all: `NAME address access, initial value;`.
macro_rules! registers {
    ($table:ident: $($visibility:vis $name:ident $address:literal $access:expr, $initial:expr;)+) => {
        $($visibility const $name: u32 = $address;)+

        pub(super) const $table: &[$crate::devices::registers::Register] = {
            use $crate::devices::registers::{Access::*, Register};
            &[$(Register { name: stringify!($name), address: $name, access: $access, initial: $initial }),+]
        };
    };
}
pub(super) use registers;

/// The values of one table's registers, indexed by address.
#[derive(Clone)]
pub(super) struct Registers {
    base: u32,
    slots: Vec<(Option<&'static Register>, u32)>,
}

impl Registers {
    /// `table` is in order of address.
    pub fn new(table: &'static [Register]) -> Registers {
        let base = table[0].address;
        let mut slots = Vec::new();
        for register in table {
            slots.resize((register.address - base) as usize / 4, (None, 0));
            slots.push((Some(register), register.initial));
        }
        Registers { base, slots }
    }

    pub fn describe(&self, address: u32) -> Option<&'static Register> {
        self.slots.get(address.wrapping_sub(self.base) as usize / 4)?.0
    }

    pub fn name(&self, address: u32) -> &'static str {
        self.describe(address).map_or("a register", |register| register.name)
    }

    /// A read by the program.
    pub fn read(&self, address: u32, signals: &mut Signals) -> u32 {
        match self.describe(address) {
            None => signals.unmodelled_read(address),
            Some(Register { access: Access::WriteOnly(_), name, .. }) => {
                signals.broken(Rule::RegisterAccess, format!("{name} ({address:#010x}) cannot be read"));
                0
            }
            Some(_) => self[address],
        }
    }

    /// A write by the program. Gives the old value if the register took it.
    pub fn write(&mut self, address: u32, value: u32, signals: &mut Signals) -> Option<u32> {
        let Some(Register { name, access, .. }) = self.describe(address) else {
            signals.unmodelled_write(address, value);
            return None;
        };
        let (Access::WriteOnly(mask) | Access::ReadWrite(mask) | Access::Aligned(mask)) = *access else {
            signals.broken(Rule::RegisterAccess, format!("{name} ({address:#010x}) cannot be written"));
            return None;
        };
        if matches!(access, Access::Aligned(_)) && !value.is_multiple_of(32) {
            signals.broken(Rule::DmaSetup, format!("{name} was set to {value:#x}, which is not a multiple of 32"));
        }
        Some(std::mem::replace(&mut self[address], value & mask))
    }
}

impl Index<u32> for Registers {
    type Output = u32;

    fn index(&self, address: u32) -> &u32 {
        &self.slots[(address - self.base) as usize / 4].1
    }
}

impl IndexMut<u32> for Registers {
    fn index_mut(&mut self, address: u32) -> &mut u32 {
        &mut self.slots[(address - self.base) as usize / 4].1
    }
}
