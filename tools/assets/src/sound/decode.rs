//! Reads WAV, Ogg Vorbis, FLAC and MP3, whatever the file is called.

use std::io::{Cursor, ErrorKind};
use std::ops::{Range, RangeInclusive};

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType, probe::Hint};
use symphonia::core::io::MediaSourceStream;

use super::{Audio, MAX_FRAMES, wav};

const RATES: RangeInclusive<u32> = 1000..=768_000;
const MAX_CHANNELS: usize = 8;
/// Encoders disagree on whether their header and their padding count.
const MP3_SLACK: u64 = 3 * 1152;
const CUT_SHORT: &str = "the file is cut short; save it again";

fn explain(error: Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        Error::Unsupported(what) => format!("cannot read this sound ({what}); save it as WAV, Ogg Vorbis, FLAC or MP3"),
        other => format!("the sound is damaged ({other}); save it again"),
    }
}

/// Also gives the name of the samples' coding, such as `pcm_s16le`.
pub fn decode(mut file: Vec<u8>) -> Result<(Audio, &'static str), String> {
    wav::fill_in_lengths(&mut file);
    let (sampler_loop, counts_mp3_frames) = (wav::read_loop(&file), counts_mp3_frames(&file));
    let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    let probed = symphonia::default::get_probe().probe(&Hint::new(), source, Default::default(), Default::default());
    let mut reader = probed.map_err(explain)?;
    let looped = sampler_loop.or_else(|| tagged_loop(&mut *reader));
    let track = reader.default_track(TrackType::Audio);
    let (track, parameters) = track
        .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        .ok_or("it holds no sound that can be read; save it as WAV, Ogg Vorbis, FLAC or MP3")?;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(explain)?;
    // An MP3's length is a guess unless a header counts it, and its first frames may lean on data that was cut off.
    let (id, is_mp3) = (track.id, parameters.codec == CODEC_ID_MP3);
    let promised = match is_mp3 {
        true => track.num_frames.filter(|_| counts_mp3_frames).map(|frames| frames.saturating_sub(MP3_SLACK)),
        false => track.num_frames,
    };

    let (mut audio, mut planes) = (Audio { rate: 0, channels: Vec::new(), looped }, Vec::<Vec<f32>>::new());
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Error::IoError(_)) if is_mp3 => break,
            Err(Error::ResetRequired) => return Err("it is several sounds chained together; save it as one".into()),
            Err(error) => return Err(explain(error)),
        };
        let decoded = match decoder.decode(&packet) {
            Err(Error::DecodeError(_)) if is_mp3 && audio.channels.is_empty() => continue,
            other => other.map_err(explain)?,
        };
        decoded.copy_to_vecs_planar(&mut planes);
        append(&mut audio, decoded.spec().rate(), &planes)?;
    }
    if audio.channels.first().is_none_or(Vec::is_empty) {
        return Err("it holds no samples; save it again".into());
    }
    if promised.is_some_and(|frames| frames > audio.frames() as u64) {
        return Err(CUT_SHORT.into());
    }
    if let Some(looped) = &mut audio.looped
        && looped.end > audio.channels[0].len()
    {
        // A tag may give no end, and many editors write one past it.
        looped.end = audio.channels[0].len();
    }
    Ok((audio, decoder.codec_info().short_name))
}

/// Whether the first frame, after any ID3 tag, is the header in which most encoders count the frames.
fn counts_mp3_frames(file: &[u8]) -> bool {
    let tag_len = match *file {
        [b'I', b'D', b'3', _, _, _, a, b, c, d, ..] => {
            10 + [a, b, c, d].into_iter().fold(0, |len, digit| len << 7 | usize::from(digit))
        }
        _ => 0,
    };
    let first_frame = file.get(tag_len..).unwrap_or_default();
    first_frame.windows(4).take(40).any(|word| matches!(word, b"Xing" | b"Info" | b"VBRI"))
}

fn append(audio: &mut Audio, rate: u32, planes: &[Vec<f32>]) -> Result<(), String> {
    if audio.channels.is_empty() {
        (audio.rate, audio.channels) = (rate, vec![Vec::new(); planes.len()]);
    }
    if !RATES.contains(&rate) || !(1..=MAX_CHANNELS).contains(&planes.len()) {
        let count = planes.len();
        return Err(format!("it has {count} channels at {rate} Hz; save it with 1 to 8, at 1,000 to 768,000 Hz"));
    }
    if (rate, planes.len()) != (audio.rate, audio.channels.len()) {
        return Err("its rate or its channels change midway; save it again".into());
    }
    if (audio.frames() + planes[0].len()) * planes.len().max(2) > 2 * MAX_FRAMES {
        return Err("it is longer than the limit, which is 25 minutes of stereo at 44,100 Hz; split it".into());
    }
    for (channel, plane) in audio.channels.iter_mut().zip(planes) {
        channel.extend(plane.iter().map(|&sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }));
    }
    Ok(())
}

/// `LOOPSTART`, with `LOOPLENGTH` or `LOOPEND`, in frames.
fn tagged_loop(reader: &mut dyn FormatReader) -> Option<Range<usize>> {
    let mut metadata = reader.metadata();
    let revision = metadata.skip_to_latest()?;
    let number = |key: &str| {
        let mut tags =
            revision.media.tags.iter().chain(revision.per_track.iter().flat_map(|track| &track.metadata.tags));
        let tag = tags.find(|tag| tag.raw.key.replace('_', "").eq_ignore_ascii_case(key))?;
        tag.raw.value.to_string().trim().parse::<usize>().ok()
    };
    let start = number("LOOPSTART")?;
    Some(start..number("LOOPLENGTH").map(|len| start.saturating_add(len)).or(number("LOOPEND")).unwrap_or(usize::MAX))
}
