//! Plays, pauses and stops the CD audio track that `Cargo.toml` names.

#![no_std]
#![no_main]

use dc_gdrom::{CdAudio, Drive, Error, Repeat};
use dc_hal::println;
use dc_hal::time::{self, Duration};

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Error> {
    let mut player = CdAudio::new(Drive::new(console.gdrom)?);
    player.play(1, Repeat::Forever)?;
    listen(&player, "Playing")?;
    player.pause()?;
    listen(&player, "Paused")?;
    player.resume()?;
    listen(&player, "Playing again")?;
    player.stop()?;
    listen(&player, "Stopped")
}

fn listen(player: &CdAudio, label: &str) -> Result<(), Error> {
    time::delay(Duration::from_millis(500));
    match player.position()? {
        Some(position) => println!("{label}: {} of {} ms", position.elapsed.as_millis(), position.length.as_millis()),
        None => println!("{label}: no song"),
    }
    Ok(())
}
