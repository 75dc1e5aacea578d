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

/// A part of this crate that keeps state. Registering keeps its code out of programs that never use it.
#[derive(Clone, Copy)]
pub(crate) enum Service {
    Dma,
    Timer,
    Alarms,
    Serial,
    Listeners,
    BusEvents,
}

const DEVICES: usize = Device::Sound as usize + 1;
const SLOTS: usize = DEVICES + Service::BusEvents as usize + 1;

type Hook = Cell<Option<fn()>>;

static HOOKS: Mutex<[Hook; SLOTS]> = Mutex::new([const { Cell::new(None) }; SLOTS]);

/// Has `stop` called when the program exits, panics or faults. It runs with interrupts masked, and replaces the device's
/// earlier function.
pub fn register(device: Device, stop: fn()) {
    interrupt::free(|cs| HOOKS.borrow(cs)[device as usize].set(Some(stop)));
}

pub(crate) fn register_service(service: Service, stop: fn()) {
    interrupt::free(|cs| HOOKS.borrow(cs)[DEVICES + service as usize].set(Some(stop)));
}

pub(crate) fn stop_devices() {
    interrupt::free(|cs| {
        // Each is taken first, so that one which panics is not called again.
        HOOKS.borrow(cs).iter().filter_map(Cell::take).for_each(|stop| stop());
    });
}
