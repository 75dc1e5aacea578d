//! The VMU's side of the protocol. Its screen and buzzer acknowledge their commands, and are neither seen nor heard.

use super::card::{BLOCK_BYTES, BLOCKS, Card};
use super::frame::{
    BLOCK_READ, BLOCK_SYNC, BLOCK_WRITE, GET_CONDITION, GET_MEDIA_INFO, Identity, Reply, SET_CONDITION, to_words,
};
use crate::Rule;
use crate::devices::bus::{Report, Signals, to_bytes};
use crate::devices::clock::microseconds;
use crate::devices::input::Answer;

const STORAGE: u32 = 0x0200_0000;
const SCREEN: u32 = 0x0400_0000;
const CLOCK: u32 = 0x0800_0000;

const IDENTITY: Identity = Identity {
    functions: STORAGE | SCREEN | CLOCK,
    capabilities: [0x403F_7E7E, 0x0010_0500, 0x0041_0F00],
    name: "Memory card",
    current: [124, 130],
};

const PHASES: u8 = 4;
const PHASE_BYTES: usize = BLOCK_BYTES / PHASES as usize;
const SCREEN_WORDS: usize = 48;

/// An estimate of how long the flash is busy with one phase, during which storage commands get "resend".
const PROGRAMMING_TIME: u64 = microseconds(10_000);

const BAD_PHASE: u32 = 2;
const BAD_BLOCK: u32 = 4;
const WRITE_FAILED: u32 = 8;
const BAD_LENGTH: u32 = 16;

pub(super) struct Vmu {
    pub answer: Answer,
    /// The slot, as users name it.
    name: String,
    card: Card,
    /// The block being written, and the phases received so far.
    write: Option<(u16, Vec<u8>)>,
    busy_until: u64,
    /// The storage command and payload that were answered with "resend".
    refused: Option<(u8, Vec<u32>)>,
}

impl Vmu {
    pub fn new(name: String, card: Card) -> Vmu {
        Vmu { answer: Answer::Normal, name, card, write: None, busy_until: 0, refused: None }
    }

    pub fn lose_power(&mut self) {
        (self.write, self.refused) = (None, None);
    }

    pub fn finish(&self, signals: &mut Signals) {
        if let Some((block, _)) = self.write {
            self.misused(format!("the program ended in the middle of writing block {block}"), signals);
        } else if let Some((command @ BLOCK_WRITE, _)) = self.refused {
            signals.broken(
                Rule::MapleResend,
                format!("VMU {} asked for command {command} again, and never got it", self.name),
            );
        }
    }

    fn misused(&self, how: String, signals: &mut Signals) {
        signals.broken(Rule::VmuWrite, format!("VMU {}: {how}", self.name));
    }

    pub fn answer(&mut self, command: u8, payload: &[u32], signals: &mut Signals) -> Option<Reply> {
        Some(match (command, payload) {
            _ if self.answer == Answer::Silent => return None,
            (BLOCK_READ..=BLOCK_SYNC, [STORAGE, location, data @ ..]) => {
                if let Some((refused, words)) = self.refused.take()
                    && (refused, words.as_slice()) != (command, payload)
                {
                    let detail =
                        format!("VMU {} asked for command {refused} again, and got a different frame", self.name);
                    signals.broken(Rule::MapleResend, detail);
                }
                if self.answer == Answer::Busy || signals.now < self.busy_until {
                    self.refused = Some((command, payload.to_vec()));
                    return Some(Reply::Resend);
                }
                self.access(command, *location, data, signals)
            }
            _ if self.answer == Answer::Busy => Reply::Resend,
            (GET_MEDIA_INFO, [STORAGE, _]) => {
                Reply::Data([STORAGE].into_iter().chain(to_words(&self.card.geometry())).collect())
            }
            (GET_MEDIA_INFO, [SCREEN, _]) => Reply::Data(vec![SCREEN, u32::from_le_bytes([47, 31, 0x10, 2])]),
            (BLOCK_WRITE, [SCREEN, _, pixels @ ..]) if pixels.len() == SCREEN_WORDS => Reply::Done,
            (SET_CONDITION, [CLOCK, _]) => Reply::Done,
            (GET_CONDITION, [CLOCK]) => Reply::Data(vec![CLOCK, 0xFF]),
            (BLOCK_READ | BLOCK_WRITE, [CLOCK, ..]) => {
                signals.unmodelled("the VMU's clock");
                Reply::UnknownCommand
            }
            _ => IDENTITY.answer(command, payload),
        })
    }

    fn access(&mut self, command: u8, location: u32, data: &[u32], signals: &mut Signals) -> Reply {
        let [_partition, phase, high, low] = location.to_le_bytes();
        let block = u16::from_be_bytes([high, low]);
        if block >= BLOCKS {
            return Reply::FileError(BAD_BLOCK);
        }
        let mut received = match self.write.take() {
            // Starting the same block over is how a failed write is retried.
            Some((open, _)) if open == block && (command, phase) == (BLOCK_WRITE, 0) => Vec::new(),
            Some((open, received)) if open == block && command != BLOCK_READ => received,
            Some((open, _)) => {
                self.misused(
                    format!("block {block} was accessed before the write of block {open} was completed"),
                    signals,
                );
                Vec::new()
            }
            None => Vec::new(),
        };
        let due = (received.len() / PHASE_BYTES) as u8;
        match command {
            BLOCK_READ => {
                Reply::Data([STORAGE, location].into_iter().chain(to_words(self.card.block(block))).collect())
            }
            _ if phase != due || (command == BLOCK_SYNC) != (due == PHASES) => {
                self.misused(
                    format!("block {block} got command {command} with phase {phase} after {due} phases"),
                    signals,
                );
                Reply::FileError(BAD_PHASE)
            }
            BLOCK_SYNC => self.commit(block, &received, signals),
            _ if data.len() * 4 != PHASE_BYTES => {
                self.misused(format!("a phase holds {PHASE_BYTES} bytes, and {} were sent", data.len() * 4), signals);
                Reply::FileError(BAD_LENGTH)
            }
            _ => {
                received.extend(to_bytes(data));
                self.write = Some((block, received));
                self.busy_until = signals.now + PROGRAMMING_TIME;
                Reply::Done
            }
        }
    }

    fn commit(&mut self, block: u16, bytes: &[u8], signals: &mut Signals) -> Reply {
        if let Some(risk) = self.card.write(block, bytes) {
            self.misused(risk, signals);
        }
        match self.card.save() {
            Ok(()) => Reply::Done,
            Err(message) => {
                signals.reports.push(Report::Failed(message));
                Reply::FileError(WRITE_FAILED)
            }
        }
    }
}
