//! One of the 64 channels: its registers, its place in its sound, and its rules.

use std::sync::LazyLock;

use super::envelope::{Envelope, Slopes};
use super::memory::{self, Memory};
use super::send_gains;
use crate::Rule;
use crate::devices::bus::{Signals, bit, bits};

/// The registers, four bytes apart. Those of the filter's envelope follow.
const NAMES: [&str; 11] = ["control", "SA", "LSA", "LEA", "AR", "RR", "pitch", "LFO", "IMXL", "DISDL", "TL"];
const CONTROL: usize = 0;
const ADDRESS: usize = 1;
const LOOP_START: usize = 2;
const END: usize = 3;
const ATTACK: usize = 4;
const RELEASE: usize = 5;
const PITCH: usize = 6;
const OSCILLATOR: usize = 7;
const EFFECT_SEND: usize = 8;
const DIRECT_SEND: usize = 9;
const LEVEL: usize = 10;
const CUTOFFS: std::ops::Range<usize> = 11..16;
const REGISTER_COUNT: usize = 18;

const PCM16: u32 = 0;
const PCM8: u32 = 1;
const ADPCM: u32 = 2;
const STREAMING_ADPCM: u32 = 3;

/// Positions have ten bits of fraction.
const WHOLE: u32 = 1024;

static GAINS: LazyLock<[f32; 255]> = LazyLock::new(|| std::array::from_fn(|steps| 0.5_f32.powf(steps as f32 / 16.0)));

#[derive(Clone, Copy)]
struct Decoder {
    sample: i32,
    width: i32,
}

impl Decoder {
    const START: Decoder = Decoder { sample: 0, width: 127 };

    fn decode(&mut self, nibble: u32) -> i32 {
        let size = (nibble & 7) as i32;
        let difference = (self.width * (2 * size + 1) / 8).min(32_767);
        self.sample = (self.sample + if bit(nibble, 3) { -difference } else { difference }).clamp(-32_768, 32_767);
        self.width =
            (self.width * [0xE6, 0x133, 0x199, 0x200, 0x266][(size - 3).max(0) as usize] / 256).clamp(127, 24_576);
        self.sample
    }
}

pub struct Channel {
    number: usize,
    registers: [u32; REGISTER_COUNT],
    /// A bit for each register that the program has written.
    written: u32,
    /// The key as last executed. Only a change does anything.
    is_key_down: bool,
    envelope: Envelope,
    slopes: Slopes,
    sends: [f32; 2],
    position: u32,
    fraction: u32,
    /// The samples at `position` and after it.
    samples: [i32; 2],
    decoder: Decoder,
    decoder_at_loop: Option<Decoder>,
    has_reached_end: bool,
    has_played_garbage: bool,
}

impl Channel {
    pub fn new(number: usize) -> Channel {
        Channel {
            number,
            registers: [0; _],
            written: 0,
            is_key_down: false,
            envelope: Envelope::OVER,
            slopes: Slopes::default(),
            sends: [0.0; 2],
            position: 0,
            fraction: 0,
            samples: [0; 2],
            decoder: Decoder::START,
            decoder_at_loop: None,
            has_reached_end: false,
            has_played_garbage: false,
        }
    }

    pub fn is_sounding(&self) -> bool {
        !self.envelope.is_over()
    }

    pub fn position(&self) -> u32 {
        self.position
    }

    /// Reading clears the top bit, which says that the end has been reached.
    pub fn take_status(&mut self) -> u32 {
        u32::from(std::mem::take(&mut self.has_reached_end)) << 15 | self.envelope.status()
    }

    pub fn read(&self, offset: u32) -> Option<u32> {
        self.registers.get(offset as usize / 4).copied()
    }

    /// False if there is no such register.
    pub fn write(&mut self, offset: u32, value: u32, signals: &mut Signals) -> bool {
        let index = offset as usize / 4;
        let Some(register) = self.registers.get_mut(index) else { return false };
        *register = if index == CONTROL { value & 0x7FFF } else { value };
        self.written |= 1 << index;
        match index {
            ATTACK | RELEASE | PITCH => self.slopes = self.slopes(),
            DIRECT_SEND => self.sends = send_gains(value),
            _ => {}
        }
        if self.is_sounding() {
            self.check_features(signals);
        }
        true
    }

    fn octave(&self) -> i32 {
        (bits(self.registers[PITCH], 14, 11) as i32 ^ 8) - 8
    }

    fn format(&self) -> u32 {
        bits(self.registers[CONTROL], 8, 7)
    }

    fn loops(&self) -> bool {
        bit(self.registers[CONTROL], 9)
    }

    /// Where a frame lies in memory, counted in halves of a byte.
    fn nibble_address(&self, frame: u32) -> u32 {
        let start = bits(self.registers[CONTROL], 6, 0) << 16 | self.registers[ADDRESS];
        2 * start + frame * [4, 2, 1, 1][self.format() as usize]
    }

    fn slopes(&self) -> Slopes {
        let [attack, release] = [ATTACK, RELEASE].map(|index| self.registers[index]);
        let scaling = match bits(release, 13, 10) {
            15 => 0,
            scale => 2 * (scale as i32 + self.octave()).max(0) as u32 + bits(self.registers[PITCH], 9, 9),
        };
        let rates = [bits(attack, 4, 0), bits(attack, 10, 6), bits(attack, 15, 11), bits(release, 4, 0)];
        Slopes::new(rates.map(|rate| if rate == 0 { 0 } else { (2 * rate + scaling).min(63) }), bits(release, 9, 5))
    }

