//! Where the vectors lead: interrupts go to their handlers, and anything else is reported as a crash.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicBool, Ordering};

use dc_hal::crash::write;
use dc_hal::system;

use super::report::{write_state, write_word};
use super::stack::{self, Break, Stack};
use super::{FAULT_EXIT_CODE, PANIC_EXIT_CODE, exit};

const TEA: usize = 0xFF00_000C;
pub(super) const TRA: usize = 0xFF00_0020;
pub(super) const EXPEVT: usize = 0xFF00_0024;
pub(super) const TRAP: u32 = 0x160;
pub(super) const ILLEGAL: u32 = 0x180;
pub(super) const SLOT_ILLEGAL: u32 = 0x1A0;
pub(super) const USER_BREAK: u32 = 0x1E0;

/// A panic ends in this `trapa`, which saves its registers and leaves its stack alone.
pub(super) const PANIC_TRAP: u32 = 0xDC;

pub(super) const FAULT_STACK_SIZE: usize = if cfg!(feature = "gdb") { 32 * 1024 } else { 8 * 1024 };

/// A watchpoint may cover a whole page, which must not be one that the vectors write to.
#[cfg_attr(feature = "gdb", repr(align(4096)))]
pub(super) struct FaultStack {
    _room: MaybeUninit<[u64; FAULT_STACK_SIZE / 8]>,
}

// The vectors never use the program's stack pointer. If that were what had gone wrong, a second fault before SR.BL is
// cleared would reset the console.
pub(super) static mut FAULT_STACK: FaultStack = FaultStack { _room: MaybeUninit::uninit() };

/// The interrupted code's registers, as `vectors.s` pushes them.
#[repr(C, align(8))]
pub(super) struct Context {
    pub float_banks: [[u32; 16]; 2],
    pub fpscr: u32,
    pub fpul: u32,
    pub macl: u32,
    pub mach: u32,
    pub gbr: u32,
    pub pr: u32,
    pub sr: u32,
    pub pc: u32,
    pub general: [u32; 16],
}

/// Reads one of the registers above, which describe the exception. TEA means something only after an address error.
#[inline(always)]
pub(super) fn read(register: usize) -> u32 {
    // SAFETY: they have 32 bits, and reading them changes nothing.
    unsafe { (register as *const u32).read_volatile() }
}

pub(super) extern "C" fn on_interrupt(context: &mut Context) {
    if let Some(stack) = stack::patrol(context.general[15]) {
        report_overflow(stack, context);
    }
    #[cfg(feature = "gdb")]
    if super::gdb::attend(context) {
        // The interrupt is still pending, and comes again.
        return;
    }
    Stack::Interrupt.watch();
    // SAFETY: this is the interrupt vector.
    if let Err(code) = unsafe { system::dispatch(&mut context.pc) } {
        report("interrupt without a handler, INTEVT", code, context);
    }
    Stack::Program.watch();
}

pub(super) extern "C" fn on_fault(context: &mut Context) {
    let (cause, detail) = match read(EXPEVT) {
        0x0E0 => ("misaligned read at", read(TEA)),
        0x100 => ("misaligned write at", read(TEA)),
        0x120 => ("floating-point exception at", context.pc),
        TRAP => {
            context.pc = context.pc.wrapping_sub(2);
            if read(TRA) == 4 * PANIC_TRAP {
                crash(None, context);
            }
            ("trapa at", context.pc)
        }
        ILLEGAL | SLOT_ILLEGAL => ("illegal instruction at", context.pc),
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
fn report_overflow(stack: Stack, context: &mut Context) -> ! {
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

fn report(cause: &str, detail: u32, context: &mut Context) -> ! {
    crash(Some((cause, detail)), context)
}

/// Without a fault this is a panic, which has given its cause already.
#[inline(never)]
fn crash(fault: Option<(&str, u32)>, context: &mut Context) -> ! {
    static IS_REPORTING: AtomicBool = AtomicBool::new(false);

    if !IS_REPORTING.load(Ordering::Relaxed) {
        IS_REPORTING.store(true, Ordering::Relaxed);
        if let Some((cause, detail)) = fault {
            write(b"CPU fault: ");
            write(cause.as_bytes());
            write_word(b" 0x", detail, b'\n');
        }
        write_state(context);
        #[cfg(feature = "gdb")]
        super::gdb::show_crash(context, fault.is_none());
    }
    exit(if fault.is_some() { FAULT_EXIT_CODE } else { PANIC_EXIT_CODE })
}
