//! Standard output, buffered by the line so that a crash loses no finished result.

use core::{cell::UnsafeCell, fmt};

use crate::linux;

struct Line {
    bytes: [u8; 256],
    length: usize,
}

struct Shared(UnsafeCell<Line>);

// SAFETY: a process has one thread and no signal handlers.
unsafe impl Sync for Shared {}

static LINE: Shared = Shared(UnsafeCell::new(Line { bytes: [0; 256], length: 0 }));

impl Line {
    fn flush(&mut self) {
        linux::write(&self.bytes[..self.length]);
        self.length = 0;
    }
}

pub fn write(bytes: &[u8]) {
    // SAFETY: there is one thread, and nothing below comes back here.
    let line = unsafe { &mut *LINE.0.get() };
    for &byte in bytes {
        line.bytes[line.length] = byte;
        line.length += 1;
        if byte == b'\n' || line.length == line.bytes.len() {
            line.flush();
        }
    }
}

pub fn flush() {
    // SAFETY: as in `write`.
    unsafe { &mut *LINE.0.get() }.flush();
}

/// Standard output, for `write!`.
pub struct Output;

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        write(text.as_bytes());
        Ok(())
    }
}
