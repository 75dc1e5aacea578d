//! Gives a sound the channels, the rate and the loop that the console can play.

use dc_formats::sound::{Encoding, MAX_EFFECT_FRAMES, RATES};
use rubato::audioadapter_buffers::direct::SequentialSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType, WindowFunction};

use super::{Audio, MAX_FRAMES};

/// How far a loop is moved on into its own repeat, so that what comes before its start is the same on every pass.
/// The resampler reaches this far, and the ADPCM decoder has caught up with the wave by then.
const RUN_UP: usize = 64;
/// A stream's loop is repeated to this length, so that the encoder has room to join it.
const SHORTEST_STREAM_LOOP: usize = 4096;
/// An ADPCM stream's loop must be whole bytes. An odd one is doubled up to this length, and beyond it loses a frame.
const LONGEST_DOUBLED_LOOP: usize = 1 << 17;

/// Leaves one channel or two. Unless `mono` says otherwise, two that are the same become one.
pub fn mix_down(audio: &mut Audio, mono: Option<bool>) {
    let count = audio.channels.len();
    if count > 2 {
        // In WAV's order: the front pair, the centre, the bass, and further pairs.
        let centre = (count != 4).then_some(2);
        let surround = [0, 0, 0, 3, 2, 3, 4, 5, 4][count];
        let weights = |side: usize| {
            let is_used = move |at| Some(at) == centre || (at >= surround && (at - surround) % 2 == side);
            (0..count)
                .map(move |at| if at == side { 1.0 } else { f32::from(is_used(at)) * std::f32::consts::FRAC_1_SQRT_2 })
        };
        audio.channels = [0, 1].map(|side| blend(audio, &weights(side).collect::<Vec<_>>())).into();
    }
    if audio.channels.len() == 2 && mono.unwrap_or_else(|| audio.channels[0] == audio.channels[1]) {
        audio.channels = vec![blend(audio, &[1.0; 2])];
    }
}

fn blend(audio: &Audio, weights: &[f32]) -> Vec<f32> {
    let total: f32 = weights.iter().sum();
    let frame =
        |at: usize| audio.channels.iter().zip(weights).map(|(channel, weight)| channel[at] * weight).sum::<f32>();
    (0..audio.frames()).map(|at| frame(at) / total).collect()
}

/// What [`fit`] does.
struct Plan {
    ratio: f64,
    loop_start: Option<usize>,
    frames: usize,
}

impl Plan {
    fn new(audio: &Audio, rate: u32, encoding: Encoding) -> Self {
        let ratio = f64::from(rate) / f64::from(audio.rate);
        let scale = |frames: usize, ratio: f64| (frames as f64 * ratio).round() as usize;
        let Some(looped) = &audio.looped else {
            return Self { ratio, loop_start: None, frames: scale(audio.frames(), ratio).max(1) };
        };
        // The rate gives way a little, so that the loop is still a whole number of frames.
        let len = ((looped.len() as f64 * ratio + 1e-6) as usize).max(1);
        let ratio = len as f64 / looped.len() as f64;
        let needs_run_up = rate != audio.rate || (encoding == Encoding::Adpcm && looped.start < RUN_UP);
        let start = scale(looped.start, ratio) + if needs_run_up { RUN_UP } else { 0 };
        Self { ratio, loop_start: Some(start), frames: start + len }
    }
}

/// How long the sound would be as an effect.
pub fn effect_frames(audio: &Audio, rate: u32, encoding: Encoding) -> usize {
    Plan::new(audio, rate, encoding).frames
}

/// The highest rate at which the sound is sure to be short enough for an effect.
pub fn highest_effect_rate(audio: &Audio) -> u32 {
    let (frames, spare) = audio.looped.as_ref().map_or((audio.frames(), 0), |looped| (looped.end, RUN_UP as u64 + 1));
    ((u64::from(MAX_EFFECT_FRAMES) - spare) * u64::from(audio.rate) / frames as u64).min(u32::MAX.into()) as u32
}

/// Resamples to about `rate`. A sound that loops then ends where its loop does.
pub fn fit(audio: Audio, rate: u32, encoding: Encoding, is_stream: bool) -> Result<Audio, String> {
    let Plan { ratio, mut loop_start, mut frames } = Plan::new(&audio, rate, encoding);
    if frames > MAX_FRAMES {
        return Err(format!("at {rate} Hz it would be over the limit of 67,108,864 frames; set a lower `rate`"));
    }
    if let Some(start) = loop_start.as_mut().filter(|_| is_stream && encoding == Encoding::Adpcm) {
        let len = frames - *start;
        let len =
            if len < LONGEST_DOUBLED_LOOP { SHORTEST_STREAM_LOOP.next_multiple_of(len << (len % 2)) } else { len & !1 };
        *start = start.next_multiple_of(2);
        frames = *start + len;
    }
    let needed = ((frames + 2 * RUN_UP) as f64 / ratio) as usize + 2 * RUN_UP;
    let channels = audio.channels.into_iter().map(|mut samples| {
        if let Some(looped) = &audio.looped {
            samples.truncate(looped.end);
            (looped.end..needed).for_each(|at| samples.push(samples[at - looped.len()]));
        }
        let mut samples = if ratio == 1.0 { samples } else { resample(&samples, ratio)? };
        samples.resize(frames, 0.0);
        Ok(samples)
    });
    Ok(Audio {
        channels: channels.collect::<Result<_, String>>()?,
        rate: ((f64::from(audio.rate) * ratio).round() as u32).clamp(*RATES.start(), *RATES.end()),
        looped: loop_start.map(|start| start..frames),
    })
}

fn resample(samples: &[f32], ratio: f64) -> Result<Vec<f32>, String> {
    let parameters = SincInterpolationParameters {
        // As long in time at the lower of the two rates, and so as steep.
        sinc_len: ((2 * RUN_UP) as f64 / ratio.clamp(0.02, 1.0)) as usize,
        f_cutoff: None,
        interpolation: SincInterpolationType::Linear,
        oversampling_factor: 256,
        window: WindowFunction::BlackmanHarris2,
    };
    let failed = |cause: &dyn std::fmt::Display| format!("cannot resample it ({cause}); set another `rate`");
    let mut resampler =
        Async::<f32>::new_sinc(ratio, 1.0, &parameters, 1024, 1, FixedAsync::Input).map_err(|cause| failed(&cause))?;
    let input = SequentialSlice::new(samples, 1, samples.len()).map_err(|cause| failed(&cause))?;
    Ok(resampler.process_all(&input, samples.len(), None).map_err(|cause| failed(&cause))?.take_data())
}
