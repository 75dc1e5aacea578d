//! Streams looping ADPCM music from the disc. Midway it neglects the stream, which fades out and later carries on.

#![no_std]
#![no_main]

use dc_aica::{Aica, Cursor, Header};
use dc_gdrom::{Drive, FileSystem, SeekFrom};
use dc_hal::time::{self, Duration};
use dc_hal::{Peripherals, dma, println};

#[dc_boot::entry]
fn main(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let files = Drive::new(console.gdrom).and_then(FileSystem::mount).unwrap();
    let mut file = files.open("theme.dcsnd").unwrap();
    let (mut window, mut offset) = (dma::Buffer::new(16 * 1024).unwrap(), 0);
    let mut len = file.read(&mut window).unwrap();

    let header = Header::parse(&window[..len]).unwrap();
    let mut cursor = Cursor::new(header).unwrap();
    let mut music = aica.stream(header.format, Duration::MAX).unwrap();
    for frame in 0..420 {
        while let Some(wanted) = music.feed(&mut cursor, &window[..len], offset).unwrap() {
            offset = file.seek(SeekFrom::Start(wanted as u64)).unwrap() as usize;
            len = file.read(&mut window).unwrap();
            assert!(len >= 4096, "theme.dcsnd is cut short");
        }
        // A game would draw here.
        time::delay(Duration::from_millis(if frame == 270 { 2000 } else { 16 }));
    }
    println!("played {} frames, and ran dry {} time(s)", music.frames_played(), music.starvations());
    drop(music);
    time::delay(Duration::from_millis(50));
}
