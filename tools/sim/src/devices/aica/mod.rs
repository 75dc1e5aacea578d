//! The sound chip: its registers, its memory and its mixer.
//!
//! Frames are mixed only when something could tell the difference, and silence is skipped whole.

mod cd_audio;
mod channel;
mod envelope;
mod memory;
mod meter;

use std::ops::Range;

pub(super) use cd_audio::CdAudio;

use self::channel::Channel;
use self::memory::Memory;
use self::meter::Meter;
use super::bus::{Signals, bit, bits};
use super::clock::{CYCLES_PER_SECOND, NEVER, microseconds};
use crate::Rule;

/// The frames of sound in a second.
pub const SOUND_RATE: u32 = 44_100;

pub(super) const REGISTERS: Range<u32> = 0x0070_0000..0x0070_8000;

const CHANNELS_END: u32 = 0x2000;
const CD_LEFT: u32 = 0x2040;
const CD_RIGHT: u32 = 0x2044;
const MASTER: u32 = 0x2800;
const MONITOR_SELECT: u32 = 0x280C;
const MONITOR_ENVELOPE: u32 = 0x2810;
const MONITOR_POSITION: u32 = 0x2814;
const EFFECT_PROCESSOR: Range<u32> = 0x3000..0x3C00;

/// An estimate, on the lenient side.
const MONITOR_DELAY: u64 = microseconds(2);
/// How often sound is mixed while nothing asks, so that a broken rule is reported near its time.
const MIXING_INTERVAL: u64 = microseconds(5000);
const ARM_BRANCH_TO_SELF: u32 = 0xEAFF_FFFE;

/// The gain of a four-bit level, which has steps of 3 dB.
fn level_gain(level: u32) -> f32 {
    if level == 0 { 0.0 } else { 0.5_f32.powf((15 - level) as f32 / 2.0) }
}

/// The left and right gains of a register that has a level in bits 11 to 8 and a pan in bits 4 to 0.
fn send_gains(register: u32) -> [f32; 2] {
    let near = level_gain(bits(register, 11, 8));
    let far = near * level_gain(15 - bits(register, 3, 0));
    if bit(register, 4) { [near, far] } else { [far, near] }
}

fn frame_at(cycle: u64) -> u64 {
    cycle * u64::from(SOUND_RATE) / CYCLES_PER_SECOND
}

pub(super) struct Aica {
    memory: Memory,
    channels: Vec<Channel>,
    is_sounding: bool,
    cd_sends: [u32; 2],
    master: u32,
    monitored: usize,
    monitor_ready_at: u64,
    arm_is_running: bool,
    /// How many frames have been mixed, and the cycle at which that was last brought up to date.
    frames: u64,
    mixed_at: u64,
    mix: Vec<[f32; 2]>,
    meter: Meter,
    /// The output that has not been collected, if anybody listens.
    recording: Option<Vec<[i16; 2]>>,
}

impl Aica {
    pub fn new() -> Aica {
        Aica {
            memory: Memory::new(),
            channels: (0..64).map(Channel::new).collect(),
            is_sounding: false,
            cd_sends: [0; 2],
            master: 0,
            monitored: 0,
            monitor_ready_at: 0,
            arm_is_running: false,
            frames: 0,
            mixed_at: 0,
            mix: Vec::new(),
            meter: Meter::default(),
            recording: None,
        }
    }

    pub fn read_memory(&self, offset: u32) -> u32 {
        self.memory.word(offset)
    }

    pub fn write_memory(&mut self, offset: u32, word: u32, signals: &mut Signals) {
        self.catch_up(signals);
        self.memory.set_word(offset, word);
        if offset == 0 {
            self.set_arm_running(self.arm_is_running, signals);
        }
    }

    pub fn set_arm_running(&mut self, is_running: bool, signals: &mut Signals) {
        self.catch_up(signals);
        self.arm_is_running = is_running;
        if is_running && self.memory.word(0) != ARM_BRANCH_TO_SELF {
            signals.unmodelled("running the sound processor on anything but a branch to itself at address 0");
        }
    }

