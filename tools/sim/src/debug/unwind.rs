//! Finding a function's caller, by `.debug_frame`.

use gimli::{BaseAddresses, CfaRule, DebugFrame, FrameDescriptionEntry, RegisterRule, UnwindContext, UnwindSection};

use super::Reader;
use crate::cpu::Registers;
use crate::memory::Memory;
use crate::word::Word;

const STACK_POINTER: usize = 15;
/// PR's number in DWARF.
const RETURN_ADDRESS: usize = 17;

/// What is known of the registers in one frame, by their DWARF numbers.
#[derive(Clone, Copy)]
pub(super) struct FrameRegisters([Option<u32>; RETURN_ADDRESS + 1]);

fn known(word: Word) -> Option<u32> {
    (word.undefined == 0).then_some(word.value)
}

impl FrameRegisters {
    pub(super) fn of(cpu: &Registers) -> FrameRegisters {
        FrameRegisters(std::array::from_fn(|number| match number {
            RETURN_ADDRESS => known(cpu.pr),
            _ => cpu.r.get(number).copied().and_then(known),
        }))
    }

    /// Takes PR, which says nothing about the frames further out.
    pub(super) fn take_return_address(&mut self) -> Option<u32> {
        self.0[RETURN_ADDRESS].take()
    }
}

#[derive(Default)]
pub(super) struct FrameTable {
    section: Option<DebugFrame<Reader>>,
    /// In the order of their addresses.
    entries: Vec<FrameDescriptionEntry<Reader>>,
}

impl FrameTable {
    pub(super) fn new(data: Reader) -> FrameTable {
        let mut section = DebugFrame::from(data);
        section.set_address_size(4);
        let bases = BaseAddresses::default();
        let mut entries = Vec::new();
        let mut reader = section.entries(&bases);
        while let Ok(Some(entry)) = reader.next() {
            if let gimli::CieOrFde::Fde(partial) = entry {
                entries.extend(partial.parse(DebugFrame::cie_from_offset));
            }
        }
        entries.sort_by_key(FrameDescriptionEntry::initial_address);
        FrameTable { section: Some(section), entries }
    }

    /// The registers as they will be when the function that is at `address` returns.
    pub(super) fn unwind(&self, address: u32, registers: &FrameRegisters, memory: &Memory) -> Option<FrameRegisters> {
        let index = self.entries.partition_point(|entry| entry.initial_address() <= address.into());
        let entry = &self.entries[index.checked_sub(1)?];
        let mut context = UnwindContext::new();
        let row = entry
            .unwind_info_for_address(self.section.as_ref()?, &BaseAddresses::default(), &mut context, address.into())
            .ok()?;
        let read = |register: gimli::Register| *registers.0.get(usize::from(register.0))?;
        let &CfaRule::RegisterAndOffset { register, offset } = row.cfa() else { return None };
        let frame_address = read(register)?.wrapping_add(offset as u32);
        let mut caller = *registers;
        for (register, rule) in row.registers() {
            if let Some(value) = caller.0.get_mut(usize::from(register.0)) {
                *value = match *rule {
                    RegisterRule::SameValue => *value,
                    RegisterRule::Offset(offset) => {
                        memory.peek(frame_address.wrapping_add(offset as u32)).and_then(known)
                    }
                    RegisterRule::Register(other) => read(other),
                    _ => None,
                };
            }
        }
        caller.0[STACK_POINTER] = Some(frame_address);
        Some(caller)
    }
}
