//! The serial port, with its FIFOs and its baud rate. The other end always has the port's own settings.

use std::collections::VecDeque;

use super::{NEVER, PERIPHERAL_CYCLE, Refusal, unmodelled};
use crate::{Rule, SerialAction};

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
const REIE: u32 = 1 << 3;
const RE: u32 = 1 << 4;
const TE: u32 = 1 << 5;
const RIE: u32 = 1 << 6;
const TIE: u32 = 1 << 7;

const DR: u32 = 1 << 0;
const RDF: u32 = 1 << 1;
const PER: u32 = 1 << 2;
const FER: u32 = 1 << 3;
const BRK: u32 = 1 << 4;
const TDFE: u32 = 1 << 5;
const TEND: u32 = 1 << 6;
const ER: u32 = 1 << 7;

const LOOP: u32 = 1 << 0;
const RFRST: u32 = 1 << 1;
const TFRST: u32 = 1 << 2;
const MCE: u32 = 1 << 3;

const HAS_PARITY: u32 = 1 << 5;
const CTS: u32 = 1 << 4;

const FIFO_SIZE: usize = 16;
/// With this many bytes received, RTS asks the other end to wait.
const RTS_LEVEL: usize = 15;
const LONGEST_HISTORY: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Character {
    byte: u8,
    /// `PER`, `FER` and `BRK`.
    faults: u32,
    /// Whether its sender waits for room even without flow control.
    is_patient: bool,
}

impl Character {
    fn plain(byte: u8) -> Character {
        Character { byte, faults: 0, is_patient: false }
    }
}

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
    receive: VecDeque<Character>,
    from_host: VecDeque<Character>,
    has_overrun: bool,
    /// Whether the other end has taken CTS away.
    is_held: bool,
    /// The last characters that went out.
    history: VecDeque<u8>,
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
            has_overrun: false,
            is_held: false,
            history: VecDeque::new(),
            to_host: Vec::new(),
        }
    }

    pub(super) fn next_event(&self) -> u64 {
        self.sent.min(self.received)
    }

    pub(super) fn requests_receive(&self) -> bool {
        self.control & RIE != 0 && self.status & (RDF | DR) != 0
    }

    pub(super) fn requests_error(&self) -> bool {
        self.control & (RIE | REIE) != 0 && self.status & ER != 0
    }

    pub(super) fn requests_break(&self) -> bool {
        self.control & (RIE | REIE) != 0 && (self.status & BRK != 0 || self.has_overrun)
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
        self.from_host.extend(bytes.iter().map(|&byte| Character { is_patient: true, ..Character::plain(byte) }));
        self.update(now);
    }

    pub(super) fn apply(&mut self, action: SerialAction, now: u64) {
        self.advance(now);
        let faulty = |byte, faults| Character { faults, ..Character::plain(byte) };
        match action {
            SerialAction::Send(bytes) => self.from_host.extend(bytes.into_iter().map(Character::plain)),
            SerialAction::Count(count) => {
                self.from_host.extend(SerialAction::counted_bytes(count).map(Character::plain))
            }
            SerialAction::FramingError => self.from_host.push_back(faulty(b'?', FER)),
            SerialAction::ParityError => self.from_host.push_back(faulty(b'?', PER)),
            SerialAction::Break => self.from_host.push_back(faulty(0, FER | BRK)),
            SerialAction::Hold(is_held) => self.is_held = is_held,
        }
        self.update(now);
    }

    pub(crate) fn observe(&mut self, words: &[&str]) -> Option<String> {
        let has = |bit: u32| self.mode >> bit & 1;
        match words {
            ["settings"] => {
                let parity = ["N", "N", "E", "O"][(self.mode >> 4 & 3) as usize];
                let flow = if self.fifo_control & MCE != 0 { " rts-cts" } else { "" };
                Some(format!("{} {}{parity}{}{flow}", crate::CLOCK_HZ / self.bit_time(), 8 - has(6), 1 + has(3)))
            }
            ["sent", count] => {
                let history = &*self.history.make_contiguous();
                // The request for this fact is the last thing that went out.
                let end = history.windows(5).rposition(|start| start == b"\x1B_dc:").unwrap_or(history.len());
                let sent = &history[end.saturating_sub(count.parse().ok()?)..end];
                Some(sent.iter().map(|byte| format!("{byte:02x}")).collect())
            }
            _ => None,
        }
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
        bits * self.bit_time()
    }

    fn bit_time(&self) -> u64 {
        (32 * u64::from(self.bit_rate + 1) * PERIPHERAL_CYCLE) << (2 * (self.mode & 3))
    }

    /// Takes in the character that has just arrived. After an overrun, none is taken until the flag is cleared.
    fn take_in(&mut self, mut character: Character) {
        self.has_overrun |= self.receive.len() == FIFO_SIZE;
        if self.mode & HAS_PARITY == 0 {
            character.faults &= !PER;
        }
        if !self.has_overrun {
            self.status |= character.faults & BRK | if character.faults != 0 { ER } else { 0 };
            self.receive.push_back(character);
        }
    }

    fn put_out(&mut self, byte: u8) {
        if self.fifo_control & LOOP != 0 {
            return self.from_host.push_back(Character::plain(byte));
        }
        self.to_host.push(byte);
        if self.history.len() == LONGEST_HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(byte);
    }

    pub(super) fn advance(&mut self, now: u64) {
        while self.next_event() <= now {
            let time = self.next_event();
            if self.sent == time {
                self.sent = NEVER;
            } else {
                self.received = NEVER;
                if let Some(character) = self.from_host.pop_front() {
                    self.take_in(character);
                }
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
        let has_flow_control = self.fifo_control & MCE != 0;
        if self.sent == NEVER
            && !(has_flow_control && self.is_held)
            && self.control & TE != 0
            && let Some(byte) = self.transmit.pop_front()
        {
            self.sent = now + self.character_time();
            self.put_out(byte);
        }
        let waits = has_flow_control || self.from_host.front().is_some_and(|next| next.is_patient);
        let has_room = !waits || self.receive.len() < RTS_LEVEL;
        let can_receive = self.control & RE != 0 && self.fifo_control & RFRST == 0 && has_room;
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
            STATUS => self.status | self.receive.front().map_or(0, |oldest| oldest.faults & (PER | FER)),
            RECEIVE_DATA => {
                let byte = self.receive.pop_front().map(|character| character.byte);
                self.update(now);
                byte.ok_or_else(|| Refusal(Rule::SerialFifo, "the receive FIFO was read while empty".into()))?.into()
            }
            FIFO_CONTROL => self.fifo_control,
            FIFO_COUNTS => (self.transmit.len() << 8 | self.receive.len()) as u32,
            // The receive line idles high.
            PORT => self.port & !CTS | if self.is_held { CTS } else { 0 } | 1,
            _ => self.has_overrun.into(),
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
            // The line status has only the overrun flag.
            _ => self.has_overrun &= value & 1 != 0,
        }
        self.update(now);
        Ok(())
    }
}
