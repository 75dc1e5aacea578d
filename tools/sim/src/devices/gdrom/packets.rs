//! What the drive does with each 12-byte packet.

use std::ops::Range;

use dc_disc::{Image, Track, TrackKind};

use super::mechanism::Mechanism;
use super::player::Player;
use super::tray::{Absence, Tray};
use crate::devices::bus::{Report, Signals};
use crate::devices::clock::NEVER;

pub(super) const TEST_UNIT: u8 = 0x00;
pub(super) const REQUEST_STATUS: u8 = 0x10;
const REQUEST_MODE: u8 = 0x11;
const SET_MODE: u8 = 0x12;
const REQUEST_ERROR: u8 = 0x13;
pub(super) const GET_TOC: u8 = 0x14;
const REQUEST_SESSION: u8 = 0x15;
pub(super) const PLAY: u8 = 0x20;
pub(super) const SEEK: u8 = 0x21;
pub(super) const READ: u8 = 0x30;
const READ_AND_PREFETCH: u8 = 0x31;
const SPIN_UP: u8 = 0x70;

/// The drive's addresses count the two seconds before the first track.
pub(super) const FIRST_FAD: u32 = 150;

const BUSY: u8 = 0;
const PAUSED: u8 = 1;
const PLAYING: u8 = 3;
const LID_OPEN: u8 = 6;
const NO_DISC: u8 = 7;

/// Only the first of the mode bytes can be set.
const SETTABLE_MODE_BYTES: usize = 10;

/// Why a packet failed: the sense key and its additional code.
#[derive(Clone, Copy)]
struct Sense(u8, u8);

const NO_ERROR: Sense = Sense(0, 0);
const NOT_READY: Sense = Sense(2, 0x3A);
const BECOMING_READY: Sense = Sense(2, 0x04);
const DISC_CHANGED: Sense = Sense(6, 0x28);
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
    pub tray: Tray,
    player: Option<Player>,
    sense: Sense,
    mode: [u8; 32],
}

impl Firmware {
    pub fn new(disc: Option<Image>) -> Firmware {
        let mut mode = [b' '; 32];
        // Full speed, standby after three minutes, error correction on, eight retries.
        mode[..SETTABLE_MODE_BYTES].copy_from_slice(&[0, 0, 0, 0, 0, 180, 0x19, 0, 0, 8]);
        mode[SETTABLE_MODE_BYTES..][..7].copy_from_slice(b"REVERIE");
        Firmware { mechanism: Mechanism::new(0), tray: Tray::holding(disc), player: None, sense: NO_ERROR, mode }
    }

    pub fn identity() -> Vec<u8> {
        let mut bytes = vec![0; 16];
        bytes.extend(format!("{:16}{:16}{:16}", "REVERIE", "SIMULATED DRIVE", "1").bytes());
        bytes.resize(80, 0);
        bytes
    }

    /// The disc's format in the upper half, and the drive's state in the lower.
    pub fn disc_state(&self, now: u64) -> u8 {
        let disc = match self.tray.disc(now) {
            Ok(disc) => disc,
            Err(Absence::LidOpen) => return LID_OPEN,
            Err(Absence::Empty) => return NO_DISC,
            Err(Absence::SpinningUp) => return BUSY,
        };
        let state = if self.player.as_ref().is_some_and(|player| !player.is_paused()) { PLAYING } else { PAUSED };
        let format = |track: &Track| match track.kind {
            TrackKind::Audio => 0,
            TrackKind::Mode1 => 1,
            _ => 2,
        };
        disc.tracks().iter().map(format).max().unwrap_or(0) << 4 | state
    }

