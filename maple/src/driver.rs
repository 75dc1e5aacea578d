//! What runs in the background: a transfer at each vertical blank, and more between them while a card is read.

use alloc::boxed::Box;
use core::cell::RefCell;

use dc_hal::interrupt::{self, Mutex};
use dc_hal::time::{self, Duration, Instant};

use crate::accessory::{Accessory, Round};
use crate::bus::{self, Bus};
use crate::device::Identity;
use crate::frame::MAIN_DEVICE;
use crate::history::History;
use crate::port::PortState;
use crate::{Place, Port, Slot, gun};

/// A transfer that outlasts this many vertical blanks is stopped.
const FRAMES_FOR_A_TRANSFER: u8 = 6;
const CLOSING_ROUNDS: usize = 12;
const CLOSING_PAUSE: Duration = Duration::from_millis(16);

static DRIVER: Mutex<RefCell<Option<Box<Driver>>>> = Mutex::new(RefCell::new(None));

/// Runs `work` with interrupts masked, if the driver has been started.
pub fn with<R>(work: impl FnOnce(&mut Driver) -> R) -> Option<R> {
    interrupt::free(|cs| DRIVER.borrow_ref_mut(cs).as_deref_mut().map(work))
}

/// Runs `work` on the accessory in `slot`, if it is still the one with that `serial`.
pub fn with_accessory<R>(slot: Slot, serial: u32, work: impl FnOnce(&mut Accessory) -> R) -> Option<R> {
    with(|driver| driver.accessory(slot).filter(|accessory| accessory.identity.serial == serial).map(work))?
}

/// Finds what is plugged in, and then leaves the bus to the interrupt handlers.
pub fn start(bus: Bus) {
    let (ports, history) = (Default::default(), History::new());
    let mut driver = Box::new(Driver { bus, ports, history, frames_busy: None, is_due: false, frames: 0, gun: None });
    // The first round finds the devices, and the second their state and what is in their slots.
    for finds_devices in [true, false] {
        driver.send_frame(|_| finds_devices, None);
        bus::wait_until_idle();
        driver.collect();
    }
    driver.history.record(&driver.ports);
    interrupt::free(|cs| DRIVER.replace(cs, Some(driver)));
}

/// Leaves no block half written, no motor or beeper running, and no transfer under way.
pub fn stop() {
    // After a panic in the driver it is still borrowed, and cannot be trusted.
    if let Some(mut driver) = interrupt::free(|cs| DRIVER.borrow(cs).try_borrow_mut().ok()?.take()) {
        for round in 0..CLOSING_ROUNDS {
            bus::wait_until_idle();
            driver.collect();
            if round > 1 || driver.ports.iter().any(has_job(|_| true)) {
                time::delay(CLOSING_PAUSE);
            }
            if !driver.send_to_slots(false, true) {
                break;
            }
        }
    }
    bus::stop();
}

fn has_job(test: fn(&crate::accessory::Job) -> bool) -> impl Fn(&PortState) -> bool {
    move |port| port.slots.iter().filter_map(|slot| slot.accessory.as_ref()?.job.as_ref()).any(test)
}

pub struct Driver {
    pub ports: [PortState; 4],
    pub history: History,
    bus: Bus,
    /// How many vertical blanks the running transfer has seen.
    frames_busy: Option<u8>,
    /// This frame's transfer waits for an earlier one.
    is_due: bool,
    frames: usize,
    /// The gun that watches this frame, and the latch before it did.
    gun: Option<(Port, u32)>,
}

impl Driver {
    pub fn accessory(&mut self, slot: Slot) -> Option<&mut Accessory> {
        self.ports[slot.port() as usize].slots[slot as usize % 2].accessory.as_mut()
    }

    pub fn identity(&mut self, place: Place) -> Option<&Identity> {
        match place {
            Place::Port(port) => self.ports[port as usize].identity.as_ref(),
            Place::Slot(slot) => self.accessory(slot).map(|accessory| &accessory.identity),
        }
    }

    pub fn on_vblank(&mut self) {
        self.frames = self.frames.wrapping_add(1);
        self.history.record(&self.ports);
        let watched = self.gun.take();
        if let Some((port, before)) = watched {
            self.ports[port as usize].input.aim = Some(gun::aim(before));
        }
        match &mut self.frames_busy {
            Some(frames) if *frames < FRAMES_FOR_A_TRANSFER => return (*frames, self.is_due) = (*frames + 1, true),
            Some(_) => self.collect(),
            None => {}
        }
        // A gun never watches two frames in a row, because the slots get no turn meanwhile.
        let mut turns = (0..4).map(|turn| (self.frames / 2 + turn) % 4).filter(|_| watched.is_none());
        let gun = turns.find(|&port| core::mem::take(&mut self.ports[port].wants_aim));
        self.send_due(gun.map(|port| Port::ALL[port]));
    }

    pub fn on_transfer_done(&mut self) {
        if self.frames_busy.is_none() || bus::is_running() {
            return;
        }
        self.collect();
        if self.is_due {
            self.send_due(None);
        } else if self.gun.is_none() && !self.ports.iter().any(|port| port.wants_aim) {
            self.send_to_slots(true, false);
        }
    }

    fn collect(&mut self) {
        let now = Instant::now();
        self.bus.collect(|port, unit, reply, sender| self.ports[port as usize].receive(unit, reply, sender, now));
        self.frames_busy = None;
    }

    /// An empty port takes a millisecond to stay silent, so each frame tries only one.
    fn send_due(&mut self, gun: Option<Port>) {
        let turn = self.frames % 4;
        self.send_frame(|port| port as usize == turn && gun.is_none(), gun);
    }

    fn send_frame(&mut self, probes: impl Fn(Port) -> bool, gun: Option<Port>) {
        self.is_due = false;
        self.gun = gun.map(|port| (port, gun::latch()));
        let is_sent = self.bus.send(|table| {
            for (port, state) in Port::ALL.into_iter().zip(&self.ports) {
                if state.identity.is_some() || probes(port) {
                    table.push(port, MAIN_DEVICE, state.request());
                }
            }
            match gun {
                Some(port) => table.watch_gun(port),
                None => ask_slots(&mut self.ports, table, false, false),
            }
        });
        self.frames_busy = is_sent.then_some(0);
    }

    fn send_to_slots(&mut self, is_extra: bool, is_closing: bool) -> bool {
        let is_sent = self.bus.send(|table| ask_slots(&mut self.ports, table, is_extra, is_closing));
        self.frames_busy = is_sent.then_some(0);
        is_sent
    }
}

fn ask_slots(ports: &mut [PortState; 4], table: &mut bus::Table<'_>, is_extra: bool, is_closing: bool) {
    let mut round = Round { now: Instant::now(), is_extra, is_closing, may_read: true, holds_rumble: false };
    for (port, state) in Port::ALL.into_iter().zip(ports) {
        round.holds_rumble = has_job(|job| job.was_interrupted)(state);
        state.ask_slots(&mut round, |unit, request| table.push(port, unit, request));
    }
}
