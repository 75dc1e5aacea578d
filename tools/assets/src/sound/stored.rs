//! Reads a `.dcsnd` file back.

use std::ops::Range;

use dc_formats::Error;
use dc_formats::sound::{Cursor, Effect, Encoding, Header, adpcm};

use super::Audio;

pub struct Stored {
    pub header: Header,
    pub channels: Vec<Vec<u8>>,
}

impl Stored {
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let header = Header::parse(file)?;
        if !header.is_stream {
            return Ok(Self {
                header,
                channels: Effect::parse(file)?.channels().iter().map(|side| side.to_vec()).collect(),
            });
        }
        let mut channels = vec![Vec::new(); header.format.channels.into()];
        let mut cursor = Cursor::new(Header { loop_start: None, ..header })?;
        while cursor.wanted().is_some() {
            let sides = cursor.samples(file, 0).ok_or(Error::Truncated)?;
            channels.iter_mut().zip(sides).for_each(|(channel, side)| channel.extend(side));
            cursor.advance(sides[0].len());
        }
        Ok(Self { header, channels })
    }

    pub fn looped(&self) -> Option<Range<usize>> {
        self.header.loop_start.map(|start| start as usize..self.header.frames as usize)
    }

    pub fn decode(&self) -> Audio {
        let decode = |bytes: &Vec<u8>| {
            let samples: Vec<i16> = match self.header.format.encoding {
                Encoding::Pcm16 => bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect(),
                Encoding::Pcm8 => bytes.iter().map(|&byte| i16::from_le_bytes([0, byte])).collect(),
                Encoding::Adpcm => adpcm::decode(bytes).take(self.header.frames as usize).collect(),
            };
            samples.into_iter().map(|sample| f32::from(sample) / 32_768.0).collect()
        };
        Audio {
            rate: self.header.format.rate,
            channels: self.channels.iter().map(decode).collect(),
            looped: self.looped(),
        }
    }
}
