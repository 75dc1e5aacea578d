//! The sound driver. Run with `cargo dc test -p sound-tests`.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

mod benches;
mod effects;
mod streams;

use alloc::vec::Vec;
use core::f32::consts::TAU;

use dc_aica::{Aica, Effect, Encoding, Format, Header, Sound};
use dc_boot::testing::{observe, skip};
use dc_formats::sound::adpcm::State;
use dc_hal::time::{self, Duration};

const PEAK: f32 = 16_000.0;
const ENCODINGS: [Encoding; 3] = [Encoding::Pcm16, Encoding::Pcm8, Encoding::Adpcm];

fn format(encoding: Encoding, channels: u8) -> Format {
    Format { encoding, channels, rate: 44_100 }
}

/// A sine of `period` frames.
fn sine(encoding: Encoding, period: f32, frames: u32) -> Vec<u8> {
    let (mut bytes, mut decoder) = (alloc::vec![0; encoding.bytes(frames)], State::START);
    for frame in 0..frames as usize {
        let turns = frame as f32 / period;
        // ADPCM overshoots at a sudden start.
        let swell = if encoding == Encoding::Adpcm { (frame as f32 / 64.0).min(1.0) } else { 1.0 };
        let sample = (swell * PEAK * dc_hal::math::sin_cos(TAU * (turns - turns as u32 as f32)).0) as i16;
        match encoding {
            Encoding::Pcm16 => bytes[2 * frame..][..2].copy_from_slice(&sample.to_le_bytes()),
            Encoding::Pcm8 => bytes[frame] = (sample >> 8) as u8,
            Encoding::Adpcm => {
                let code = decoder.nearest_code(sample);
                decoder = decoder.after(code);
                bytes[frame / 2] |= code << (frame % 2 * 4);
            }
        }
    }
    bytes
}

/// 441 Hz, for ever.
fn load_tone(aica: &mut Aica, encoding: Encoding) -> Sound {
    let header = Header { loop_start: Some(100), ..Header::effect(format(encoding, 1), 1100) };
    aica.load(&Effect::new(header, &[&sine(encoding, 100.0, 1100)]).unwrap()).unwrap()
}

fn pause(milliseconds: u64) {
    time::delay(Duration::from_millis(milliseconds));
}

/// The left and right outputs since the last call.
#[derive(Debug)]
struct Heard {
    frames: u32,
    peaks: [u32; 2],
    waves: [u32; 2],
    largest_steps: [u32; 2],
}

fn heard() -> Heard {
    let Some(text) = observe("sound") else { skip("only the simulator can listen") };
    let facts: Vec<u32> = text.split(' ').map(|word| word.parse().unwrap()).collect();
    let pair = |at: usize| [facts[at], facts[at + 1]];
    Heard { frames: facts[0], peaks: pair(1), waves: pair(3), largest_steps: pair(5) }
}

fn listen(milliseconds: u64) -> Heard {
    heard();
    pause(milliseconds);
    heard()
}

impl Heard {
    /// Each side must have had an unbroken sine of this period.
    #[track_caller]
    fn assert_periods(&self, periods: [u32; 2]) {
        assert!((0..2).all(|side| self.waves[side].abs_diff(self.frames / periods[side]) <= 1), "{self:?}");
    }

    /// To within 0.5 dB.
    #[track_caller]
    fn assert_gains(&self, gains: [f32; 2]) {
        let is_near = |side: usize| (self.peaks[side] as f32 - PEAK * gains[side]).abs() <= 0.06 * PEAK * gains[side];
        assert!(is_near(0) && is_near(1), "{self:?}");
    }

    /// No step may be much steeper than a sine of this period has.
    #[track_caller]
    fn assert_no_click(&self, period: u32) {
        assert!(self.largest_steps.iter().all(|&step| step as f32 <= 1.6 * PEAK * TAU / period as f32), "{self:?}");
    }
}
