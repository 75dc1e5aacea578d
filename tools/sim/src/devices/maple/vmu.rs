//! The VMU's side of the protocol.

use super::card::{BLOCK_BYTES, BLOCKS, Card};
use super::frame::{BLOCK_READ, BLOCK_SYNC, BLOCK_WRITE, GET_MEDIA_INFO, Identity, Reply, to_words};
use super::panel::{CLOCK, Panel, SCREEN};
use crate::Rule;
use crate::devices::bus::{Report, Signals, to_bytes};
use crate::devices::clock::microseconds;
use crate::devices::input::CardAction;

const STORAGE: u32 = 0x0200_0000;

const IDENTITY: Identity = Identity {
    functions: STORAGE | SCREEN | CLOCK,
    capabilities: [0x403F_7E7E, 0x0010_0500, 0x0041_0F00],
    name: "Memory card",
    current: [124, 130],
};

const PHASES: u8 = 4;
const PHASE_BYTES: usize = BLOCK_BYTES / PHASES as usize;

/// An estimate of how long the flash is busy with one phase, during which storage commands get "resend".
const PROGRAMMING_TIME: u64 = microseconds(10_000);

/// A program may give up on a card that has been busy for this long.
const PATIENCE: u64 = microseconds(1_000_000);

const BAD_PHASE: u32 = 2;
const BAD_BLOCK: u32 = 4;
const WRITE_FAILED: u32 = 8;
const BAD_LENGTH: u32 = 16;

pub(super) struct Vmu {
    /// The slot, as users name it.
    name: String,
    card: Card,
    panel: Panel,
    /// The block being written, and the phases received so far.
    write: Option<(u16, Vec<u8>)>,
    busy_until: u64,
    /// The storage command and payload that were answered with "resend".
    refused: Option<(u8, Vec<u32>)>,
    refusing_since: Option<u64>,
    /// A write was dropped through no fault of the program's, so a later phase of it is refused but breaks no rule.
    was_abandoned: bool,
    is_worn: bool,
    blocks_written: u64,
    /// The value of `blocks_written` at which it is pulled out.
    pull_at: Option<u64>,
}

impl Vmu {
    pub fn new(name: String, card: Card) -> Vmu {
        Vmu {
            name,
            card,
            panel: Panel::default(),
            write: None,
            busy_until: 0,
            refused: None,
            refusing_since: None,
            was_abandoned: false,
            is_worn: false,
            blocks_written: 0,
            pull_at: None,
        }
    }

    pub fn apply(&mut self, action: CardAction) {
        match action {
            CardAction::Fill(spared) => self.card.occupy(|index, free| index + usize::from(spared) < free),
            CardAction::Fragment => self.card.occupy(|index, _| index % 2 == 1),
            CardAction::Erase => self.card.erase(),
            CardAction::Worn(is_worn) => self.is_worn = is_worn,
            CardAction::PullAfter(blocks) => self.pull_at = Some(self.blocks_written + u64::from(blocks)),
            CardAction::Button(bit, is_down) => {
                self.panel.buttons = self.panel.buttons & !(1 << bit) | u8::from(is_down) << bit;
            }
        }
    }

    pub fn observe(&self, key: &[&str]) -> Option<String> {
        Some(match key {
            ["screen"] => self.panel.screen(),
            ["beep"] => self.panel.hertz().to_string(),
            ["writes"] => self.blocks_written.to_string(),
            ["free"] => self.card.free_blocks().len().to_string(),
            _ => return None,
        })
    }

    /// Whether the moment has come for it to be pulled out.
    pub fn take_pull(&mut self) -> bool {
        self.pull_at.take_if(|at| *at <= self.blocks_written).is_some()
    }

    pub fn abandon_write(&mut self) {
        self.was_abandoned |= self.write.is_some();
        (self.write, self.refused) = (None, None);
    }

    pub fn lose_power(&mut self) {
        self.abandon_write();
        self.panel.lose_power();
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

    pub fn answer(&mut self, command: u8, payload: &[u32], is_busy: bool, signals: &mut Signals) -> Reply {
        match (command, payload) {
            (BLOCK_READ..=BLOCK_SYNC, [STORAGE, location, data @ ..]) => {
                if let Some((refused, words)) = self.refused.take()
                    && (refused, words.as_slice()) != (command, payload)
                {
                    let detail =
                        format!("VMU {} asked for command {refused} again, and got a different frame", self.name);
                    signals.broken(Rule::MapleResend, detail);
                }
                if is_busy || signals.now < self.busy_until {
                    self.refused = Some((command, payload.to_vec()));
                    if signals.now >= *self.refusing_since.get_or_insert(signals.now) + PATIENCE {
                        self.abandon_write();
                    }
                    return Reply::Resend;
                }
                self.refusing_since = None;
                self.access(command, *location, data, signals)
            }
            _ if is_busy => Reply::Resend,
            (GET_MEDIA_INFO, [STORAGE, _]) => {
                Reply::Data([STORAGE].into_iter().chain(to_words(&self.card.geometry())).collect())
            }
            _ => self.panel.answer(command, payload, signals.now).unwrap_or_else(|| IDENTITY.answer(command, payload)),
        }
    }

    fn access(&mut self, command: u8, location: u32, data: &[u32], signals: &mut Signals) -> Reply {
        let [_partition, phase, high, low] = location.to_le_bytes();
        let block = u16::from_be_bytes([high, low]);
        if block >= BLOCKS {
            return Reply::FileError(BAD_BLOCK);
        }
        if command != BLOCK_READ && phase > 0 && self.write.is_none() && self.was_abandoned {
            return Reply::FileError(BAD_PHASE);
        }
        self.was_abandoned &= command == BLOCK_READ;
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
        if self.is_worn {
            return Reply::FileError(WRITE_FAILED);
        }
        self.blocks_written += 1;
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
