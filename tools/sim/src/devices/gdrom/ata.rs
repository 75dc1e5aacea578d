//! The drive's ATA registers, and the handshake that carries packets and data through them.

use std::collections::VecDeque;

use super::packets::{Firmware, Outcome, Read};
use crate::Rule;
use crate::devices::bus::{Signals, Width, bit};
use crate::devices::clock::{NEVER, microseconds};

/// Reads as the status, without acknowledging the interrupt.
const CONTROL: u32 = 0x005F_7018;
pub(in crate::devices) const DATA: u32 = 0x005F_7080;
/// Reads as the error register.
const FEATURES: u32 = 0x005F_7084;
/// Reads as the reason for the interrupt.
const SECTOR_COUNT: u32 = 0x005F_7088;
const DISC_STATE: u32 = 0x005F_708C;
const BYTE_COUNT_LOW: u32 = 0x005F_7090;
const BYTE_COUNT_HIGH: u32 = 0x005F_7094;
const DRIVE_SELECT: u32 = 0x005F_7098;
/// Reads as the status.
const COMMAND: u32 = 0x005F_709C;

const BUSY: u8 = 0x80;
const READY: u8 = 0x50;
const DATA_REQUEST: u8 = 0x08;
const CHECK: u8 = 0x01;
const ABORTED: u8 = 0x04;

const NOP: u8 = 0x00;
const SOFT_RESET: u8 = 0x08;
const DIAGNOSE: u8 = 0x90;
const PACKET: u8 = 0xA0;
const IDENTIFY: u8 = 0xA1;
const SET_FEATURES: u8 = 0xEF;

/// Estimates of how long the drive stays busy between two steps, and over a packet.
const STEP_TIME: u64 = microseconds(10);
const PACKET_TIME: u64 = microseconds(200);
/// An estimate of DMA from the drive's buffer: 13 MB/s.
const DMA_CYCLES_PER_BYTE: u64 = 15;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    ReceivingPacket,
    /// Taking `length` bytes of mode settings, from `offset` on.
    ReceivingMode {
        offset: usize,
        length: usize,
    },
    Sending,
    SendingByDma,
}

/// What the drive does when it stops being busy.
#[derive(Clone, Copy)]
enum Step {
    AskForPacket,
    RunPacket,
    Offer,
    Complete,
    Reset,
}

pub(super) struct Drive {
    pub firmware: Firmware,
    /// It finishes no step.
    pub is_silent: bool,
    phase: Phase,
    busy: Option<(u64, Step)>,
    buffer: VecDeque<u8>,
    read: Option<Read>,
    error: u8,
    failed: bool,
    use_dma: bool,
    byte_count: [u8; 2],
    select: u8,
    interrupt: bool,
    interrupt_masked: bool,
}

impl Drive {
    pub fn new(disc: Option<dc_disc::Image>) -> Drive {
        Drive {
            firmware: Firmware::new(disc),
            is_silent: false,
            phase: Phase::Idle,
            busy: None,
            buffer: VecDeque::new(),
            read: None,
            error: 0,
            failed: false,
            use_dma: false,
            byte_count: [0; 2],
            select: 0xA0,
            interrupt: false,
            interrupt_masked: false,
        }
    }

    fn status(&self) -> u8 {
        match self.phase {
            _ if self.busy.is_some() => BUSY,
            Phase::SendingByDma => BUSY,
            Phase::Idle if self.failed => READY | CHECK,
            Phase::Idle => READY,
            _ => READY | DATA_REQUEST,
        }
    }

    fn set_interrupt(&mut self, asserted: bool, signals: &mut Signals) {
        self.interrupt = asserted;
        signals.interrupts.set_drive_line(asserted && !self.interrupt_masked);
    }

    fn check_width(address: u32, width: Width, signals: &mut Signals) {
        let own = if address == DATA { Width::Word } else { Width::Byte };
        if width != own {
            let detail = format!("the drive's register {address:#010x} has {own}, and was accessed as {width}");
            signals.broken(Rule::RegisterAccess, detail);
        }
    }

