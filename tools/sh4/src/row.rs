//! A row of the table, worked out from its text at compile time.

use crate::resources::FPSCR;
use crate::timing::Timings;

pub(crate) mod flags {
    pub(crate) const LOAD: u16 = 1 << 0;
    pub(crate) const STORE: u16 = 1 << 1;
    pub(crate) const CACHE: u16 = 1 << 2;
    pub(crate) const NO_SLOT: u16 = 1 << 3;
    pub(crate) const BRANCH: u16 = 1 << 4 | NO_SLOT;
    pub(crate) const DELAYED: u16 = 1 << 5 | BRANCH;
    pub(crate) const PRIVILEGED: u16 = 1 << 6;
    /// Works on doubles when PR is set.
    pub(crate) const BY_PR: u16 = 1 << 7;
    /// Works on pairs when SZ is set.
    pub(crate) const BY_SZ: u16 = 1 << 8;
    /// Defined only while PR is clear.
    pub(crate) const SINGLE: u16 = 1 << 9;
    /// Defined only while PR is set.
    pub(crate) const DOUBLE: u16 = 1 << 10;
}

/// Which of an instruction's two register fields an operand uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    N,
    M,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    General(Role),
    Bank(Role),
    Float(Role),
    Pair(Role),
    Vector(Role),
    Indirect(Role),
    Increment(Role),
    Decrement(Role),
    Indexed(Role),
    Displaced(Role),
    GbrDisplaced,
    PcDisplaced,
    Signed,
    Unsigned,
    Label,
    /// Text that is the same in every instance, such as `r0` or `@(r0,gbr)`.
    Fixed(&'static str),
}

const OPERAND_NAMES: [(&str, Operand); 24] = [
    ("Rn", Operand::General(Role::N)),
    ("Rm", Operand::General(Role::M)),
    ("Rn_bank", Operand::Bank(Role::N)),
    ("Rm_bank", Operand::Bank(Role::M)),
    ("FRn", Operand::Float(Role::N)),
    ("FRm", Operand::Float(Role::M)),
    ("DRn", Operand::Pair(Role::N)),
    ("DRm", Operand::Pair(Role::M)),
    ("FVn", Operand::Vector(Role::N)),
    ("FVm", Operand::Vector(Role::M)),
    ("@Rn", Operand::Indirect(Role::N)),
    ("@Rm", Operand::Indirect(Role::M)),
    ("@Rn+", Operand::Increment(Role::N)),
    ("@Rm+", Operand::Increment(Role::M)),
    ("@-Rn", Operand::Decrement(Role::N)),
    ("@(r0,Rn)", Operand::Indexed(Role::N)),
    ("@(r0,Rm)", Operand::Indexed(Role::M)),
    ("@(disp,Rn)", Operand::Displaced(Role::N)),
    ("@(disp,Rm)", Operand::Displaced(Role::M)),
    ("@(disp,gbr)", Operand::GbrDisplaced),
    ("@(disp,pc)", Operand::PcDisplaced),
    ("#simm", Operand::Signed),
    ("#uimm", Operand::Unsigned),
    ("label", Operand::Label),
];

impl Operand {
    const fn named(name: &'static str) -> Operand {
        let mut index = 0;
        while index < OPERAND_NAMES.len() {
            if OPERAND_NAMES[index].0.eq_ignore_ascii_case(name) {
                return OPERAND_NAMES[index].1;
            }
            index += 1;
        }
        Operand::Fixed(name)
    }
}

/// A run of bits in an opcode, and the value that it stands for.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    shift: u8,
    width: u8,
    pub(crate) scale: u8,
    signed: bool,
}

impl Field {
    const fn find(pattern: &[u8], letter: u8) -> Field {
        let mut field = Field { shift: 0, width: 0, scale: 1, signed: false };
        let mut index = 0;
        while index < 16 {
            if pattern[index] == letter {
                field.shift = 15 - index as u8;
                field.width += 1;
            }
            index += 1;
        }
        field
    }

    pub(crate) fn is_present(self) -> bool {
        self.width != 0
    }

    pub(crate) fn range(self) -> (i32, i32) {
        let count = 1 << self.width;
        let lowest = if self.signed { -count / 2 } else { 0 };
        (lowest * i32::from(self.scale), (lowest + count - 1) * i32::from(self.scale))
    }

