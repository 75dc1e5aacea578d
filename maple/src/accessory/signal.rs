//! A motor or a beeper: something that is switched on, and must be switched off again.

use dc_hal::time::{Duration, Instant};

use crate::frame::Word;

/// A rumble pack stops by itself after five seconds, unless it is told again.
const REMINDER: Duration = Duration::from_secs(2);
const LONGEST: Duration = Duration::from_secs(24 * 3600);
const ATTEMPTS: u8 = 5;

/// Only changes are sent, because each command can make the controller miss its turn.
pub struct Signal {
    off: Word,
    wanted: Option<(Word, Instant)>,
    sent: Option<(Word, Instant)>,
    /// How often `sent` is still to be sent, unless it is acknowledged.
    repeats: u8,
}

impl Signal {
    pub fn new(off: Word) -> Self {
        Self { off, wanted: None, sent: None, repeats: 0 }
    }

    pub fn start(&mut self, value: Word, duration: Duration) {
        self.wanted = Some((value, Instant::now() + duration.min(LONGEST)));
    }

    pub fn stop(&mut self) {
        self.wanted = None;
    }

    /// What must be sent now, if anything.
    pub fn next(&mut self, now: Instant) -> Option<Word> {
        let value = self.wanted.filter(|&(_, until)| now < until).map_or(self.off, |(value, _)| value);
        let (sent, at) = self.sent.unwrap_or((self.off, now));
        if value != sent || value != self.off && now > at + REMINDER {
            self.repeats = ATTEMPTS;
        }
        self.repeats = self.repeats.checked_sub(1)?;
        self.sent = Some((value, now));
        Some(value)
    }

    pub fn acknowledge(&mut self) {
        self.repeats = 0;
    }
}