    pub fn read(&mut self, address: u32, width: Width, signals: &mut Signals) -> u32 {
        Drive::check_width(address, width, signals);
        u32::from(match address {
            DATA => return self.read_data(signals),
            CONTROL => self.status(),
            COMMAND => {
                self.set_interrupt(false, signals);
                self.status()
            }
            FEATURES => self.error,
            SECTOR_COUNT => match self.phase {
                Phase::ReceivingMode { .. } => 0,
                Phase::ReceivingPacket => 1,
                Phase::Sending | Phase::SendingByDma => 2,
                Phase::Idle => 3,
            },
            DISC_STATE => self.firmware.disc_state(signals.now),
            BYTE_COUNT_LOW => self.byte_count[0],
            BYTE_COUNT_HIGH => self.byte_count[1],
            DRIVE_SELECT => self.select,
            _ => return signals.unmodelled_read(address),
        })
    }

    fn read_data(&mut self, signals: &mut Signals) -> u32 {
        if self.phase != Phase::Sending || self.busy.is_some() {
            signals.broken(Rule::DriveProtocol, "the data register was read while the drive had nothing to send");
            return 0xFFFF;
        }
        let word = [(); 2].map(|()| self.buffer.pop_front().unwrap_or(0));
        if self.buffer.is_empty() {
            self.continue_read(signals.now + STEP_TIME);
        }
        u16::from_le_bytes(word).into()
    }

    /// Up to `limit` bytes, if a sector is waiting for DMA.
    pub fn take_for_dma(&mut self, limit: usize, now: u64) -> Vec<u8> {
        if self.phase != Phase::SendingByDma || self.busy.is_some() {
            return Vec::new();
        }
        let bytes: Vec<u8> = self.buffer.drain(..limit.min(self.buffer.len())).collect();
        if self.buffer.is_empty() {
            self.continue_read(now + bytes.len() as u64 * DMA_CYCLES_PER_BYTE);
        }
        bytes
    }

    /// Waits for the next sector, or ends the command if there is none.
    fn continue_read(&mut self, earliest: u64) {
        self.busy = Some(match &self.read {
            Some(read) if !read.sectors.is_empty() => {
                (self.firmware.mechanism.fetch(read.sectors.start, earliest).max(earliest), Step::Offer)
            }
            _ => (earliest, Step::Complete),
        });
    }

    pub fn write(&mut self, address: u32, width: Width, value: u32, signals: &mut Signals) {
        Drive::check_width(address, width, signals);
        let byte = value as u8;
        match address {
            DATA => self.write_data(value as u16, signals),
            CONTROL => {
                self.interrupt_masked = bit(value, 1);
                self.set_interrupt(self.interrupt, signals);
            }
            COMMAND if matches!(byte, NOP | SOFT_RESET) => self.begin(byte, signals),
            _ if self.status() & (BUSY | DATA_REQUEST) != 0 => signals.broken(
                Rule::DriveProtocol,
                format!(
                    "{byte:#04x} was written to {address:#010x} while the drive's status was {:#04x}",
                    self.status()
                ),
            ),
            COMMAND => self.begin(byte, signals),
            FEATURES => self.use_dma = bit(value, 0),
            // It holds the transfer mode for SET_FEATURES, and all modes are modelled at one speed.
            SECTOR_COUNT => {}
            BYTE_COUNT_LOW => self.byte_count[0] = byte,
            BYTE_COUNT_HIGH => self.byte_count[1] = byte,
            DRIVE_SELECT if bit(value, 4) => signals.unmodelled("a second ATA device"),
            DRIVE_SELECT => self.select = byte,
            _ => signals.unmodelled_write(address, value),
        }
    }

