//! Stores a minigame on the first VMU, reads it back and deletes it. A card with no file system is formatted first,
//! if the player agrees. No other card is ever formatted.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::boxed::Box;
use alloc::vec::Vec;

use dc_hal::println;
use dc_hal::time::{self, Duration};
use dc_maple::{Buttons, Error, Maple, Vmu};

const GAME: &str = "REVERIE.GAME";

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Box<dyn core::error::Error>> {
    let mut maple = Maple::new(console.maple);
    let vmu = maple.vmus().next().ok_or("there is no memory card")?;
    let slot = vmu.slot();
    let is_unformatted = |vmu: Vmu| matches!(vmu.start_list().wait(), Err(Error::Unformatted));
    let may_format = is_unformatted(vmu) && {
        println!("The card in {slot:?} is not formatted. Hold X and Y to format it, or press B to leave it.");
        player_agrees(&mut maple)
    };

    let vmu = maple.vmu(slot).ok_or(Error::Removed)?;
    // Look again: the player may have put another card in while we asked.
    if may_format && is_unformatted(vmu) {
        vmu.start_format().wait()?;
        println!("Formatted");
    }
    if vmu.start_list().wait()?.find(GAME).is_some() {
        return Err("the card already has a REVERIE.GAME".into());
    }

    // These bytes stand in for a program for the VMU's own processor, so they are not left on the card.
    let game: Vec<u8> = (0..=250).cycle().take(3 * 512).collect();
    vmu.start_write_minigame(GAME, game.clone()).wait()?;
    for file in vmu.start_list().wait()?.files {
        println!("{:12} {:?}, {} blocks from {}", file.name, file.kind, file.blocks, file.first_block);
    }
    println!("Read back the same: {}", vmu.start_read(GAME).wait()? == game);
    vmu.start_delete(GAME).wait()?;
    println!("Deleted; {} blocks free", vmu.start_list().wait()?.free_blocks);
    Ok(())
}

fn player_agrees(maple: &mut Maple) -> bool {
    loop {
        maple.poll();
        for (_, pad) in maple.controllers() {
            if pad.held().contains(Buttons::B) {
                return false;
            } else if pad.held().contains(Buttons::X | Buttons::Y) {
                return true;
            }
        }
        time::delay(Duration::from_millis(16));
    }
}
