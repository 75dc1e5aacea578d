//! Reads a file to its end through an open lid and a scratch. `recovery.input` causes both in the simulator.

#![no_std]
#![no_main]

use dc_gdrom::{Drive, Error, ErrorKind, File, FileSystem, Status};
use dc_hal::println;
use dc_hal::time::{self, Duration};

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Error> {
    let disc = FileSystem::mount(Drive::new(console.gdrom)?)?;
    let mut file = disc.open("chime.wav")?;
    let (mut chunk, mut sum) = ([0; 4096], 0);
    loop {
        match file.read(&mut chunk) {
            Ok(0) => break,
            Ok(count) => sum += chunk[..count].iter().map(|&byte| u32::from(byte)).sum::<u32>(),
            Err(error) => recover(&disc, &mut file, error)?,
        }
        time::delay(Duration::from_millis(50));
    }
    println!("Read {} bytes, whose sum is {sum}", file.len());
    Ok(())
}

/// A failed read leaves the position alone, so the caller only has to try again.
fn recover(disc: &FileSystem, file: &mut File, error: Error) -> Result<(), Error> {
    println!("{error}");
    match error.kind() {
        ErrorKind::Unreadable | ErrorKind::DriveFault => Ok(()),
        ErrorKind::NoDisc | ErrorKind::DiscChanged => {
            // A game would draw "Please insert the disc" in this loop.
            while disc.drive().status() != Status::Ready || disc.remount().is_err() {
                time::delay(Duration::from_millis(100));
            }
            file.reopen()
        }
        _ => Err(error),
    }
}
