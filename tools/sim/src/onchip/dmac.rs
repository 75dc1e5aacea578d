//! The DMA controller: transfers that it requests itself, and channel 2's part in the system bus's.

use super::{NEVER, Refusal, unmodelled};
use crate::devices::{Burst, Host};
use crate::memory::{LINE, Memory, PHYSICAL, is_ram, width};
use crate::{Machine, Rule};

const DMAOR: u32 = 0x40;
const DME: u32 = 1;
const AE: u32 = 1 << 2;
const DDT: u32 = 1 << 15;

const SOURCE: usize = 0;
const DESTINATION: usize = 1;
const COUNT: usize = 2;
const CONTROL: usize = 3;

const DE: u32 = 1;
const TE: u32 = 1 << 1;
const IE: u32 = 1 << 2;
const SOURCE_MODE_SHIFT: u32 = 12;
const DESTINATION_MODE_SHIFT: u32 = 14;
/// CHCR2's address modes, request source and size for a transfer that the system bus drives.
const SYSTEM_BUS_FIELDS: u32 = 0x3F70;
const SYSTEM_BUS_SETTING: u32 = 0x1240;

/// An estimate of the cycles that reading and then writing one unit takes.
const UNIT_CYCLES: u64 = 28;

#[derive(Clone, Copy, Default)]
struct Channel {
    registers: [u32; 4],
    /// When the transfer that it is running ends. The data all moves then.
    finish: Option<u64>,
}

impl Channel {
    fn unit(&self) -> Option<u32> {
        [8, 1, 2, 4, LINE].get((self.registers[CONTROL] >> 4 & 7) as usize).copied()
    }

    fn units(&self) -> u32 {
        (self.registers[COUNT].wrapping_sub(1) & 0xFF_FFFF) + 1
    }

    fn step(&self, shift: u32, unit: u32) -> u32 {
        [0, unit, unit.wrapping_neg(), 0][(self.registers[CONTROL] >> shift & 3) as usize]
    }
}

#[derive(Default)]
pub(crate) struct Dmac {
    channels: [Channel; 4],
    operation: u32,
}

impl Dmac {
    pub(super) fn next_event(&self) -> u64 {
        self.channels.iter().filter_map(|channel| channel.finish).min().unwrap_or(NEVER)
    }

    pub(super) fn is_requesting(&self, channel: usize) -> bool {
        self.channels[channel].registers[CONTROL] & (IE | TE) == IE | TE
    }

    pub(super) fn has_address_error(&self) -> bool {
        self.operation & AE != 0
    }

    fn is_enabled(&self, channel: usize) -> bool {
        self.operation & (DME | AE) == DME && self.channels[channel].registers[CONTROL] & (DE | TE) == DE
    }

    pub(super) fn read(&self, offset: u32) -> u32 {
        if offset == DMAOR {
            self.operation
        } else {
            self.channels[offset as usize / 16].registers[offset as usize / 4 % 4]
        }
    }

    pub(super) fn write(&mut self, offset: u32, value: u32, now: u64) -> Result<(), Refusal> {
        if offset == DMAOR {
            self.operation = value & (DDT | 0x300 | DME) | value & self.operation & AE;
        } else {
            let (channel, register) = (&mut self.channels[offset as usize / 16], offset as usize / 4 % 4);
            if channel.finish.is_some() && register != CONTROL {
                return Err(Refusal(Rule::DmaSetup, "its channel is running".into()));
            }
            channel.registers[register] = match register {
                COUNT => value & 0xFF_FFFF,
                CONTROL => value & (!TE | channel.registers[CONTROL]),
                _ => value,
            };
        }
        (0..4).try_for_each(|number| self.start_or_stop(number, now))
    }

    fn start_or_stop(&mut self, number: usize, now: u64) -> Result<(), Refusal> {
        let is_enabled = self.is_enabled(number);
        let channel = &mut self.channels[number];
        match channel.registers[CONTROL] >> 8 & 15 {
            8.. if is_enabled => return Err(unmodelled("DMA at an on-chip module's request")),
            4..8 if is_enabled && channel.finish.is_some() => {}
            4..8 if is_enabled => {
                let [source, destination, ..] = channel.registers;
                if channel.unit().is_none_or(|unit| (source | destination) % unit != 0) {
                    self.operation |= AE;
                    let detail =
                        format!("channel {number} cannot move its units from {source:#010x} to {destination:#010x}");
                    return Err(Refusal(Rule::DmaSetup, detail));
                }
                channel.finish = Some(now + u64::from(channel.units()) * UNIT_CYCLES);
            }
            _ => channel.finish = None,
        }
        Ok(())
    }
}

