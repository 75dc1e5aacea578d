//! The serial port, with its FIFOs and its baud rate. The host at the other end always listens, and
//! sends only while there is room.

use std::collections::VecDeque;

use super::{NEVER, PERIPHERAL_CYCLE, Refusal, unmodelled};
use crate::Rule;

const MODE: u32 = 0x00;
const BIT_RATE: u32 = 0x04;
const CONTROL: u32 = 0x08;
const TRANSMIT_DATA: u32 = 0x0C;
const STATUS: u32 = 0x10;
pub(super) const RECEIVE_DATA: u32 = 0x14;
const FIFO_CONTROL: u32 = 0x18;
const FIFO_COUNTS: u32 = 0x1C;
const PORT: u32 = 0x20;

const EXTERNAL_CLOCK: u32 = 1 << 1;
const RE: u32 = 1 << 4;
const TE: u32 = 1 << 5;
const RIE: u32 = 1 << 6;
const TIE: u32 = 1 << 7;

const DR: u32 = 1 << 0;
const RDF: u32 = 1 << 1;
const TDFE: u32 = 1 << 5;
const TEND: u32 = 1 << 6;

const LOOP: u32 = 1 << 0;
const RFRST: u32 = 1 << 1;
const TFRST: u32 = 1 << 2;

const FIFO_SIZE: usize = 16;

pub(super) fn width(offset: u32) -> u32 {
    if matches!(offset, BIT_RATE | TRANSMIT_DATA | RECEIVE_DATA) { 1 } else { 2 }
}

pub(crate) struct Scif {
    mode: u32,
    bit_rate: u32,
    control: u32,
    /// Each flag stays set until the program clears it.
    status: u32,
    fifo_control: u32,
    port: u32,
    transmit: VecDeque<u8>,
    /// When the character on each wire ends.
    sent: u64,
    received: u64,
    receive: VecDeque<u8>,
    from_host: VecDeque<u8>,
    /// Characters that have gone out, for the machine to collect.
    pub(crate) to_host: Vec<u8>,
}

impl Scif {
    pub(super) fn new() -> Scif {
        Scif {
            mode: 0,
            bit_rate: 0xFF,
            control: 0,
            status: TDFE | TEND,
            fifo_control: 0,
            port: 0,
            transmit: VecDeque::new(),
            sent: NEVER,
            received: NEVER,
            receive: VecDeque::new(),
            from_host: VecDeque::new(),
            to_host: Vec::new(),
        }
    }

    pub(super) fn next_event(&self) -> u64 {
        self.sent.min(self.received)
    }

    pub(super) fn requests_receive(&self) -> bool {
        self.control & RIE != 0 && self.status & (RDF | DR) != 0
    }

    pub(super) fn requests_transmit(&self) -> bool {
        self.control & TIE != 0 && self.status & TDFE != 0
    }

    /// Whether a program that polls the port can only be waiting for someone to type.
    pub(crate) fn awaits_host(&self) -> bool {
        self.control & RE != 0 && self.transmit.is_empty()
    }

    pub(crate) fn queue_from_host(&mut self, bytes: &[u8], now: u64) {
        self.advance(now);
        self.from_host.extend(bytes);
        self.update(now);
    }

    /// Hands over what would still go out if the program stopped now.
    pub(crate) fn drain(&mut self) {
        if self.control & TE != 0 && self.fifo_control & LOOP == 0 {
            self.to_host.extend(self.transmit.drain(..));
        }
    }

    fn character_time(&self) -> u64 {
        let has = |bit: u32| u64::from(self.mode >> bit & 1);
        let bits = 10 - has(6) + has(5) + has(3);
        (bits * 32 * u64::from(self.bit_rate + 1) * PERIPHERAL_CYCLE) << (2 * (self.mode & 3))
    }

    pub(super) fn advance(&mut self, now: u64) {
        while self.next_event() <= now {
            let time = self.next_event();
            if self.sent == time {
                self.sent = NEVER;
            } else {
                self.received = NEVER;
                self.receive.extend(self.from_host.pop_front());
            }
            self.update(time);
        }
    }

    /// Starts the next character in each direction, and raises the flags that now apply.
    fn update(&mut self, now: u64) {
        if self.fifo_control & TFRST != 0 {
            self.transmit.clear();
        }
        if self.fifo_control & RFRST != 0 {
            self.receive.clear();
        }
        if self.sent == NEVER
            && self.control & TE != 0
            && let Some(byte) = self.transmit.pop_front()
        {
            self.sent = now + self.character_time();
            if self.fifo_control & LOOP != 0 { self.from_host.push_back(byte) } else { self.to_host.push(byte) }
        }
        let can_receive = self.control & RE != 0 && self.fifo_control & RFRST == 0 && self.receive.len() < FIFO_SIZE;
        if !can_receive || self.from_host.is_empty() {
            self.received = NEVER;
        } else if self.received == NEVER {
            self.received = now + self.character_time();
        }
        let receive_trigger = [1, 4, 8, 14][(self.fifo_control >> 6 & 3) as usize];
        let flags = [
            (self.transmit.len() <= 8 >> (self.fifo_control >> 4 & 3), TDFE),
            (self.sent == NEVER && (self.transmit.is_empty() || self.control & TE == 0), TEND),
            (self.receive.len() >= receive_trigger, RDF),
            ((1..receive_trigger).contains(&self.receive.len()) && self.received == NEVER, DR),
        ];
        self.status |= flags.into_iter().map(|(applies, flag)| u32::from(applies) * flag).sum::<u32>();
    }

    pub(super) fn read(&mut self, offset: u32, now: u64) -> Result<u32, Refusal> {
        Ok(match offset {
            MODE => self.mode,
            BIT_RATE => self.bit_rate,
            CONTROL => self.control,
            TRANSMIT_DATA => {
                return Err(Refusal(Rule::RegisterAccess, "SCFTDR2 was read, but can only be written".into()));
            }
            STATUS => self.status,
            RECEIVE_DATA => {
                let byte = self.receive.pop_front();
                self.update(now);
                byte.ok_or_else(|| Refusal(Rule::SerialFifo, "the receive FIFO was read while empty".into()))?.into()
            }
            FIFO_CONTROL => self.fifo_control,
            FIFO_COUNTS => (self.transmit.len() << 8 | self.receive.len()) as u32,
            // The receive line idles high, and the host holds CTS low.
            PORT => self.port & !0x10 | 1,
            _ => 0,
        })
    }

    pub(super) fn write(&mut self, offset: u32, value: u32, now: u64) -> Result<(), Refusal> {
        match offset {
            MODE => self.mode = value & 0x7B,
            BIT_RATE => self.bit_rate = value & 0xFF,
            CONTROL if value & EXTERNAL_CLOCK != 0 => return Err(unmodelled("an external serial clock")),
            CONTROL => self.control = value & 0xF8,
            TRANSMIT_DATA if self.transmit.len() == FIFO_SIZE => {
                return Err(Refusal(Rule::SerialFifo, "the transmit FIFO was full".into()));
            }
            TRANSMIT_DATA => self.transmit.push_back(value as u8),
            STATUS => self.status &= value,
            RECEIVE_DATA | FIFO_COUNTS => return Err(Refusal(Rule::RegisterAccess, "it can only be read".into())),
            FIFO_CONTROL => self.fifo_control = value & 0x7FF,
            PORT => self.port = value & 0xF3,
            // The line status has only the overrun flag, which is never set.
            _ => {}
        }
        self.update(now);
        Ok(())
    }
}
