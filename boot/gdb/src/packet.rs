//! The framing of packets: `$BODY#CHECKSUM`.

use heapless::Vec;

/// The longest packet that GDB is allowed to send.
pub(crate) const LONGEST: usize = 1024;
/// A reply may have that much in its body, and a frame and an acknowledgement around it.
pub(crate) type Buffer = Vec<u8, { LONGEST + 32 }>;

/// What a byte turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    /// No part of a packet.
    Loose,
    /// Part of an unfinished packet.
    Partial,
    /// The end of a good packet.
    Complete,
    /// The end of one that is too long, or has the wrong checksum.
    Damaged,
}

/// Finds the packets in a stream. A `$` always starts one, so that lost bytes spoil no more than their own.
#[derive(Default)]
pub struct Reader {
    packet: Buffer,
    is_inside: bool,
    digits_to_come: u8,
}

impl Reader {
    /// A reader that is between packets.
    pub const fn new() -> Self {
        Self { packet: Vec::new(), is_inside: false, digits_to_come: 0 }
    }

    /// Takes the next byte.
    pub fn feed(&mut self, byte: u8) -> Piece {
        if byte == b'$' {
            self.packet.clear();
            (self.is_inside, self.digits_to_come) = (true, 0);
        } else if !self.is_inside {
            return Piece::Loose;
        }
        let fits = self.packet.push(byte).is_ok();
        self.is_inside = self.digits_to_come != 1;
        self.digits_to_come = if self.digits_to_come == 0 && byte == b'#' { 2 } else { self.digits_to_come / 2 };
        if self.is_inside {
            return Piece::Partial;
        }
        let digits = self.packet.last_chunk::<2>();
        let is_good = fits && digits.is_some_and(|digits| digits.eq_ignore_ascii_case(&checksum(self.body())));
        if is_good { Piece::Complete } else { Piece::Damaged }
    }

    /// The packet that has just ended, with its frame.
    pub fn packet(&self) -> &[u8] {
        &self.packet
    }

    /// The same without its frame.
    pub fn body(&self) -> &[u8] {
        self.packet.get(1..self.packet.len().saturating_sub(3)).unwrap_or_default()
    }
}

pub(crate) fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}

fn checksum(body: &[u8]) -> [u8; 2] {
    hex(body.iter().fold(0, |sum, &byte| sum.wrapping_add(byte)))
}

/// Builds a packet that is known to be short.
pub(crate) struct Writer<'a>(&'a mut Buffer);

impl<'a> Writer<'a> {
    pub fn start(buffer: &'a mut Buffer, text: &[u8]) -> Self {
        buffer.clear();
        Self(buffer).text(b"$").text(text)
    }

    pub fn text(self, text: &[u8]) -> Self {
        _ = self.0.extend_from_slice(text);
        self
    }

    pub fn hex(self, bytes: &[u8]) -> Self {
        bytes.iter().fold(self, |writer, &byte| writer.text(&hex(byte)))
    }

    pub fn finish(self) -> &'a [u8] {
        let digits = checksum(&self.0[1..]);
        self.text(b"#").text(&digits).0
    }
}
