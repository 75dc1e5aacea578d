//! The line to GDB, for `dc-boot`'s stub: dcload's GDB call if dcload loaded the program, and else the serial port.
//!
//! The stub can stop a program anywhere, so nothing here takes a lock or reads the clock.

use core::cell::Cell;

use crate::interrupt::{self, Mutex};
use crate::serial::{polled, unbuffered};
use crate::{console, dcload};

type Print = fn(&[u8]);

static PRINT: Mutex<Cell<Option<Print>>> = Mutex::new(Cell::new(None));

fn printer() -> Option<Print> {
    interrupt::free(|cs| PRINT.borrow(cs).get())
}

/// Keeps the serial port for the stub, and hands `print` the text that would have gone there.
pub fn claim(print: Print) {
    if !dcload::is_resident() {
        interrupt::free(|cs| PRINT.borrow(cs).set(Some(print)));
        console::redirect(Some(&console::Link {
            write: |bytes| printer().into_iter().for_each(|print| print(bytes)),
            flush: unbuffered::flush,
        }));
    }
}

/// Whether the stub has the serial port.
pub fn has_serial_port() -> bool {
    printer().is_some()
}

/// Sends bytes to GDB. If it has gone, [`receive`] says so.
pub fn send(bytes: &[u8]) {
    if dcload::is_resident() {
        _ = dcload::gdb_exchange(bytes, &mut []);
    } else {
        polled::write(bytes);
    }
}

/// Whether [`receive`] would not wait. dcload cannot be asked.
pub fn has_input() -> bool {
    !dcload::is_resident() && polled::has_input()
}

/// Waits for GDB as long as it takes, and gives the number of bytes. Zero means that it has gone for good.
pub fn receive(buffer: &mut [u8]) -> usize {
    if dcload::is_resident() {
        return dcload::gdb_exchange(&[], buffer).unwrap_or(0);
    }
    buffer[0] = polled::read();
    1
}