    pub fn read(&mut self, address: u32, signals: &mut Signals) -> u32 {
        self.catch_up(signals);
        match address - REGISTERS.start {
            offset @ ..CHANNELS_END => self.channels[offset as usize / 0x80]
                .read(offset % 0x80)
                .unwrap_or_else(|| signals.unmodelled_read(address)),
            CD_LEFT => self.cd_sends[0],
            CD_RIGHT => self.cd_sends[1],
            offset @ (MONITOR_ENVELOPE | MONITOR_POSITION) => {
                if signals.now < self.monitor_ready_at {
                    let detail =
                        format!("channel {}'s monitor was read straight after it was selected", self.monitored);
                    signals.broken(Rule::SoundSetup, detail);
                }
                let channel = &mut self.channels[self.monitored];
                if offset == MONITOR_POSITION { channel.position() } else { channel.take_status() }
            }
            _ => signals.unmodelled_read(address),
        }
    }

    pub fn write(&mut self, address: u32, value: u32, signals: &mut Signals) {
        self.catch_up(signals);
        let value = value & 0xFFFF;
        match address - REGISTERS.start {
            offset @ ..CHANNELS_END => {
                if !self.channels[offset as usize / 0x80].write(offset % 0x80, value, signals) {
                    signals.unmodelled_write(address, value);
                }
                if offset % 0x80 == 0 && bit(value, 15) {
                    self.channels.iter_mut().for_each(|channel| channel.execute_key(&self.memory, signals));
                    self.is_sounding = self.channels.iter().any(Channel::is_sounding);
                }
            }
            CD_LEFT => self.cd_sends[0] = value,
            CD_RIGHT => self.cd_sends[1] = value,
            MASTER if value & 0x0300 == 0 => self.master = value,
            MONITOR_SELECT if !bit(value, 14) => {
                if std::mem::replace(&mut self.monitored, bits(value, 13, 8) as usize) != self.monitored {
                    self.monitor_ready_at = signals.now + MONITOR_DELAY;
                }
            }
            // The effect processor can be cleared and muted, but not used.
            CHANNELS_END..CD_LEFT if bits(value, 11, 8) == 0 => {}
            offset if EFFECT_PROCESSOR.contains(&offset) && value == 0 => {}
            _ => signals.unmodelled_write(address, value),
        }
    }

    /// The monitor changes with every frame while anything plays.
    pub fn stable_until(&self, now: u64) -> u64 {
        if self.is_sounding { now } else { NEVER }
    }

    pub fn next_event(&self, signals: &Signals) -> u64 {
        if self.is_sounding || !signals.cd_audio.is_empty() { self.mixed_at + MIXING_INTERVAL } else { NEVER }
    }

    /// Mixes every frame up to now.
    pub fn catch_up(&mut self, signals: &mut Signals) {
        let end = frame_at(signals.now);
        self.mixed_at = signals.now;
        while self.frames < end {
            let next_sound = if self.is_sounding { 0 } else { signals.cd_audio.next_frame().unwrap_or(end) };
            let silence = next_sound.min(end).saturating_sub(self.frames);
            if silence == 0 {
                self.mix((end - self.frames).min(1024) as usize, signals);
                continue;
            }
            self.meter.hear_silence(silence);
            if let Some(recording) = &mut self.recording {
                recording.resize(recording.len() + silence as usize, [0; 2]);
            }
            self.frames += silence;
        }
    }

    fn mix(&mut self, count: usize, signals: &mut Signals) {
        self.mix.clear();
        self.mix.resize(count, [0.0; 2]);
        self.is_sounding = false;
        for channel in self.channels.iter_mut().filter(|channel| channel.is_sounding()) {
            channel.mix(&mut self.mix, &self.memory, signals);
            self.is_sounding |= channel.is_sounding();
        }
        signals.cd_audio.mix(self.frames, &mut self.mix, self.cd_sends.map(send_gains));
        let gain = level_gain(bits(self.master, 3, 0));
        for &[left, right] in &self.mix {
            let sides = if bit(self.master, 15) { [left.midpoint(right); 2] } else { [left, right] };
            let frame = sides.map(|side| (side * gain) as i16);
            self.meter.hear(frame);
            if let Some(recording) = &mut self.recording {
                recording.push(frame);
            }
        }
        self.frames += count as u64;
    }

    /// The output since the last call. The first call starts the recording.
    pub fn take_output(&mut self, signals: &mut Signals) -> Vec<[i16; 2]> {
        self.catch_up(signals);
        self.recording.replace(Vec::new()).unwrap_or_default()
    }

    /// What the output has been like since the last call.
    pub fn take_summary(&mut self, signals: &mut Signals) -> String {
        self.catch_up(signals);
        self.meter.take_summary()
    }
}
