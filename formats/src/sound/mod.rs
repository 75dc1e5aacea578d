//! `.dcsnd`: an effect that sound memory holds whole, or a stream that is read while it plays.

pub mod adpcm;
mod cursor;

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};

pub use self::cursor::Cursor;
use crate::{Error, buffer::LINE, error::require, signature::Signature};

/// The extension of sound files.
pub const EXTENSION: &str = "dcsnd";
/// The bytes that [`Header::parse`] needs. An effect's samples start here.
pub const HEADER_LEN: usize = 32;
/// The longest effect: a channel's end register has 16 bits, and its last value is not safe to use.
pub const MAX_EFFECT_FRAMES: u32 = 65_534;
/// The longest stream: over three hours at 44,100 Hz.
pub const MAX_STREAM_FRAMES: u32 = 1 << 29;
/// The rates that a sound may have, in frames a second.
pub const RATES: core::ops::RangeInclusive<u32> = 1000..=88_200;
/// A stream's header takes one disc sector, and then its channels take turns, a sector each.
pub const SECTOR: usize = 2048;

const SIGNATURE: Signature = Signature::new(*b"DCSN", 1);
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stored {
    signature: Signature,
    encoding: u8,
    channels: u8,
    is_stream: u8,
    clip_type: u8,
    rate: u32,
    frames: u32,
    loop_start: u32,
    clip_number: u32,
    reserved: u32,
}

/// How a sample is stored. The values are the hardware's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Signed, 16 bits, little-endian.
    Pcm16 = 0,
    /// Signed, 8 bits.
    Pcm8 = 1,
    /// Yamaha [ADPCM](adpcm): 4 bits, the low half of each byte first.
    Adpcm = 2,
}

impl Encoding {
    /// The bytes that hold `frames` samples of one channel.
    pub const fn bytes(self, frames: u32) -> usize {
        match self {
            Self::Pcm16 => frames as usize * 2,
            Self::Pcm8 => frames as usize,
            Self::Adpcm => frames.div_ceil(2) as usize,
        }
    }

    /// The whole samples in `bytes` of one channel.
    pub const fn frames(self, bytes: usize) -> u32 {
        ((bytes * 2) >> (2 - self as u32)) as u32
    }
}

/// What a player must know about samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// How each sample is stored.
    pub encoding: Encoding,
    /// One, or two for left and right.
    pub channels: u8,
    /// Frames a second, within [`RATES`]. A frame is one sample of each channel.
    pub rate: u32,
}

impl Format {
    /// Refuses what the hardware cannot play.
    pub fn check(self) -> Result<(), Error> {
        require(matches!(self.channels, 1 | 2), "a sound must have one channel or two")?;
        require(RATES.contains(&self.rate), "a sound's rate must be from 1,000 to 88,200 Hz")
    }
}

/// What a sound is for. A game gives each type its own volume and share of the channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipType {
    /// A sound effect.
    #[default]
    Sound = 0,
    /// Music.
    Music = 1,
    /// The sound of a place.
    Ambient = 2,
    /// A spoken line.
    Speech = 3,
}

/// Everything about a sound but its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// What the samples are.
    pub format: Format,
    /// The length.
    pub frames: u32,
    /// The frame that follows the last one, if the sound loops.
    pub loop_start: Option<u32>,
    /// Whether this is a stream, to be read with a [`Cursor`], and not an [`Effect`].
    pub is_stream: bool,
    /// What the sound is for.
    pub clip_type: ClipType,
    /// The number by which a script calls for it.
    pub clip_number: Option<u32>,
}

impl Header {
    /// Describes an effect that plays once.
    pub const fn effect(format: Format, frames: u32) -> Self {
        Self { format, frames, loop_start: None, is_stream: false, clip_type: ClipType::Sound, clip_number: None }
    }

