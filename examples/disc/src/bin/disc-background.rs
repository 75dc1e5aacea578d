//! Keeps a game loop running while one file streams and another loads.

#![no_std]
#![no_main]

use dc_gdrom::{Buffer, Drive, Error, ErrorKind, FileSystem};
use dc_hal::println;
use dc_hal::time::{self, Duration};

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Error> {
    let disc = FileSystem::mount(Drive::new(console.gdrom)?)?;
    let mut music = disc.open("chime.wav")?;
    music.set_urgent(true);
    let mut chunk = music.start_read(Buffer::new(16 * 1024).map_err(|_| ErrorKind::OutOfMemory)?);
    // The program itself stands in for a large level.
    let mut level = disc.start_load("1ST_READ.BIN");

    let (mut frames, mut streamed) = (0, 0);
    while !level.is_done() || streamed < music.len() {
        if chunk.is_done() {
            let (buffer, count) = chunk.wait();
            // A game would hand these bytes to its sound stream.
            streamed += count? as u64;
            chunk = music.start_read(buffer);
        }
        time::delay(Duration::from_secs(1) / 60);
        frames += 1;
    }
    println!("Loaded {} bytes and streamed {streamed} during {frames} frames", level.wait()?.len());
    Ok(())
}
