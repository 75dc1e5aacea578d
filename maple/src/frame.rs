//! The frames that cross the bus: a header word, then up to 255 words of data. Numbers in the data are big-endian.

use crate::{Functions, Port};

/// A word, in the order that its bytes have in memory.
pub type Word = [u8; 4];

/// The unit in the port itself. Those in its slots are 1 and 2.
pub const MAIN_DEVICE: u8 = 0x20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request<'a> {
    DeviceInfo,
    Condition(Functions),
    SetCondition(Functions, Word),
    Read(Functions, Word),
    Write(Functions, Word, &'a [Word]),
    /// Completes the writing of a card's block.
    Commit(Word),
}

impl Request<'_> {
    /// The longest: a picture for a VMU's screen.
    pub const MAX_WORDS: usize = 3 + 48;

    /// Gives how many words the frame takes.
    pub fn encode(self, port: Port, unit: u8, frame: &mut [Word]) -> usize {
        let (command, function, argument, data): (u8, _, _, &[Word]) = match self {
            Self::DeviceInfo => (1, None, None, &[]),
            Self::Condition(function) => (9, Some(function), None, &[]),
            Self::Read(function, location) => (11, Some(function), Some(location), &[]),
            Self::Write(function, location, data) => (12, Some(function), Some(location), data),
            Self::Commit(location) => (13, Some(Functions::STORAGE), Some(location), &[]),
            Self::SetCondition(function, value) => (14, Some(function), Some(value), &[]),
        };
        let mut length = 0;
        for word in function.map(Functions::word).iter().chain(&argument).chain(data) {
            length += 1;
            frame[length] = *word;
        }
        let host = (port as u8) << 6;
        frame[0] = [command, host | unit, host, length as u8];
        length + 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply<'a> {
    DeviceInfo(&'a [Word]),
    Done,
    /// The function that was asked, and what it says.
    Data(Functions, &'a [Word]),
    /// The device is busy, and wants the same request later.
    SendAgain,
    /// The device lacks the function or the command.
    Refused,
    FileError,
    /// Silence or nonsense.
    Nothing,
}

impl<'a> Reply<'a> {
    /// Also gives the sender's address, in which a main device has a bit for each slot that is occupied.
    pub fn decode(buffer: &'a [Word]) -> (Self, u8) {
        let Some((&[code, _, sender, length], rest)) = buffer.split_first() else { return (Self::Nothing, 0) };
        let reply = match (code.cast_signed(), rest.get(..length.into())) {
            (5, Some(data)) => Self::DeviceInfo(data),
            (7, _) => Self::Done,
            (8, Some([function, data @ ..])) => {
                Self::Data(Functions::from_bits_retain(u32::from_be_bytes(*function)), data)
            }
            (-3 | -2, _) => Self::Refused,
            (-4, _) => Self::SendAgain,
            (-5, _) => Self::FileError,
            _ => Self::Nothing,
        };
        (reply, sender)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_cut_to_their_stated_length() {
        let frame = [[8, 0, 0x21, 2], [0, 0, 0, 1], [2; 4], [3; 4]];
        assert_eq!(Reply::decode(&frame), (Reply::Data(Functions::CONTROLLER, &[[2; 4]]), 0x21));
        assert_eq!(Reply::decode(&frame[..2]).0, Reply::Nothing);
        assert_eq!(Reply::decode(&[[0xFF; 4]; 256]).0, Reply::Nothing);
    }
}