    fn write_data(&mut self, word: u16, signals: &mut Signals) {
        if self.busy.is_some() || !matches!(self.phase, Phase::ReceivingPacket | Phase::ReceivingMode { .. }) {
            return signals
                .broken(Rule::DriveProtocol, "the data register was written before the drive asked for data");
        }
        self.buffer.extend(word.to_le_bytes());
        match self.phase {
            Phase::ReceivingPacket if self.buffer.len() == 12 => {
                self.busy = Some((signals.now + PACKET_TIME, Step::RunPacket));
            }
            Phase::ReceivingMode { offset, length } if self.buffer.len() >= length => {
                self.firmware.set_mode(offset, &self.buffer.make_contiguous()[..length]);
                self.busy = Some((signals.now + STEP_TIME, Step::Complete));
            }
            _ => {}
        }
    }

    fn begin(&mut self, command: u8, signals: &mut Signals) {
        self.set_interrupt(false, signals);
        self.buffer.clear();
        (self.phase, self.read, self.error, self.failed) = (Phase::Idle, None, 0, false);
        let step = match command {
            PACKET => Step::AskForPacket,
            SOFT_RESET => Step::Reset,
            SET_FEATURES => Step::Complete,
            DIAGNOSE => {
                self.error = 1;
                Step::Complete
            }
            IDENTIFY => {
                self.buffer.extend(Firmware::identity());
                Step::Offer
            }
            _ => {
                if command != NOP {
                    signals.unmodelled(format_args!("ATA command {command:#04x}"));
                }
                (self.error, self.failed) = (ABORTED, true);
                Step::Complete
            }
        };
        self.busy = Some((signals.now + STEP_TIME, step));
    }

    pub fn next_event(&self) -> u64 {
        self.busy.filter(|_| !self.is_silent).map_or(NEVER, |(until, _)| until).min(self.firmware.next_audio())
    }

    pub fn advance(&mut self, signals: &mut Signals) {
        self.firmware.play_audio(signals);
        match self.busy.take_if(|(until, _)| *until <= signals.now && !self.is_silent) {
            None => {}
            Some((_, Step::AskForPacket)) => self.phase = Phase::ReceivingPacket,
            Some((_, Step::RunPacket)) => self.run_packet(signals),
            Some((_, Step::Offer)) => self.offer(signals),
            Some((_, Step::Complete)) => self.complete(signals),
            // The signature of a packet device.
            Some((_, Step::Reset)) => (self.error, self.byte_count) = (1, [0x14, 0xEB]),
        }
    }

    fn run_packet(&mut self, signals: &mut Signals) {
        let packet = std::array::from_fn(|_| self.buffer.pop_front().unwrap_or(0));
        match self.firmware.run(packet, signals) {
            Outcome::Failed => self.fail(signals),
            Outcome::DoneAt(cycle) => self.busy = Some((cycle, Step::Complete)),
            Outcome::Reply(bytes) if bytes.is_empty() => self.complete(signals),
            Outcome::Reply(bytes) => {
                self.buffer.extend(bytes);
                self.offer(signals);
            }
            Outcome::WantsMode { offset, length } => {
                self.phase = Phase::ReceivingMode { offset, length };
                self.byte_count = [length as u8, 0];
                self.set_interrupt(true, signals);
            }
            Outcome::Read(read) => {
                self.read = Some(read);
                self.continue_read(signals.now);
            }
        }
    }

    /// Offers the buffer to the program, after filling it with the next sector if this is a read.
    fn offer(&mut self, signals: &mut Signals) {
        if let Some(read) = &mut self.read {
            match self.firmware.next_sector(read, signals) {
                Some(bytes) => self.buffer.extend(bytes),
                None => return self.fail(signals),
            }
            if self.use_dma {
                self.phase = Phase::SendingByDma;
                return;
            }
        }
        self.phase = Phase::Sending;
        self.byte_count = (self.buffer.len() as u16).to_le_bytes();
        self.set_interrupt(true, signals);
    }

    fn fail(&mut self, signals: &mut Signals) {
        (self.error, self.failed) = (self.firmware.sense()[0] << 4, true);
        self.complete(signals);
    }

    fn complete(&mut self, signals: &mut Signals) {
        (self.phase, self.read) = (Phase::Idle, None);
        self.set_interrupt(true, signals);
    }
}
