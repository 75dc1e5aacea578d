//! What holds for a whole video.

use core::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use super::{EXTENSION, HEIGHT, WIDTH};
use crate::sound::{Encoding, Format};
use crate::{Error, error::require, signature::Signature};

/// The bytes that [`Header::parse`] needs. The first packet starts here.
pub const HEADER_LEN: usize = size_of::<Stored>();
/// The most bytes that a second of packets may have.
pub const MAX_PEAK_RATE: u32 = 500_000;
/// The longest video. At the highest rate, it nearly fills a CD.
pub const MAX_SECONDS: u32 = 20 * 60;
/// The rates that a video's sound may have, in frames a second.
pub const SOUND_RATES: RangeInclusive<u32> = 8000..=44_100;

const SIGNATURE: Signature = Signature::new(*b"DCVD", 1);
const MICROSECONDS: u64 = 1_000_000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stored {
    signature: Signature,
    size: [u16; 2],
    frame_rate: [u16; 2],
    frames: u32,
    sound_rate: u16,
    channels: u8,
    reserved: u8,
    peak_rate: u32,
    file_len: u32,
}

/// Everything about a video but its packets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// So many frames in so many seconds, from 10 to 60 a second.
    pub frame_rate: [u16; 2],
    /// The length.
    pub frames: u32,
    /// The sound, which is ADPCM.
    pub sound: Option<Format>,
    /// The most bytes in any [`frames_in_second`](Self::frames_in_second) packets in a row.
    pub peak_rate: u32,
    /// The length of the whole file.
    pub file_len: u32,
}

impl Header {
    /// Checks the first [`HEADER_LEN`] bytes of a `.dcvid` file.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let Stored { size, frame_rate, frames, sound_rate, channels, peak_rate, file_len, .. } =
            SIGNATURE.read_header(EXTENSION, file)?;
        require(size.map(usize::from) == [WIDTH, HEIGHT], "a video must be 320 by 240")?;
        let sound = (channels > 0).then_some(Format { encoding: Encoding::Adpcm, channels, rate: sound_rate.into() });
        let header = Self { frame_rate, frames, sound, peak_rate, file_len };
        header.check().map(|()| header)
    }

    /// The start of a `.dcvid` file.
    pub fn to_bytes(&self) -> Result<[u8; HEADER_LEN], Error> {
        self.check()?;
        let Self { frame_rate, frames, sound, peak_rate, file_len } = *self;
        let (sound_rate, channels) = sound.map_or((0, 0), |format| (format.rate as u16, format.channels));
        let (signature, size) = (SIGNATURE, [WIDTH as u16, HEIGHT as u16]);
        let stored =
            Stored { signature, size, frame_rate, frames, sound_rate, channels, reserved: 0, peak_rate, file_len };
        Ok(bytemuck::cast(stored))
    }

    fn check(&self) -> Result<(), Error> {
        let [count, seconds] = self.ratio();
        let is_playable = seconds > 0 && (10 * seconds..=60 * seconds).contains(&count);
        require(is_playable, "a video must have from 10 to 60 frames a second")?;
        require(self.frames > 0, "a video must have at least one frame")?;
        require(
            u64::from(self.frames) * seconds <= u64::from(MAX_SECONDS) * count,
            "a video lasts at most 20 minutes",
        )?;
        require(self.peak_rate <= MAX_PEAK_RATE, "a video has at most 500,000 bytes a second")?;
        self.sound.map_or(Ok(()), |format| {
            format.check()?;
            let is_playable = format.encoding == Encoding::Adpcm && SOUND_RATES.contains(&format.rate);
            require(is_playable, "a video's sound must be ADPCM at 8,000 to 44,100 Hz")
        })
    }

    fn ratio(&self) -> [u64; 2] {
        self.frame_rate.map(u64::from)
    }

    /// The frame rate, rounded up.
    pub fn frames_in_second(&self) -> u32 {
        self.frame_rate[0].div_ceil(self.frame_rate[1]).into()
    }

    /// The microseconds before a frame.
    pub fn start_of(&self, frame: u32) -> u32 {
        let [count, seconds] = self.ratio();
        (u64::from(frame) * seconds * MICROSECONDS).div_ceil(count) as u32
    }

    /// The frame that is shown after so many microseconds, were there no end.
    pub fn frame_at(&self, microseconds: u32) -> u32 {
        let [count, seconds] = self.ratio();
        (u64::from(microseconds) * count / (seconds * MICROSECONDS)) as u32
    }

    /// The samples of each channel that come before a frame's packet. It is a multiple of eight.
    pub fn samples_before(&self, frame: u32) -> u32 {
        let ([count, seconds], rate) = (self.ratio(), self.sound.map_or(0, |format| format.rate));
        (u64::from(frame) * seconds * u64::from(rate) / count) as u32 & !7
    }

    /// The bytes that a frame's packet has of each channel.
    pub fn side_len(&self, frame: u32) -> usize {
        Encoding::Adpcm.bytes(self.samples_before(frame + 1) - self.samples_before(frame))
    }

    /// None, one or two.
    pub fn channels(&self) -> usize {
        self.sound.map_or(0, |format| format.channels.into())
    }
}
