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

extern crate alloc;

mod accessory;
mod bus;
mod card;
mod controller;
mod device;
mod driver;
mod edges;
mod frame;
mod gun;
mod history;
mod keyboard;
mod mouse;
mod operation;
mod place;
mod port;
mod rumble;
mod screen;
mod vmu;

use core::marker::PhantomData;

pub use card::{CardImage, Error, Listing};
pub use controller::{Axes, Buttons, Capabilities, Controller, Stick};
pub use dc_formats::vmu::card::{Entry, FileKind, FileName};
pub use dc_formats::vmu::{Eyecatch, Icon, Save, Timestamp};
use dc_hal::bus::{Event, Listener};
use dc_hal::{shutdown, token};
pub use device::{DeviceInfo, Functions};
pub use fixed::types::{I1F15, U1F15};
pub use gun::{Aim, LightGun};
pub use keyboard::{Key, Keyboard, Keys, Layout, Stroke};
pub use mouse::{Mouse, MouseButtons};
pub use operation::Operation;
pub use place::{Place, Port, Slot};
pub use rumble::Rumble;
pub use screen::Bitmap;
pub use vmu::{Vmu, VmuButtons};

use self::device::Identity;
use self::driver::Driver;
use self::edges::Edges;
use self::port::Input;

/// A device has come or gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// One has been plugged in.
    Plugged(Place),
    /// One has been pulled out.
    Unplugged(Place),
}

/// The four controller ports and their slots. Devices may be plugged in and pulled out at any time.
///
/// Interrupts read them at every vertical blank. Dropping this, or ending the program, stops motors and beepers, and
/// ends any [`Operation`] after its current block.
#[derive(Debug)]
pub struct Maple {
    token: token::Maple,
    _running: Running,
    devices: [Option<Identity>; Place::COUNT],
    inputs: [Input; 4],
    vmu_buttons: [Edges<VmuButtons>; 8],
    changes: heapless::Vec<Change, { 2 * Place::COUNT }>,
    has_polled: bool,
}

#[derive(Debug)]
struct Running {
    _listeners: [Listener; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        driver::stop();
    }
}

impl Maple {
    /// How many vertical blanks [`controllers_at`](Self::controllers_at) remembers.
    pub const HISTORY: u32 = history::LENGTH;

    /// Starts the bus and finds what is plugged in, which takes a few milliseconds.
    pub fn new(token: token::Maple) -> Self {
        driver::stop();
        shutdown::register(shutdown::Device::Maple, driver::stop);
        // SAFETY: `stop` has dropped any earlier bus, and the token is kept for as long as this one lives.
        driver::start(unsafe { bus::Bus::new() });
        let listeners = [
            Event::MapleDmaDone.listen(|| _ = driver::with(Driver::on_transfer_done)),
            Event::VblankIn.listen(|| _ = driver::with(Driver::on_vblank)),
        ];
        let mut maple = Self {
            token,
            _running: Running { _listeners: listeners },
            devices: Default::default(),
            inputs: Default::default(),
            vmu_buttons: Default::default(),
            changes: heapless::Vec::new(),
            has_polled: false,
        };
        driver::with(|driver| {
            maple.note_devices(driver);
            maple.inputs = core::array::from_fn(|port| driver.ports[port].input.clone());
        });
        maple
    }

    /// Stops the bus, and gives the token back.
    pub fn free(self) -> token::Maple {
        self.token
    }

    /// Takes in all that has happened since the last call. Call it once for each step of the game; it never blocks.
    ///
    /// A device that has not answered for 30 frames is taken to be gone. Until then it keeps its last state, because
    /// inserting a VMU or starting a rumble pack silences a controller for a moment.
    pub fn poll(&mut self) {
        if core::mem::replace(&mut self.has_polled, true) {
            self.changes.clear();
        }
        driver::with(|driver| {
            self.note_devices(driver);
            for (input, port) in self.inputs.iter_mut().zip(&mut driver.ports) {
                *input = port.input.take();
            }
            for (buttons, slot) in self.vmu_buttons.iter_mut().zip(Slot::ALL) {
                if let Some(accessory) = driver.accessory(slot) {
                    *buttons = accessory.buttons.clone();
                    accessory.buttons.forget();
                }
            }
        });
    }

