//! Light guns. The video chip latches the beam's position when the gun sees it pass.

use dc_hal::mmio;
use volatile_register::RO;

use crate::{Port, driver};

/// The beam's counter when a gun reports the picture's left edge. This is Flycast's figure.
const LEFT_EDGE: i32 = 286;
const INTERLACED: u32 = 1 << 4;

#[repr(C)]
struct Registers {
    trigger_position: RO<u32>,
    _gap_0: RO<u32>,
    vblank_lines: RO<u32>,
    control: RO<u32>,
    _gap_1: RO<u32>,
    totals: RO<u32>,
}

fn registers() -> &'static Registers {
    // SAFETY: the struct mirrors registers of the sync generator, which reading does not disturb.
    unsafe { mmio::block(0xA05F_80C4) }
}

/// What a light gun saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A place in a 640×480 picture. Each gun and television adds an offset, which a game should let players calibrate.
    At {
        /// From the left.
        x: i32,
        /// From the top.
        y: i32,
    },
    /// Nothing: it points away from the screen, or at something dark.
    Away,
}

pub(crate) fn latch() -> u32 {
    registers().trigger_position.read()
}

/// A gun that sees nothing leaves the latch as it was `before`, and no hand is steady enough to do that.
pub(crate) fn aim(before: u32) -> Aim {
    let (registers, position) = (registers(), latch());
    if position == before {
        return Aim::Away;
    }
    let [low, high] = [0, 16].map(|shift| move |word: u32| (word >> shift & 0x3FF) as i32);
    let lines = high(position) - high(registers.vblank_lines.read());
    Aim::At {
        x: (low(position) - LEFT_EDGE).rem_euclid(low(registers.totals.read()) + 1),
        y: if registers.control.read() & INTERLACED != 0 { 2 * lines } else { lines },
    }
}

/// A light gun. Its buttons are the port's [`Controller`](crate::Controller), and its trigger is A.
#[derive(Clone, Copy, Debug)]
pub struct LightGun<'a> {
    pub(crate) port: Port,
    pub(crate) aim: &'a Option<Aim>,
}

impl LightGun<'_> {
    /// Has the gun watch the next picture, which must be bright. Several guns take turns, two frames apart.
    pub fn start_aim(self) {
        driver::with(|driver| driver.ports[self.port as usize].wants_aim = true);
    }

    /// What it saw, if a picture was watched between the last two polls.
    pub fn aim(self) -> Option<Aim> {
        *self.aim
    }
}
