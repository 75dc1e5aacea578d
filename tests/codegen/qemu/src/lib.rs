//! Start-up for test programs under `qemu-sh4`, which runs them as Linux processes in user mode.
//!
//! A program names its cases with `main!`, links by this package's `linker.ld`, and takes the
//! command line `[--values] [FILTER]`. On the host this crate is empty.
#![no_std]
#![cfg(target_vendor = "sega")]

mod heap;
mod linux;
mod output;

use core::{
    arch::global_asm,
    ffi::{CStr, c_char},
    fmt::Write,
    panic::PanicInfo,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

pub use dc_test_report::Case;
use dc_test_report::Options;
pub use output::Output;

/// The exit code of a process that panicked.
const PANICKED: u32 = 101;

/// A case that runs for this long is taken to hang.
const CASE_SECONDS: u32 = 120;

/// Makes a program that runs a `&[Case]`.
#[macro_export]
macro_rules! main {
    ($cases:expr) => {
        #[unsafe(no_mangle)]
        fn __test_cases() -> &'static [$crate::Case] {
            $cases
        }
    };
}

unsafe extern "Rust" {
    safe fn __test_cases() -> &'static [Case];
}

global_asm!(
    ".if 0",
    ".section .text.start, \"ax\"",
    ".global _start",
    "_start:",
    "mov #4, r0",
    "shll16 r0",
    "lds r0, fpscr",
    "mov r15, r4",
    "mov #-8, r0",
    "and r0, r15",
    "mov.l 1f, r0",
    "jmp @r0",
    "nop",
    ".balign 4",
    "1: .long {start}",
    ".endif",
    start = sym start,
);

/// `stack` is where Linux left the argument count, with the arguments after it.
unsafe extern "C" fn start(stack: *const usize) -> ! {
    linux::fault_on_misalignment();
    let mut options = Options::default();
    // SAFETY: the count is followed by that many pointers to C strings, which are never freed.
    unsafe {
        for index in 1..*stack {
            options.accept(CStr::from_ptr(*stack.add(1 + index) as *const c_char).to_bytes());
        }
    }

    let mut failed = false;
    for case in __test_cases().iter().filter(|case| options.selects(case)) {
        if let Err(ending) = isolate(&mut || case.report(options, &mut output::write)) {
            output::write(case.name.as_bytes());
            output::write(b" ");
            output::write(ending.describe().as_bytes());
            output::write(b"\n");
            failed = true;
        }
    }
    exit(failed.into())
}

/// How a process ended, other than by returning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ending(u32);

impl Ending {
    /// Whether the process panicked.
    pub fn is_panic(self) -> bool {
        self.0 == PANICKED << 8
    }

    /// A few words for a log.
    pub fn describe(self) -> &'static str {
        match self.0 & 0x7F {
            0 if self.is_panic() => "PANICKED",
            0 => "EXITED with an error",
            4 => "CRASHED on an illegal instruction",
            7 => "CRASHED on a misaligned access",
            11 => "CRASHED on a bad address",
            14 => "HUNG",
            _ => "CRASHED",
        }
    }
}

/// Runs `body` in a process of its own, so that a panic, crash or hang spoils nothing else.
pub fn isolate(body: &mut dyn FnMut()) -> Result<(), Ending> {
    output::flush();
    match linux::fork() {
        Some(child) => {
            // The time that a child takes counts against the child alone.
            let seconds_left = linux::alarm(0);
            let status = linux::wait(child);
            linux::alarm(seconds_left);
            if status == 0 { Ok(()) } else { Err(Ending(status)) }
        }
        None => {
            linux::alarm(CASE_SECONDS);
            body();
            exit(0)
        }
    }
}

fn exit(code: u32) -> ! {
    output::flush();
    linux::exit(code)
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    // Output cannot fail, and a failing Display leaves nothing better to do than to exit.
    let _ = writeln!(Output, "{info}");
    exit(PANICKED)
}

/// How many atomic operations are open. User mode has no interrupts to mask, so the hooks check
/// that they are called in pairs and get their state back.
static OPEN_ATOMICS: AtomicU32 = AtomicU32::new(0);
const STATE_MARK: u32 = 0x5AFE_0000;

#[unsafe(no_mangle)]
extern "C" fn __sh4_atomic_begin() -> u32 {
    let open = OPEN_ATOMICS.load(Relaxed);
    assert!(open == 0, "an atomic operation never ended");
    OPEN_ATOMICS.store(1, Relaxed);
    core::hint::black_box(STATE_MARK)
}

#[unsafe(no_mangle)]
extern "C" fn __sh4_atomic_end(state: u32) {
    let paired = OPEN_ATOMICS.load(Relaxed) == 1 && state == STATE_MARK;
    assert!(paired, "an atomic operation ended with the wrong state");
    OPEN_ATOMICS.store(0, Relaxed);
}

struct SingleThread;
critical_section::set_impl!(SingleThread);

// SAFETY: a process has one thread and no signal handlers, so nothing can interrupt a section.
unsafe impl critical_section::Impl for SingleThread {
    unsafe fn acquire() -> critical_section::RawRestoreState {
        Default::default()
    }

    unsafe fn release(_: critical_section::RawRestoreState) {}
}
