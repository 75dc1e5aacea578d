//! Start-up, heap, and panic and fault reports for Dreamcast programs.
//!
//! ```no_run
//! #![no_std]
//! #![no_main]
//! extern crate alloc;
//!
//! #[dc_boot::entry]
//! fn main(_console: dc_hal::Peripherals) {
//!     dc_hal::println!("{:?}", alloc::vec![1, 2, 3]);
//! }
//! ```
//!
//! A program also compiles on the host, so that `cargo check` and editors work. There it only says how to run it.

#![no_std]

extern crate alloc;
#[cfg(not(target_vendor = "sega"))]
extern crate std;

#[cfg_attr(target_vendor = "sega", path = "console/mod.rs")]
#[cfg_attr(not(target_vendor = "sega"), path = "host.rs")]
mod platform;
pub mod testing;

use core::fmt::Debug;

/// The function takes a [`&mut Bencher`](testing::Bencher), and may take [`Peripherals`](dc_hal::Peripherals) after it.
/// See [`testing`].
pub use dc_boot_macros::bench;
/// The function takes [`Peripherals`](dc_hal::Peripherals), and returns `()`, `!` or a `Result` (see [`Termination`]).
pub use dc_boot_macros::entry;
/// The function may take [`Peripherals`](dc_hal::Peripherals), `timeout = SECONDS` sets its time limit, and
/// `machine = "cable=rgb"` what it runs on. See [`testing`].
pub use dc_boot_macros::test;

/// Ends the program: stops the drivers, tells the host `code`, and returns to dcload or idles.
///
/// `cargo dc run` exits with the same code. A panic gives 101, and a CPU fault 102.
pub fn exit(code: u8) -> ! {
    platform::exit(code)
}

/// Sets whether an [`exit`] with 0 goes to the BIOS's menu, as a game on a disc should, instead of idling.
///
/// It changes nothing under dcload or in a test.
pub fn set_exit_to_menu(is_wanted: bool) {
    platform::set_exit_to_menu(is_wanted);
}

/// The bytes that are left on the heap, perhaps not in one piece. It visits every block, with interrupts masked.
///
/// The host has no such limit, and gives `usize::MAX`.
pub fn free_heap_memory() -> usize {
    platform::free_heap_memory()
}

/// How many times memory has been allocated or resized, so that a test can show that some code does neither.
///
/// The count wraps. On the host it stays at zero.
pub fn allocation_count() -> u32 {
    platform::allocation_count()
}

/// What an [`entry`] function may return: `()`, `!`, or a `Result` of either. Other crates cannot implement it.
pub trait Termination {
    /// Prints whatever went wrong, and gives the exit code.
    fn report(self) -> u8;
}

impl Termination for () {
    fn report(self) -> u8 {
        0
    }
}

impl Termination for __private::Never {
    fn report(self) -> u8 {
        self
    }
}

impl<T: Termination, E: Debug> Termination for Result<T, E> {
    fn report(self) -> u8 {
        self.map_or_else(
            |error| {
                dc_hal::crash::write_fmt(format_args!("Error: {error:?}\n"));
                1
            },
            T::report,
        )
    }
}

/// Sends a control message, which runners act on and terminals hide.
fn send_control(key: &str, value: impl core::fmt::Display) {
    // Masked, so that a handler's text cannot land inside the frame.
    dc_hal::interrupt::free(|_| {
        dc_hal::console::write(b"\x1B_dc:");
        dc_hal::console::write(key.as_bytes());
        dc_hal::print!("={value}\x1B\\");
    });
}

/// What the attributes expand to. Not stable.
#[doc(hidden)]
pub mod __private {
    pub use dc_hal::Peripherals;

    pub use crate::platform::run_main;
    pub use crate::testing::harness::{run_bench, run_test, set_machine, set_timeout};

    /// Names `!`, which stable Rust allows only as a return type.
    pub type Never = <fn() -> ! as Returns>::Output;

    pub trait Returns {
        type Output;
    }

    impl<T> Returns for fn() -> T {
        type Output = T;
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    ($name:ident () [$($attribute:tt)*] $($function:tt)*) => {
        $($attribute)* $($function)*
        $crate::__define_main!($name);
    };
    ($($anything:tt)*) => {
        ::core::compile_error!("#[entry] takes no options");
    };
}
