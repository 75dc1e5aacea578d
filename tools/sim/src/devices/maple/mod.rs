//! The Maple bus: the DMA engine that walks a table of frames, and the four ports that answer them.

mod card;
mod frame;
mod gun;
mod panel;
mod peripheral;
mod port;
mod rumble;
mod vmu;

use std::path::PathBuf;

use super::bus::{Host, Protection, Signals, bit, bits, to_bytes};
use super::clock::{NEVER, nanoseconds};
use super::input::{Action, InputScript, Pad, Place, PortAction};
use super::interrupts::{Event, Fault};
use super::pvr::Pvr;
use super::registers::{Registers, registers};
use crate::Rule;
use card::Card;
pub(super) use gun::TRIGGER_POSITION;
use port::Port;

registers! { TABLE:
    MDSTAR 0x005F_6C04 Aligned(0x1FFF_FFE0), 0;
    MDTSEL 0x005F_6C10 ReadWrite(1), 0;
    MDEN   0x005F_6C14 ReadWrite(1), 0;
    MDST   0x005F_6C18 ReadWrite(1), 0;
    MSYS   0x005F_6C80 ReadWrite(0xFFFF_130F), 0x3A98_0000;
    MST    0x005F_6C84 ReadOnly, 0;
    MSHTCL 0x005F_6C88 WriteOnly(1), 0;
    MDAPRO 0x005F_6C8C WriteOnly(u32::MAX), 0;
    MMSEL  0x005F_6CE8 ReadWrite(1), 1;
    MTXDAD 0x005F_6CF4 ReadOnly, 0;
    MRXDAD 0x005F_6CF8 ReadOnly, 0;
    MRXDBD 0x005F_6CFC ReadOnly, 0;
}

/// The console sends 2 Mbit/s, and devices answer at about 740 kbit/s.
const SEND_BYTE: u64 = nanoseconds(4_000);
const REPLY_BYTE: u64 = nanoseconds(10_800);
/// The start pattern, checksum and end pattern of a frame.
const FRAMING_BYTES: u64 = 3;
const TIMEOUT_UNIT_NANOSECONDS: u64 = 20;

const SEND_FRAME: u32 = 0;
const WATCH_GUN: u32 = 2;
const RESET_PORT: u32 = 3;
const RELEASE_GUN: u32 = 4;
const DO_NOTHING: u32 = 7;
const NO_REPLY: u32 = u32::MAX;

/// One entry of the table, on its way over the wire.
#[derive(Default)]
struct Exchange {
    reply: Vec<u32>,
    is_last: bool,
}

/// A transfer that has lent a port's wire to a light gun, until the picture has been scanned.
#[derive(Clone, Copy)]
struct GunWatch {
    port: usize,
    has_scanned: bool,
}

pub(super) struct Maple {
    registers: Registers,
    protection: Protection,
    ports: [Port; 4],
    frame: u64,
    exchange: Exchange,
    exchange_ends: u64,
    /// Set once a single-shot vblank trigger has fired.
    trigger_spent: bool,
    gun: Option<GunWatch>,
    gun_latch: u32,
}

impl Maple {
    pub fn new(script: &InputScript, vmu: Option<PathBuf>) -> Result<Maple, String> {
        // A bad file is better found now than minutes into the run.
        for event in script.events() {
            if let Action::Port(_, PortAction::PlugVmu { file: Some(file), .. }) = &event.action {
                Card::open(Some(file.clone()))?;
            }
        }
        let mut ports = [0, 1, 2, 3].map(Port::new);
        ports[0].plug_controller_with(Card::open(vmu)?);
        Ok(Maple {
            registers: Registers::new(TABLE),
            protection: Protection::new("MDAPRO", 0x6155),
            ports,
            frame: 0,
            exchange: Exchange::default(),
            exchange_ends: NEVER,
            trigger_spent: false,
            gun: None,
            gun_latch: 0,
        })
    }

    pub fn set_pad(&mut self, port: usize, pad: Pad) {
        self.ports[port].hands.pad = pad;
    }

    pub fn begin_frame(&mut self, frame: u64, now: u64) {
        if frame != self.frame && self.gun.take_if(|gun| gun.has_scanned).is_some() {
            self.exchange_ends = now;
        }
        self.frame = frame;
    }

    /// The beam starts on the picture.
    pub fn scan(&mut self, pvr: &mut Pvr, signals: &mut Signals) {
        let Some(watch) = &mut self.gun else { return };
        watch.has_scanned = true;
        if let Some(pixel) = self.ports[watch.port].aim() {
            self.gun_latch = gun::latch(pixel, self.gun_latch, pvr, signals);
        }
    }

    pub fn gun_latch(&self) -> u32 {
        self.gun_latch
    }

    /// Answers a test's question about the device in a slot, such as `A1 screen`.
    pub fn observe(&self, words: &[&str], now: u64) -> Option<String> {
        let (place, key) = words.split_first()?;
        let Place { port, slot } = Place::parse(place)?;
        self.ports[usize::from(port)].observe(slot?, key, now)
    }

    /// Fails if a VMU's file cannot be used, or if there is no VMU to act on.
    pub fn apply(&mut self, port: u8, action: PortAction) -> Result<(), String> {
        self.ports[usize::from(port)].apply(action, self.frame)
    }

    pub fn finish(&self, signals: &mut Signals) {
        self.ports.iter().for_each(|port| port.finish(signals));
    }

    fn is_busy(&self) -> bool {
        self.exchange_ends != NEVER || self.gun.is_some()
    }

