//! Virtual and real registers, and the operands that tie them together.

use crate::lir::Class;

/// One of any number of registers, defined once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VReg {
    index: u32,
    pub class: Class,
}

impl VReg {
    pub fn new(index: usize, class: Class) -> Self {
        Self { index: index as u32, class }
    }

    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// One of the SH-4's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PReg {
    pub class: Class,
    pub number: u8,
}

impl PReg {
    /// Its bit in a set of `dc_sh4::resources`.
    pub fn resource(self) -> u64 {
        match self.class {
            Class::Int => dc_sh4::resources::general(self.number),
            Class::Float => dc_sh4::resources::float(self.number),
        }
    }
}

/// The registers in a set of resources, in order.
pub fn registers_in(set: u64) -> impl Iterator<Item = PReg> {
    let all =
        [Class::Int, Class::Float].into_iter().flat_map(|class| (0..16).map(move |number| PReg { class, number }));
    all.filter(move |register| set & register.resource() != 0)
}

pub fn resources(registers: impl IntoIterator<Item = PReg>) -> u64 {
    registers.into_iter().fold(0, |set, register| set | register.resource())
}

/// One class's part of a set of resources, with a bit for each register number.
pub fn of_class(set: u64, class: Class) -> u16 {
    (set >> PReg { class, number: 0 }.resource().trailing_zeros()) as u16
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    /// Written once the inputs have been read.
    Output,
    /// Written while inputs are still needed.
    EarlyOutput,
    /// Changed in place, starting from the value of operand 1.
    InPlace,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub register: VReg,
    pub role: Role,
    /// Where the instruction needs or leaves it, if there is no choice.
    pub pin: Option<PReg>,
}

impl Operand {
    pub fn input(register: VReg) -> Self {
        Self { register, role: Role::Input, pin: None }
    }

    pub fn output(register: VReg) -> Self {
        Self { register, role: Role::Output, pin: None }
    }

    pub fn pinned(self, pin: PReg) -> Self {
        Self { pin: Some(pin), ..self }
    }

    pub fn is_input(&self) -> bool {
        self.role == Role::Input
    }
}
