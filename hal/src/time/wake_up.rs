//! The one interrupt that ends sleeps, rings alarms and paces the stack's patrol.
//!
//! A request only ever brings it forward and is never withdrawn, so whoever it wakes must check the clock.

use super::Instant;
use super::tmu::Channel;
use crate::interrupt::{self, Mutex};
use core::cell::Cell;

type Hook = Cell<Option<fn()>>;

/// Set by the first alarm, so that other programs do not carry their code.
static RING_ALARMS: Mutex<Hook> = Mutex::new(Cell::new(None));

pub(super) fn start() {
    Channel::WakeUp.start(u32::MAX, 0, on_underflow);
}

/// Has the interrupt come by `deadline`. It comes at least every 344 s.
pub(crate) fn request(deadline: Instant) {
    interrupt::free(|_| {
        let ticks = deadline.0.saturating_sub(Instant::now().0);
        if ticks < Channel::WakeUp.count().into() {
            Channel::WakeUp.set_count(ticks as u32);
        }
    });
}

/// Has the interrupt come at least this often, asked for or not.
pub(crate) fn repeat_every(ticks: u32) {
    Channel::WakeUp.set_reload(ticks);
    Channel::WakeUp.set_count(ticks);
}

pub(super) fn set_alarm_hook(ring: fn()) {
    interrupt::free(|cs| RING_ALARMS.borrow(cs).set(Some(ring)));
}

fn on_underflow() {
    Channel::WakeUp.take_underflow();
    if let Some(ring) = interrupt::free(|cs| RING_ALARMS.borrow(cs).get()) {
        ring();
    }
}
