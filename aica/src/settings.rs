//! How a sound is played, and the register values that come nearest to it.

use core::time::Duration;

use dc_formats::sound::RATES;
use fixed::types::{U16F16, U32F32};

use crate::registers::OUTPUT_RATE;

/// A multiple of a sound's own speed: `Pitch::from_num(2)` is an octave up.
pub type Pitch = U16F16;

/// How a sound is played. Values outside their range count as its nearest end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The amplitude, from 0 to 1. The hardware has steps of 0.4 dB.
    pub volume: f32,
    /// From -1 (left) to 1 (right). The near side keeps its level, and the far side fades.
    pub pan: f32,
    /// The speed. The result stays between 173 and 88,200 frames a second.
    pub pitch: Pitch,
    /// How long the sound takes to rise from silence.
    pub attack: Duration,
    /// How long it takes to fall by 96 dB once it is stopped.
    pub release: Duration,
    /// Mutes the sound, and slows it to 172 frames a second, as the hardware cannot halt it.
    pub is_paused: bool,
}

impl Settings {
    /// Full volume, in the middle, at the sound's own pitch, with a release just long enough not to click.
    pub const fn new() -> Self {
        let release = Duration::from_millis(25);
        Self { volume: 1.0, pan: 0.0, pitch: Pitch::ONE, attack: Duration::ZERO, release, is_paused: false }
    }

    /// Sets [`volume`](Self::volume).
    #[must_use]
    pub const fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets [`pan`](Self::pan).
    #[must_use]
    pub const fn with_pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// Sets [`pitch`](Self::pitch).
    #[must_use]
    pub const fn with_pitch(self, pitch: Pitch) -> Self {
        Self { pitch, ..self }
    }

    /// Sets [`attack`](Self::attack).
    #[must_use]
    pub const fn with_attack(self, attack: Duration) -> Self {
        Self { attack, ..self }
    }

    /// Sets [`release`](Self::release).
    #[must_use]
    pub const fn with_release(self, release: Duration) -> Self {
        Self { release, ..self }
    }

    /// Sets [`is_paused`](Self::is_paused).
    #[must_use]
    pub const fn with_paused(self, is_paused: bool) -> Self {
        Self { is_paused, ..self }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

/// A channel's step: the frames of its sound that pass in one of the mixer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(U32F32);

impl Speed {
    const SLOWEST: U32F32 = U32F32::from_bits(1 << 24);
    const FASTEST: U32F32 = U32F32::from_bits(((*RATES.end() as u64) << 32) / OUTPUT_RATE as u64);

    pub fn new(rate: u32, settings: &Settings) -> Self {
        // Rounded up, so that a rate which divides the mixer's stays exact.
        const PER_FRAME: U32F32 = U32F32::from_bits((1_u64 << 32).div_ceil(OUTPUT_RATE as u64));
        let pitch = if settings.is_paused { Pitch::ZERO } else { settings.pitch };
        let step = (U32F32::from(pitch) * u64::from(rate)).saturating_mul(PER_FRAME);
        Self(step.clamp(Self::SLOWEST, Self::FASTEST))
    }

    /// A signed octave, over the ten bits that follow the leading one.
    pub fn register(self) -> u32 {
        let octave = self.0.int_log2();
        let mantissa = ((self.0.to_bits() >> (21 + octave)) as i32 + 1) >> 1;
        // Rounding may carry into the octave.
        let packed = (octave << 10) + mantissa - 1024;
        ((packed >> 10 & 0xF) << 11 | packed & 0x3FF) as u32
    }

    pub fn frames_per_second(self) -> f32 {
        (self.0.to_bits() >> 8) as u32 as f32 * (OUTPUT_RATE as f32 / (1 << 24) as f32)
    }
}

/// Within 0.008, for a positive number.
fn log2(value: f32) -> f32 {
    let fraction = (value.to_bits() & 0x7F_FFFF) as f32 / (1 << 23) as f32;
    ((value.to_bits() >> 23) as i32 - 127) as f32 + fraction + 0.346 * fraction * (1.0 - fraction)
}

/// How far `gain` is below 1, in steps of which `per_halving` make 6 dB. Step `silent` is the last.
pub fn attenuation(gain: f32, per_halving: f32, silent: u32) -> u32 {
    if gain > 0.0 { ((0.5 - per_halving * log2(gain)) as u32).min(silent) } else { silent }
}

/// The envelope's rate, from 1 to 31, that comes nearest to `time`. `slowest` is the seconds that rate 1 takes.
pub fn envelope_rate(time: Duration, slowest: f32) -> u32 {
    let seconds = time.as_secs().min(1000) as u32 as f32 + time.subsec_nanos() as f32 * 1e-9;
    // Every second rate halves the time.
    1 + attenuation(seconds / slowest, 2.0, 30)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn register(rate: u32, pitch: f32) -> u32 {
        Speed::new(rate, &Settings { pitch: Pitch::from_num(pitch), ..Settings::default() }).register()
    }

    #[test]
    fn every_rate_is_within_a_cent() {
        for rate in RATES {
            let bits = register(rate, 1.0);
            let played = 44_100.0 * 2_f64.powi((bits as i32) << 17 >> 28) * f64::from(1024 + bits % 2048) / 1024.0;
            assert!((played / f64::from(rate)).log2().abs() * 1200.0 < 0.9, "{rate} plays at {played}");
        }
    }

    #[test]
    fn pitch_stays_within_the_hardware() {
        assert_eq!([0.0, 0.5, 1.0, 60_000.0].map(|pitch| register(44_100, pitch)), [0x4000, 0x7800, 0, 0x0800]);
    }

    #[test]
    fn any_gain_has_an_attenuation() {
        let gains = [f32::INFINITY, 2.0, 1.0, 0.5, 0.1, 1e-30, 0.0, -1.0, f32::NAN];
        assert_eq!(gains.map(|gain| attenuation(gain, 16.0, 255)), [0, 0, 0, 16, 53, 255, 255, 255, 255]);
    }
}
