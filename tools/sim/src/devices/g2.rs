//! The G2 bus: its write FIFO, its DMA, and what lies behind it (the sound chip, the clock, the video and sound register).

use super::aica::{self, Aica};
use super::bus::{Host, Protection, Signals, bit, bits, to_bytes};
use super::clock::{CYCLES_PER_SECOND, NEVER};
use super::input::SoundAction;
use super::interrupts::{Event, Fault};
use super::pvr::Cable;
use super::registers::{Registers, registers};
use crate::Rule;

registers! { TABLE:
    ADSTAG  0x005F_7800 Aligned(0x9FFF_FFE0), 0;
    ADSTAR  0x005F_7804 Aligned(0x9FFF_FFE0), 0;
    ADLEN   0x005F_7808 Aligned(0x9FFF_FFE0), 0;
    ADDIR   0x005F_780C ReadWrite(1), 0;
    ADTSEL  0x005F_7810 ReadWrite(7), 0;
    ADEN    0x005F_7814 ReadWrite(1), 0;
    ADST    0x005F_7818 ReadWrite(1), 0;
    ADSUSP  0x005F_781C ReadWrite(7), 0;
    G2ID    0x005F_7880 ReadOnly, 0x12;
    G2DSTO  0x005F_7890 ReadWrite(0xFFF), 0x3FF;
    G2TRTO  0x005F_7894 ReadWrite(0xFFF), 0x3FF;
    G2MDMTO 0x005F_7898 ReadWrite(0xFF), 0;
    G2MDMW  0x005F_789C ReadWrite(0xFF), 0;
    G2APRO  0x005F_78BC WriteOnly(u32::MAX), 0;
    ADSTAGD 0x005F_78C0 ReadOnly, 0;
    ADSTARD 0x005F_78C4 ReadOnly, 0;
    ADLEND  0x005F_78C8 ReadOnly, 0;
}

/// The three channels that serve the expansion port have the sound channel's registers, and nothing to talk to.
const OTHER_CHANNELS: std::ops::Range<u32> = 0x005F_7820..0x005F_7880;

pub(super) const FIFO_STATUS: u32 = 0x005F_688C;
const FIFO_BUSY: u32 = 0x31;
const FIFO_WORDS: u32 = 8;

const AV_CONTROL: u32 = 0x0070_2C00;
const CLOCK_HIGH: u32 = 0x0071_0000;
const CLOCK_LOW: u32 = 0x0071_0004;
const CLOCK_UNLOCK: u32 = 0x0071_0008;
const SOUND_RAM: std::ops::Range<u32> = 0x0080_0000..0x00A0_0000;

/// Every run starts at midnight on 1 January 2000, in seconds since 1950.
const CLOCK_AT_START: u32 = 18_262 * 86_400;

/// An estimate: 10 MB/s.
const CYCLES_PER_WORD: u64 = 80;

pub(super) struct G2 {
    registers: Registers,
    other_channels: [u32; 24],
    protection: Protection,
    /// Words written since the program last saw the FIFO empty.
    unconfirmed: u32,
    drained_at: u64,
    next_step: u64,
    is_stalled: bool,
    pub aica: Aica,
    av_control: u32,
    av_control_was_read: bool,
    clock_at_start: u32,
    clock_unlocked: bool,
}

impl G2 {
    pub fn new(cable: Cable) -> G2 {
        G2 {
            registers: Registers::new(TABLE),
            other_channels: [0; 24],
            protection: Protection::new("G2APRO", 0x4659),
            unconfirmed: 0,
            drained_at: 0,
            next_step: NEVER,
            is_stalled: false,
            aica: Aica::new(),
            av_control: cable.sense() << 8 | 1,
            av_control_was_read: false,
            clock_at_start: CLOCK_AT_START,
            clock_unlocked: false,
        }
    }

    /// The kind of output that the program has chosen, in the cable's own code.
    pub fn video_bits(&self) -> u32 {
        bits(self.av_control, 9, 8)
    }

