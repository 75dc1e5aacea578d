//! The parts of WAV that the decoder lacks: writing, unknown lengths, and a sampler's loop.

use std::ops::Range;

use dc_formats::sound::Encoding;

use super::Audio;

const PCM: u32 = 1;
const YAMAHA_ADPCM: u32 = 0x20;
const MIDDLE_C: u32 = 60;

fn word(bytes: &[u8], index: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.as_chunks().0.get(index)?) as usize)
}

/// The file from the start of a chunk onwards.
fn find_chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    let mut chunks = file.strip_prefix(b"RIFF")?.get(8..)?;
    while !chunks.starts_with(name) {
        chunks = chunks.get(8 + word(chunks, 1)?.next_multiple_of(2)..)?;
    }
    Some(chunks)
}

/// A program that writes to a pipe cannot go back to its header, and leaves all ones for both lengths.
pub fn fill_in_lengths(file: &mut [u8]) {
    let Some(data) = find_chunk(file, b"data").map(|rest| file.len() - rest.len()) else { return };
    if [0, data].iter().all(|&chunk| word(&file[chunk..], 1) == Some(u32::MAX as usize)) {
        for chunk in [0, data] {
            let len = (file.len() - chunk - 8) as u32;
            file[chunk + 4..][..4].copy_from_slice(&len.to_le_bytes());
        }
    }
}

/// The first loop of the `smpl` chunk, whose end is its last frame.
pub fn read_loop(file: &[u8]) -> Option<Range<usize>> {
    let chunks = find_chunk(file, b"smpl")?;
    let sampler = chunks.get(8..)?.get(..word(chunks, 1)?)?;
    (word(sampler, 7)? > 0).then_some(word(sampler, 11)?..word(sampler, 12)? + 1)
}

/// `channels` are the samples of `audio` as the console holds them.
pub fn write(audio: &Audio, encoding: Encoding, channels: &[Vec<u8>]) -> Vec<u8> {
    let frames = 0..audio.frames();
    let (tag, bits, data): (_, _, Vec<u8>) = match encoding {
        Encoding::Pcm16 => (
            PCM,
            16,
            frames.flat_map(|at| channels.iter().flat_map(move |side| &side[2 * at..][..2])).copied().collect(),
        ),
        Encoding::Pcm8 => (PCM, 8, frames.flat_map(|at| channels.iter().map(move |side| side[at] ^ 0x80)).collect()),
        Encoding::Adpcm => {
            let codes = frames.flat_map(|at| channels.iter().map(move |side| side[at / 2] >> (at % 2 * 4) & 15));
            (YAMAHA_ADPCM, 4, super::adpcm::pack(&codes.collect::<Vec<_>>()))
        }
    };
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let (count, rate) = (channels.len() as u32, audio.rate);
    let format = words(&[tag | count << 16, rate, rate * count * bits / 8, (count * bits).div_ceil(8) | bits << 16]);
    let mut body = [b"WAVE".to_vec(), chunk(b"fmt ", &format), chunk(b"data", &data)].concat();
    if let Some(looped) = audio.looped.as_ref().filter(|looped| !looped.is_empty()) {
        let [first, last] = [looped.start, looped.end - 1].map(|frame| frame as u32);
        body.extend(chunk(
            b"smpl",
            &words(&[0, 0, 1_000_000_000 / rate, MIDDLE_C, 0, 0, 0, 1, 0, 0, 0, first, last, 0, 0]),
        ));
    }
    chunk(b"RIFF", &body)
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}
