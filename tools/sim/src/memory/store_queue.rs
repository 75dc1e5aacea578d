//! The two store queues.

use super::access::{Direction, Route};
use super::{LINE, is_ram, latency};
use crate::cpu::{Fault, Freeze};
use crate::word::Word;
use crate::{Machine, Rule};

/// The bits of QACR that are kept, which supply bits 28 to 26 of the destination.
const AREA: u32 = 0x1C;

#[derive(Clone, Copy)]
struct Queue {
    data: [Word; 8],
    qacr: Word,
    /// When its last transfer ends.
    free: u64,
    /// What an interrupt handler has changed and the program has not set again: one bit for each
    /// word, and `FOREIGN_QACR`.
    foreign: u16,
}

const FOREIGN_QACR: u16 = 1 << 8;

pub(crate) struct StoreQueues {
    queues: [Queue; 2],
    /// The address and destination of the last transfer, unless a QACR was written since.
    last_sent: Option<(u32, u32)>,
}

/// The queues as an interrupt found them.
pub(crate) struct SavedQueues([Queue; 2]);

impl StoreQueues {
    pub(crate) fn new(seed: u32) -> StoreQueues {
        let queue = |number: u32| Queue {
            data: std::array::from_fn(|word| Word::garbage(seed, (8 * number + word as u32) << 24)),
            qacr: Word::garbage(seed, (16 + number) << 24).map(|bits| bits & AREA),
            free: 0,
            foreign: 0,
        };
        StoreQueues { queues: [queue(0), queue(1)], last_sent: None }
    }

    pub(crate) fn qacr(&self, number: usize) -> Word {
        self.queues[number].qacr
    }

    pub(crate) fn set_qacr(&mut self, number: usize, value: Word) {
        self.queues[number].qacr = value.map(|bits| bits & AREA);
        self.queues[number].foreign &= !FOREIGN_QACR;
        self.last_sent = None;
    }

    pub(crate) fn save(&self) -> SavedQueues {
        SavedQueues(self.queues)
    }

    /// Notes what a handler has changed since `saved`. That breaks the rule only if it is then sent.
    pub(crate) fn note_interference(&mut self, saved: &SavedQueues) {
        for (queue, before) in self.queues.iter_mut().zip(&saved.0) {
            let was_overwritten = |before: Word, after: Word| before.undefined == 0 && before != after;
            let words = (0..8).map(|n| u16::from(was_overwritten(before.data[n], queue.data[n])) << n);
            queue.foreign = before.foreign
                | words.sum::<u16>()
                | (u16::from(was_overwritten(before.qacr, queue.qacr)) * FOREIGN_QACR);
        }
    }
}

fn queue_number(address: u32) -> usize {
    (address / LINE % 2) as usize
}

impl Machine {
    #[inline(always)]
    pub(super) fn write_queue(&mut self, address: u32, size: u32, value: Word) {
        if size != 4 {
            let detail = format_args!("a {}-bit store went to a store queue, at {address:#010x}", 8 * size);
            self.broke(Rule::StoreQueue, detail);
        }
        let (queue, word) = (&mut self.store_queues.queues[queue_number(address)], address % LINE / 4);
        self.pipeline.freeze_until(Freeze::Data, queue.free);
        queue.data[word as usize] = queue.data[word as usize].with_part(address, size, value);
        queue.foreign &= !(1 << word);
    }

    pub(super) fn send_queue(&mut self, address: u32) -> Result<(), Fault> {
        let Route::StoreQueue = self.route(address, Direction::Write)? else { return Ok(()) };
        let number = queue_number(address);
        let queue = self.store_queues.queues[number];
        let destination = if self.mmu.is_enabled() {
            self.translate(address, Direction::Write)?.physical / LINE * LINE
        } else {
            let destination = queue.qacr.value << 24 | address & 0x03FF_FFE0;
            self.check_destination(address, destination);
            destination
        };
        if queue.foreign != 0 {
            let part = if queue.foreign & FOREIGN_QACR != 0 { "QACR" } else { "data" };
            let detail =
                format_args!("store queue {number} was sent after an interrupt handler had changed its {part}");
            self.broke(Rule::StoreQueue, detail);
        }
        if is_ram(destination) {
            self.guard_loader(destination);
            self.memory.note_bypass(destination, LINE, "a store queue");
            self.collect_reports();
        }
        self.pipeline.freeze_until(Freeze::Data, queue.free);
        self.write_line(destination, &queue.data);
        self.store_queues.queues[number].free = self.memory.bus_free;
        let freeze = if is_ram(destination) { latency::QUEUE_TO_RAM } else { latency::QUEUE_TO_DEVICE };
        self.pipeline.freeze(Freeze::Data, freeze);
        Ok(())
    }

    fn check_destination(&mut self, address: u32, destination: u32) {
        let number = queue_number(address);
        let last_sent = self.store_queues.last_sent.replace((address, destination));
        if self.store_queues.qacr(number).undefined != 0 {
            self.broke(Rule::StoreQueue, format_args!("store queue {number} was sent before QACR{number} was set"));
        } else if let Some((last_address, last_destination)) = last_sent
            && last_address / LINE + 1 == address / LINE
            && last_destination >> 26 != destination >> 26
        {
            let detail = format_args!(
                "consecutive blocks went to {last_destination:#010x} and {destination:#010x}, because QACR0 and QACR1 differ"
            );
            self.broke(Rule::StoreQueue, detail);
        } else if matches!(destination >> 26, 2 | 6 | 7) {
            let detail =
                format_args!("QACR{number} sent a store queue to {destination:#010x}, where there is no memory");
            self.broke(Rule::StoreQueue, detail);
        }
    }
}
