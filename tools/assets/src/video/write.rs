//! Encodes a film, a frame at a time.

use dc_formats::sound::adpcm::State;
use dc_formats::video::{Encoder, HEADER_LEN, Header, MAX_SECONDS, Packet, Picture};

use super::rate::Bucket;
use super::recipe::{Recipe, TOO_LONG};
use super::{Attempt, Film};
use crate::sound::adpcm::encode_from;

/// It lasts until both the pictures and the sound have ended.
pub fn write(recipe: &Recipe, film: &mut dyn Film) -> Attempt<Vec<u8>> {
    let (header, mut file, mut starts) = (recipe.header, vec![0; HEADER_LEN], vec![HEADER_LEN]);
    let mut source = film.next_picture()?.ok_or("it has no pictures")?;
    let (mut pictures, mut decoders) = (Pictures::new(&header), [State::START; 2]);
    let (mut frames, mut has_picture) = (0, true);
    loop {
        let samples = 2 * header.side_len(frames);
        let mut sound = film.next_sound(samples)?;
        if !has_picture && sound.first().is_none_or(|side| side.len() < samples) {
            break;
        } else if frames == header.frame_at(MAX_SECONDS * 1_000_000) {
            return Err(TOO_LONG.into());
        }
        sound.iter_mut().for_each(|side| side.resize(samples, 0));
        let codes: Vec<_> = sound.iter().zip(decoders).map(|(side, decoder)| encode_from(decoder, side)).collect();
        let sound: Vec<_> = decoders.into_iter().zip(codes.iter().map(Vec::as_slice)).collect();
        let (picture, is_key) = pictures.encode(&source);
        Packet::write(&mut file, frames, &sound, is_key, &picture);
        decoders.iter_mut().zip(&codes).for_each(|(decoder, codes)| *decoder = decoder.after_all(codes));
        starts.push(file.len());
        frames += 1;

        let next = film.next_picture()?;
        has_picture = next.is_some();
        if let Some(next) = next.filter(|next| *next != source) {
            (source, pictures.is_settled) = (next, false);
        }
    }
    let second = header.frames_in_second().min(frames) as usize;
    let peak_rate = starts.windows(second + 1).map(|starts| starts[second] - starts[0]).max().unwrap_or(0) as u32;
    let header = Header { frames, peak_rate, file_len: file.len() as u32, ..header };
    file[..HEADER_LEN].copy_from_slice(&header.to_bytes().map_err(|cause| cause.to_string())?);
    Ok(file)
}

struct Pictures {
    encoder: Encoder,
    bucket: Bucket,
    /// A key frame in each second is where a player that is late, or has lost a packet, joins in again.
    key_interval: u32,
    since_key: u32,
    /// The source is the same as when coding it last changed nothing.
    is_settled: bool,
}

impl Pictures {
    fn new(header: &Header) -> Self {
        let (encoder, bucket, key_interval) = (Encoder::default(), Bucket::new(header), header.frames_in_second());
        Self { encoder, bucket, key_interval, since_key: key_interval, is_settled: false }
    }

    /// A picture that has no room is left out, and the one before stays.
    fn encode(&mut self, source: &Picture) -> (Vec<u8>, bool) {
        let (wants_key, first_step) = (self.since_key >= self.key_interval, self.bucket.step());
        let is_needed = wants_key || !self.is_settled;
        let coded = is_needed.then(|| self.encoder.encode(source, wants_key, first_step, self.bucket.room())).flatten();
        let is_key = wants_key && coded.is_some();
        let (picture, step) = coded.unwrap_or((Vec::new(), first_step));
        self.bucket.add(picture.len(), step, wants_key);
        self.is_settled = picture.is_empty() && (step, self.bucket.step()) == (first_step, first_step);
        self.since_key = if is_key { 1 } else { self.since_key + 1 };
        (picture, is_key)
    }
}
