//! Instructions as text that the assembler reads back.

use std::fmt;

use crate::inst::{Inst, decode};
use crate::row::{Operand, Role};

/// The text of the opcode at `address`, with the targets of branches and PC-relative loads as
/// addresses. An undefined opcode comes out as a `.word`.
pub fn disassemble(opcode: u16, address: u32) -> String {
    match decode(opcode) {
        Some(inst) => inst.at(address).to_string(),
        None => format!(".word {opcode:#06x}"),
    }
}

impl Inst {
    /// Prints like the instruction itself, but with its target as an address.
    pub fn at(self, address: u32) -> impl fmt::Display {
        fmt::from_fn(move |f| self.print(f, self.target(address)))
    }

    fn print(self, f: &mut fmt::Formatter<'_>, target: Option<u32>) -> fmt::Result {
        let number = |role| if role == Role::N { self.n } else { self.m };
        let imm = self.imm;
        f.write_str(self.op.mnemonic())?;
        for (index, &operand) in self.op.row().operands().iter().enumerate() {
            f.write_str(if index == 0 { " " } else { "," })?;
            match (operand, target) {
                (Operand::Label | Operand::PcDisplaced, Some(target)) => write!(f, "{target:#x}"),
                (Operand::Label, None) => write!(f, ".{:+}", i64::from(imm) + 4),
                (Operand::PcDisplaced, None) => write!(f, "@({},pc)", i64::from(imm) + 4),
                (Operand::General(role), _) => write!(f, "r{}", number(role)),
                (Operand::Bank(role), _) => write!(f, "r{}_bank", number(role)),
                (Operand::Float(role), _) => write!(f, "fr{}", number(role)),
                (Operand::Pair(role), _) => write!(f, "dr{}", number(role)),
                (Operand::Vector(role), _) => write!(f, "fv{}", number(role)),
                (Operand::Indirect(role), _) => write!(f, "@r{}", number(role)),
                (Operand::Increment(role), _) => write!(f, "@r{}+", number(role)),
                (Operand::Decrement(role), _) => write!(f, "@-r{}", number(role)),
                (Operand::Indexed(role), _) => write!(f, "@(r0,r{})", number(role)),
                (Operand::Displaced(role), _) => write!(f, "@({imm},r{})", number(role)),
                (Operand::GbrDisplaced, _) => write!(f, "@({imm},gbr)"),
                (Operand::Signed | Operand::Unsigned, _) => write!(f, "#{imm}"),
                (Operand::Fixed(text), _) => f.write_str(text),
            }?;
        }
        Ok(())
    }
}

/// A PC-relative operand is printed as GNU as reads it: as the distance from the instruction, which
/// is taken to lie at a multiple of 4.
impl fmt::Display for Inst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, None)
    }
}
