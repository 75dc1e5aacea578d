//! Hands the input script's actions to the devices, each in its frame.

use super::{Action, Devices, InputError, InputScript, Report};

impl Devices {
    /// Does what `line` says, now or as many frames from now as it asks.
    pub fn act(&mut self, line: &str) -> Result<(), InputError> {
        for mut event in InputScript::parse_line(line)?.into_events() {
            event.frame = event.frame.saturating_add(self.frames());
            self.script.insert(self.script.partition_point(|other| other.frame <= event.frame), event);
        }
        self.follow_script();
        self.schedule();
        Ok(())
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
