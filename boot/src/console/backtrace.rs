//! Walks the stack by the table that the code generator puts in the program. `docs/debugging.md` gives its layout.

use core::arch::global_asm;

use super::exception::Context;
use super::stack;

const PUSH: u32 = 0;
const POP: u32 = 1;
const SET: u32 = 2;
/// A call returns to the instruction after its delay slot.
const CALL_SIZE: u32 = 4;
const RAM_START: u32 = 0x8C00_0000;

// A code generator that does not know this version leaves the table empty.
global_asm!(
    ".if 0",
    ".section .rodata.dc_unwind.1, \"a\"",
    ".balign 4",
    ".global __dc_unwind_table",
    "__dc_unwind_table: .long 0, 0, 0",
    ".endif",
);

#[repr(C)]
struct Table {
    build: u32,
    start: u32,
    rows: [u8; 0],
}

unsafe extern "C" {
    safe static __dc_unwind_table: Table;
    safe static __stack_top: u8;
}

/// A hash of the program, which tells its ELF from those of other builds.
pub(super) fn build() -> u32 {
    __dc_unwind_table.build
}

/// In words below the caller's stack pointer.
#[derive(Clone, Copy, Default)]
struct Frame {
    depth: u32,
    /// Zero while the return address is in PR.
    return_slot: u32,
}

#[inline(never)]
fn next_number(cursor: &mut *const u8) -> u32 {
    let (mut number, mut scale) = (0_u32, 1_u32);
    loop {
        // SAFETY: the table is a whole number of rows, and then a zero.
        let byte = unsafe { cursor.read_volatile() };
        *cursor = cursor.wrapping_add(1);
        number |= u32::from(byte & 0x7F).wrapping_mul(scale);
        scale <<= 7;
        if byte < 0x80 {
            return number;
        }
    }
}

fn frame_at(address: u32) -> Option<Frame> {
    let mut cursor = (&raw const __dc_unwind_table.rows).cast::<u8>();
    let (mut start, mut frame, mut is_known) = (__dc_unwind_table.start, Frame::default(), false);
    loop {
        let row = next_number(&mut cursor);
        start = start.wrapping_add(row / 4 * 2);
        // Code also runs through the other areas, which the top three bits choose.
        if row == 0 || start << 3 > address << 3 {
            return is_known.then_some(frame);
        }
        is_known = row % 4 <= SET;
        match row % 4 {
            PUSH => frame.depth = frame.depth.wrapping_add(1),
            POP => frame.depth = frame.depth.wrapping_sub(1),
            SET => frame = Frame { depth: next_number(&mut cursor), return_slot: next_number(&mut cursor) },
            _ => {}
        }
    }
}

fn read_stack(address: u32) -> Option<u32> {
    let is_sound = address.is_multiple_of(4) && (RAM_START..(&raw const __stack_top).addr() as u32).contains(&address);
    // SAFETY: this is an aligned word of RAM.
    is_sound.then(|| unsafe { (address as *const u32).read_volatile() })
}

/// One function's place in the chain of calls.
pub(super) struct Walk {
    /// The instruction that it is at.
    pub address: u32,
    /// Whether that is where an interrupt came, and not a call.
    pub was_interrupted: bool,
    stack_pointer: u32,
    /// Zero once it says nothing about this function.
    pr: u32,
    /// The last one found, which saves searching the table at every level of a recursion.
    frame: Option<(u32, Frame)>,
}

impl Walk {
    pub fn from(context: &Context) -> Self {
        let Context { pc, pr, .. } = *context;
        Self { address: pc, was_interrupted: false, stack_pointer: context.general[15], pr, frame: None }
    }

    /// Moves to the caller, if it is known.
    pub fn go_out(&mut self) -> Option<()> {
        let interrupted = stack::interrupt_top() - size_of::<Context>();
        if self.stack_pointer as usize == interrupted && self.pr == 0 {
            // SAFETY: this is the top of the interrupt stack, where the vector has put it.
            *self = Self { was_interrupted: true, ..Self::from(unsafe { &*(interrupted as *const Context) }) };
            return Some(());
        }
        let remembered = self.frame.filter(|&(address, _)| address == self.address).map(|(_, frame)| frame);
        // Assembly, and wherever a wild jump leads, is taken for a leaf.
        let frame = remembered.or_else(|| frame_at(self.address)).unwrap_or_default();
        self.frame = Some((self.address, frame));
        self.stack_pointer = self.stack_pointer.wrapping_add(frame.depth << 2);
        let pr = core::mem::take(&mut self.pr);
        let target = match frame.return_slot {
            0 => pr,
            slot => read_stack(self.stack_pointer.wrapping_sub(slot << 2))?,
        };
        (self.address, self.was_interrupted) = (target.checked_sub(CALL_SIZE)?, false);
        Some(())
    }
}
