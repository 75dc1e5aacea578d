//! Lets drivers stop their DMA when the program ends, so that nothing overwrites the next program that a loader brings.

use core::cell::Cell;

use crate::interrupt::{self, Mutex};

/// A device that may have work in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The PowerVR and its DMA.
    Video,
    /// The drive.
    Gdrom,
    /// The controller ports.
    Maple,
    /// The AICA.
    Sound,
}

type Hook = Cell<Option<fn()>>;

static HOOKS: Mutex<[Hook; 4]> = Mutex::new([const { Cell::new(None) }; 4]);

/// Has `stop` called when the program exits, panics or faults. It runs with interrupts masked, and replaces the device's
/// earlier function.
pub fn register(device: Device, stop: fn()) {
    interrupt::free(|cs| HOOKS.borrow(cs)[device as usize].set(Some(stop)));
}

pub(crate) fn stop_devices() {
    interrupt::free(|cs| {
        // Each is taken first, so that one which panics is not called again.
        HOOKS.borrow(cs).iter().filter_map(Cell::take).for_each(|stop| stop());
    });
}
