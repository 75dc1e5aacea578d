//! Where the simulator's sound goes: to the speakers while there is a window, and to a WAV file on request.

#[cfg_attr(target_os = "linux", path = "alsa.rs")]
mod device;
mod queue;
mod wav;

use anyhow::Result;
use queue::Queue;
use std::path::Path;
use std::sync::Arc;
use wav::Recording;

pub(super) struct Outputs {
    speakers: Option<Arc<Queue>>,
    recording: Option<Recording>,
}

impl Outputs {
    pub(super) fn open(wav: Option<&Path>, is_audible: bool) -> Result<Self> {
        let recording = wav.map(Recording::create).transpose()?;
        let speakers = is_audible.then(Arc::<Queue>::default);
        if let Some(queue) = speakers.as_ref().map(Arc::downgrade) {
            // A device that is missing, or slow to answer, must not hold the run up.
            std::thread::spawn(move || device::play(queue));
        }
        Ok(Self { speakers, recording })
    }

    /// Passes on the sound since the last call.
    pub(super) fn listen(&mut self, machine: &mut dc_sim::Machine) -> Result<()> {
        if self.speakers.is_none() && self.recording.is_none() {
            return Ok(());
        }
        let frames = machine.take_sound();
        if let Some(speakers) = &self.speakers {
            speakers.push(&frames);
        }
        self.recording.as_mut().map_or(Ok(()), |recording| recording.write(&frames))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.recording.map_or(Ok(()), Recording::finish)
    }
}
