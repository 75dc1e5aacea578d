//! Decides when to say that a case is still running. A busy console second takes several real ones to simulate.

use std::time::Duration;

/// Falls due after ten seconds, and whenever the time has doubled.
pub(super) struct Reminder {
    due: Duration,
}

impl Reminder {
    pub(super) fn new() -> Self {
        Self { due: Duration::from_secs(10) }
    }

    /// The notice, if one is due after `elapsed` of real time.
    pub(super) fn notice(&mut self, name: &str, elapsed: Duration) -> Option<String> {
        let seconds = self.due.as_secs();
        (elapsed >= self.due).then(|| {
            self.due *= 2;
            format!("{name} has been running for over {seconds} seconds")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notices_grow_rarer() {
        let mut reminder = Reminder::new();
        let notices: Vec<_> = (0..60).filter_map(|time| reminder.notice("a", Duration::from_secs(time))).collect();
        assert_eq!(notices, [10, 20, 40].map(|time| format!("a has been running for over {time} seconds")));
    }
}