    fn note_devices(&mut self, driver: &mut Driver) {
        for (place, known) in Place::all().zip(&mut self.devices) {
            let found = driver.identity(place);
            if known.as_ref().map(|known| known.serial) != found.map(|found| found.serial) {
                let changes = [known.as_ref().map(|_| Change::Unplugged(place)), found.map(|_| Change::Plugged(place))];
                changes.into_iter().flatten().for_each(|change| _ = self.changes.push(change));
                *known = found.cloned();
            }
        }
    }

    /// What came and went between the last two polls. The first poll also reports what was there from the start.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// What is plugged into a port or a slot.
    pub fn device(&self, place: impl Into<Place>) -> Option<&DeviceInfo> {
        self.devices[place.into().index()].as_ref().map(|device| &device.info)
    }

    fn having(&self, place: impl Into<Place>, function: Functions) -> Option<&Identity> {
        self.devices[place.into().index()].as_ref().filter(|device| device.info.functions().contains(function))
    }

    /// The controller in `port`, if there is one.
    pub fn controller(&self, port: Port) -> Option<&Controller> {
        self.inputs[port as usize].controller.as_ref()
    }

    /// Every controller, from port A on.
    pub fn controllers(&self) -> impl Iterator<Item = (Port, &Controller)> {
        Port::ALL.into_iter().filter_map(|port| Some((port, self.controller(port)?)))
    }

    /// How many vertical blanks the driver has seen, whether or not they have been polled. The count wraps.
    pub fn vblanks(&self) -> u32 {
        driver::with(|driver| driver.history.latest()).unwrap_or(0)
    }

    /// Each port's controller as it was when [`vblanks`](Self::vblanks) reached `vblank`, with no presses or releases.
    /// It is `None` for a blank that is yet to come, or is forgotten.
    pub fn controllers_at(&self, vblank: u32) -> Option<[Option<Controller>; 4]> {
        driver::with(|driver| driver.history.at(vblank).cloned())?
    }

    /// The keyboard in `port`, if there is one.
    pub fn keyboard(&self, port: Port) -> Option<&Keyboard> {
        self.inputs[port as usize].keyboard.as_ref()
    }

    /// The mouse in `port`, if there is one.
    pub fn mouse(&self, port: Port) -> Option<&Mouse> {
        self.inputs[port as usize].mouse.as_ref()
    }

    /// The light gun in `port`, if there is one.
    pub fn light_gun(&self, port: Port) -> Option<LightGun<'_>> {
        self.having(port, Functions::LIGHT_GUN).map(|_| LightGun { port, aim: &self.inputs[port as usize].aim })
    }

    /// The rumble pack in either slot of `port`, if there is one.
    pub fn rumble(&self, port: Port) -> Option<Rumble<'_>> {
        Slot::ALL.into_iter().filter(|slot| slot.port() == port).find_map(|slot| {
            Some(Rumble { slot, serial: self.having(slot, Functions::RUMBLE)?.serial, maple: PhantomData })
        })
    }

    /// The memory card in `slot`, if there is one.
    pub fn vmu(&self, slot: Slot) -> Option<Vmu<'_>> {
        let identity = self.having(slot, Functions::STORAGE)?;
        let is_upside_down = identity.info.direction == self.device(slot.port())?.direction;
        Some(Vmu { slot, identity, buttons: &self.vmu_buttons[slot as usize], is_upside_down })
    }

    /// Every memory card, from slot A1 on.
    pub fn vmus(&self) -> impl Iterator<Item = Vmu<'_>> {
        Slot::ALL.into_iter().filter_map(|slot| self.vmu(slot))
    }
}
