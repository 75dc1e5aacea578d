//! Rumble packs.

use core::marker::PhantomData;

use dc_hal::time::Duration;

use crate::{Maple, Slot, driver};

const FIRST_MOTOR_CONTINUOUSLY: u8 = 0x11;
const STRONGEST: f32 = 7.0;

/// A rumble pack. It may be told something every frame: the latest effect wins, and only changes are sent.
#[derive(Clone, Copy, Debug)]
pub struct Rumble<'a> {
    pub(crate) slot: Slot,
    pub(crate) serial: u32,
    pub(crate) maple: PhantomData<&'a Maple>,
}

impl Rumble<'_> {
    /// Shakes at a `strength` from 0 to 1, in seven steps, for `duration`.
    pub fn play(self, strength: f32, duration: Duration) {
        self.play_at(strength, 15, duration);
    }

    /// As [`play`](Self::play), at 4 to 30 turns a second.
    pub fn play_at(self, strength: f32, hertz: u8, duration: Duration) {
        // The driver times the effect, because a pack's own fading silences some makes.
        let power = (strength.clamp(0.0, 1.0) * STRONGEST + 0.5) as u8;
        let effect = [FIRST_MOTOR_CONTINUOUSLY, power << 4, 2 * hertz.clamp(4, 30) - 1, 0];
        let duration = if power == 0 { Duration::ZERO } else { duration };
        driver::with_accessory(self.slot, self.serial, |pack| pack.motor.start(effect, duration));
    }

    /// Stops the motor.
    pub fn stop(self) {
        self.play(0.0, Duration::ZERO);
    }
}
