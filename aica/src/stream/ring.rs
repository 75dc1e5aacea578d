//! The writing end of a stream's rings, one for each side.

use dc_formats::sound::adpcm::State;
use dc_formats::sound::{Encoding, Format};
use dc_hal::g2::{self, Bus};
use dc_hal::time::TimedOut;

use super::lead_in;
use crate::registers::{self, write_memory};
use crate::track::Source;

/// The fade lasts for half of this. In the rest, ADPCM's step settles.
pub const FADE_FRAMES: u32 = 256;
/// The quietest ADPCM: the smallest move up, and down again.
const ADPCM_SILENCE: u8 = 0x80;

#[derive(Clone, Copy)]
struct Side {
    address: u32,
    /// The bytes last written, newest on top, as memory takes whole words only.
    recent: u32,
    /// What the chip's decoder will hold once it has played all that was queued. PCM has only a level.
    decoder: State,
}

pub struct Ring {
    format: Format,
    pub frames: u32,
    sides: [Side; 2],
    /// Where the next byte goes.
    head: usize,
}

impl Ring {
    pub fn new(format: Format, addresses: [u32; 2], frames: u32) -> Self {
        let sides = addresses.map(|address| Side { address, recent: 0, decoder: State::START });
        Self { format, frames, sides, head: 0 }
    }

    pub fn source(&self) -> Source {
        let encoding = self.format.encoding;
        let code = if encoding == Encoding::Adpcm { registers::STREAMING_ADPCM } else { encoding as u32 };
        Source { code, addresses: self.sides.map(|side| side.address), frames: self.frames, loop_start: Some(0) }
    }

    /// Makes the next samples the start of a sound.
    pub fn forget_history(&mut self) {
        self.sides.iter_mut().for_each(|side| side.decoder = State::START);
    }

    /// Goes back to where a channel starts, and returns how many frames it had to put there to resume a sound.
    pub fn rewind(&mut self) -> Result<u32, TimedOut> {
        self.head = 0;
        if self.format.encoding != Encoding::Adpcm || self.sides.iter().all(|side| side.decoder == State::START) {
            return Ok(0);
        }
        let [left, right] = self.sides.map(|side| lead_in::to(side.decoder));
        self.put([&left, &right]).map(|()| lead_in::FRAMES as u32)
    }

    /// Queues whole frames, as many on each side.
    pub fn push(&mut self, samples: [&[u8]; 2]) -> Result<(), TimedOut> {
        self.put(samples)?;
        for (Side { decoder, .. }, bytes) in self.sides.iter_mut().zip(samples).take(self.format.channels.into()) {
            match (self.format.encoding, bytes) {
                (Encoding::Pcm16, &[.., low, high]) => decoder.level = i16::from_le_bytes([low, high]),
                (Encoding::Pcm8, &[.., high]) => decoder.level = i16::from_le_bytes([0, high]),
                _ => *decoder = decoder.after_all(bytes),
            }
        }
        Ok(())
    }

    /// Queues a fade to silence and then silence, `frames` in all, which must be a multiple of 256.
    pub fn push_ending(&mut self, frames: u32) -> Result<(), TimedOut> {
        let encoding = self.format.encoding;
        let len = encoding.bytes(FADE_FRAMES);
        let [left, right] = self.sides.map(|side| fade(encoding, side.decoder));
        self.put([&left[..len], &right[..len]])?;
        let silence = [if encoding == Encoding::Adpcm { ADPCM_SILENCE } else { 0 }; 2 * FADE_FRAMES as usize];
        (1..frames / FADE_FRAMES).try_for_each(|_| self.put([&silence[..len]; 2]))
    }

    fn put(&mut self, samples: [&[u8]; 2]) -> Result<(), TimedOut> {
        let size = self.format.encoding.bytes(self.frames);
        let (head, fitting) = (self.head, samples[0].len().min(size - self.head));
        g2::access(|bus| {
            self.sides.iter_mut().zip(samples).take(self.format.channels.into()).try_for_each(|(side, bytes)| {
                side.put(bus, head, &bytes[..fitting])?;
                side.put(bus, 0, &bytes[fitting..])
            })
        })?;
        self.head = (head + samples[0].len()) % size;
        Ok(())
    }
}

impl Side {
    /// Bytes that do not complete a word wait for the next call.
    fn put(&mut self, bus: &mut Bus, offset: usize, bytes: &[u8]) -> Result<(), TimedOut> {
        let (mut address, mut recent) = (self.address + offset as u32, self.recent);
        for &byte in bytes {
            recent = recent >> 8 | u32::from(byte) << 24;
            address += 1;
            if address.is_multiple_of(4) {
                write_memory(bus, address - 4, recent)?;
            }
        }
        self.recent = recent;
        Ok(())
    }
}

fn fade(encoding: Encoding, mut decoder: State) -> [u8; 2 * FADE_FRAMES as usize] {
    let (from, mut bytes) = (i32::from(decoder.level), [0; _]);
    for frame in 0..FADE_FRAMES as usize {
        let level = (from * 127_usize.saturating_sub(frame) as i32 / 128) as i16;
        match encoding {
            Encoding::Pcm16 => bytes[2 * frame..][..2].copy_from_slice(&level.to_le_bytes()),
            Encoding::Pcm8 => bytes[frame] = (level >> 8) as u8,
            Encoding::Adpcm => {
                let code = decoder.nearest_code(level);
                decoder = decoder.after(code);
                bytes[frame / 2] |= code << (frame % 2 * 4);
            }
        }
    }
    bytes
}
