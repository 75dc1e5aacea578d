//! What the drive does with each 12-byte packet.

use std::ops::Range;

use dc_disc::{Image, Track, TrackKind};

use super::mechanism::Mechanism;
use crate::devices::bus::{Report, Signals};

const TEST_UNIT: u8 = 0x00;
const REQUEST_STATUS: u8 = 0x10;
const REQUEST_MODE: u8 = 0x11;
const SET_MODE: u8 = 0x12;
const REQUEST_ERROR: u8 = 0x13;
const GET_TOC: u8 = 0x14;
const REQUEST_SESSION: u8 = 0x15;
const SEEK: u8 = 0x21;
const READ: u8 = 0x30;
const READ_AND_PREFETCH: u8 = 0x31;
const SPIN_UP: u8 = 0x70;

/// The drive's addresses count the two seconds before the first track.
const FIRST_FAD: u32 = 150;

const PAUSED: u8 = 1;
const NO_DISC: u8 = 7;

/// Only the first of the mode bytes can be set.
const SETTABLE_MODE_BYTES: usize = 10;

/// Why a packet failed: the sense key and its additional code.
#[derive(Clone, Copy)]
struct Sense(u8, u8);

const NO_ERROR: Sense = Sense(0, 0);
const NOT_READY: Sense = Sense(2, 0x3A);
const UNREADABLE: Sense = Sense(3, 0x11);
const UNKNOWN_COMMAND: Sense = Sense(5, 0x20);
const BAD_ADDRESS: Sense = Sense(5, 0x21);
const BAD_FIELD: Sense = Sense(5, 0x24);
const WRONG_TRACK_KIND: Sense = Sense(5, 0x64);

pub(super) enum Outcome {
    Failed,
    DoneAt(u64),
    Reply(Vec<u8>),
    WantsMode { offset: usize, length: usize },
    Read(Read),
}

/// A read in progress.
pub(super) struct Read {
    pub sectors: Range<u32>,
    /// Bits 3 to 0 ask for the header, the subheader, the data, and the whole sector.
    parts: u8,
    expected_kind: u8,
}

pub(super) struct Firmware {
    pub mechanism: Mechanism,
    disc: Option<Image>,
    sense: Sense,
    mode: [u8; 32],
}

impl Firmware {
    pub fn new(disc: Option<Image>) -> Firmware {
        let mut mode = [b' '; 32];
        // Full speed, standby after three minutes, error correction on, eight retries.
        mode[..SETTABLE_MODE_BYTES].copy_from_slice(&[0, 0, 0, 0, 0, 180, 0x19, 0, 0, 8]);
        mode[SETTABLE_MODE_BYTES..][..7].copy_from_slice(b"REVERIE");
        Firmware { mechanism: Mechanism::new(0), disc, sense: NO_ERROR, mode }
    }

    pub fn identity() -> Vec<u8> {
        let mut bytes = vec![0; 16];
        bytes.extend(format!("{:16}{:16}{:16}", "REVERIE", "SIMULATED DRIVE", "1").bytes());
        bytes.resize(80, 0);
        bytes
    }

    /// The disc's format in the upper half, and the drive's state in the lower.
    pub fn disc_state(&self) -> u8 {
        let Some(disc) = &self.disc else { return NO_DISC };
        let format = |track: &Track| match track.kind {
            TrackKind::Audio => 0,
            TrackKind::Mode1 => 1,
            _ => 2,
        };
        disc.tracks().iter().map(format).max().unwrap_or(0) << 4 | PAUSED
    }

    pub fn sense_key(&self) -> u8 {
        self.sense.0
    }

    pub fn set_mode(&mut self, offset: usize, bytes: &[u8]) {
        for (setting, &byte) in self.mode[..SETTABLE_MODE_BYTES].iter_mut().skip(offset).zip(bytes) {
            *setting = byte;
        }
    }

    pub fn run(&mut self, packet: [u8; 12], signals: &mut Signals) -> Outcome {
        let previous = std::mem::replace(&mut self.sense, NO_ERROR);
        self.try_run(packet, previous, signals).unwrap_or_else(|sense| {
            self.sense = sense;
            Outcome::Failed
        })
    }

    fn disc(&self) -> Result<&Image, Sense> {
        self.disc.as_ref().ok_or(NOT_READY)
    }

