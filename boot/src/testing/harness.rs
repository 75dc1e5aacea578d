//! What `#[dc_boot::test]` and `#[dc_boot::bench]` expand to: a plain `#[test]` that hands out the peripherals.
//!
//! The runner, which lists the tests and runs those that the host picked, is the `test` crate of `cargo dc`.

use dc_hal::{Peripherals, system};

use super::Bencher;
use crate::{Termination, send_control};

/// A test, with or without the peripherals. `Parameters` only keeps the two implementations apart.
#[diagnostic::on_unimplemented(message = "a test takes nothing or `Peripherals`, and returns `()` or a `Result`")]
pub trait Test<Parameters> {
    fn run(self, console: Peripherals) -> u8;
}

impl<F: FnOnce() -> T, T: Termination> Test<()> for F {
    fn run(self, _console: Peripherals) -> u8 {
        self().report()
    }
}

impl<F: FnOnce(Peripherals) -> T, T: Termination> Test<Peripherals> for F {
    fn run(self, console: Peripherals) -> u8 {
        self(console).report()
    }
}

/// A benchmark, with or without the peripherals.
#[diagnostic::on_unimplemented(message = "a benchmark takes `&mut Bencher`, and may take `Peripherals` after it")]
pub trait Bench<Parameters> {
    fn run(self, bencher: &mut Bencher, console: Peripherals) -> u8;
}

impl<F: FnOnce(&mut Bencher) -> T, T: Termination> Bench<()> for F {
    fn run(self, bencher: &mut Bencher, _console: Peripherals) -> u8 {
        self(bencher).report()
    }
}

impl<F: FnOnce(&mut Bencher, Peripherals) -> T, T: Termination> Bench<Peripherals> for F {
    fn run(self, bencher: &mut Bencher, console: Peripherals) -> u8 {
        self(bencher, console).report()
    }
}

/// Replaces the running test's time limit.
pub fn set_timeout(seconds: u32) {
    send_control("timeout", seconds);
}

/// Names the machine that the running test needs. A runner that has another starts the test again on the right one.
pub fn set_machine(settings: &str) {
    send_control("machine", settings);
    dc_hal::console::flush();
    // The runner cannot set up a real console, nor stop it: only the program can give it back to the loader.
    let needs_setting_up = settings.split_whitespace().any(|setting| !setting.starts_with("allow="));
    if needs_setting_up && dc_hal::dcload::link().is_some() && !super::requests::is_simulated() {
        crate::exit(0);
    }
}

/// Runs a test, and then quietens the hardware for the next.
///
/// # Safety
///
/// Only for the attributes: this makes a new set of peripherals.
pub unsafe fn run_test<Parameters>(test: impl Test<Parameters>) {
    // SAFETY: tests run one at a time, and the last one's devices were stopped.
    let code = test.run(unsafe { Peripherals::steal() });
    if code != 0 {
        crate::exit(code);
    }
    // SAFETY: the test is over, and its timer with it.
    unsafe { Peripherals::steal() }.timer.stop();
    system::stop_devices();
}

/// Runs a benchmark, and reports what it measured.
///
/// # Safety
///
/// As for [`run_test`].
pub unsafe fn run_bench<Parameters>(bench: impl Bench<Parameters>) {
    let mut bencher = Bencher { measurement: None };
    // SAFETY: the caller's contract is the same.
    unsafe {
        run_test(|console| match bench.run(&mut bencher, console) {
            0 => {}
            code => crate::exit(code),
        });
    }
    let measured = bencher.measurement.expect("the benchmark never called Bencher::iter");
    send_control("cycles", measured.median);
    send_control("spread", measured.spread);
}

#[doc(hidden)]
#[macro_export]
macro_rules! __test {
    ($name:ident ($($option:ident = $value:expr),* $(,)?) [$($attribute:tt)*] $($function:tt)*) => {
        $crate::__console_only!({
            $($attribute)*
            fn $name() {
                $($function)*
                $($crate::__test_option!($option = $value);)*
                // SAFETY: this is the attribute.
                unsafe { $crate::__private::run_test($name) }
            }
        });
    };
    ($($anything:tt)*) => {
        ::core::compile_error!("the options are `timeout = SECONDS` and `machine = \"KEY=VALUE ...\"`");
    };
}

/// `#[bench]` is unstable, so a benchmark is a test that is ignored for a reason that the runner knows.
#[doc(hidden)]
#[macro_export]
macro_rules! __bench {
    ($name:ident ($($option:ident = $value:expr),* $(,)?) [$($attribute:tt)*] $($function:tt)*) => {
        $crate::__console_only!(ignore = "dc:bench", {
            $($attribute)*
            fn $name() {
                $($function)*
                $($crate::__test_option!($option = $value);)*
                // SAFETY: this is the attribute.
                unsafe { $crate::__private::run_bench($name) }
            }
        });
    };
    ($($anything:tt)*) => {
        ::core::compile_error!("the options are `timeout = SECONDS` and `machine = \"KEY=VALUE ...\"`");
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __test_option {
    (timeout = $seconds:expr) => {
        $crate::__private::set_timeout($seconds)
    };
    (machine = $settings:expr) => {
        $crate::__private::set_machine($settings)
    };
    ($other:ident = $value:expr) => {
        ::core::compile_error!("the options are `timeout = SECONDS` and `machine = \"KEY=VALUE ...\"`")
    };
}
