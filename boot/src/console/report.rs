//! The registers and backtrace of a crash.
//!
//! This avoids `core::fmt`, so that it needs little stack and trusts little of a program that has gone wrong.

use dc_hal::crash::write;

use super::backtrace::{self, Walk};
use super::exception::Context;

/// With five to a line, they fit on the screen.
const MAX_ENTRIES: u32 = 40;

/// Writes `label`, and `value` in hexadecimal.
#[inline(never)]
pub(super) fn write_word(label: &[u8], mut value: u32, separator: u8) {
    write(label);
    // A slice stops the loop from being unrolled.
    let mut text = [separator; 9];
    for digit in core::hint::black_box(&mut text[..8]) {
        value = value.rotate_left(4);
        *digit = b"0123456789abcdef"[value as usize & 15];
    }
    write(&text);
}

pub(super) fn write_state(context: &Context) {
    write_registers(b"pc pr sr fps", &[context.pc, context.pr, context.sr, context.fpscr]);
    write_registers(b"r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10r11r12r13r14r15", &context.general);
    write_word(b"backtrace of build ", backtrace::build(), b'\n');
    write_backtrace(context);
}

/// Four to a line. Each name takes three characters.
#[inline(never)]
fn write_registers(names: &[u8], values: &[u32]) {
    for (index, (name, &value)) in names.as_chunks::<3>().0.iter().zip(values).enumerate() {
        write(name);
        write_word(b" 0x", value, if index % 4 == 3 { b'\n' } else { b' ' });
    }
}

/// `!` marks where an interrupt came, and `*` a call that repeats.
fn write_backtrace(context: &Context) {
    let (mut walk, mut entries, mut repeats) = (Walk::from(context), 0, 0_u32);
    loop {
        let (address, was_interrupted) = (walk.address, walk.was_interrupted);
        let has_caller = walk.go_out().is_some();
        if has_caller && walk.address == address && !walk.was_interrupted {
            repeats += 1;
            continue;
        }
        entries += 1;
        let mark = if repeats > 0 { b'*' } else { b' ' };
        write(&[if was_interrupted { b'!' } else { mark }]);
        write_word(b"0x", address, if entries % 5 == 0 || !has_caller { b'\n' } else { b' ' });
        repeats = 0;
        if !has_caller {
            return;
        } else if entries == MAX_ENTRIES {
            return write(b" ...\n");
        }
    }
}
