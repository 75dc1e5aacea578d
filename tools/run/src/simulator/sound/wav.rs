//! A WAV file that appears only once it is complete.

use anyhow::{Context, Result, ensure};
use dc_output::Partial;
use dc_sim::SOUND_RATE;
use hound::{SampleFormat, WavSpec, WavWriter};
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

/// A WAV file's sizes have 32 bits.
const MOST_FRAMES: u32 = 6 * 3600 * SOUND_RATE;

pub(super) struct Recording {
    writer: WavWriter<BufWriter<File>>,
    partial: Partial,
    path: PathBuf,
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Recording {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let mut partial = Partial::create(path).with_context(|| failure(path))?;
        let file = partial.file().try_clone().with_context(|| failure(path))?;
        let spec =
            WavSpec { channels: 2, sample_rate: SOUND_RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let writer = WavWriter::new(BufWriter::new(file), spec).with_context(|| failure(path))?;
        Ok(Self { writer, partial, path: path.into() })
    }

    pub(super) fn write(&mut self, frames: &[[i16; 2]]) -> Result<()> {
        let frames = &frames[..frames.len().min((MOST_FRAMES - self.writer.duration()) as usize)];
        let mut samples = self.writer.get_i16_writer(2 * frames.len() as u32);
        frames.as_flattened().iter().for_each(|&sample| samples.write_sample(sample));
        samples.flush().with_context(|| failure(&self.path))
    }

    pub(super) fn finish(self) -> Result<()> {
        let is_whole = self.writer.duration() < MOST_FRAMES;
        self.writer.finalize().with_context(|| failure(&self.path))?;
        self.partial.finish().with_context(|| failure(&self.path))?;
        ensure!(is_whole, "{} holds only the first six hours, which is the limit", self.path.display());
        Ok(())
    }
}
