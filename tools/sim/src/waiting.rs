//! Programs that wait: skipping the time, and catching waits that never end.

use dc_sh4::Op;

use crate::cpu::Freeze;
use crate::onchip::NEVER;
use crate::{CLOCK_HZ, Machine, Rule};

/// Longer than the slowest thing worth waiting for, a drive that spins up.
const WATCHDOG_SECONDS: u64 = 12;
/// Reads further apart than this are not one wait.
const LONGEST_GAP: u64 = CLOCK_HZ / 1000;
const MOST_REGISTERS: usize = 8;

/// The longest loop, in instructions, that is tested for doing nothing.
const LONGEST_IDLE_LOOP: usize = 48;
/// The longest loop, in cycles, that is taken for a wait with a time limit.
const LONGEST_TIMED_LOOP: u64 = 400;
const ROUNDS_BEFORE_SKIPPING: u32 = 4;
/// A skip adds at most this share to the time waited so far, and so to the program's limit.
const SKIP_DIVISOR: u64 = 8;

/// An instruction that keeps reading the same value from a register.
struct Poll {
    pc: u32,
    address: u32,
    value: u32,
    time: u64,
    stable_until: u64,
    /// How many times running the clock was read in between.
    timed_rounds: u32,
}

#[derive(Default)]
pub(crate) struct Waiting {
    polls: Vec<Poll>,
    since: u64,
    last_poll: u64,
    last_clock_read: u64,
    /// How many handlers were running when the wait began. Deeper ones are no part of it.
    depth: usize,
    /// Until when everything read since this was last reset will read the same.
    stable_until: u64,
}

impl Machine {
    /// A program that commands a device is getting somewhere.
    #[inline(always)]
    pub(crate) fn note_device_write(&mut self) {
        self.waiting.stable_until = 0;
        if self.handlers.len() <= self.waiting.depth {
            self.waiting.polls.clear();
        }
    }

    pub(crate) fn note_clock_read(&mut self) {
        (self.waiting.last_clock_read, self.waiting.stable_until) = (self.cycles(), 0);
    }

    pub(crate) fn note_poll(&mut self, address: u32, value: u32, stable_until: u64) {
        let (now, pc, depth) = (self.cycles(), self.cpu.pc, self.handlers.len());
        let waiting = &mut self.waiting;
        waiting.stable_until = waiting.stable_until.min(stable_until);
        let is_waiting = !waiting.polls.is_empty() && now - waiting.last_poll < LONGEST_GAP;
        if is_waiting && depth > waiting.depth {
            return;
        }
        let known = waiting.polls.iter().position(|poll| poll.pc == pc && poll.address == address);
        let is_same = known.map_or(waiting.polls.len() < MOST_REGISTERS, |index| waiting.polls[index].value == value);
        if !is_waiting || !is_same {
            waiting.polls.clear();
            (waiting.since, waiting.depth) = (now, depth);
        }
        waiting.last_poll = now;
        let Some(poll) = known.and_then(|index| waiting.polls.get_mut(index)) else {
            return waiting.polls.push(Poll { pc, address, value, time: now, stable_until, timed_rounds: 0 });
        };
        let previous = std::mem::replace(&mut poll.time, now);
        let is_timed = now - previous < LONGEST_TIMED_LOOP && waiting.last_clock_read > previous;
        poll.timed_rounds = if is_timed { poll.timed_rounds + 1 } else { 0 };
        poll.stable_until = stable_until;
        if poll.timed_rounds > ROUNDS_BEFORE_SKIPPING {
            self.skip_timed_wait(previous);
        }
        let is_console = address >> 16 == 0xFFE8 && self.onchip.scif.awaits_host();
        if now - self.waiting.since > WATCHDOG_SECONDS * CLOCK_HZ && !is_console {
            let detail = format_args!(
                "the register at {address:#010x} has read {value:#x} for {WATCHDOG_SECONDS} seconds, and the program is still polling it"
            );
            self.broke(Rule::UnboundedWait, detail);
        }
    }

    /// Skips rounds of a loop that alternates between unchanging registers and the clock. It may not
    /// be idle in the strict sense, so each skip is short beside the time that it has waited.
    fn skip_timed_wait(&mut self, round_start: u64) {
        let now = self.cycles();
        let polled = self.waiting.polls.iter().filter(|poll| poll.time > round_start);
        let stable_until = polled.fold(NEVER, |time, poll| time.min(poll.stable_until));
        let furthest = now + (now - self.waiting.since) / SKIP_DIVISOR;
        // The value just read is only good while nothing happens.
        self.skip_rounds(now - round_start, stable_until.min(furthest).min(self.next_event()));
    }

    fn skip_rounds(&mut self, period: u64, until: u64) {
        if period == 0 || !self.skips_waits || self.is_counting_events() {
            return;
        }
        let now = self.cycles();
        let cycles = (until.saturating_sub(now) / period).saturating_sub(1) * period;
        self.pipeline.freeze(Freeze::Skipped, cycles);
        let waiting = &mut self.waiting;
        let times = waiting
            .polls
            .iter_mut()
            .map(|poll| &mut poll.time)
            .chain([&mut waiting.last_poll, &mut waiting.last_clock_read]);
        times.filter(|time| **time + period > now).for_each(|time| *time += cycles);
    }

    /// Runs a little further, and if that proves to be a loop that changes nothing, skips its rounds
    /// up to `until`. The program cannot tell.
    pub(crate) fn skip_idle_loop(&mut self, until: u64) {
        let start = self.cpu.clone();
        let effects =
            |machine: &Machine| machine.count_executed(|op| op.stores() || op.is_cache_operation() || op == Op::Ldtlb);
        self.waiting.stable_until = until;
        // The first round settles the pipeline and the caches, and the second is measured.
        if !self.run_round(start.pc, until) || self.cpu != start {
            return;
        }
        let (round_start, effects_before, misses) = (self.cycles(), effects(self), self.misses());
        if self.run_round(start.pc, until)
            && self.cpu == start
            && effects(self) == effects_before
            && self.misses() == misses
        {
            self.skip_rounds(self.cycles() - round_start, self.waiting.stable_until);
        }
    }

    /// Whether the program comes back to `pc` soon and undisturbed.
    fn run_round(&mut self, pc: u32, until: u64) -> bool {
        for _ in 0..LONGEST_IDLE_LOOP {
            if self.needs_attention || self.cycles() >= until {
                break;
            }
            self.interpret(0);
            if self.cpu.pc == pc {
                return !self.needs_attention;
            }
        }
        false
    }
}
