//! Lists the disc's tracks and files, and reads parts of one: by DMA, by PIO, then through the BIOS.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::format;
use alloc::string::String;

use dc_gdrom::{Config, Drive, Error, FileSystem, Route, SeekFrom};
use dc_hal::println;

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Error> {
    let mut token = console.gdrom;
    for (title, config) in [
        ("The defaults", Config::new()),
        ("Without DMA", Config::new().without_dma()),
        ("Through the BIOS", Config::new().with_route(Route::Bios)),
    ] {
        println!("{title}");
        let drive = Drive::with_config(token, config)?;
        show(&drive)?;
        token = drive.free().expect("nothing else uses the drive");
    }
    Ok(())
}

fn show(drive: &Drive) -> Result<(), Error> {
    println!("Route: {:?}", drive.route());
    for track in drive.toc()?.tracks() {
        println!("Track {} at {}: {}", track.number, track.start, if track.is_data { "data" } else { "audio" });
    }
    let disc = FileSystem::mount(drive.clone())?;
    list(&disc, "")?;

    let mut level = disc.open("levels/first.txt")?;
    let mut row = [0; 10];
    level.seek(SeekFrom::Start(11))?;
    level.read_exact(&mut row)?;
    println!("The level's second row: {}", String::from_utf8_lossy(&row));
    Ok(())
}

fn list(disc: &FileSystem, folder: &str) -> Result<(), Error> {
    for entry in disc.read_dir(folder)? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.name());
        if entry.is_dir() {
            list(disc, &path)?;
        } else {
            println!("{path}: {} bytes", entry.len());
        }
    }
    Ok(())
}