    pub fn apply(&mut self, action: SoundAction) {
        self.is_stalled = action == SoundAction::Stall;
    }

    pub fn read_fifo_status(&mut self, now: u64) -> u32 {
        if now < self.drained_at || self.is_stalled {
            return FIFO_BUSY;
        }
        self.unconfirmed = 0;
        0
    }

    pub fn stable_until(&self, now: u64, address: u32) -> u64 {
        match address {
            FIFO_STATUS if now < self.drained_at => self.drained_at,
            CLOCK_HIGH | CLOCK_LOW => (now + 1).next_multiple_of(CYCLES_PER_SECOND),
            _ if aica::REGISTERS.contains(&address) => self.aica.stable_until(now),
            _ => NEVER,
        }
    }

    fn check_dma(&self, address: u32, signals: &mut Signals) {
        if self.next_step != NEVER {
            signals.broken(Rule::G2Access, format!("{address:#010x} was accessed while sound DMA was running"));
        }
    }

    fn clock(&self, now: u64) -> u32 {
        self.clock_at_start.wrapping_add((now / CYCLES_PER_SECOND) as u32)
    }

    pub fn read(&mut self, address: u32, signals: &mut Signals) -> u32 {
        self.check_dma(address, signals);
        if self.unconfirmed > 0 {
            signals.broken(Rule::G2Access, format!("{address:#010x} was read before the write FIFO was seen empty"));
        }
        match address {
            AV_CONTROL => {
                self.av_control_was_read = true;
                self.av_control
            }
            CLOCK_HIGH => self.clock(signals.now) >> 16,
            CLOCK_LOW => self.clock(signals.now) & 0xFFFF,
            _ if SOUND_RAM.contains(&address) => self.aica.read_memory(address - SOUND_RAM.start),
            _ if aica::REGISTERS.contains(&address) => self.aica.read(address, signals),
            _ => signals.unmodelled_read(address),
        }
    }

    pub fn write(&mut self, address: u32, value: u32, lanes: u32, signals: &mut Signals) {
        self.check_dma(address, signals);
        self.unconfirmed = self.unconfirmed.saturating_add(1);
        self.drained_at = self.drained_at.max(signals.now) + CYCLES_PER_WORD;
        if self.unconfirmed == FIFO_WORDS + 1 {
            let detail = format!("the write to {address:#010x} is the ninth since the FIFO was seen empty");
            signals.broken(Rule::G2Access, detail);
        }
        match address {
            AV_CONTROL => self.write_av_control(value, signals),
            CLOCK_UNLOCK => self.clock_unlocked = bit(value, 0),
            CLOCK_HIGH | CLOCK_LOW => self.set_clock(address, value & 0xFFFF, signals.now),
            _ if SOUND_RAM.contains(&address) => {
                let offset = address - SOUND_RAM.start;
                self.aica.write_memory(offset, self.aica.read_memory(offset) & !lanes | value, signals);
            }
            _ if aica::REGISTERS.contains(&address) => self.aica.write(address, value, signals),
            _ => signals.unmodelled_write(address, value),
        }
    }

    fn write_av_control(&mut self, value: u32, signals: &mut Signals) {
        if !std::mem::take(&mut self.av_control_was_read) {
            signals.broken(Rule::BlindAvWrite, format!("{value:#x} was written without a read first"));
        }
        self.aica.set_arm_running(!bit(value, 0), signals);
        self.av_control = value & 0x301;
    }

    /// The low half is set first: setting the high half locks the clock again.
    fn set_clock(&mut self, address: u32, half: u32, now: u64) {
        if self.clock_unlocked {
            let old = self.clock(now);
            let new = if address == CLOCK_LOW { old & !0xFFFF | half } else { half << 16 | old & 0xFFFF };
            self.clock_at_start = self.clock_at_start.wrapping_add(new.wrapping_sub(old));
            self.clock_unlocked = address == CLOCK_LOW;
        }
    }