    pub fn execute_key(&mut self, memory: &Memory, signals: &mut Signals) {
        let is_down = bit(self.registers[CONTROL], 14);
        match (std::mem::replace(&mut self.is_key_down, is_down), is_down) {
            (true, false) => self.envelope.release(),
            (false, true) => {
                self.check_start(signals);
                self.check_features(signals);
                (self.envelope, self.decoder, self.decoder_at_loop) = (Envelope::START, Decoder::START, None);
                (self.position, self.fraction, self.has_reached_end, self.has_played_garbage) = (0, 0, false, false);
                self.samples = [self.fetch(0, memory, signals), self.fetch_next(memory, signals)];
            }
            _ => {}
        }
    }

    fn check_start(&self, signals: &mut Signals) {
        let number = self.number;
        if let Some(name) = NAMES.get(self.written.trailing_ones() as usize) {
            let detail = format!("channel {number} was started, but its {name} register was never written");
            return signals.broken(Rule::SoundSetup, detail);
        }
        let [start, end] = [LOOP_START, END].map(|index| self.registers[index]);
        let problem = if end == 0xFFFF {
            "is longer than 65,534 samples"
        } else if end <= start {
            "does not end after its loop starts; a length over 65,535 wraps round"
        } else if self.format() == STREAMING_ADPCM && self.loops() && (start | end) % 4 != 0 {
            "is an ADPCM stream whose loop is not on multiples of four samples"
        } else if self.format() == PCM16 && bit(self.registers[ADDRESS], 0) {
            "has 16-bit samples at an odd address"
        } else if self.nibble_address(end) > 2 * memory::SIZE {
            "runs past the end of sound RAM"
        } else {
            return;
        };
        signals.broken(Rule::SoundSample, format!("channel {number}'s sound (LSA {start}, LEA {end}) {problem}"));
    }

    fn check_features(&self, signals: &mut Signals) {
        let registers = &self.registers;
        let is_open = bits(registers[LEVEL], 4, 0) == 4 && registers[CUTOFFS].iter().all(|&cutoff| cutoff >= 0x1FF8);
        let features = [
            (bit(registers[CONTROL], 10), "noise source"),
            (bit(registers[RELEASE], 14), "loop-linked envelope"),
            (registers[OSCILLATOR] & 0xE7 != 0, "low-frequency oscillator"),
            (bits(registers[EFFECT_SEND], 7, 4) != 0, "effect send"),
            (bit(registers[LEVEL], 6), "volume bypass"),
            (!bit(registers[LEVEL], 5) && !is_open, "low-pass filter"),
        ];
        if let Some((_, feature)) = features.into_iter().find(|&(is_used, _)| is_used) {
            signals.unmodelled(format_args!("channel {}'s {feature}", self.number));
        }
    }

    fn frame_after(&self, frame: u32) -> Option<u32> {
        if frame + 1 < self.registers[END] {
            Some(frame + 1)
        } else {
            self.loops().then_some(self.registers[LOOP_START])
        }
    }

    fn fetch_next(&mut self, memory: &Memory, signals: &mut Signals) -> i32 {
        self.frame_after(self.position).map_or(0, |frame| self.fetch(frame, memory, signals))
    }

    fn fetch(&mut self, frame: u32, memory: &Memory, signals: &mut Signals) -> i32 {
        let nibble = self.nibble_address(frame);
        if !memory.is_written(nibble / 2) && !std::mem::replace(&mut self.has_played_garbage, true) {
            let detail =
                format!("channel {} played sound RAM at {:#x}, which was never written", self.number, nibble / 2);
            signals.broken(Rule::SoundSetup, detail);
        }
        let data = memory.word(nibble / 2) >> (nibble % 8 * 4);
        match self.format() {
            PCM16 => (data as i16).into(),
            PCM8 => i32::from(data as i8) << 8,
            format => {
                if format == ADPCM && frame == self.registers[LOOP_START] {
                    self.decoder = *self.decoder_at_loop.get_or_insert(self.decoder);
                }
                self.decoder.decode(data & 15)
            }
        }
    }

    /// Adds the channel's next frames to `mix`.
    pub fn mix(&mut self, mix: &mut [[f32; 2]], memory: &Memory, signals: &mut Signals) {
        let step = (WHOLE + bits(self.registers[PITCH], 9, 0)) << (self.octave() + 8) >> 8;
        let (level, gains) = (bits(self.registers[LEVEL], 15, 8), &*GAINS);
        for [left, right] in mix {
            let gain = gains.get((level + self.envelope.step(&self.slopes)) as usize).unwrap_or(&0.0);
            let [this, next] = self.samples;
            let sample = (this + (next - this) * self.fraction as i32 / WHOLE as i32) as f32 * gain;
            *left += sample * self.sends[0];
            *right += sample * self.sends[1];
            self.fraction += step;
            while self.fraction >= WHOLE && self.is_sounding() {
                self.fraction -= WHOLE;
                self.advance(memory, signals);
            }
            if !self.is_sounding() {
                self.position = 0;
                return;
            }
        }
    }

    fn advance(&mut self, memory: &Memory, signals: &mut Signals) {
        self.has_reached_end |= self.position + 1 >= self.registers[END];
        match self.frame_after(self.position) {
            Some(frame) => {
                self.position = frame;
                self.samples = [self.samples[1], self.fetch_next(memory, signals)];
            }
            None => self.envelope = Envelope::OVER,
        }
    }
}
