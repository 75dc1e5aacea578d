//! Audio tracks from WAV files, converted to the CD's 16-bit stereo at 44.1 kHz as they are written.

use std::collections::VecDeque;
use std::f64::consts::PI;
use std::fs::File;
use std::io::BufReader;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use hound::{SampleFormat, WavReader, WavSpec};

use crate::error::{Error, Result};
use crate::files;
use crate::sector::RAW;

const RATE: u64 = 44_100;
const FRAMES_PER_SECTOR: u64 = RAW as u64 / 4;
const SOURCE_RATES: RangeInclusive<u32> = 4_000..=384_000;
const CURE: &str = "convert it with `ffmpeg -i FILE -ar 44100 -ac 2 song.wav`";

type Frame = [f32; 2];

/// A WAV file whose header has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Song {
    pub(crate) path: PathBuf,
    spec: WavSpec,
    source_frames: u32,
}

fn open(path: &Path) -> Result<(WavReader<BufReader<File>>, u64)> {
    let (file, length) = files::open(path)?;
    Ok((WavReader::new(BufReader::new(file)).map_err(|cause| unreadable(path, &cause))?, length))
}

fn unreadable(path: &Path, cause: &hound::Error) -> Error {
    Error::at(path, format!("is not a whole PCM or floating-point WAV file ({cause}); {CURE}"))
}

impl Song {
    pub(crate) fn from_wav(path: &Path) -> Result<Self> {
        let (reader, length) = open(path)?;
        let spec = reader.spec();
        let WavSpec { channels, sample_rate, bits_per_sample, .. } = spec;
        let fault = if channels > 2 {
            format!("has {channels} channels, and a CD has two; {CURE}")
        } else if !SOURCE_RATES.contains(&sample_rate) {
            format!("has a rate of {sample_rate} Hz, outside 4 to 384 kHz; {CURE}")
        } else if !matches!(bits_per_sample, 8 | 16 | 24 | 32) {
            format!("has samples of {bits_per_sample} bits, not 8, 16, 24 or 32; {CURE}")
        } else if reader.duration() == 0 {
            "has no sound in it".into()
        } else if u64::from(reader.len()) * u64::from(bits_per_sample / 8) > length {
            "is shorter than its header says; copy or export it again".into()
        } else {
            return Ok(Self { path: path.to_owned(), spec, source_frames: reader.duration() });
        };
        Err(Error::at(path, fault))
    }

    fn frames(&self) -> u64 {
        (u64::from(self.source_frames) * RATE).div_ceil(self.spec.sample_rate.into())
    }

    pub(crate) fn sectors(&self) -> u64 {
        self.frames().div_ceil(FRAMES_PER_SECTOR)
    }

    /// Gives each sector to `put`. Silence fills the last.
    pub(crate) fn write(&self, put: &mut dyn FnMut(&[u8; RAW]) -> Result<()>) -> Result<()> {
        let (mut reader, _) = open(&self.path)?;
        if (reader.spec(), reader.duration()) != (self.spec, self.source_frames) {
            return Err(Error::at(&self.path, "changed while the disc was being built; build it again"));
        }
        let full_scale = (1_u64 << (self.spec.bits_per_sample - 1)) as f32;
        let mut samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match self.spec.sample_format {
            SampleFormat::Float => Box::new(reader.samples()),
            SampleFormat::Int => Box::new(reader.samples::<i32>().map(|sample| Ok(sample? as f32 / full_scale))),
        };
        let mut next_sample = || samples.next().unwrap_or(Ok(0.0)).map_err(|cause| unreadable(&self.path, &cause));
        let mut next_frame = || {
            let left = next_sample()?;
            Ok([left, if self.spec.channels == 2 { next_sample()? } else { left }])
        };
        let rate = u64::from(self.spec.sample_rate);
        let mut resampler = (rate != RATE).then(|| Resampler::new(rate));
        for first in (0..self.frames()).step_by(FRAMES_PER_SECTOR as usize) {
            let mut sector = [0; RAW];
            for (index, bytes) in (first..self.frames()).zip(sector.as_chunks_mut::<4>().0) {
                let frame = match &mut resampler {
                    Some(resampler) => resampler.frame(index, &mut next_frame)?,
                    None => next_frame()?,
                };
                bytes.copy_from_slice(
                    frame.map(|sample| ((sample * 32768.0).round() as i16).to_le_bytes()).as_flattened(),
                );
            }
            put(&sector)?;
        }
        Ok(())
    }
}

/// A windowed sinc filter, tabulated for the fractions of a sample that the two rates give.
struct Resampler {
    rate: u64,
    /// A row of taps for each fraction.
    table: Vec<Vec<f32>>,
    window: VecDeque<Frame>,
    frames_read: u64,
}

impl Resampler {
    /// Exact for the usual rates, which share a factor of 25 or more with the CD's.
    const FRACTIONS: u64 = RATE / 25;
    const ZERO_CROSSINGS: f64 = 32.0;

    fn new(rate: u64) -> Self {
        let cutoff = 0.95 * (RATE as f64 / rate as f64).min(1.0);
        let reach = (Self::ZERO_CROSSINGS / cutoff).ceil();
        let weight = |distance: f64| {
            let (angle, turn) = (PI * cutoff * distance, PI * distance / reach);
            let blackman = 0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos();
            (cutoff * blackman * if angle == 0.0 { 1.0 } else { angle.sin() / angle }) as f32
        };
        let row = |fraction: u64| {
            let centre = reach - 1.0 + fraction as f64 / Self::FRACTIONS as f64;
            (0..2 * reach as u32).map(|tap| weight(f64::from(tap) - centre)).collect()
        };
        let window = vec![[0.0; 2]; 2 * reach as usize].into();
        Self { rate, table: (0..Self::FRACTIONS).map(row).collect(), window, frames_read: 0 }
    }

    /// Frames must be asked for in order.
    fn frame(&mut self, index: u64, next: &mut dyn FnMut() -> Result<Frame>) -> Result<Frame> {
        let (whole, part) = (index * self.rate / RATE, index * self.rate % RATE);
        while self.frames_read <= whole + self.window.len() as u64 / 2 {
            self.window.pop_front();
            self.window.push_back(next()?);
            self.frames_read += 1;
        }
        let taps = self.table[(part * Self::FRACTIONS / RATE) as usize].iter().zip(&self.window);
        Ok(taps.fold([0.0; 2], |sum, (weight, frame)| [sum[0] + weight * frame[0], sum[1] + weight * frame[1]]))
    }
}
