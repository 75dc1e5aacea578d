//! Runs itself under a stand-in for dcload: text must go through the loader, and the loader must get its state back.
//!
//! The stand-in lives where dcload does, below the program, so the simulator's rule against writing there must be off.

#![no_std]
#![no_main]

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU32, AtomicUsize};

use dc_hal::{Peripherals, cache, println, serial};
use hardware_tests::{AFTER_RETURN, EntryState, LOADER_VBR, enter};

const DCLOAD: EntryState =
    EntryState { sr: 0x5000_00F0, fpscr: 0x4_0001, entry: 0xAC01_0000, ccr: 0x808, stack: 0x8C00_F000 };
const EXPECTED_LOG: &[u8] = b"Hello, loader\n\x1B_dc:exit=7\x1B\\[exit call]";

// None of these starts as zero, so they are in `.data`.
static START_NUMBER: AtomicU32 = AtomicU32::new(1);
static LOG: [AtomicU8; 64] = [const { AtomicU8::new(b'-') }; 64];
static LOG_ROOM: AtomicUsize = AtomicUsize::new(64);

const BORDER_COLOR: *mut u32 = 0xA05F_8040 as *mut u32;

extern "C" fn loader_call(number: u32, file: usize, bytes: *const u8, length: usize) -> usize {
    let text = match number {
        // SAFETY: a write call passes a buffer.
        1 if file == 1 => unsafe { core::slice::from_raw_parts(bytes, length) },
        // Only dcload-ip refuses this one.
        14 => b"",
        15 => b"[exit call]",
        _ => b"[unknown call]",
    };
    for &byte in text {
        // SAFETY: dcload-serial does the same to the border.
        unsafe { BORDER_COLOR.write_volatile(!BORDER_COLOR.read_volatile() & 0xFF_FFFF) };
        LOG[LOG.len() - LOG_ROOM.fetch_sub(1, Relaxed)].store(byte, Relaxed);
    }
    text.len()
}

#[dc_boot::entry]
fn main(console: Peripherals) {
    match START_NUMBER.fetch_add(1, Relaxed) {
        1 => {
            dc_hal::console::flush();
            cache::write_back(&START_NUMBER);
            // SAFETY: nothing else is at dcload's address, there is no DMA, and the statics are made for this.
            unsafe {
                cache::flush(&*(0x8C00_4004 as *const [usize; 2]));
                (0xAC00_4004 as *mut [usize; 2]).write_volatile([0xDEAD_BEEF, loader_call as *const () as usize]);
                enter(&DCLOAD)
            }
        }
        2 => {
            let port = serial::Port::new(console.serial, serial::Config::CONSOLE);
            assert_eq!(port.err(), Some(serial::Error::OwnedByLoader));
            // SAFETY: nothing else uses the border.
            unsafe { BORDER_COLOR.write_volatile(0x12_3456) };
            dc_hal::print!("Hello, loader");
            // SAFETY: as above.
            assert_eq!(unsafe { BORDER_COLOR.read_volatile() }, 0x12_3456);
            println!();
            dc_boot::exit(7)
        }
        _ => {
            let log = LOG.each_ref().map(|byte| byte.load(Relaxed));
            assert_eq!(&log[..LOG.len() - LOG_ROOM.load(Relaxed)], EXPECTED_LOG);
            let registers = AFTER_RETURN.each_ref().map(|word| word.load(Relaxed));
            assert_eq!(registers, [DCLOAD.sr, DCLOAD.fpscr, LOADER_VBR, DCLOAD.stack, 8, 14, 0]);
            println!("the loader got its text, its exit call and its registers");
        }
    }
}
