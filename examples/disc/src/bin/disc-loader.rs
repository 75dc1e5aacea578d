//! Hooks the BIOS's disc calls as a loader does, to show that `Drive::new` then goes through them.
//!
//! A game needs none of the `unsafe` here, which plays the loader's part. In the simulator it takes
//! `--allow low-memory`, as the vector belongs to the BIOS.

#![no_std]
#![no_main]

use dc_gdrom::{Drive, Error, FileSystem};
use dc_hal::interrupt::Shared;
use dc_hal::println;

type Call = unsafe extern "C" fn(usize, usize, usize, usize) -> i32;

const VECTOR: *mut Option<Call> = core::ptr::with_exposed_provenance_mut(0xAC00_00BC);
static BIOS: Shared<Option<Call>> = Shared::new(None);
static CALLS: Shared<u32> = Shared::new(0);

unsafe extern "C" fn count_call(first: usize, second: usize, group: usize, function: usize) -> i32 {
    CALLS.lock(|calls| *calls += 1);
    // SAFETY: the caller meant these arguments for the BIOS.
    BIOS.get().map_or(-1, |bios| unsafe { bios(first, second, group, function) })
}

#[dc_boot::entry]
fn main(console: dc_hal::Peripherals) -> Result<(), Error> {
    // SAFETY: the vector is in RAM, no call is under way, and the hook passes every call on.
    unsafe {
        BIOS.replace(VECTOR.read_volatile());
        VECTOR.write_volatile(Some(count_call));
    }
    let result = Drive::new(console.gdrom).and_then(read_level);
    // SAFETY: this is what the vector held.
    unsafe { VECTOR.write_volatile(BIOS.get()) };
    println!("The hook saw {} calls", CALLS.get());
    result
}

fn read_level(drive: Drive) -> Result<(), Error> {
    println!("Route: {:?}", drive.route());
    let level = FileSystem::mount(drive)?.read("levels/first.txt")?;
    println!("{}", str::from_utf8(&level).unwrap_or("The level is not text"));
    Ok(())
}
