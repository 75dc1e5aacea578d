//! The ATA packet protocol: a 12-byte command, data by PIO or DMA, and a status. The drive interrupts at each step after
//! the packet.

use dc_hal::bus::Event;
use dc_hal::cache;
use dc_hal::time::{self, Duration};

use super::registers::{self, Status as Flags, alternate_status, device_control};
use super::{Command, FIRST_FRAME, FORMAT_GDROM, FORMAT_XA, Outcome, Status, Transport, g1};
use crate::{ErrorKind, SECTOR_SIZE};

type Packet = [u8; 12];

const FIRST_DEVICE: u8 = 0xA0;
const ATA_SOFT_RESET: u8 = 0x08;
const ATA_PACKET: u8 = 0xA0;

const TEST_UNIT: u8 = 0x00;
const REQUEST_STATUS: u8 = 0x10;
const REQUEST_ERROR: u8 = 0x13;
const GET_TOC: u8 = 0x14;
const PLAY: u8 = 0x20;
const SEEK: u8 = 0x21;
const READ: u8 = 0x30;
const SPIN_UP: u8 = 0x70;

const BY_FRAME: u8 = 1;
const GO_HOME: u8 = 3;
const HOLD: u8 = 4;
const GO_ON: u8 = 7;
const SELECT_DATA: u8 = 0x20;
const EXPECT_MODE_1: u8 = 2 << 1;
const EXPECT_MODE_2_FORM_1: u8 = 4 << 1;

const SENSE_SIZE: usize = 10;
/// The longest that ATAPI lets a drive take to ask for the packet. A slower one is left to `poll`.
const REQUEST_LIMIT: Duration = Duration::from_millis(3);
/// For the last bytes to leave the bus's FIFO.
const DRAIN_LIMIT: Duration = Duration::from_micros(200);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    /// An abandoned command is being cleared away.
    Resetting,
    AwaitingRequest,
    Transferring,
}

pub struct Ata {
    uses_dma: bool,
    phase: Phase,
    packet: Packet,
    buffer: *mut [u8],
    filled: usize,
    /// Why the command failed, while the drive is being asked.
    sense: [u8; SENSE_SIZE],
    /// The disc is not the one that the boot ROM made ready.
    needs_spin_up: bool,
}

impl Ata {
    /// The bus must be unlocked.
    pub fn new(uses_dma: bool) -> Result<Self, ErrorKind> {
        // A hard disk may share the bus, and an earlier program may have left that selected.
        if !alternate_status().read().intersects(Flags::BUSY | Flags::DATA_REQUEST) {
            // SAFETY: this only chooses who answers.
            unsafe { registers::ata().drive_select.0.write(FIRST_DEVICE) };
        }
        if alternate_status().read().bits() == 0xFF {
            return Err(ErrorKind::DriveFault);
        }
        // SAFETY: this only lets the drive interrupt.
        unsafe { device_control().write(0x08) };
        Ok(Self {
            uses_dma,
            phase: Phase::Idle,
            packet: [0; 12],
            buffer: &mut [],
            filled: 0,
            sense: [0; SENSE_SIZE],
            needs_spin_up: false,
        })
    }

    fn is_by_dma(&self) -> bool {
        self.uses_dma && self.packet[0] == READ
    }

    fn begin(&mut self, packet: Packet) {
        (self.packet, self.filled) = (packet, 0);
        if alternate_status().read().intersects(Flags::BUSY | Flags::DATA_REQUEST) {
            self.order(ATA_SOFT_RESET, Phase::Resetting);
        } else {
            self.announce_packet();
        }
    }

    fn announce_packet(&mut self) {
        let ata = registers::ata();
        let [low, high] = (SECTOR_SIZE as u16).to_le_bytes();
        // SAFETY: the drive is idle, and cannot reach memory without the DMA channel.
        unsafe {
            ata.error_or_features.0.write(self.is_by_dma().into());
            ata.byte_count_low.0.write(low);
            ata.byte_count_high.0.write(high);
        }
        self.order(ATA_PACKET, Phase::AwaitingRequest);
    }

    /// Gives an ATA command. These steps end without an interrupt, but within microseconds.
    fn order(&mut self, command: u8, phase: Phase) {
        // SAFETY: the drive accepts a reset in any state, and is idle for anything else.
        unsafe { registers::ata().status_or_command.0.write(command) };
        self.phase = phase;
        // The drive has 400 ns to raise BUSY.
        for _ in 0..4 {
            alternate_status().read();
        }
        let _ = time::wait_until(REQUEST_LIMIT, || !alternate_status().read().contains(Flags::BUSY));
        self.continue_handshake();
    }

    fn continue_handshake(&mut self) {
        let flags = acknowledge() & (Flags::BUSY | Flags::DATA_REQUEST);
        if self.phase == Phase::Resetting && flags.is_empty() {
            self.announce_packet();
        } else if self.phase == Phase::AwaitingRequest && flags.bits() == Flags::DATA_REQUEST.bits() {
            for pair in self.packet.as_chunks().0 {
                // SAFETY: the drive has asked for the packet.
                unsafe { registers::ata().data.0.write(u16::from_le_bytes(*pair)) };
            }
            if self.is_by_dma() {
                // SAFETY: `start` was promised whole cache lines, and every way out of the command stops the channel.
                unsafe { g1::start_dma(self.buffer) };
            }
            self.phase = Phase::Transferring;
        }
    }

