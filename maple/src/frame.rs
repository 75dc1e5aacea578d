//! The frames that cross the bus: a header word, then up to 255 words of data. Numbers in the data are big-endian.

use crate::{Functions, Port};

/// A word, in the order that its bytes have in memory.
pub type Word = [u8; 4];

/// The address of the device in the port itself, as opposed to one in its slots.
const MAIN_DEVICE: u8 = 0x20;

const ASK_DEVICE_INFO: u8 = 1;
const DEVICE_INFO: i8 = 5;
const DATA: i8 = 8;
const ASK_CONDITION: u8 = 9;
const SEND_AGAIN: i8 = -4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    DeviceInfo,
    Condition(Functions),
}

impl Request {
    pub fn encode(self, port: Port) -> heapless::Vec<Word, 2> {
        let (command, data) = match self {
            Self::DeviceInfo => (ASK_DEVICE_INFO, None),
            Self::Condition(function) => (ASK_CONDITION, Some(function.bits().to_be_bytes())),
        };
        let host = (port as u8) << 6;
        [[command, host | MAIN_DEVICE, host, data.is_some().into()]].into_iter().chain(data).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply<'a> {
    DeviceInfo(&'a [Word]),
    Data(&'a [Word]),
    /// The device is busy, and wants the same request later.
    SendAgain,
    /// Silence, a refusal or nonsense.
    Nothing,
}

impl<'a> Reply<'a> {
    pub fn decode(buffer: &'a [Word]) -> Self {
        let Some((&[code, _, _, length], rest)) = buffer.split_first() else { return Self::Nothing };
        match (code.cast_signed(), rest.get(..length.into())) {
            (DEVICE_INFO, Some(data)) => Self::DeviceInfo(data),
            (DATA, Some(data)) => Self::Data(data),
            (SEND_AGAIN, _) => Self::SendAgain,
            _ => Self::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_are_addressed_to_the_ports_main_device() {
        assert_eq!(Request::DeviceInfo.encode(Port::A), [[1, 0x20, 0, 0]]);
        assert_eq!(Request::Condition(Functions::CONTROLLER).encode(Port::D), [[9, 0xE0, 0xC0, 1], [0, 0, 0, 1]]);
    }

    #[test]
    fn replies_are_cut_to_their_stated_length() {
        assert_eq!(Reply::decode(&[[8, 0, 0x20, 1], [1; 4], [2; 4]]), Reply::Data(&[[1; 4]]));
        assert_eq!(Reply::decode(&[[8, 0, 0x20, 3], [1; 4]]), Reply::Nothing);
        assert_eq!(Reply::decode(&[[0xFC, 0, 0x20, 0]]), Reply::SendAgain);
        assert_eq!(Reply::decode(&[[0xFF; 4]; 256]), Reply::Nothing);
    }
}
