//! Shares a serial line between GDB and the program's text, for the stub at its other end.

use super::Gdb;
use super::connection::Connection;
use anyhow::Result;
use dc_gdb::packet::{Piece, Reader};

/// The stub's first words. What is sent to it sooner is lost.
const GREETING: &[u8] = b"\x1b_dc:gdb=waiting\x1b\\";

pub(crate) struct Bridge {
    connection: Connection,
    /// How much of the greeting has come.
    greeted: usize,
    from_gdb: Reader,
    from_stub: Reader,
    /// Outside a session the program's text is not in packets, and may look like them.
    is_attached: bool,
    is_detaching: bool,
    /// The stub has answered, and will do nothing until GDB speaks.
    is_idle: bool,
}

impl Bridge {
    pub(crate) fn open(gdb: &Gdb) -> Result<Self> {
        let (connection, from_gdb, from_stub) = (Connection::open(gdb)?, Reader::new(), Reader::new());
        Ok(Self {
            connection,
            greeted: 0,
            from_gdb,
            from_stub,
            is_attached: false,
            is_detaching: false,
            is_idle: false,
        })
    }

    /// The bytes to send down the line. This waits a moment for them if the stub is waiting too.
    pub(crate) fn for_console(&mut self) -> Vec<u8> {
        if self.greeted < GREETING.len() {
            return Vec::new();
        }
        let bytes = self.connection.receive(self.is_idle);
        for &byte in &bytes {
            if self.from_gdb.feed(byte) == Piece::Complete {
                (self.is_attached, self.is_idle) = (true, false);
                self.is_detaching = matches!(self.from_gdb.body(), [b'D' | b'k', ..] | [b'v', b'K', ..]);
            }
        }
        bytes
    }

    /// Takes the bytes that came up the line, and gives the program's own.
    pub(crate) fn take_from_console(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for &byte in bytes {
            if !self.is_attached {
                self.listen_for_greeting(byte);
                text.push(byte);
                continue;
            }
            match self.from_stub.feed(byte) {
                Piece::Loose if byte == b'+' || byte == b'-' => self.connection.send(&[byte]),
                Piece::Loose => text.push(byte),
                Piece::Partial => {}
                Piece::Complete | Piece::Damaged => match printed(self.from_stub.body()) {
                    Some(printed) => text.extend(printed),
                    None => {
                        self.connection.send(self.from_stub.packet());
                        self.is_attached = !self.is_detaching && !self.from_stub.body().starts_with(b"W");
                        self.is_idle = self.is_attached;
                    }
                },
            }
        }
        text
    }

    fn listen_for_greeting(&mut self, byte: u8) {
        if let Some(&expected) = GREETING.get(self.greeted) {
            self.greeted = if byte == expected { self.greeted + 1 } else { usize::from(byte == GREETING[0]) };
            if self.greeted == GREETING.len() {
                self.is_idle = true;
                self.connection.announce();
            }
        }
    }
}

/// The text in an `O` packet.
fn printed(body: &[u8]) -> Option<Vec<u8>> {
    let pairs = body.strip_prefix(b"O")?.chunks(2);
    pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect()
}
