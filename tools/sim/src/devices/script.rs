//! Hands the input script's actions to the devices, each in its frame.

use super::{Action, Devices, InputEvent, InputScript, Report};
use crate::Error;

impl Devices {
    /// Does what `line` says, now or as many frames from now as it asks.
    pub fn act(&mut self, line: &str) -> Result<(), Error> {
        self.play_from_now(InputScript::parse_line(line)?.into_events());
        Ok(())
    }

    /// Takes a byte that the program printed, which may complete a cue.
    pub fn hear(&mut self, byte: u8) {
        if let Some(cue) = self.cues.hear(byte) {
            self.begin_cue(cue);
        }
    }

    pub(super) fn begin_cue(&mut self, cue: usize) {
        let events = self.uncued.drain(..self.uncued.partition_point(|event| event.cue == cue)).collect();
        self.play_from_now(events);
    }

    fn play_from_now(&mut self, events: Vec<InputEvent>) {
        for mut event in events {
            event.frame = event.frame.saturating_add(self.frames());
            self.script.insert(self.script.partition_point(|other| other.frame <= event.frame), event);
        }
        self.follow_script();
        self.schedule();
    }

    /// Does everything that is due.
    pub(super) fn follow_script(&mut self) {
        let frame = self.frames();
        self.maple.begin_frame(frame, self.signals.now);
        while let Some(event) = self.script.pop_front_if(|event| event.frame <= frame) {
            self.perform(event.action);
        }
    }

    fn perform(&mut self, action: Action) {
        let signals = &mut self.signals;
        match action {
            Action::Sound(action) => self.g2.apply(action),
            Action::Serial(action) => self.serial_actions.push(action),
            Action::Disc(action) => self.gdrom.apply(action, signals),
            Action::Port(port, action) => {
                signals.reports.extend(self.maple.apply(port, action).err().map(Report::Failed));
            }
        }
    }
}
