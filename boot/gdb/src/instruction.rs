//! What stepping needs to know about an instruction.

use crate::Registers;

/// An opcode that is illegal on every SH-4. Unlike `trapa`, it leaves the saved PC at the instruction itself.
pub const BREAKPOINT: u16 = 0xFFFD;

/// Whether the instruction that follows `opcode` runs as part of it.
pub fn has_delay_slot(opcode: u16) -> bool {
    matches!(opcode >> 8, 0xA0..=0xBF | 0x8D | 0x8F)
        || matches!(opcode & 0xF0FF, 0x0003 | 0x0023 | 0x400B | 0x402B)
        || matches!(opcode, 0x000B | 0x002B)
}

/// Whether `opcode` would notice that interrupts had been masked behind the program's back.
pub fn depends_on_interrupt_mask(opcode: u16) -> bool {
    const SLEEP: u16 = 0x001B;
    const RTE: u16 = 0x002B;
    const SR_TRANSFERS: [u16; 4] = [0x0002, 0x4003, 0x4007, 0x400E];
    opcode == SLEEP || opcode == RTE || SR_TRANSFERS.contains(&(opcode & 0xF0FF))
}

/// Where the program will be after `opcode`, which is at PC, and its delay slot.
pub fn next_address(opcode: u16, registers: &Registers) -> u32 {
    let pc = registers[Registers::PC];
    let relative = |offset: i32| pc.wrapping_add(4).wrapping_add_signed(offset);
    let named = registers[usize::from(opcode >> 8 & 15)];
    match (opcode >> 8, opcode & 0xFF) {
        // bt, bf, bt/s, bf/s
        (high @ (0x89 | 0x8B | 0x8D | 0x8F), _) if (registers[Registers::SR] & 1 == 1) == (high & 2 == 0) => {
            relative(2 * i32::from(opcode as i8))
        }
        (0x8D | 0x8F, _) => relative(0),
        // bra, bsr
        (0xA0..=0xBF, _) => relative(i32::from((opcode << 4) as i16 >> 3)),
        // bsrf, braf
        (0x00..=0x0F, 0x03 | 0x23) => relative(named as i32),
        // jsr, jmp
        (0x40..=0x4F, 0x0B | 0x2B) => named,
        // rts, rte
        (0x00, 0x0B) => registers[Registers::PR],
        (0x00, 0x2B) => registers[Registers::SPC],
        _ => pc.wrapping_add(2),
    }
}
