//! Sounds. Of a stream, only the header is held.

use core::cell::{Cell, RefCell};

use dc_formats::sound::{self, Effect, HEADER_LEN, Header};

use super::{Kind, about};
use crate::cache::record::Head;
use crate::cache::{Cache, Handle};
use crate::files::Buffer;
use crate::{Error, asset};

/// A sound in RAM.
pub struct SoundData {
    header: Header,
    pub(in crate::cache) file: Buffer,
}

crate::describe::debug_with!(SoundData {});

impl SoundData {
    /// The samples of an effect. A stream's stay on the disc.
    pub fn effect(&self) -> Option<Effect<'_>> {
        Effect::parse(&self.file).ok()
    }
}

#[derive(Default)]
pub struct SoundDevice {
    header: Cell<Option<Header>>,
    pub(in crate::cache) sound: RefCell<Option<dc_aica::Sound>>,
}

crate::describe::debug_with!(SoundDevice {});

impl Kind for asset::Sound {
    type Data = SoundData;
    type Device = SoundDevice;
    const EXTENSIONS: &'static [&'static str] = &[sound::EXTENSION];
    const HEAD: Option<Head> = Some((HEADER_LEN, |head| Header::parse(head).ok().is_none_or(|it| it.is_stream)));

    fn decode(file: Buffer, path: &str, _cache: &Cache) -> Result<SoundData, Error> {
        let header = Header::parse(&file).map_err(about(path))?;
        if !header.is_stream {
            Effect::parse(&file).map_err(about(path))?;
        }
        Ok(SoundData { header, file })
    }

    fn size(data: &SoundData) -> usize {
        data.file.len()
    }

    fn note(device: &SoundDevice, data: &SoundData) {
        device.header.set(Some(data.header));
    }

    fn unload(device: &SoundDevice) {
        device.sound.take();
    }
}

impl Handle<asset::Sound> {
    /// Its format, length, loop and clip type, from the time that it is first filled.
    pub fn header(&self) -> Option<Header> {
        self.slot().device.header.get()
    }
}
