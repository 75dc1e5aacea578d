//! The cycle model's answers, remembered. A program meets the same instruction in the same state
//! again and again, so the interpreter pays for one look-up however detailed the model is.

use std::collections::HashMap;

use super::issue::{Progress, State};

const RECENT_BITS: u32 = 15;
/// Everything is forgotten at this many transitions, which take about 100 MB.
const MOST_TRANSITIONS: usize = 1 << 19;

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Transition {
    /// The number of a state, and below it the cause. No cause is zero.
    key: u64,
    next: u32,
    progress: Progress,
}

pub(super) struct Memo {
    /// The number of the present state.
    present: u32,
    /// A direct-mapped cache of `transitions`.
    recent: Box<[Transition; 1 << RECENT_BITS]>,
    transitions: HashMap<u64, Transition>,
    states: Vec<State>,
    numbers: HashMap<State, u32>,
    limit: usize,
}

impl Memo {
    pub(super) fn new() -> Memo {
        Memo::starting_at(State::default(), MOST_TRANSITIONS)
    }

    fn starting_at(state: State, limit: usize) -> Memo {
        let recent = vec![Transition::default(); 1 << RECENT_BITS].try_into();
        Memo {
            present: 0,
            recent: recent.unwrap_or_else(|_| unreachable!("the lengths are the same")),
            transitions: HashMap::new(),
            states: vec![state.clone()],
            numbers: HashMap::from([(state, 0)]),
            limit,
        }
    }

    /// Applies `change` to the present state. Each `cause`, never zero, stands for one change.
    #[inline(always)]
    pub(super) fn step(&mut self, cause: u32, change: impl FnOnce(&mut State) -> Progress) -> Progress {
        let key = self.key(cause);
        let mut transition = &self.recent[slot(key)];
        if transition.key != key {
            transition = self.recall(cause, change);
        }
        let Transition { next, progress, .. } = *transition;
        self.present = next;
        progress
    }

    #[inline(always)]
    fn key(&self, cause: u32) -> u64 {
        u64::from(self.present) << 32 | u64::from(cause)
    }

    #[cold]
    #[inline(never)]
    fn recall(&mut self, cause: u32, change: impl FnOnce(&mut State) -> Progress) -> &Transition {
        if self.transitions.len() == self.limit {
            *self = Memo::starting_at(self.states.swap_remove(self.present as usize), self.limit);
        }
        let key = self.key(cause);
        self.recent[slot(key)] = *self.transitions.entry(key).or_insert_with(|| {
            let mut state = self.states[self.present as usize].clone();
            let progress = change(&mut state);
            let next = *self.numbers.entry(state).or_insert_with_key(|state| {
                self.states.push(state.clone());
                self.states.len() as u32 - 1
            });
            Transition { key, next, progress }
        });
        &self.recent[slot(key)]
    }
}

#[inline(always)]
fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RECENT_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use dc_sh4::Mode;

    use super::*;

    #[test]
    fn remembering_and_forgetting_change_no_answer() {
        let mut random = fastrand::Rng::with_seed(5);
        let any = std::iter::repeat_with(|| random.u16(1..)).filter(|&opcode| dc_sh4::decode(opcode).is_some());
        let opcodes: Vec<_> = any.take(12).collect();
        for limit in [700, MOST_TRANSITIONS] {
            let (mut memo, mut state) = (Memo::starting_at(State::default(), limit), State::default());
            let mut computed = 0;
            for _ in 0..20_000 {
                let opcode = *random.choice(&opcodes).unwrap();
                let inst = dc_sh4::decode(opcode).unwrap();
                let remembered = memo.step(opcode.into(), |state| {
                    computed += 1;
                    state.issue(inst, Mode::SINGLE)
                });
                assert_eq!(remembered, state.issue(inst, Mode::SINGLE));
            }
            assert!(memo.transitions.len() <= limit && (700..20_000).contains(&computed), "{computed}");
        }
    }
}
