//! The Dreamcast's SH-4 processor and system bus.
//!
//! A program's entry function is handed the [`Peripherals`] and moves each token into its driver. What needs no owner,
//! such as [`println!`], the [clock](time) and [`math`], is there for everyone.
//!
//! The crate also builds on the host, so that game logic can be tested there. Printing, the clock, maths, arenas,
//! critical sections and the store queue writer work; whatever would touch a register panics.

#![no_std]

extern crate alloc;
#[cfg(not(target_vendor = "sega"))]
extern crate std;

pub mod arena;
pub mod av;
pub mod bus;
pub mod cache;
pub mod cd_audio;
pub mod console;
pub mod crash;
pub mod dcload;
pub mod dma;
pub mod flash;
pub mod g2;
#[doc(hidden)]
pub mod gaps;
#[doc(hidden)]
pub mod gdb_link;
pub mod interrupt;
pub mod logger;
pub mod math;
pub mod mmio;
pub mod performance;
pub mod rtc;
pub mod serial;
pub mod shutdown;
pub mod store_queue;
#[doc(hidden)]
pub mod system;
pub mod time;

pub use serial::Serial;
pub use store_queue::StoreQueues;
pub use time::Timer;

/// The right to use a device whose driver is another crate. There is one of each, in [`Peripherals`].
pub mod token {
    /// The PowerVR core, the tile accelerator, video memory and DMA channel 2.
    #[derive(Debug)]
    pub struct Video(pub(crate) ());

    /// The GD-ROM drive and its DMA channel.
    #[derive(Debug)]
    pub struct Gdrom(pub(crate) ());

    /// The Maple bus: the four controller ports.
    #[derive(Debug)]
    pub struct Maple(pub(crate) ());

    /// The AICA and sound memory.
    #[derive(Debug)]
    pub struct Sound(pub(crate) ());
}

/// Every device that can have only one owner.
#[derive(Debug)]
#[non_exhaustive]
pub struct Peripherals {
    /// For `dc-pvr`.
    pub video: token::Video,
    /// For `dc-gdrom`.
    pub gdrom: token::Gdrom,
    /// For `dc-maple`.
    pub maple: token::Maple,
    /// For `dc-aica`.
    pub sound: token::Sound,
    /// The processor's fast way of writing to devices.
    pub store_queues: StoreQueues,
    /// For [`serial::Port`].
    pub serial: Serial,
    /// A periodic interrupt.
    pub timer: Timer,
    /// Copies from RAM to RAM in the background.
    pub dma: [dma::Channel; 2],
    /// The performance counters. Under dcload-ip only the first can be used.
    pub counters: [performance::Counter; 2],
}

impl Peripherals {
    /// Makes a set of tokens out of nothing. `#[dc_boot::entry]` does this for the program.
    ///
    /// # Safety
    ///
    /// No device may be used through two tokens at once.
    pub unsafe fn steal() -> Self {
        Self {
            video: token::Video(()),
            gdrom: token::Gdrom(()),
            maple: token::Maple(()),
            sound: token::Sound(()),
            store_queues: StoreQueues(()),
            serial: Serial(()),
            timer: Timer(()),
            dma: dma::Channel::BOTH,
            counters: performance::Counter::BOTH,
        }
    }
}
