//! A program's last words, which go to the [console link](crate::console) and to a screen if there is one.
//!
//! `dc-boot` writes them, and `dc-pvr` gives the screen.

use core::cell::Cell;
use core::fmt;

use crate::console;
use crate::interrupt::{self, Mutex};

/// Somewhere to show a crash. Its functions must need no heap, no interrupts and at most 1 KiB of stack.
#[derive(Debug)]
pub struct Screen {
    /// Keeps the next piece of the report.
    pub write: fn(&[u8]),
    /// Shows what was kept, if anything. It is called once, as the program ends, when the drivers have been stopped.
    pub show: fn(),
}

static SCREEN: Mutex<Cell<Option<&Screen>>> = Mutex::new(Cell::new(None));

/// Has crashes shown on `screen`, in place of any other.
pub fn set_screen(screen: &'static Screen) {
    interrupt::free(|cs| SCREEN.borrow(cs).set(Some(screen)));
}

#[doc(hidden)]
#[inline(never)]
pub fn write(bytes: &[u8]) {
    console::write(bytes);
    interrupt::free(|cs| SCREEN.borrow(cs).get().map(|screen| (screen.write)(bytes)));
}

#[doc(hidden)]
pub fn write_fmt(text: fmt::Arguments<'_>) {
    console::format(write, text);
}

#[doc(hidden)]
pub fn show() {
    // It is taken first, so that one which crashes is not called again.
    interrupt::free(|cs| SCREEN.borrow(cs).take().map(|screen| (screen.show)()));
}