    pub fn state_name(&self, now: u64) -> &'static str {
        match self.disc_state(now) & 0xF {
            BUSY => "spinning-up",
            PLAYING => "playing",
            LID_OPEN => "open",
            NO_DISC => "empty",
            _ => "paused",
        }
    }

    pub fn is_spinning_up(&self, now: u64) -> bool {
        self.tray.disc(now).err() == Some(Absence::SpinningUp)
    }

    /// The key and the code that say why the last packet failed.
    pub fn sense(&self) -> [u8; 2] {
        [self.sense.0, self.sense.1]
    }

    pub fn notice_change(&mut self) {
        self.player.take_if(|_| self.tray.has_changed);
    }

    pub fn next_audio(&self) -> u64 {
        self.player.as_ref().map_or(NEVER, Player::next_event)
    }

    /// Hands the mixer the sector that is due. What is scratched, or is not audio, is silent.
    pub fn play_audio(&mut self, signals: &mut Signals) {
        let now = signals.now;
        self.player.take_if(|player| player.next_event() <= now && player.has_ended());
        let Some(player) = self.player.as_mut().filter(|player| player.next_event() <= now) else { return };
        let Some(fad) = player.step(&mut self.mechanism, now) else { return };
        let audio = Read { sectors: fad..fad + 1, parts: 1, expected_kind: 1 };
        if let Ok(samples) = self.sector(fad - FIRST_FAD, &audio, signals) {
            signals.cd_audio.play(now, &samples);
        }
    }

    fn play(&mut self, packet: &[u8; 12], now: u64) -> Result<Outcome, Sense> {
        let disc = self.disc(now)?;
        let as_time = match packet[1] & 7 {
            kind @ (1 | 2) => kind == 2,
            7 => {
                self.player.iter_mut().for_each(|player| player.resume(now));
                return Ok(Outcome::DoneAt(now));
            }
            _ => return Err(BAD_FIELD),
        };
        let (start, lead_out) = (address(&packet[2..5], as_time), disc.lead_out() + FIRST_FAD);
        let end = Some(address(&packet[8..11], as_time)).filter(|&end| end != 0).unwrap_or(lead_out);
        if start < FIRST_FAD || start >= end || end > lead_out {
            return Err(BAD_ADDRESS);
        } else if track_at(disc, start).is_none_or(|track| track.kind != TrackKind::Audio) {
            return Err(WRONG_TRACK_KIND);
        }
        let arrival = self.mechanism.seek(start, now);
        self.player = Some(Player::new(start..end, packet[6] & 0xF, arrival));
        Ok(Outcome::DoneAt(arrival))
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

    fn disc(&self, now: u64) -> Result<&Image, Sense> {
        self.tray.disc(now).map_err(|absence| if absence == Absence::SpinningUp { BECOMING_READY } else { NOT_READY })
    }

    fn try_run(&mut self, packet: [u8; 12], previous: Sense, signals: &mut Signals) -> Result<Outcome, Sense> {
        let now = signals.now;
        let needs_disc = !matches!(packet[0], REQUEST_STATUS..=REQUEST_ERROR);
        if needs_disc && self.disc(now).is_ok() && std::mem::take(&mut self.tray.has_changed) {
            return Err(DISC_CHANGED);
        }
        let (offset, length) = (usize::from(packet[2]), usize::from(packet[4]));
        let reply =
            |bytes: &[u8], offset, length| Outcome::Reply(bytes.iter().copied().skip(offset).take(length).collect());
        Ok(match packet[0] {
            TEST_UNIT | SPIN_UP => self.disc(now).map(|_| Outcome::DoneAt(signals.now))?,
            REQUEST_STATUS => reply(&self.status(now), offset, length),
            REQUEST_MODE => reply(&self.mode, offset, length),
            SET_MODE if length == 0 => Outcome::DoneAt(signals.now),
            SET_MODE => Outcome::WantsMode { offset, length },
            REQUEST_ERROR => reply(&[0xF0, 0, previous.0, 0, 0, 0, 0, 0, previous.1, 0], 0, length),
            // A CD has no high-density area.
            GET_TOC if packet[1] & 1 != 0 => self.disc(now).and(Err(BAD_FIELD))?,
            GET_TOC => reply(&table_of_contents(self.disc(now)?), 0, number(&packet[3..5]) as usize),
            REQUEST_SESSION => reply(&session(self.disc(now)?, packet[2])?, 0, length),
            PLAY => self.play(&packet, now)?,
            SEEK => {
                self.disc(now)?;
                let fad = match packet[1] & 0xF {
                    kind @ (1 | 2) => address(&packet[2..5], kind == 2),
                    3 => FIRST_FAD,
                    4 => {
                        self.player.iter_mut().for_each(Player::pause);
                        return Ok(Outcome::DoneAt(now));
                    }
                    _ => return Err(BAD_FIELD),
                };
                self.player = None;
                Outcome::DoneAt(self.mechanism.seek(fad, signals.now))
            }
            READ | READ_AND_PREFETCH => {
                let first = address(&packet[2..5], packet[1] & 1 != 0);
                let count = number(if packet[0] == READ { &packet[8..11] } else { &packet[6..8] });
                if first < FIRST_FAD || first + count > self.disc(now)?.lead_out() + FIRST_FAD {
                    return Err(BAD_ADDRESS);
                }
                if packet[1] >> 4 == 0 {
                    return Err(BAD_FIELD);
                }
                self.player = None;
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

    fn status(&self, now: u64) -> [u8; 10] {
        let fad = self.mechanism.position().max(FIRST_FAD);
        let track = self.disc(now).ok().and_then(|disc| track_at(disc, fad));
        let [control, high, middle, low] = track.map_or([0; 4], |track| entry(track, fad));
        let state = self.disc_state(now);
        let repeats = self.player.as_ref().map_or(0, |player| player.repeats);
        [
            state & 0xF,
            state & 0xF0 | repeats,
            control,
            track.map_or(0, |track| track.number),
            1,
            high,
            middle,
            low,
            0,
            0,
        ]
    }

    /// The bytes that `read` wants of its next sector, or nothing if the read fails there.
    pub fn next_sector(&mut self, read: &mut Read, signals: &mut Signals) -> Option<Vec<u8>> {
        let lba = read.sectors.next()? - FIRST_FAD;
        self.sector(lba, read, signals).map_err(|sense| self.sense = sense).ok()
    }

    fn sector(&mut self, lba: u32, read: &Read, signals: &mut Signals) -> Result<Vec<u8>, Sense> {
        if self.tray.has_changed {
            return Err(NOT_READY);
        } else if self.tray.fails_at(lba) {
            return Err(UNREADABLE);
        }
        let disc = self.disc(signals.now)?;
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

fn track_at(disc: &Image, fad: u32) -> Option<&Track> {
    disc.tracks().iter().rfind(|track| track.start + FIRST_FAD <= fad)
}

fn address(bytes: &[u8], as_time: bool) -> u32 {
    let [minutes, seconds, frames] = [bytes[0], bytes[1], bytes[2]].map(u32::from);
    if as_time { (minutes * 60 + seconds) * 75 + frames } else { number(bytes) }
}

/// A track's control bits, then 24 bits of `value`.
fn entry(track: &Track, value: u32) -> [u8; 4] {
    let control = if track.kind == TrackKind::Audio { 0x01 } else { 0x41 };
    (control << 24 | value & 0x00FF_FFFF).to_be_bytes()
}

pub(super) fn table_of_contents(disc: &Image) -> Vec<u8> {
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