    pub fn read(&self, address: u32, signals: &mut Signals) -> u32 {
        match address {
            MDST => self.is_busy().into(),
            MST => u32::from(self.is_busy()) << 31 | 0xFF,
            _ => self.registers.read(address, signals),
        }
    }

    pub fn write(&mut self, address: u32, value: u32, signals: &mut Signals) {
        let starts = address == MDST && bit(value, 0);
        if self.is_busy() && (starts || address == MDSTAR) {
            let name = self.registers.name(address);
            return signals.broken(Rule::MapleBusy, format!("{name} was written during a transfer"));
        }
        self.registers.write(address, value, signals);
        match address {
            MDAPRO => self.protection.write(value),
            MSHTCL if bit(value, 0) => self.trigger_spent = false,
            MMSEL if !bit(value, 0) => signals.unmodelled("big-endian Maple data"),
            MDEN if !bit(value, 0) => (self.exchange_ends, self.gun) = (NEVER, None),
            MDST if starts && self.registers[MDEN] == 0 => {
                signals.broken(Rule::DmaSetup, "a Maple transfer was started with MDEN at 0");
            }
            MDST if starts && self.registers[MDTSEL] == 0 => self.start(signals.now),
            _ => {}
        }
    }

    pub fn vblank_trigger(&mut self, signals: &mut Signals) {
        if self.registers[MDEN] == 0 || self.registers[MDTSEL] == 0 || self.trigger_spent {
            return;
        }
        if self.is_busy() {
            return signals.broken(Rule::MapleBusy, "the vblank trigger came before the last transfer had ended");
        }
        self.trigger_spent = bit(self.registers[MSYS], 12);
        self.start(signals.now);
    }

    fn start(&mut self, now: u64) {
        self.registers[MTXDAD] = self.registers[MDSTAR];
        self.exchange = Exchange::default();
        self.exchange_ends = now;
    }

    pub fn next_event(&self) -> u64 {
        self.exchange_ends
    }

    pub fn advance(&mut self, signals: &mut Signals, host: &mut dyn Host) {
        if signals.now < self.exchange_ends {
            return;
        }
        self.exchange_ends = NEVER;
        let Exchange { reply, is_last } = std::mem::take(&mut self.exchange);
        if !reply.is_empty() {
            host.dma_write(self.registers[MRXDBD], &to_bytes(&reply));
            self.registers[MRXDAD] = self.registers[MRXDBD] + 4 * reply.len() as u32;
        }
        if is_last {
            return signals.interrupts.raise(Event::MapleDone);
        }
        match self.begin_exchange(signals, host) {
            Some(_) if self.gun.is_some() => {}
            Some(duration) => self.exchange_ends = signals.now + duration,
            None => signals.interrupts.fault(Fault::MapleAddress),
        }
    }

    fn next_word(&mut self, signals: &mut Signals, host: &mut dyn Host) -> Option<u32> {
        let address = self.registers[MTXDAD];
        self.protection.permits(address, 4, signals).then_some(())?;
        self.registers[MTXDAD] += 4;
        let (line, index) = (host.dma_read(address & !31), bits(address, 4, 2));
        if bit(line.undefined.into(), index) {
            let detail =
                format!("Maple read an undefined word of its table, at {address:#010x}: is the last entry marked?");
            signals.broken(Rule::Uninitialized, detail);
        }
        Some(line.words[index as usize])
    }

    /// Sends the table's next entry. Gives how long that takes, or nothing if an address stops the transfer.
    fn begin_exchange(&mut self, signals: &mut Signals, host: &mut dyn Host) -> Option<u64> {
        let descriptor = self.next_word(signals, host)?;
        self.exchange.is_last = bit(descriptor, 31);
        let (port, pattern) = (bits(descriptor, 17, 16) as usize, bits(descriptor, 10, 8));
        if pattern != SEND_FRAME {
            if pattern == WATCH_GUN {
                self.gun = Some(GunWatch { port, has_scanned: false });
            } else if !matches!(pattern, RESET_PORT | RELEASE_GUN | DO_NOTHING) {
                signals.unmodelled(format_args!("Maple pattern {pattern}"));
            }
            return Some(FRAMING_BYTES * SEND_BYTE);
        }

        let destination = self.next_word(signals, host)? & 0x1FFF_FFFF;
        if !destination.is_multiple_of(32) {
            signals
                .broken(Rule::DmaSetup, format!("Maple's reply buffer at {destination:#010x} is not 32-byte aligned"));
        }
        let words: Vec<u32> =
            (0..=bits(descriptor, 7, 0)).map(|_| self.next_word(signals, host)).collect::<Option<_>>()?;
        let timeout = nanoseconds(u64::from(self.registers[MSYS] >> 16) * TIMEOUT_UNIT_NANOSECONDS);
        let reply = self.ports[port].answer(&words, self.frame, timeout, signals);
        let wire_bytes = |words: &[u32]| 4 * words.len() as u64 + FRAMING_BYTES;
        let sending = wire_bytes(&words) * (SEND_BYTE << bits(self.registers[MSYS], 8, 8));
        let waiting = reply.as_ref().map_or(timeout, |reply| reply.delay + wire_bytes(&reply.words) * REPLY_BYTE);
        self.exchange.reply = reply.map_or(vec![NO_REPLY], |reply| reply.words);
        self.registers[MRXDBD] = destination & !31;
        self.protection
            .permits(destination & !31, 4 * self.exchange.reply.len() as u32, signals)
            .then_some(sending + waiting)
    }
}
