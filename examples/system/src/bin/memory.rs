//! A copy by DMA, an arena for a level, and the cache misses of reading it.

#![no_std]
#![no_main]
extern crate alloc;

use alloc::boxed::Box;
use core::error::Error;

use dc_hal::arena::Arena;
use dc_hal::dma::Buffer;
use dc_hal::performance::Event;
use dc_hal::println;

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Box<dyn Error>> {
    let ([channel, _], [mut counter, _]) = (console.dma, console.counters);
    let mut map = Buffer::new(32 * 1024)?;
    map.fill(3);
    let transfer = channel.start_copy(map, Buffer::new(32 * 1024)?);

    let level = Arena::on_heap(64 * 1024)?;
    let heights = level.alloc_slice(1000, |index| index as u16)?;
    println!("{} heights take {} bytes of the arena", heights.len(), level.used());

    let copy = transfer.wait();
    copy.result?;
    let sum = || copy.destination.iter().map(|&tile| u32::from(tile)).sum::<u32>();
    match counter.measure(Event::ReadMisses, sum) {
        Ok((_, misses)) => println!("reading the copy missed the cache {misses} times"),
        Err(why) => println!("{why}"),
    }
    println!("the copy adds up to {}", sum());
    Ok(())
}
