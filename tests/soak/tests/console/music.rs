//! A loop of ADPCM, streamed from the disc.

use alloc::vec::Vec;

use dc_aica::{Aica, Cursor, Header, Stream};
use dc_gdrom::{Buffer, File, Read, SeekFrom};
use dc_hal::time::Duration;
use fastrand::Rng;

use crate::disc::Disc;
use crate::signs::{Sign, Signs};

const PATH: &str = "music.dcsnd";
/// A second of this music.
const WINDOW: usize = 4096;

pub struct Music {
    pub file: File,
    /// As read before the first fault.
    original: Vec<u8>,
    playing: Option<Playing>,
}

struct Playing {
    stream: Stream,
    cursor: Cursor,
    /// Part of the file, with its offset.
    window: Option<(Buffer, usize)>,
    read: Option<Read>,
    frames_played: u64,
}

impl Music {
    pub fn new(disc: &Disc) -> Self {
        let mut file = disc.files.open(PATH).unwrap();
        file.set_urgent(true);
        Self { file, original: disc.files.read(PATH).unwrap(), playing: None }
    }

    pub fn stop(&mut self) {
        self.playing = None;
    }

    pub fn step(&mut self, aica: &mut Aica, disc: &mut Disc, signs: &mut Signs, random: &mut Rng) {
        let start = || Cursor::new(Header::parse(&self.original).unwrap()).unwrap();
        let Some(playing) = &mut self.playing else {
            let stream =
                signs.sound(aica.stream(Header::parse(&self.original).unwrap().format, Duration::from_secs(2)));
            let play = |stream| Playing { stream, cursor: start(), window: None, read: None, frames_played: 0 };
            return self.playing = stream.map(play);
        };
        if let Some(read) = playing.read.take_if(|read| read.is_done()) {
            let (offset, (buffer, result)) = (read.position() as usize, read.wait());
            if let Some(count) = disc.check(result, signs) {
                assert!(buffer[..count] == self.original[offset..][..WINDOW], "wrong music at {offset}");
                playing.window = Some((buffer, offset));
                signs.note(Sign::MusicRead);
            }
        }
        let (window, offset) = playing.window.as_ref().map_or((&[][..], 0), |(bytes, offset)| (bytes, *offset));
        let fed = playing.stream.feed(&mut playing.cursor, window, offset);
        match signs.sound(fed.and_then(|wanted| playing.stream.adjust(|now| now.volume = 0.8).map(|()| wanted))) {
            Some(Some(wanted)) if playing.read.is_none() && disc.is_mounted() => {
                let buffer = playing.window.take().map_or_else(|| Buffer::new(WINDOW).unwrap(), |(buffer, _)| buffer);
                self.file.seek(SeekFrom::Start(wanted as u64)).unwrap();
                playing.read = Some(self.file.start_read(buffer));
            }
            Some(_) => {}
            // A game may reset the stream, or give it up for a new one.
            None if random.u8(..4) == 0 => return self.stop(),
            None => {
                signs.sound(playing.stream.reset());
                playing.cursor = start();
            }
        }
        if core::mem::replace(&mut playing.frames_played, playing.stream.frames_played()) < playing.frames_played {
            signs.note(Sign::MusicPlayed);
        }
    }
}
