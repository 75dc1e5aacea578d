//! The program's life on the console, from the first line of Rust to the return to the loader.

mod backtrace;
mod exception;
#[cfg(feature = "gdb")]
mod gdb;
mod heap;
mod menu;
#[cfg(feature = "remote")]
mod remote;
mod report;
mod stack;

use core::arch::global_asm;
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicBool, Ordering};

use dc_hal::{Peripherals, console, crash, interrupt, system};

pub use self::heap::{allocation_count, free_heap_memory};
pub use self::menu::set_exit_to_menu;
use crate::Termination;
#[cfg(not(feature = "gdb"))]
use exception::on_fault as on_exception;
#[cfg(feature = "gdb")]
use gdb::on_exception;

const PANIC_EXIT_CODE: u8 = 101;
const FAULT_EXIT_CODE: u8 = 102;
const DCLOAD_EXIT: u32 = 15;

/// An entry into dcload or the BIOS: a call's number, and its arguments.
type Call = unsafe extern "C" fn(u32, usize, usize, usize) -> i32;

global_asm!(
    ".if 0",
    include_str!("start.s"),
    include_str!("vectors.s"),
    ".endif",
    start = sym start,
    on_fault = sym on_exception,
    on_interrupt = sym exception::on_interrupt,
    fault_stack = sym exception::FAULT_STACK,
    fault_stack_size = const exception::FAULT_STACK_SIZE,
    guard_size = const stack::GUARD_SIZE,
);

unsafe extern "Rust" {
    /// Defined by `#[entry]`, or by the test runner.
    safe fn __dc_main();
}

unsafe extern "C" {
    fn __dc_return_to_loader(call: Option<Call>, number: u32) -> !;
    fn __dc_idle() -> !;
}

unsafe extern "C" fn start() -> ! {
    // SAFETY: `_start` calls this once, with interrupts masked and statics ready.
    unsafe {
        system::start();
        // A linker script asks for guards by leaving room for them.
        if heap::limit() <= stack::floor() {
            stack::start();
        }
        heap::start();
        interrupt::unmask_all();
    }
    #[cfg(feature = "remote")]
    remote::start();
    #[cfg(feature = "gdb")]
    gdb::start();
    __dc_main();
    exit(0)
}

/// Calls the entry function, and exits with its code.
///
/// # Safety
///
/// Call once: this makes the peripherals.
#[inline(always)]
pub unsafe fn run_main<T: Termination>(main: fn(Peripherals) -> T) -> ! {
    menu::allow();
    // SAFETY: the caller promises that these are the only ones.
    exit(main(unsafe { Peripherals::steal() }).report())
}

#[unsafe(export_name = "__dc_exit")]
#[inline(never)]
pub fn exit(mut code: u8) -> ! {
    interrupt::mask_all();
    if let Some(stack) = stack::last_patrol() {
        exception::explain_overflow(stack);
        code = FAULT_EXIT_CODE;
    }
    system::stop_devices();
    crash::show();
    #[cfg(feature = "remote")]
    remote::finish();
    system::stop_interrupts();
    #[cfg(feature = "gdb")]
    gdb::exit(code);
    crate::send_control("exit", u32::from(code));
    console::flush();
    stack::stop();
    // SAFETY: nothing is running any more, and a loader expects the program back.
    unsafe {
        if system::has_loader() {
            __dc_return_to_loader(system::loader_call(), DCLOAD_EXIT)
        }
        // After a failure, its report stays on the screen.
        if code == 0 && menu::is_wanted() {
            __dc_return_to_loader(menu::entry(), menu::CALL)
        }
        __dc_idle()
    }
}

/// For the test runner, which is built without `dc-hal`.
#[unsafe(no_mangle)]
fn __dc_console_write(bytes: &[u8]) {
    console::write(bytes);
}

#[panic_handler]
fn on_panic(info: &PanicInfo<'_>) -> ! {
    static IS_PANICKING: AtomicBool = AtomicBool::new(false);

    interrupt::mask_all();
    // If the message's own formatting panics, only the place of that second panic is printed.
    let is_nested = IS_PANICKING.load(Ordering::Relaxed);
    IS_PANICKING.store(true, Ordering::Relaxed);
    if let Some(place) = info.location() {
        crash::write(b"panicked at ");
        crash::write(place.file().as_bytes());
        crash::write_fmt(format_args!(":{}:{}:\n", place.line(), place.column()));
    }
    if !is_nested {
        crash::write_fmt(format_args!("{}\n", info.message()));
    }
    // SAFETY: the vector reports the rest, and ends the program. Only an emulator's debugger comes back.
    unsafe { core::arch::asm!("trapa #{}", const exception::PANIC_TRAP, options(nostack)) };
    exit(PANIC_EXIT_CODE)
}

#[doc(hidden)]
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "the harness is in the program's crate")]
macro_rules! __define_main {
    ($name:ident) => {
        const _: () = {
            #[cfg(not(dc_test_harness))]
            #[unsafe(no_mangle)]
            fn __dc_main() {
                // SAFETY: start-up calls this once.
                unsafe { $crate::__private::run_main($name) }
            }

            // `#![no_main]` makes rustc leave the test harness unreachable, so `cargo dc test` gives it this name.
            #[cfg(dc_test_harness)]
            #[unsafe(no_mangle)]
            fn __dc_main() {
                let _ = $name;
                crate::__dc_test_main()
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __console_only {
    ($(ignore = $reason:literal,)? { $($test:tt)* }) => {
        #[::core::prelude::v1::test]
        $(#[ignore = $reason])?
        $($test)*
    };
}
