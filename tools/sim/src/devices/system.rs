//! The system bus's own registers, and channel-2 DMA from main RAM to the tile accelerator and video memory.

use super::bus::{Burst, Host, Signals, bit, is_main_ram};
use super::clock::NEVER;
use super::interrupts::Event;
use super::pvr::Pvr;
use super::registers::{Registers, registers};
use crate::Rule;

registers! { TABLE:
    C2DSTAT 0x005F_6800 Aligned(0x03FF_FFE0), TA_INPUT;
    C2DLEN  0x005F_6804 Aligned(0x00FF_FFE0), 0;
    C2DST   0x005F_6808 ReadWrite(1), 0;
    SDSTAW  0x005F_6810 ReadWrite(0x07FF_FFE0), 0x0800_0000;
    SDBAAW  0x005F_6814 ReadWrite(0x07FF_FFE0), 0x0800_0000;
    SDWLT   0x005F_6818 ReadWrite(1), 0;
    SDLAS   0x005F_681C ReadWrite(1), 0;
    SDST    0x005F_6820 ReadWrite(1), 0;
    DBREQM  0x005F_6840 ReadWrite(1), 0;
    BAVLWC  0x005F_6844 ReadWrite(0x1F), 0;
    C2DPRYC 0x005F_6848 ReadWrite(0xF), 0;
    C2DMAXL 0x005F_684C ReadWrite(3), 0;
    TFREM   0x005F_6880 ReadOnly, 8;
    LMMODE0 0x005F_6884 ReadWrite(1), 0;
    LMMODE1 0x005F_6888 ReadWrite(1), 0;
    SFRES   0x005F_6890 WriteOnly(0xFFFF), 0;
    SBREV   0x005F_689C ReadOnly, 0xB;
    RBSPLT  0x005F_68A0 ReadWrite(0x8000_0000), 0;
    PDSTAP  0x005F_7C00 Aligned(0x1FFF_FFE0), 0;
    PDSTAR  0x005F_7C04 Aligned(0x1FFF_FFE0), 0;
    PDLEN   0x005F_7C08 Aligned(0x00FF_FFE0), 0;
    PDDIR   0x005F_7C0C ReadWrite(1), 0;
    PDTSEL  0x005F_7C10 ReadWrite(1), 0;
    PDEN    0x005F_7C14 ReadWrite(1), 0;
    PDST    0x005F_7C18 ReadWrite(1), 0;
    PDAPRO  0x005F_7C80 WriteOnly(0x7F7F), 0;
}

const TA_INPUT: u32 = 0x1000_0000;
const RESET_KEY: u32 = 0x7611;

/// An estimate: 200 MB/s.
const CYCLES_PER_BYTE: u64 = 1;
const BYTES_PER_STEP: u32 = 1024;

pub(super) struct System {
    registers: Registers,
    source: u32,
    next_step: u64,
}

impl System {
    pub fn new() -> System {
        System { registers: Registers::new(TABLE), source: 0, next_step: NEVER }
    }

    pub fn read(&self, address: u32, signals: &mut Signals) -> u32 {
        self.registers.read(address, signals)
    }

    pub fn write(&mut self, address: u32, value: u32, signals: &mut Signals, host: &mut dyn Host) {
        let stops = address == C2DST && !bit(value, 0);
        if self.next_step != NEVER && (C2DSTAT..=C2DST).contains(&address) && !stops {
            let name = self.registers.name(address);
            return signals.broken(Rule::DmaSetup, format!("{name} was written while channel 2 was running"));
        }
        self.registers.write(address, value, signals);
        match address {
            C2DSTAT => self.registers[address] |= TA_INPUT,
            SDSTAW | SDBAAW => self.registers[address] |= 0x0800_0000,
            C2DST if stops => self.next_step = NEVER,
            C2DST => self.start(signals, host),
            SDST if bit(value, 0) => signals.unmodelled("sort DMA"),
            PDST if bit(value, 0) => signals.unmodelled("PVR DMA (channel 0)"),
            PDTSEL if bit(value, 0) => signals.unmodelled("PVR DMA (channel 0)"),
            SFRES if value == RESET_KEY => signals.unmodelled("resetting the console"),
            _ => {}
        }
    }

    fn start(&mut self, signals: &mut Signals, host: &mut dyn Host) {
        let length = self.registers[C2DLEN];
        let source = host.channel2_source(length).and_then(|source| match source & 0x1FFF_FFFF {
            _ if length == 0 => Err("C2DLEN is 0, which means 16 MiB".to_string()),
            source if source.is_multiple_of(32) && is_main_ram(source, length) => Ok(source),
            _ => Err(format!("its source {source:#010x} is not a 32-byte-aligned address in main RAM")),
        });
        match source {
            Ok(source) => {
                self.source = source;
                self.schedule_step(signals.now);
            }
            Err(why) => signals.broken(Rule::DmaSetup, format!("channel 2 cannot start: {why}")),
        }
    }

    fn step_length(&self) -> u32 {
        self.registers[C2DLEN].min(BYTES_PER_STEP)
    }

    fn schedule_step(&mut self, now: u64) {
        self.next_step = now + u64::from(self.step_length()) * CYCLES_PER_BYTE;
    }

    pub fn next_event(&self) -> u64 {
        self.next_step
    }

    pub fn advance(&mut self, pvr: &mut Pvr, signals: &mut Signals, host: &mut dyn Host) {
        if signals.now < self.next_step {
            return;
        }
        for _ in 0..self.step_length() / 32 {
            let destination = self.registers[C2DSTAT];
            self.write_to_ta(destination, &host.dma_read(self.source), pvr, signals);
            if bit(destination, 24) {
                self.registers[C2DSTAT] += 32;
            }
            self.source += 32;
            self.registers[C2DLEN] -= 32;
        }
        if self.registers[C2DLEN] > 0 {
            return self.schedule_step(signals.now);
        }
        self.next_step = NEVER;
        self.registers[C2DST] = 0;
        host.channel2_done();
        signals.interrupts.raise(Event::Channel2Done);
    }

    /// Routes a write to the area at 0x10000000: display lists, or one of two paths to video memory.
    pub fn write_to_ta(&self, address: u32, burst: &Burst, pvr: &mut Pvr, signals: &mut Signals) {
        match (bit(address, 24), bit(address, 23)) {
            (false, false) => pvr.write_list(burst, signals),
            (false, true) => pvr.write_yuv(burst, signals),
            (true, false) => {
                let mode = self.registers[if bit(address, 25) { LMMODE1 } else { LMMODE0 }];
                pvr.write_vram_burst(mode << 24 | address & 0x007F_FFFF, burst, signals);
            }
            (true, true) => signals.unmodelled_write(address, burst.words[0]),
        }
    }
}
