//! The commands and replies that all Maple devices share. Words are as they lie in main RAM.

pub(super) const DEVICE_REQUEST: u8 = 1;
pub(super) const ALL_STATUS_REQUEST: u8 = 2;
pub(super) const RESET: u8 = 3;
pub(super) const KILL: u8 = 4;
pub(super) const GET_CONDITION: u8 = 9;
pub(super) const GET_MEDIA_INFO: u8 = 10;
pub(super) const BLOCK_READ: u8 = 11;
pub(super) const BLOCK_WRITE: u8 = 12;
pub(super) const BLOCK_SYNC: u8 = 13;
pub(super) const SET_CONDITION: u8 = 14;

pub(super) enum Reply {
    Status(Vec<u32>),
    AllStatus(Vec<u32>),
    Done,
    Data(Vec<u32>),
    UnknownFunction,
    UnknownCommand,
    Resend,
    FileError(u32),
}

impl Reply {
    /// The reply's code, and the words that follow its header.
    pub fn into_parts(self) -> (i8, Vec<u32>) {
        match self {
            Reply::Status(words) => (5, words),
            Reply::AllStatus(words) => (6, words),
            Reply::Done => (7, Vec::new()),
            Reply::Data(words) => (8, words),
            Reply::UnknownFunction => (-2, Vec::new()),
            Reply::UnknownCommand => (-3, Vec::new()),
            Reply::Resend => (-4, Vec::new()),
            Reply::FileError(causes) => (-5, vec![causes.swap_bytes()]),
        }
    }
}

/// What a device says of itself.
pub(super) struct Identity {
    pub functions: u32,
    /// One word for each function, the highest bit's first.
    pub capabilities: [u32; 3],
    pub name: &'static str,
    /// Standby and greatest current, in tenths of a milliampere.
    pub current: [u16; 2],
}

impl Identity {
    /// The reply to a command that the device's own functions do not take.
    pub fn answer(&self, command: u8, payload: &[u32]) -> Reply {
        match command {
            DEVICE_REQUEST => Reply::Status(self.describe()),
            ALL_STATUS_REQUEST => Reply::AllStatus(self.describe()),
            RESET | KILL => Reply::Done,
            GET_CONDITION..=SET_CONDITION if payload.first().is_none_or(|function| function & self.functions == 0) => {
                Reply::UnknownFunction
            }
            _ => Reply::UnknownCommand,
        }
    }

    fn describe(&self) -> Vec<u32> {
        // Every region, and the plug's usual direction.
        let mut bytes = vec![0xFF, 0];
        bytes.extend(format!("{:30}{:60}", self.name, "Simulated by Reverie").bytes());
        bytes.extend(self.current.iter().flat_map(|current| current.to_le_bytes()));
        [self.functions].into_iter().chain(self.capabilities).chain(to_words(&bytes)).collect()
    }
}

pub(super) fn to_words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
}
