use alloc::vec::Vec;

use dc_aica::{Aica, Cursor, Encoding, Error, Header, Stream};
use dc_boot::testing::{act, skip};
use dc_hal::time::{Duration, Instant};
use dc_hal::{Peripherals, interrupt};

use crate::{ENCODINGS, format, heard, listen, pause, sine};

const FRAMES: u32 = 30_000;

/// Two sines, and how much of them a stream has taken.
struct Song {
    sides: [Vec<u8>; 2],
    taken: usize,
}

impl Song {
    fn new(encoding: Encoding) -> Self {
        Self { sides: [100.0, 75.0].map(|period| sine(encoding, period, FRAMES)), taken: 0 }
    }

    /// Writes in awkward lengths, as a game would once a frame.
    fn feed_for(&mut self, stream: &mut Stream, milliseconds: u64) {
        let end = Instant::now() + Duration::from_millis(milliseconds);
        while Instant::now() < end && !stream.is_done() {
            let [left, right] = self.sides.each_ref().map(|side| &side[self.taken..side.len().min(self.taken + 3001)]);
            self.taken += stream.write(left, right).unwrap();
            if self.taken == self.sides[0].len() {
                stream.finish().unwrap();
            }
            pause(16);
        }
    }
}

fn open(aica: &mut Aica, encoding: Encoding) -> Stream {
    aica.stream(format(encoding, 2), Duration::from_millis(120)).unwrap()
}

#[dc_boot::test]
fn a_stream_plays_every_frame_and_gives_everything_back(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    for encoding in ENCODINGS {
        let (mut song, mut stream) = (Song::new(encoding), open(&mut aica, encoding));
        let start = Instant::now();
        song.feed_for(&mut stream, 2000);
        assert_eq!((stream.is_done(), stream.starvations(), stream.frames_played()), (true, 0, FRAMES.into()));
        assert!((680..760).contains(&start.elapsed().as_millis()), "{:?}", start.elapsed());
    }
    assert_eq!((aica.free_channels(), aica.memory().unwrap().used), (Ok(64), 0));
}

#[dc_boot::test]
fn a_stream_has_no_gap_as_it_goes_round_its_ring(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    for encoding in ENCODINGS {
        let (mut song, mut stream) = (Song::new(encoding), open(&mut aica, encoding));
        song.feed_for(&mut stream, 50);
        heard();
        song.feed_for(&mut stream, 500);
        let playing = heard();
        playing.assert_periods([100, 75]);
        playing.assert_gains([1.0; 2]);
        playing.assert_no_click(75);
        drop(stream);
        pause(30);
        heard().assert_no_click(75);
    }
}

#[dc_boot::test]
fn a_starved_stream_falls_silent_and_resumes_where_it_was(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    for encoding in ENCODINGS {
        let (mut song, mut stream) = (Song::new(encoding), open(&mut aica, encoding));
        heard();
        song.feed_for(&mut stream, 150);
        pause(160);
        let before = heard();
        assert_eq!(listen(150).peaks, [0; 2]);
        assert_eq!((stream.starvations(), stream.frames_played()), (1, encoding.frames(song.taken).into()));
        song.feed_for(&mut stream, 2000);
        let after = heard();
        // A decoder that resumed in the wrong state would be off in level or in loudness.
        after.assert_gains([1.0; 2]);
        [&before, &after].into_iter().for_each(|part| part.assert_no_click(75));
        assert!((before.waves[0] + after.waves[0]).abs_diff(FRAMES / 100) <= 1, "{before:?} {after:?}");
    }
}

#[dc_boot::test]
fn a_stream_recovers_from_interrupts_being_masked_for_a_lap(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let (mut song, mut stream) = (Song::new(Encoding::Adpcm), open(&mut aica, Encoding::Adpcm));
    song.feed_for(&mut stream, 150);
    interrupt::free(|_| pause(130));
    song.feed_for(&mut stream, 100);
    assert_eq!(stream.starvations(), 1);
    heard();
    song.feed_for(&mut stream, 100);
    heard().assert_gains([1.0; 2]);
}

#[dc_boot::test]
fn a_file_loops_seamlessly_through_a_small_window(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let header = Header { is_stream: true, loop_start: Some(37), ..Header::effect(format(Encoding::Pcm16, 1), 3037) };
    let file = header.write(&[&sine(Encoding::Pcm16, 100.0, 3037)]).unwrap();
    let mut stream = aica.stream(header.format, Duration::MAX).unwrap();
    let (mut cursor, mut offset) = (Cursor::new(header).unwrap(), 0);
    while let Some(wanted) = stream.feed(&mut cursor, &file[offset..][..2048], offset).unwrap() {
        offset = wanted;
    }
    stream.adjust(|settings| settings.volume = 0.5).unwrap();
    let playing = listen(400);
    playing.assert_periods([100; 2]);
    playing.assert_gains([0.5; 2]);
    playing.assert_no_click(200);
}

#[dc_boot::test]
fn a_very_short_stream_plays_once_it_is_finished(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let mut stream = aica.stream(format(Encoding::Pcm8, 1), Duration::ZERO).unwrap();
    assert_eq!(stream.write(&sine(Encoding::Pcm8, 100.0, 301), &[]), Ok(301));
    assert_eq!(listen(20).peaks, [0; 2]);
    stream.finish().unwrap();
    pause(60);
    assert_eq!((heard().waves, stream.is_done()), ([3; 2], true));
}

#[dc_boot::test]
fn a_stalled_bus_fails_a_stream_until_it_is_reset(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let (mut song, mut stream) = (Song::new(Encoding::Adpcm), open(&mut aica, Encoding::Adpcm));
    song.feed_for(&mut stream, 200);
    if !act("+0..+2 sound stall") {
        skip("needs the simulator");
    }
    pause(50);
    assert_eq!(stream.write(&[0], &[0]), Err(Error::TimedOut));
    stream.reset().unwrap();
    song.taken = 0;
    song.feed_for(&mut stream, 2000);
    assert_eq!((stream.is_done(), stream.frames_played()), (true, FRAMES.into()));
}

#[dc_boot::test]
fn a_stream_dropped_during_a_stall_is_stopped_afterwards(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let (mut song, mut stream) = (Song::new(Encoding::Adpcm), open(&mut aica, Encoding::Adpcm));
    song.feed_for(&mut stream, 200);
    if !act("+0..+2 sound stall") {
        skip("needs the simulator");
    }
    drop(stream);
    pause(50);
    let aica = aica.free().unwrap_err();
    pause(50);
    assert!(aica.free().is_ok());
}
