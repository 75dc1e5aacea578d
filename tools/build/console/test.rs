//! The console's `test` crate, which `cargo dc` builds into the sysroot beside `core` and `alloc`.
//!
//! The public names are those that rustc's `#[test]` expands to. The runner on the host writes its choice of tests into
//! the program before booting it, and boots it again for the rest when one panics, faults or hangs.

#![no_std]
#![feature(lang_items, linkage)]
#![expect(internal_features, reason = "rustc's `main` for tests needs the `start` item")]

use core::fmt::{self, Debug, Display, Write};

pub use TestFn::StaticTestFn;
pub use TestName::StaticTestName;

// dc-boot defines the first two, and rustc the third.
unsafe extern "Rust" {
    safe fn __dc_console_write(bytes: &[u8]);
    safe fn __dc_exit(code: u8) -> !;
}
unsafe extern "C" {
    safe fn main(count: i32, arguments: *const *const u8) -> i32;
}

/// The runner finds this in the ELF by its mark. With no bit set, the tests are only listed.
#[repr(C)]
struct Selection {
    mark: [u8; 16],
    bits: [u8; 1024],
}

#[unsafe(no_mangle)]
static mut __dc_test_selection: Selection = Selection { mark: *b"dc:selection=v1\xFF", bits: [0; 1024] };

pub struct TestDescAndFn {
    pub desc: TestDesc,
    pub testfn: TestFn,
}

pub struct TestDesc {
    pub name: TestName,
    pub ignore: bool,
    pub ignore_message: Option<&'static str>,
    pub source_file: &'static str,
    pub start_line: usize,
    pub start_col: usize,
    pub end_line: usize,
    pub end_col: usize,
    pub compile_fail: bool,
    pub no_run: bool,
    pub should_panic: ShouldPanic,
    pub test_type: TestType,
}

pub enum TestName {
    StaticTestName(&'static str),
}

pub enum TestFn {
    StaticTestFn(fn()),
}

pub enum ShouldPanic {
    No,
    Yes,
    YesWithMessage(&'static str),
}

pub enum TestType {
    UnitTest,
    IntegrationTest,
    Unknown,
}

/// What a test may return.
#[lang = "termination"]
pub trait Termination {
    fn exit_if_failed(self);
}

impl Termination for () {
    fn exit_if_failed(self) {}
}

impl<T: Termination, E: Debug> Termination for Result<T, E> {
    fn exit_if_failed(self) {
        match self {
            Ok(value) => value.exit_if_failed(),
            Err(error) => {
                let _ = writeln!(Console, "Error: {error:?}");
                __dc_exit(1)
            }
        }
    }
}

pub fn assert_test_result(result: impl Termination) {
    result.exit_if_failed();
}

pub fn test_main_static(tests: &[&TestDescAndFn]) {
    // SAFETY: nothing on the console writes it. The read is volatile because the runner has.
    let bits = unsafe { (&raw const __dc_test_selection.bits).read_volatile() };
    if bits.iter().all(|&byte| byte == 0) {
        tests.iter().for_each(|test| describe(&test.desc));
        return send("listed", tests.len());
    }
    for (index, test) in tests.iter().enumerate() {
        if bits.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 == 1) {
            let StaticTestFn(run) = test.testfn;
            send("start", index);
            run();
            send("end", index);
        }
    }
}

fn describe(test: &TestDesc) {
    let StaticTestName(name) = test.name;
    send("case", name);
    if test.ignore {
        send("ignore", test.ignore_message.unwrap_or_default());
    }
    match test.should_panic {
        ShouldPanic::No => {}
        ShouldPanic::Yes => send("should-panic", ""),
        ShouldPanic::YesWithMessage(expected) => send("should-panic", expected),
    }
}

fn send(key: &str, value: impl Display) {
    let _ = write!(Console, "\x1b_dc:{key}={value}\x1b\\");
}

struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        __dc_console_write(text.as_bytes());
        Ok(())
    }
}

/// Where start-up code enters a library's or a test file's tests. In a program, `#[dc_boot::entry]` replaces it.
#[unsafe(no_mangle)]
#[linkage = "weak"]
fn __dc_main() {
    main(0, core::ptr::null());
}

#[lang = "start"]
fn start<T: Termination + 'static>(main: fn() -> T, _count: isize, _arguments: *const *const u8, _sigpipe: u8) -> isize {
    main().exit_if_failed();
    0
}
