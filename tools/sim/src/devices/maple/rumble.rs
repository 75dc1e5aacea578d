//! A rumble pack.

use super::frame::{GET_CONDITION, GET_MEDIA_INFO, Identity, Reply, SET_CONDITION};
use crate::Rule;
use crate::devices::bus::Signals;
use crate::devices::clock::microseconds;

const VIBRATION: u32 = 0x0001_0000;
const IDENTITY: Identity =
    Identity { functions: VIBRATION, capabilities: [0x0101, 0, 0], name: "Rumble pack", current: [200, 1600] };
/// One motor, with variable strength, from 4 to 30 Hz.
const MOTOR: u32 = 0x3B07_E010;

/// A continuous effect ends by itself after this long.
const AUTOMATIC_STOP: u64 = microseconds(5_000_000);

#[derive(Default)]
pub(super) struct Rumble {
    effect: u32,
    ends: u64,
}

impl Rumble {
    /// From 0 to 7.
    pub fn strength(&self, now: u64) -> u32 {
        if now < self.ends { (self.effect >> 8 & 7).max(self.effect >> 12 & 7) } else { 0 }
    }

    pub fn finish(&self, name: &str, signals: &mut Signals) {
        if self.effect & 1 != 0 && self.strength(signals.now) > 0 {
            signals.broken(Rule::Rumble, format!("the program ended with the motor in {name} running"));
        }
    }

    pub fn answer(&mut self, command: u8, payload: &[u32], signals: &mut Signals) -> Reply {
        match (command, payload) {
            (SET_CONDITION, &[VIBRATION, effect]) => {
                let [flags, _, frequency, _] = effect.to_le_bytes();
                if flags >> 4 != 1 {
                    signals.broken(Rule::Rumble, format!("an effect names motor {}, and there is only 1", flags >> 4));
                    return Reply::Resend;
                }
                // An effect that is not continuous is one turn of the motor, whose rate is in half hertz.
                let one_turn = microseconds(2_000_000 / (u64::from(frequency) + 1));
                *self = Rumble { effect, ends: signals.now + if flags & 1 != 0 { AUTOMATIC_STOP } else { one_turn } };
                Reply::Done
            }
            (GET_CONDITION, [VIBRATION]) => Reply::Data(vec![VIBRATION, self.effect]),
            (GET_MEDIA_INFO, [VIBRATION, _]) => Reply::Data(vec![VIBRATION, MOTOR]),
            _ => IDENTITY.answer(command, payload),
        }
    }
}
