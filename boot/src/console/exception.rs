//! Where the vectors lead: interrupts go to their handlers, and anything else is reported as a fault.
//!
//! The report avoids `core::fmt`, so that it needs little stack and trusts little of a program that has gone wrong.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicBool, Ordering};

use dc_hal::console::write;
use dc_hal::system;

use super::stack::{self, Break, Stack};
use super::{FAULT_EXIT_CODE, exit};

const TEA: usize = 0xFF00_000C;
const EXPEVT: usize = 0xFF00_0024;
const USER_BREAK: u32 = 0x1E0;

pub(super) const FAULT_STACK_SIZE: usize = 4 * 1024;

// The vectors never use the program's stack pointer. If that were what had gone wrong, a second fault before SR.BL is
// cleared would reset the console.
pub(super) static mut FAULT_STACK: MaybeUninit<[u64; FAULT_STACK_SIZE / 8]> = MaybeUninit::uninit();

/// The interrupted code's registers, as `vectors.s` pushes them.
#[repr(C, align(8))]
pub(super) struct Context {
    float_banks: [[u32; 16]; 2],
    fpscr: u32,
    fpul: u32,
    macl: u32,
    mach: u32,
    gbr: u32,
    pr: u32,
    sr: u32,
    pc: u32,
    general: [u32; 16],
}

pub(super) extern "C" fn on_interrupt(context: &mut Context) {
    if let Some(stack) = stack::patrol(context.general[15]) {
        report_overflow(stack, context);
    }
    Stack::Interrupt.watch();
    // SAFETY: this is the interrupt vector.
    if let Err(code) = unsafe { system::dispatch(&mut context.pc) } {
        report("interrupt without a handler, INTEVT", code, context);
    }
    Stack::Program.watch();
}

pub(super) extern "C" fn on_fault(context: &mut Context) {
    // SAFETY: these are 32-bit registers that describe the exception. TEA means something only after an address error.
    let read = |register: usize| unsafe { (register as *const u32).read_volatile() };
    let (cause, detail) = match read(EXPEVT) {
        0x0E0 => ("misaligned read at", read(TEA)),
        0x100 => ("misaligned write at", read(TEA)),
        0x120 => ("floating-point exception at", context.pc),
        0x160 => ("trapa at", context.pc.wrapping_sub(2)),
        0x180 | 0x1A0 => ("illegal instruction at", context.pc),
        USER_BREAK => match stack::explain_break() {
            Break::Trial => return,
            Break::Overflow(stack) => report_overflow(stack, context),
            Break::Other => ("user break at", context.pc),
        },
        code => ("exception, EXPEVT", code),
    };
    report(cause, detail, context);
}

#[inline(never)]
fn report_overflow(stack: Stack, context: &Context) -> ! {
    stack::stop();
    stack::end_patrols();
    explain_overflow(stack);
    report("stack overflow at", context.pc, context)
}

#[inline(never)]
pub(super) fn explain_overflow(stack: Stack) {
    write(match stack {
        Stack::Program => b"The stack overflowed: raise stack-size, or",
        Stack::Interrupt => b"An interrupt handler's stack overflowed:",
    });
    write(b" look for large locals and endless recursion\n");
}

#[inline(never)]
fn report(cause: &str, detail: u32, context: &Context) -> ! {
    static IS_REPORTING: AtomicBool = AtomicBool::new(false);

    if !IS_REPORTING.load(Ordering::Relaxed) {
        IS_REPORTING.store(true, Ordering::Relaxed);
        write(b"CPU fault: ");
        write_word(cause.as_bytes(), detail, b'\n');
        write_registers(b"pc pr sr fps", &[context.pc, context.pr, context.sr, context.fpscr]);
        write_registers(b"r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10r11r12r13r14r15", &context.general);
    }
    exit(FAULT_EXIT_CODE)
}

/// Four to a line. Each name takes three characters.
#[inline(never)]
fn write_registers(names: &[u8], values: &[u32]) {
    for (index, (name, &value)) in names.as_chunks::<3>().0.iter().zip(values).enumerate() {
        write_word(name, value, if index % 4 == 3 { b'\n' } else { b' ' });
    }
}

#[inline(never)]
fn write_word(label: &[u8], mut value: u32, separator: u8) {
    write(label);
    write(b" 0x");
    // A slice stops the loop from being unrolled.
    let mut text = [separator; 9];
    for digit in core::hint::black_box(&mut text[..8]) {
        value = value.rotate_left(4);
        *digit = b"0123456789abcdef"[value as usize & 15];
    }
    write(&text);
}
