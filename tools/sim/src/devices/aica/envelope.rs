//! A channel's amplitude envelope, as an attenuation: 64 units halve the sound.

use super::SOUND_RATE;

const SILENT: f64 = 1023.0;
const ATTACK_START: f64 = 640.0;
/// The seconds that a whole decay, and a whole attack, take at rate 4. Every fourth rate halves them.
const DECAY_SECONDS: f64 = 88.6;
const ATTACK_SECONDS: f64 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Attack,
    FirstDecay,
    SecondDecay,
    Release,
}

/// What one frame does in each phase.
#[derive(Default)]
pub struct Slopes {
    attack_factor: f64,
    falls: [f64; 3],
    decay_level: f64,
}

impl Slopes {
    /// `rates` are the four phases', from 0 to 63, after key scaling.
    pub fn new(rates: [u32; 4], decay_level: u32) -> Slopes {
        let share_per_frame = |rate: u32, seconds: f64| match rate {
            0 | 1 => 0.0,
            _ => f64::from((4 + rate % 4) << (rate / 4)) / (8.0 * seconds * f64::from(SOUND_RATE)),
        };
        let [attack, falls @ ..] = rates;
        let attack_factor = ATTACK_START.powf(-share_per_frame(attack, ATTACK_SECONDS));
        Slopes {
            attack_factor: if attack >= 62 { 0.0 } else { attack_factor },
            falls: falls.map(|rate| 1024.0 * share_per_frame(rate, DECAY_SECONDS)),
            decay_level: (decay_level * 32).into(),
        }
    }
}

pub struct Envelope {
    phase: Phase,
    attenuation: f64,
}

impl Envelope {
    pub const OVER: Envelope = Envelope { phase: Phase::Release, attenuation: SILENT };
    pub const START: Envelope = Envelope { phase: Phase::Attack, attenuation: ATTACK_START };

    pub fn release(&mut self) {
        self.phase = Phase::Release;
    }

    pub fn is_over(&self) -> bool {
        self.attenuation >= SILENT
    }

    /// The phase in bits 14 and 13, over the attenuation.
    pub fn status(&self) -> u32 {
        (self.phase as u32) << 13 | if self.attenuation >= 960.0 { 0x1FFF } else { self.attenuation as u32 }
    }

    /// Moves on by a frame, and returns the attenuation in the units of a channel's level: 16 halve the sound.
    pub fn step(&mut self, slopes: &Slopes) -> u32 {
        match self.phase {
            Phase::Attack => self.attenuation *= slopes.attack_factor,
            later => self.attenuation += slopes.falls[later as usize - 1],
        }
        if self.phase == Phase::Attack && self.attenuation < 1.0 {
            (self.phase, self.attenuation) = (Phase::FirstDecay, 0.0);
        }
        if self.phase == Phase::FirstDecay && self.attenuation >= slopes.decay_level {
            self.phase = Phase::SecondDecay;
        }
        if self.is_over() {
            *self = Envelope::OVER;
        }
        self.attenuation as u32 / 4
    }
}
