//! What a program is on the host: something that compiles, and says how to run it.

use dc_hal::Peripherals;

use crate::Termination;

pub fn exit(code: u8) -> ! {
    std::process::exit(code.into())
}

pub fn set_exit_to_menu(_is_wanted: bool) {}

pub fn free_heap_memory() -> usize {
    usize::MAX
}

pub fn allocation_count() -> u32 {
    0
}

/// Takes the entry function only so that its type is checked as on the console.
pub fn run_main<T: Termination>(_main: fn(Peripherals) -> T, is_test: bool) -> i32 {
    let command = if is_test { "test" } else { "run" };
    std::eprintln!("This is a Dreamcast program: use `cargo dc {command}`.");
    (!is_test).into()
}

#[doc(hidden)]
#[macro_export]
macro_rules! __define_main {
    ($name:ident) => {
        const _: () = {
            #[unsafe(export_name = "main")]
            extern "C" fn __host_main(_count: i32, _arguments: *const *const u8) -> i32 {
                $crate::__private::run_main($name, cfg!(test))
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __console_only {
    ($(ignore = $reason:literal,)? { $($test:tt)* }) => {
        #[::core::prelude::v1::test]
        #[ignore = "needs a Dreamcast: use `cargo dc test` or `cargo dc bench`"]
        $($test)*
    };
}