    pub fn read_control(&self, address: u32, signals: &mut Signals) -> u32 {
        const STOPPED: u32 = 0x10;
        match address {
            ADSUSP if self.next_step == NEVER => self.registers[ADSUSP] | STOPPED | 0x20,
            _ if OTHER_CHANNELS.contains(&address) => {
                let value = self.other_channels[(address - OTHER_CHANNELS.start) as usize / 4];
                if address % 32 == ADSUSP % 32 { value & 7 | STOPPED | 0x20 } else { value }
            }
            _ => self.registers.read(address, signals),
        }
    }

    pub fn write_control(&mut self, address: u32, value: u32, signals: &mut Signals) {
        if OTHER_CHANNELS.contains(&address) {
            self.other_channels[(address - OTHER_CHANNELS.start) as usize / 4] = value;
            if address % 32 == ADST % 32 && bit(value, 0) {
                signals.unmodelled("DMA to the expansion port");
            }
            return;
        }
        let old = self.registers.write(address, value, signals);
        match address {
            G2APRO => self.protection.write(value),
            ADTSEL if bit(value, 1) => signals.unmodelled("starting sound DMA by an interrupt"),
            ADEN if !bit(value, 0) => self.registers[ADST] = 0,
            ADST if old == Some(1) => self.registers[ADST] = 1,
            ADST if bit(value, 0) => self.registers[ADST] = (self.registers[ADEN] == 1 && self.start(signals)).into(),
            _ => {}
        }
        // The suspend bit counts only on a channel that has been told to heed it.
        let suspended = bit(self.registers[ADSUSP], 0) && bit(self.registers[ADTSEL], 2);
        self.next_step = match self.registers[ADST] == 1 && !suspended {
            true => self.next_step.min(signals.now + 8 * CYCLES_PER_WORD),
            false => NEVER,
        };
    }

    fn start(&mut self, signals: &mut Signals) -> bool {
        let [sound, main, length] = [ADSTAG, ADSTAR, ADLEN].map(|register| self.registers[register] & 0x1FFF_FFFF);
        if length == 0 || sound < SOUND_RAM.start || sound + length > SOUND_RAM.end {
            signals.broken(Rule::DmaSetup, format!("sound DMA's {length} bytes at {sound:#010x} are not in sound RAM"));
        } else if self.protection.permits(main, length, signals) {
            (self.registers[ADSTAGD], self.registers[ADSTARD], self.registers[ADLEND]) = (sound, main, length);
            return true;
        }
        signals.interrupts.fault(Fault::SoundAddress);
        false
    }

    pub fn next_event(&self, signals: &Signals) -> u64 {
        self.next_step.min(self.aica.next_event(signals))
    }

    pub fn advance(&mut self, signals: &mut Signals, host: &mut dyn Host) {
        if signals.now >= self.aica.next_event(signals) {
            self.aica.catch_up(signals);
        }
        if signals.now < self.next_step {
            return;
        }
        self.next_step = signals.now + 8 * CYCLES_PER_WORD;
        if self.is_stalled {
            return;
        }
        let line: [u32; 8] = std::array::from_fn(|word| self.registers[ADSTAGD] - SOUND_RAM.start + 4 * word as u32);
        if self.registers[ADDIR] == 0 {
            for (offset, word) in line.into_iter().zip(host.dma_read(self.registers[ADSTARD]).words) {
                self.aica.write_memory(offset, word, signals);
            }
        } else {
            host.dma_write(self.registers[ADSTARD], &to_bytes(&line.map(|offset| self.aica.read_memory(offset))));
        }
        self.registers[ADSTAGD] += 32;
        self.registers[ADSTARD] += 32;
        self.registers[ADLEND] -= 32;
        if self.registers[ADLEND] == 0 {
            self.next_step = NEVER;
            self.registers[ADST] = 0;
            if bit(self.registers[ADLEN], 31) {
                self.registers[ADEN] = 0;
            }
            signals.interrupts.raise(Event::SoundDmaDone);
        }
    }
}