impl Machine {
    pub(super) fn advance_dmac(&mut self) {
        for number in 0..4 {
            let mut channel = self.onchip.dmac.channels[number];
            if channel.finish.take_if(|finish| *finish <= self.cycles()).is_none() {
                continue;
            }
            let unit = channel.unit().unwrap_or(LINE);
            for _ in 0..channel.units() {
                let [source, destination, ..] = channel.registers;
                self.move_unit(source & PHYSICAL, destination & PHYSICAL, unit);
                channel.registers[SOURCE] = source.wrapping_add(channel.step(SOURCE_MODE_SHIFT, unit));
                channel.registers[DESTINATION] = destination.wrapping_add(channel.step(DESTINATION_MODE_SHIFT, unit));
                if self.stop.is_some() {
                    break;
                }
            }
            channel.registers[COUNT] = 0;
            channel.registers[CONTROL] |= TE;
            self.onchip.dmac.channels[number] = channel;
        }
    }

    fn move_unit(&mut self, source: u32, destination: u32, unit: u32) {
        let (step, width) = (unit.min(4), width(unit));
        self.with_devices(|devices, now, host| {
            let line = is_ram(source).then(|| host.dma_read(source / LINE * LINE));
            let mut words = [0; 8];
            for (word, address) in words.iter_mut().zip((source..source + unit).step_by(4)) {
                *word = match &line {
                    Some(line) => line.words[(address % LINE / 4) as usize] >> (address % 4 * 8),
                    None => devices.read(now, address, width, host),
                };
            }
            if !is_ram(destination) && unit == LINE {
                let undefined = line.map_or(0, |line| line.undefined);
                return devices.write_burst(now, destination, &Burst { words, undefined }, host);
            }
            for (word, address) in words.into_iter().zip((destination..destination + unit).step_by(4)) {
                if is_ram(address) {
                    host.dma_write(address, &word.to_le_bytes()[..step as usize]);
                } else {
                    devices.write(now, address, width, word, host);
                }
            }
        });
    }
}

/// What the system bus's DMA sees of the processor's side.
pub(crate) struct DmaHost<'a> {
    pub(crate) memory: &'a mut Memory,
    pub(crate) dmac: &'a mut Dmac,
}

impl Host for DmaHost<'_> {
    fn dma_read(&mut self, address: u32) -> Burst {
        self.memory.dma_read(address)
    }

    fn dma_write(&mut self, address: u32, bytes: &[u8]) {
        self.memory.dma_write(address, bytes);
    }

    fn peek(&self, address: u32) -> Option<u32> {
        self.memory.peek(address).map(|word| word.value)
    }

    fn poke(&mut self, address: u32, bytes: &[u8]) -> bool {
        (0..).zip(bytes).all(|(offset, &byte)| self.memory.poke(address.wrapping_add(offset), byte))
    }

    fn channel2_source(&mut self, length: u32) -> Result<u32, String> {
        let [source, _, count, control] = self.dmac.channels[2].registers;
        if self.dmac.operation & (DDT | DME | AE) != DDT | DME {
            Err(format!("DMAOR is {:#06x}, but should be 0x8201", self.dmac.operation))
        } else if !self.dmac.is_enabled(2) || control & SYSTEM_BUS_FIELDS != SYSTEM_BUS_SETTING {
            Err(format!("CHCR2 is {control:#06x}, but should be 0x12C1"))
        } else if count * LINE != length {
            Err(format!("DMATCR2 counts {} bytes, but the transfer has {length}", count * LINE))
        } else {
            Ok(source & PHYSICAL)
        }
    }

    fn channel2_done(&mut self) {
        let registers = &mut self.dmac.channels[2].registers;
        registers[SOURCE] = registers[SOURCE].wrapping_add(registers[COUNT] * LINE);
        registers[COUNT] = 0;
        registers[CONTROL] |= TE;
    }
}