    fn try_run(&mut self, packet: [u8; 12], previous: Sense, signals: &mut Signals) -> Result<Outcome, Sense> {
        let (offset, length) = (usize::from(packet[2]), usize::from(packet[4]));
        let reply =
            |bytes: &[u8], offset, length| Outcome::Reply(bytes.iter().copied().skip(offset).take(length).collect());
        Ok(match packet[0] {
            TEST_UNIT | SPIN_UP => self.disc().map(|_| Outcome::DoneAt(signals.now))?,
            REQUEST_STATUS => reply(&self.status(), offset, length),
            REQUEST_MODE => reply(&self.mode, offset, length),
            SET_MODE if length == 0 => Outcome::DoneAt(signals.now),
            SET_MODE => Outcome::WantsMode { offset, length },
            REQUEST_ERROR => reply(&[0xF0, 0, previous.0, 0, 0, 0, 0, 0, previous.1, 0], 0, length),
            // A CD has no high-density area.
            GET_TOC if packet[1] & 1 != 0 => self.disc().and(Err(BAD_FIELD))?,
            GET_TOC => reply(&table_of_contents(self.disc()?), 0, number(&packet[3..5]) as usize),
            REQUEST_SESSION => reply(&session(self.disc()?, packet[2])?, 0, length),
            SEEK => {
                self.disc()?;
                let fad = match packet[1] & 0xF {
                    kind @ (1 | 2) => address(&packet, kind == 2),
                    3 => FIRST_FAD,
                    4 => return Ok(Outcome::DoneAt(signals.now)),
                    _ => return Err(BAD_FIELD),
                };
                Outcome::DoneAt(self.mechanism.seek(fad, signals.now))
            }
            READ | READ_AND_PREFETCH => {
                let first = address(&packet, packet[1] & 1 != 0);
                let count = number(if packet[0] == READ { &packet[8..11] } else { &packet[6..8] });
                if first < FIRST_FAD || first + count > self.disc()?.lead_out() + FIRST_FAD {
                    return Err(BAD_ADDRESS);
                }
                if packet[1] >> 4 == 0 {
                    return Err(BAD_FIELD);
                }
                Outcome::Read(Read {
                    sectors: first..first + count,
                    parts: packet[1] >> 4,
                    expected_kind: packet[1] >> 1 & 7,
                })
            }
            command => {
                signals.unmodelled(format_args!("the drive's packet command {command:#04x}"));
                return Err(UNKNOWN_COMMAND);
            }
        })
    }

    fn status(&self) -> [u8; 10] {
        let fad = self.mechanism.position().max(FIRST_FAD);
        let track =
            self.disc.as_ref().and_then(|disc| disc.tracks().iter().rfind(|track| track.start + FIRST_FAD <= fad));
        let [control, high, middle, low] = track.map_or([0; 4], |track| entry(track, fad));
        let state = self.disc_state();
        [state & 0xF, state & 0xF0, control, track.map_or(0, |track| track.number), 1, high, middle, low, 0, 0]
    }

    /// The bytes that `read` wants of its next sector, or nothing if the read fails there.
    pub fn next_sector(&mut self, read: &mut Read, signals: &mut Signals) -> Option<Vec<u8>> {
        let lba = read.sectors.next()? - FIRST_FAD;
        self.sector(lba, read, signals).map_err(|sense| self.sense = sense).ok()
    }

    fn sector(&self, lba: u32, read: &Read, signals: &mut Signals) -> Result<Vec<u8>, Sense> {
        let disc = self.disc()?;
        let holds = |track: &&Track| (track.start..track.start + track.sectors).contains(&lba);
        let kind = disc.tracks().iter().find(holds).ok_or(UNREADABLE)?.kind;
        // Where the header, the subheader and the data begin, and where the data ends.
        let edges = match (kind, read.expected_kind) {
            (TrackKind::Audio, 0 | 1) => [0, 0, 0, 2352],
            (TrackKind::Mode1, 0 | 2) => [12, 16, 16, 2064],
            (TrackKind::Mode2, 0 | 3 | 4) => [12, 16, 24, 2072],
            (TrackKind::Mode2, 6) => [12, 16, 16, 2352],
            _ => return Err(WRONG_TRACK_KIND),
        };
        let raw = disc.read_raw_sector(lba).map_err(|error| {
            signals.reports.push(Report::Failed(error.to_string()));
            UNREADABLE
        })?;
        let asked = |part: &usize| read.parts & 8 >> part != 0;
        let bytes: Vec<u8> = match read.parts {
            parts if parts & 1 != 0 => raw.to_vec(),
            0b1110 if read.expected_kind == 3 => raw[12..].to_vec(),
            _ => (0..3).filter(asked).flat_map(|part| &raw[edges[part]..edges[part + 1]]).copied().collect(),
        };
        if bytes.is_empty() { Err(BAD_FIELD) } else { Ok(bytes) }
    }
}

fn number(big_endian: &[u8]) -> u32 {
    big_endian.iter().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

fn address(packet: &[u8; 12], as_time: bool) -> u32 {
    let [minutes, seconds, frames] = [packet[2], packet[3], packet[4]].map(u32::from);
    if as_time { (minutes * 60 + seconds) * 75 + frames } else { number(&packet[2..5]) }
}

/// A track's control bits, then 24 bits of `value`.
fn entry(track: &Track, value: u32) -> [u8; 4] {
    let control = if track.kind == TrackKind::Audio { 0x01 } else { 0x41 };
    (control << 24 | value & 0x00FF_FFFF).to_be_bytes()
}

fn table_of_contents(disc: &Image) -> Vec<u8> {
    let mut entries = [[0xFF; 4]; 102];
    for (slot, track) in entries[..99].iter_mut().zip(disc.tracks()) {
        *slot = entry(track, track.start + FIRST_FAD);
    }
    if let (Some(first), Some(last)) = (disc.tracks().first(), disc.tracks().last()) {
        entries[99] = entry(first, u32::from(first.number) << 16);
        entries[100] = entry(last, u32::from(last.number) << 16);
        entries[101] = entry(last, disc.lead_out() + FIRST_FAD);
    }
    entries.concat()
}

/// A session's first track and start; for session 0, the number of sessions and the disc's end.
fn session(disc: &Image, session: u8) -> Result<[u8; 6], Sense> {
    let (count, lba) = match disc.tracks().iter().find(|track| track.session == session) {
        Some(track) => (track.number, track.start),
        None if session == 0 => (disc.sessions(), disc.lead_out()),
        None => return Err(BAD_FIELD),
    };
    let [_, high, middle, low] = (lba + FIRST_FAD).to_be_bytes();
    Ok([PAUSED, 0, count, high, middle, low])
}
