//! One step: a breakpoint wherever the next instruction is, with interrupts held back meanwhile.

use dc_gdb::{Registers, instruction};

use super::super::exception::Context;
use super::memory;

const INTERRUPT_MASK: u32 = 0xF0;

pub(super) struct Step {
    pub target: u32,
    /// The program's own mask, while it is replaced.
    mask: Option<u32>,
}

impl Step {
    /// There is none where no breakpoint could end it.
    pub fn begin(registers: &Registers, context: &mut Context) -> Option<Self> {
        let mut bytes = [0; 4];
        memory::read(context.pc, &mut bytes);
        let (opcode, following) = (u16::from_le_bytes([bytes[0], bytes[1]]), u16::from_le_bytes([bytes[2], bytes[3]]));
        let slot = instruction::has_delay_slot(opcode).then_some(following);
        let mut target = instruction::next_address(opcode, registers);
        // A breakpoint on a branch to itself would keep its slot from ever running, so such a loop is one step. So is a
        // call into the loader.
        let is_tight_loop = target == context.pc && matches!(opcode >> 8, 0x8D | 0x8F);
        if is_tight_loop || opcode & 0xF0FF == 0x400B && !memory::can_break_at(target) {
            target = context.pc.wrapping_add(4);
        }
        if !memory::can_break_at(target) {
            return None;
        }
        let would_notice = slot.into_iter().chain([opcode]).any(instruction::depends_on_interrupt_mask);
        let mask = (!would_notice).then_some(context.sr & INTERRUPT_MASK);
        context.sr |= mask.map_or(0, |_| INTERRUPT_MASK);
        Some(Self { target, mask })
    }

    pub fn restore_mask(&mut self, context: &mut Context) {
        if let Some(mask) = self.mask.take() {
            context.sr = context.sr & !INTERRUPT_MASK | mask;
        }
    }
}
