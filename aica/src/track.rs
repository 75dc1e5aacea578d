//! The one or two channels that play a sound together.

use dc_formats::sound::Format;
use dc_hal::g2::{self, Bus};
use dc_hal::time::TimedOut;

use crate::registers::{self, Monitor, Register, write};
use crate::settings::{Settings, Speed, attenuation, envelope_rate};

const SLOWEST_ATTACK_SECONDS: f32 = 8.1;
const SLOWEST_RELEASE_SECONDS: f32 = 118.2;
const PAN_LEFT: u32 = 0x10;

/// The samples that a track plays.
pub struct Source {
    /// The hardware's number for the encoding.
    pub code: u32,
    /// Where each side starts in sound memory.
    pub addresses: [u32; 2],
    pub frames: u32,
    pub loop_start: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Track {
    /// A mono track names its channel twice.
    pub channels: [u8; 2],
    pub format: Format,
    pub settings: Settings,
    /// Each control register without its key bits. A channel reads it until its release is over.
    controls: [u32; 2],
}

impl Track {
    pub fn new(channels: [u8; 2], format: Format, settings: Settings) -> Self {
        Self { channels, format, settings, controls: [0; 2] }
    }

    pub fn sides(&self) -> core::ops::Range<usize> {
        0..usize::from(self.format.channels).min(2)
    }

    pub fn speed(&self) -> Speed {
        Speed::new(self.format.rate, &self.settings)
    }

    /// Notes what it plays, which every write of its keys must repeat.
    pub fn choose(&mut self, source: &Source) {
        let looping = if source.loop_start.is_some() { registers::LOOP } else { 0 };
        self.controls = source.addresses.map(|address| looping | source.code << 7 | address >> 16);
    }

    pub fn key_on(&mut self, source: &Source) -> Result<(), TimedOut> {
        self.choose(source);
        self.apply_settings()?;
        g2::access(|bus| {
            for side in self.sides() {
                let channel = self.channels[side];
                write(bus, channel, Register::Address, source.addresses[side] & 0xFFFF)?;
                write(bus, channel, Register::LoopStart, source.loop_start.unwrap_or(0))?;
                write(bus, channel, Register::End, source.frames)?;
            }
            self.set_keys(bus, registers::KEY_ON)
        })
    }

    pub fn key_off(&self) -> Result<(), TimedOut> {
        g2::access(|bus| self.set_keys(bus, 0))
    }

    /// One write executes both keys, so that the sides keep in step.
    fn set_keys(&self, bus: &mut Bus, key: u32) -> Result<(), TimedOut> {
        write(bus, self.channels[1], Register::Control, self.controls[self.sides().end - 1] | key)?;
        write(bus, self.channels[0], Register::Control, self.controls[0] | key | registers::KEY_EXECUTE)
    }

    pub fn apply_settings(&self) -> Result<(), TimedOut> {
        let Settings { volume, pan, attack, release, is_paused, .. } = self.settings;
        let volume = if is_paused { 0.0 } else { volume.clamp(0.0, 1.0) };
        let [left, right] = [1.0 - pan.max(0.0), 1.0 + pan.min(0.0)];
        // Panning has steps of 3 dB. A stereo pair can use its finer levels instead.
        let mix = match self.format.channels {
            1 if pan < 0.0 => [(volume, PAN_LEFT | attenuation(right, 2.0, 15)); 2],
            1 => [(volume, attenuation(left, 2.0, 15)); 2],
            _ => [(volume * left, PAN_LEFT | 15), (volume * right, 15)],
        };
        let pitch = self.speed().register();
        let attack = envelope_rate(attack, SLOWEST_ATTACK_SECONDS);
        let release = envelope_rate(release, SLOWEST_RELEASE_SECONDS);
        g2::access(|bus| {
            // Back to back, so that the sides seldom change speed in different frames.
            self.sides().try_for_each(|side| write(bus, self.channels[side], Register::Pitch, pitch))?;
            self.sides().try_for_each(|side| {
                let (channel, (gain, pan)) = (self.channels[side], mix[side]);
                write(bus, channel, Register::Attack, attack)?;
                write(bus, channel, Register::Release, registers::NO_KEY_RATE_SCALING | release)?;
                write(bus, channel, Register::Level, attenuation(gain, 16.0, 255) << 8 | registers::FILTER_OFF)?;
                write(bus, channel, Register::Pan, registers::FULL_DIRECT_SEND | pan)
            })
        })
    }

    /// Whether the sound has run out, or its release has fallen by 90 dB.
    pub fn is_silent(&self) -> Result<bool, TimedOut> {
        let envelope = registers::read_monitor(self.channels[0], Monitor::Envelope)?;
        let is_attacking = envelope >> 13 & 3 == 0;
        Ok(!is_attacking && envelope & 0x1FFF >= 0x3C0)
    }

    pub fn position(&self) -> Result<u32, TimedOut> {
        registers::read_monitor(self.channels[0], Monitor::Position)
    }
}
