//! The console link, where [`print!`](crate::print) goes: dcload if it loaded the program, and the serial port otherwise.
//!
//! Text is UTF-8 and lines end in a bare `\n`. Writing blocks unless a [`Port`](crate::serial::Port) is open, and works in interrupt handlers. On the host the link is
//! standard output.

use core::cell::Cell;
use core::fmt;

use crate::dcload;
use crate::interrupt::{self, Mutex};
use crate::serial::unbuffered;

/// Another way of sending text.
pub(crate) struct Link {
    pub write: fn(&[u8]),
    pub flush: fn(),
}

static REDIRECTION: Mutex<Cell<Option<&Link>>> = Mutex::new(Cell::new(None));

/// Gives the link that was in force.
pub(crate) fn redirect(link: Option<&'static Link>) -> Option<&'static Link> {
    interrupt::free(|cs| REDIRECTION.borrow(cs).replace(link))
}

fn redirection() -> Option<&'static Link> {
    interrupt::free(|cs| REDIRECTION.borrow(cs).get())
}

/// Prints to the [console link](crate::console).
#[macro_export]
macro_rules! print {
    ($($argument:tt)*) => {
        $crate::console::write_fmt(::core::format_args!($($argument)*))
    };
}

/// Prints a line to the [console link](crate::console).
#[macro_export]
macro_rules! println {
    () => {
        $crate::console::write(b"\n")
    };
    ($($argument:tt)*) => {{
        $crate::print!($($argument)*);
        $crate::println!()
    }};
}

pub(crate) fn start() {
    if !dcload::is_resident() {
        unbuffered::start();
    }
}

/// Sends bytes as they are.
#[inline(never)]
pub fn write(bytes: &[u8]) {
    #[cfg(not(target_vendor = "sega"))]
    std::print!("{}", std::string::String::from_utf8_lossy(bytes));
    if dcload::is_resident() {
        dcload::write(bytes);
    } else if let Some(link) = redirection() {
        (link.write)(bytes);
    } else if cfg!(target_vendor = "sega") {
        unbuffered::write(bytes);
    }
}

/// Sends formatted text.
pub fn write_fmt(text: fmt::Arguments<'_>) {
    format(write, text);
}

pub(crate) fn format(write: fn(&[u8]), text: fmt::Arguments<'_>) {
    struct Text(fn(&[u8]));

    impl fmt::Write for Text {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0(text.as_bytes());
            Ok(())
        }
    }

    // Only a value's own formatting can fail, and there is nowhere else to say so.
    let _ = fmt::write(&mut Text(write), text);
}

/// Waits until all that was written has left the console.
pub fn flush() {
    if let Some(link) = redirection() {
        (link.flush)();
    } else if cfg!(target_vendor = "sega") && !dcload::is_resident() {
        unbuffered::flush();
    }
}
