//! What a VMU holds: its [file system](card), and the [`Save`] files that the console's own menu shows.
//!
//! These layouts are the console's, so they carry no version of ours. A game versions its [`Save::data`].

pub mod card;
mod save;
mod timestamp;

pub use save::{Eyecatch, Icon, IconFrame, Save};
pub use timestamp::Timestamp;

/// The unit in which a card is read, written and allotted.
pub const BLOCK_BYTES: usize = 512;

fn half(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

fn set_half(bytes: &mut [u8], offset: usize, value: u16) {
    bytes[offset..][..2].copy_from_slice(&value.to_le_bytes());
}

/// Writers pad text with spaces or with zeros.
fn unpadded(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii_end()
}