    pub(crate) fn insert(self, value: i32) -> Option<u16> {
        if !self.is_present() {
            return Some(0);
        }
        let (lowest, highest) = self.range();
        let scale = i32::from(self.scale);
        ((lowest..=highest).contains(&value) && value % scale == 0)
            .then(|| (((value / scale) & ((1 << self.width) - 1)) as u16) << self.shift)
    }

    pub(crate) fn extract(self, opcode: u16) -> i32 {
        let count = 1 << self.width;
        let raw = i32::from(opcode >> self.shift) & (count - 1);
        let value = if self.signed && raw >= count / 2 { raw - count } else { raw };
        value * i32::from(self.scale)
    }
}

pub(crate) struct Row {
    pub(crate) syntax: &'static str,
    pub(crate) mnemonic: &'static str,
    operands: [Operand; 3],
    operand_count: usize,
    /// The opcode with every field zero.
    pub(crate) base: u16,
    /// The bits that belong to no field.
    pub(crate) mask: u16,
    pub(crate) n: Field,
    pub(crate) m: Field,
    pub(crate) imm: Field,
    pub(crate) timings: Timings,
    pub(crate) reads: u64,
    pub(crate) writes: u64,
    flags: u16,
}

impl Row {
    pub(crate) const fn new(
        syntax: &'static str,
        pattern: &str,
        timings: Timings,
        reads: u64,
        writes: u64,
        flags: u16,
    ) -> Row {
        let pattern = pattern.as_bytes();
        let (mnemonic, mut rest) = split(syntax, b' ');
        let mut row = Row {
            syntax,
            mnemonic,
            operands: [Operand::Label; 3],
            operand_count: 0,
            base: 0,
            mask: 0,
            n: Field::find(pattern, b'n'),
            m: Field::find(pattern, b'm'),
            imm: Field::find(pattern, b'i'),
            timings,
            reads,
            writes,
            flags,
        };
        let mut index = 0;
        while index < 16 {
            row.base = row.base << 1 | (pattern[index] == b'1') as u16;
            row.mask = row.mask << 1 | pattern[index].is_ascii_digit() as u16;
            index += 1;
        }
        if row.base >> 12 == 0xF {
            row.reads |= FPSCR;
        }
        while !rest.is_empty() {
            let (name, after) = split(rest, b',');
            row.add_operand(Operand::named(name));
            rest = after;
        }
        row
    }

    const fn add_operand(&mut self, operand: Operand) {
        self.operands[self.operand_count] = operand;
        self.operand_count += 1;
        match operand {
            Operand::Pair(Role::N) => self.n.scale = 2,
            Operand::Pair(Role::M) => self.m.scale = 2,
            Operand::Vector(Role::N) => self.n.scale = 4,
            Operand::Vector(Role::M) => self.m.scale = 4,
            Operand::Displaced(_) | Operand::GbrDisplaced | Operand::PcDisplaced => {
                self.imm.scale = self.size();
            }
            Operand::Signed => self.imm.signed = true,
            Operand::Label => {
                self.imm.signed = true;
                self.imm.scale = 2;
            }
            _ => {}
        }
    }

    /// The operand size that the mnemonic's suffix names.
    pub(crate) const fn size(&self) -> u8 {
        match self.mnemonic.as_bytes() {
            [.., b'.', b'b'] => 1,
            [.., b'.', b'w'] => 2,
            _ => 4,
        }
    }

    pub(crate) fn operands(&self) -> &[Operand] {
        &self.operands[..self.operand_count]
    }

    pub(crate) fn has(&self, flag: u16) -> bool {
        self.flags & flag == flag
    }
}

/// Splits at the first `separator` outside parentheses.
const fn split(text: &'static str, separator: u8) -> (&'static str, &'static str) {
    let mut index = 0;
    let mut inside = false;
    while index < text.len() {
        match text.as_bytes()[index] {
            b'(' => inside = true,
            b')' => inside = false,
            byte if byte == separator && !inside => {
                return (text.split_at(index).0, text.split_at(index + 1).1);
            }
            _ => {}
        }
        index += 1;
    }
    (text, "")
}