    fn continue_transfer(&mut self) -> Option<Outcome> {
        // The drive's own registers are out of reach while DMA has the bus.
        if !Event::Gdrom.is_pending() {
            return None;
        }
        if self.is_by_dma() {
            if time::wait_until(DRAIN_LIMIT, || !g1::is_dma_running()).is_ok() {
                self.filled = self.buffer.len();
            }
            g1::stop_dma();
            // SAFETY: the buffer is still ours. This drops any line that was prefetched meanwhile.
            unsafe { cache::invalidate(&mut *self.buffer) };
        }
        let flags = acknowledge();
        if flags.contains(Flags::BUSY) {
            None
        } else if flags.contains(Flags::DATA_REQUEST) {
            self.take_block().err().map(Err)
        } else if self.packet[0] == REQUEST_ERROR {
            let kind = ErrorKind::from_sense(self.sense[2] & 0xF, self.sense[8]);
            self.needs_spin_up |= matches!(kind, ErrorKind::NoDisc | ErrorKind::DiscChanged);
            Some(Err(kind))
        } else if flags.contains(Flags::CHECK) {
            self.begin(packet(&[REQUEST_ERROR, 0, 0, 0, SENSE_SIZE as u8]));
            None
        } else if self.packet[0] == TEST_UNIT && core::mem::take(&mut self.needs_spin_up) {
            self.begin(packet(&[SPIN_UP, 0, 0x1F]));
            None
        } else {
            Some(if self.filled == self.buffer.len() { Ok(()) } else { Err(ErrorKind::DriveFault) })
        }
    }

    fn take_block(&mut self) -> Outcome {
        let ata = registers::ata();
        let offered = usize::from(u16::from_le_bytes([ata.byte_count_low.0.read(), ata.byte_count_high.0.read()]));
        // SAFETY: the buffer is ours until the command ends.
        let buffer = if self.packet[0] == REQUEST_ERROR { &mut self.sense[..] } else { unsafe { &mut *self.buffer } };
        let block = buffer.get_mut(self.filled..self.filled + offered).filter(|_| offered > 0);
        for pair in block.ok_or(ErrorKind::DriveFault)?.as_chunks_mut().0 {
            *pair = ata.data.0.read().to_le_bytes();
        }
        self.filled += offered;
        Ok(())
    }
}

impl Transport for Ata {
    unsafe fn start(&mut self, command: Command, buffer: *mut [u8]) {
        self.buffer = buffer;
        if self.uses_dma && matches!(command, Command::Read { .. }) {
            // SAFETY: the caller lends whole lines, and any bytes are valid.
            unsafe { cache::invalidate(&mut *buffer) };
        }
        self.begin(encode(command, buffer.len(), registers::ata().disc.0.read() & 0xF0));
    }

    fn poll(&mut self) -> Option<Outcome> {
        if self.phase == Phase::Transferring {
            return self.continue_transfer().inspect(|_| self.phase = Phase::Idle);
        }
        self.continue_handshake();
        None
    }

    fn abort(&mut self) {
        g1::stop_dma();
        // A drive that wakes up in a read would wait for the DMA for ever, and `status` would stay busy.
        // SAFETY: the drive accepts a reset in any state.
        unsafe { registers::ata().status_or_command.0.write(ATA_SOFT_RESET) };
        self.phase = Phase::Idle;
    }

    fn status(&mut self) -> Status {
        if alternate_status().read().contains(Flags::BUSY) {
            return Status::Busy;
        }
        Status::from_code(registers::ata().disc.0.read())
    }

    fn uses_dma(&self) -> bool {
        self.uses_dma
    }
}

/// Reads the status, which withdraws the drive's interrupt.
fn acknowledge() -> Flags {
    Flags::from_bits_retain(registers::ata().status_or_command.0.read())
}

fn packet(start: &[u8]) -> Packet {
    let mut packet = [0; 12];
    packet[..start.len()].copy_from_slice(start);
    packet
}

fn encode(command: Command, length: usize, format: u8) -> Packet {
    let with_numbers = |start: &[u8], first: u32, second: u32| {
        let mut packet = packet(start);
        packet[2..5].copy_from_slice(&first.to_be_bytes()[1..]);
        packet[8..11].copy_from_slice(&second.to_be_bytes()[1..]);
        packet
    };
    match command {
        Command::Prepare => packet(&[TEST_UNIT]),
        Command::Toc => with_numbers(&[GET_TOC, u8::from(format == FORMAT_GDROM)], length as u32, 0),
        Command::Read { sector } => {
            let mode = if format == FORMAT_XA { EXPECT_MODE_2_FORM_1 } else { EXPECT_MODE_1 };
            with_numbers(&[READ, SELECT_DATA | mode], sector + FIRST_FRAME, (length / SECTOR_SIZE) as u32)
        }
        Command::Play { start, end, repeats } => {
            with_numbers(&[PLAY, BY_FRAME, 0, 0, 0, 0, repeats], start + FIRST_FRAME, end + FIRST_FRAME)
        }
        Command::Pause => packet(&[SEEK, HOLD]),
        Command::Resume => packet(&[PLAY, GO_ON]),
        Command::Stop => packet(&[SEEK, GO_HOME]),
        Command::Position => packet(&[REQUEST_STATUS, 0, 0, 0, length as u8]),
    }
}