    /// Checks the first [`HEADER_LEN`] bytes of a `.dcsnd` file.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let stored: Stored = SIGNATURE.read_header(EXTENSION, file)?;
        let encodings = [Encoding::Pcm16, Encoding::Pcm8, Encoding::Adpcm];
        let encoding = *encodings.get(usize::from(stored.encoding)).ok_or(Error::Invalid("unknown sound encoding"))?;
        let types = [ClipType::Sound, ClipType::Music, ClipType::Ambient, ClipType::Speech];
        require(stored.is_stream <= 1, "a sound must be an effect or a stream")?;
        let header = Self {
            format: Format { encoding, channels: stored.channels, rate: stored.rate },
            frames: stored.frames,
            loop_start: Some(stored.loop_start).filter(|&frame| frame != NONE),
            is_stream: stored.is_stream == 1,
            clip_type: *types.get(usize::from(stored.clip_type)).ok_or(Error::Invalid("unknown clip type"))?,
            clip_number: Some(stored.clip_number).filter(|&number| number != NONE),
        };
        header.check().map(|()| header)
    }

    fn check(&self) -> Result<(), Error> {
        self.format.check()?;
        require(self.frames > 0, "a sound must have at least one frame")?;
        require(self.clip_number != Some(NONE), "a clip's number must be below 4,294,967,295")?;
        require(self.loop_start.is_none_or(|start| start < self.frames), "a loop must start inside its sound")?;
        if !self.is_stream {
            return require(
                self.frames <= MAX_EFFECT_FRAMES,
                "an effect has at most 65,534 frames; lower its rate, or make it a stream",
            );
        }
        require(self.frames <= MAX_STREAM_FRAMES, "a stream has at most 536,870,912 frames")?;
        let splits_a_byte = self.loop_start.is_some_and(|start| (start | self.frames) % 2 == 1);
        require(self.format.encoding != Encoding::Adpcm || !splits_a_byte, "an ADPCM stream must loop on even frames")
    }

    /// The bytes of one channel's samples.
    pub const fn channel_len(&self) -> usize {
        self.format.encoding.bytes(self.frames)
    }

    /// The length of the whole file.
    pub const fn file_len(&self) -> usize {
        let (start, unit) = if self.is_stream { (SECTOR, SECTOR) } else { (HEADER_LEN, LINE) };
        start + self.channel_len().next_multiple_of(unit) * self.format.channels as usize
    }

    /// Writes a `.dcsnd` file from each channel's samples.
    pub fn write(&self, channels: &[&[u8]]) -> Result<Vec<u8>, Error> {
        self.check_channels(channels)?;
        let stored = Stored {
            signature: SIGNATURE,
            encoding: self.format.encoding as u8,
            channels: self.format.channels,
            is_stream: self.is_stream.into(),
            clip_type: self.clip_type as u8,
            rate: self.format.rate,
            frames: self.frames,
            loop_start: self.loop_start.unwrap_or(NONE),
            clip_number: self.clip_number.unwrap_or(NONE),
            reserved: 0,
        };
        let mut file = Vec::with_capacity(self.file_len());
        file.extend(bytemuck::bytes_of(&stored));
        let (turn, unit) = if self.is_stream { (SECTOR, SECTOR) } else { (self.channel_len(), LINE) };
        file.resize(unit, 0);
        for start in (0..self.channel_len()).step_by(turn) {
            for channel in channels {
                file.extend(&channel[start..channel.len().min(start + turn)]);
                file.resize(file.len().next_multiple_of(unit), 0);
            }
        }
        Ok(file)
    }

    fn check_channels(&self, channels: &[&[u8]]) -> Result<(), Error> {
        self.check()?;
        let is_whole = |channel: &&[u8]| channel.len() == self.channel_len();
        require(
            channels.len() == usize::from(self.format.channels) && channels.iter().all(is_whole),
            "a sound needs one sample of each channel for each frame",
        )
    }
}

/// A sound that the hardware can play whole from sound memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect<'a> {
    header: Header,
    channels: [&'a [u8]; 2],
}

impl<'a> Effect<'a> {
    /// Describes samples that the program has made, given apart for each channel.
    pub fn new(header: Header, channels: &[&'a [u8]]) -> Result<Self, Error> {
        require(!header.is_stream, "this sound is a stream, which cannot be loaded as an effect")?;
        header.check_channels(channels)?;
        Ok(Self { header, channels: [channels[0], channels[channels.len() - 1]] })
    }

    /// Checks a `.dcsnd` file, which may have any alignment.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let header = Header::parse(file)?;
        require(!header.is_stream, "this sound is a stream, which cannot be loaded as an effect")?;
        let data = file.get(HEADER_LEN..header.file_len()).ok_or(Error::Truncated)?;
        let len = header.channel_len();
        Ok(Self { header, channels: [&data[..len], &data[data.len() - len.next_multiple_of(LINE)..][..len]] })
    }

    /// The format, the length and the loop.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The samples of each channel, left first.
    pub fn channels(&self) -> &[&'a [u8]] {
        &self.channels[..self.header.format.channels.into()]
    }
}
