//! Sound between the simulator, which makes it in bursts, and a device, which has a clock of its own.

use dc_sim::SOUND_RATE;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The frames that a device asks for at a time.
pub(super) const PERIOD: usize = SOUND_RATE as usize / 100;
/// Playing waits for this much, so that a slow host gives a few long gaps and no crackle.
const ENOUGH: usize = 5 * PERIOD;
/// With more than this, the sound would trail the picture.
const TOO_MUCH: usize = 20 * PERIOD;

#[derive(Default)]
pub(super) struct Queue(Mutex<State>);

#[derive(Default)]
struct State {
    frames: VecDeque<[i16; 2]>,
    is_flowing: bool,
}

impl Queue {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn push(&self, frames: &[[i16; 2]]) {
        let mut state = self.state();
        state.frames.extend(frames);
        let len = state.frames.len();
        if len > TOO_MUCH {
            state.frames.drain(..len - ENOUGH);
        }
    }

    /// The next period, which is silence where there is nothing to play.
    pub(super) fn pop(&self) -> [[i16; 2]; PERIOD] {
        let mut state = self.state();
        state.is_flowing = state.frames.len() >= if state.is_flowing { PERIOD } else { ENOUGH };
        if state.is_flowing { [(); _].map(|()| state.frames.pop_front().unwrap_or_default()) } else { [[0; 2]; _] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn playing_waits_for_a_reserve_and_a_backlog_is_dropped() {
        let queue = Queue::default();
        queue.push(&[[1; 2]; ENOUGH - 1]);
        assert_eq!(queue.pop(), [[0; 2]; PERIOD]);
        queue.push(&[[1; 2]]);
        assert_eq!([(); 6].map(|()| queue.pop()[0][0]), [1, 1, 1, 1, 1, 0]);
        queue.push(&[[2; 2]; TOO_MUCH]);
        queue.push(&[[3; 2]; ENOUGH]);
        assert_eq!(queue.pop(), [[3; 2]; PERIOD]);
    }
}
