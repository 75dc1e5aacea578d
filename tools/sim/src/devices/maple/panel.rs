//! What a VMU has beside its memory: a screen, a beeper, a clock and buttons.

use super::frame::{BLOCK_READ, BLOCK_WRITE, GET_CONDITION, GET_MEDIA_INFO, Reply, SET_CONDITION, to_words};
use crate::devices::bus::to_bytes;
use crate::devices::clock::CYCLES_PER_SECOND;

pub(super) const SCREEN: u32 = 0x0400_0000;
pub(super) const CLOCK: u32 = 0x0800_0000;

const WIDTH: usize = 48;
const HEIGHT: usize = 32;
const BEEPER_HERTZ: u32 = 1_000_000;
/// The year's two bytes, month, day, hour, minute, second and weekday: Saturday 1 January 2000.
const FIRST_DAY: [u8; 8] = [0xD0, 0x07, 1, 1, 0, 0, 0, 5];

#[derive(Default)]
pub(super) struct Panel {
    pub buttons: u8,
    /// Empty until something is drawn.
    pixels: Vec<u8>,
    tone: [u8; 2],
    /// What the clock was set to, and at which cycle.
    clock: Option<([u8; 8], u64)>,
}

impl Panel {
    pub fn lose_power(&mut self) {
        (self.pixels, self.tone) = Default::default();
    }

    pub fn answer(&mut self, command: u8, payload: &[u32], now: u64) -> Option<Reply> {
        match (command, payload) {
            (GET_MEDIA_INFO, [SCREEN, _]) => {
                return Some(Reply::Data(vec![SCREEN, u32::from_le_bytes([47, 31, 0x10, 2])]));
            }
            (GET_CONDITION, [CLOCK]) => return Some(Reply::Data(vec![CLOCK, u32::from(!self.buttons)])),
            (BLOCK_READ, [CLOCK, 0]) => {
                return Some(Reply::Data([CLOCK].into_iter().chain(to_words(&self.time(now))).collect()));
            }
            (BLOCK_WRITE, [SCREEN, 0, words @ ..]) if words.len() * 32 == WIDTH * HEIGHT => {
                self.pixels = to_bytes(words);
            }
            (BLOCK_WRITE, [CLOCK, 0, words @ ..]) => self.clock = Some((to_bytes(words).try_into().ok()?, now)),
            (SET_CONDITION, &[CLOCK, tone]) => self.tone = (tone as u16).to_le_bytes(),
            _ => return None,
        }
        Some(Reply::Done)
    }

    fn time(&self, now: u64) -> [u8; 8] {
        let ([low, high, mut month, mut day, hour, minute, second, mut weekday], set_at) =
            self.clock.unwrap_or((FIRST_DAY, 0));
        let mut year = u16::from_le_bytes([low, high]);
        let seconds = u64::from(hour) * 3600 + u64::from(minute) * 60 + u64::from(second);
        let seconds = seconds + (now - set_at) / CYCLES_PER_SECOND;
        for _ in 0..seconds / 86_400 {
            let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
            let days = match month {
                2 => 28 + u8::from(is_leap),
                4 | 6 | 9 | 11 => 30,
                _ => 31,
            };
            (year, month, day) = match (day >= days, month >= 12) {
                (true, true) => (year.wrapping_add(1), 1, 1),
                (true, false) => (year, month + 1, 1),
                _ => (year, month, day + 1),
            };
            weekday = (weekday % 7 + 1) % 7;
        }
        let [low, high] = year.to_le_bytes();
        [low, high, month, day, (seconds / 3600 % 24) as u8, (seconds / 60 % 60) as u8, (seconds % 60) as u8, weekday]
    }

    /// Rows of `#` and `.`, as the player sees them with the card upside down in a controller.
    pub fn screen(&self) -> String {
        let is_dark = |index: usize| self.pixels.get(index / 8).is_some_and(|byte| byte << (index % 8) & 0x80 != 0);
        let row = |y| (0..WIDTH).rev().map(|x| if is_dark(y * WIDTH + x) { '#' } else { '.' }).collect::<String>();
        (0..HEIGHT).rev().map(row).collect::<Vec<_>>().join(" ")
    }

    /// Zero is silence.
    pub fn hertz(&self) -> u32 {
        let [period, low] = self.tone;
        if (1..period).contains(&low) { BEEPER_HERTZ / u32::from(period) } else { 0 }
    }
}
