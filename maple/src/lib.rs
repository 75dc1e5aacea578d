//! Controllers and other devices on the Dreamcast's Maple bus.
//!
//! ```no_run
//! use dc_maple::{Buttons, Maple, Port};
//!
//! # fn play(console: dc_hal::Peripherals) {
//! let mut maple = Maple::new(console.maple);
//! loop {
//!     maple.poll();
//!     if let Some(pad) = maple.controller(Port::A) {
//!         let (x, y) = pad.stick().with_dead_zone(0.1);
//!         if pad.pressed().contains(Buttons::START) {
//!             break;
//!         }
//!     }
//!     // Draw a frame.
//! }
//! # }
//! ```

#![no_std]

mod bus;
mod controller;
mod device;
mod frame;
mod port;

pub use controller::{Axes, Buttons, Capabilities, Controller, Stick};
use dc_hal::token;
pub use device::{DeviceInfo, Functions};
pub use fixed::types::{I1F15, U1F15};
pub use port::Port;

use self::bus::Bus;
use self::port::PortState;

/// The four controller ports. Devices may be plugged in and pulled out at any time.
#[derive(Debug)]
pub struct Maple {
    bus: Bus,
    ports: [PortState; 4],
}

impl Maple {
    /// Starts the bus and finds what is plugged in, which takes a few milliseconds.
    pub fn new(token: token::Maple) -> Self {
        let mut maple = Self { bus: Bus::new(token), ports: Default::default() };
        // One round identifies the devices, and the next fetches their state for the first `poll`.
        for _ in 0..2 {
            maple.poll();
            bus::wait_until_idle();
        }
        maple
    }

    /// Stops the bus, and gives the token back.
    pub fn free(self) -> token::Maple {
        self.bus.free()
    }

    /// Takes in the replies to the last call's requests, and sends the next ones. Call it once a frame; it never blocks.
    ///
    /// A device that has not answered for 30 calls is taken to be gone. Until then it keeps its last state, because
    /// inserting a VMU or starting a rumble pack silences a controller for a moment.
    pub fn poll(&mut self) {
        self.ports.iter_mut().for_each(PortState::forget_edges);
        let Some(mut idle) = self.bus.try_idle() else { return };
        for (state, reply) in self.ports.iter_mut().zip(idle.replies()) {
            state.receive(reply);
        }
        idle.send(Port::ALL.map(|port| self.ports[port as usize].request()));
    }

    /// The controller in `port`, if there is one.
    pub fn controller(&self, port: Port) -> Option<&Controller> {
        self.ports[port as usize].controller()
    }

    /// Every controller, from port A on.
    pub fn controllers(&self) -> impl Iterator<Item = (Port, &Controller)> {
        Port::ALL.into_iter().filter_map(|port| Some((port, self.controller(port)?)))
    }

    /// What is plugged into `port`, controller or not.
    pub fn device(&self, port: Port) -> Option<&DeviceInfo> {
        self.ports[port as usize].device()
    }
}
