//! Call-frame information.

use crate::abi::STACK_POINTER;
use crate::expand::DWARF_PR;
use crate::link::Placement;
use crate::program::Program;
use gimli::write::{Address, CallFrameInstruction, CommonInformationEntry, FrameDescriptionEntry, FrameTable};
use gimli::{Encoding, Format, Register};

pub fn table(program: &Program, placement: &Placement) -> FrameTable {
    let encoding = Encoding { format: Format::Dwarf32, version: 1, address_size: 4 };
    let mut common = CommonInformationEntry::new(encoding, 2, -4, Register(DWARF_PR));
    common.add_instruction(CallFrameInstruction::Cfa(Register(STACK_POINTER.into()), 0));
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for (part, &address) in program.parts.iter().zip(&placement.addresses).filter(|(part, _)| part.has_known_frames()) {
        let mut entry = FrameDescriptionEntry::new(Address::Constant(address), part.atom.size);
        for (offset, instruction) in &part.atom.unwind {
            entry.add_instruction(*offset, instruction.clone());
        }
        table.add_fde(common, entry);
    }
    table
}
