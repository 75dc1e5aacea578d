//! Mixes looping voices at their own pitches into 16-bit stereo, with linear interpolation.

use crate::{Kernel, Random, checksum};

const VOICES: usize = 12;
const WAVE: usize = 1500;
const FRAMES: usize = 512;
const FRACTION: u32 = 12;

#[repr(C)]
struct Voice {
    position: u32,
    step: u32,
    left: i32,
    right: i32,
}

#[repr(C)]
pub struct State {
    wave_len: usize,
    frames: usize,
    voices: [Voice; VOICES],
    sums: [[i32; 2]; FRAMES],
    output: [[i16; 2]; FRAMES],
    wave: [i16; WAVE],
}

fn add_voice(voice: &mut Voice, wave: &[i16], sums: &mut [[i32; 2]]) {
    let end = (wave.len() as u32 - 1) << FRACTION;
    for [left, right] in sums {
        let index = (voice.position >> FRACTION) as usize;
        let part = (voice.position % (1 << FRACTION)) as i32;
        let (here, next) = (i32::from(wave[index]), i32::from(wave[index + 1]));
        let sample = here + (((next - here) * part) >> FRACTION);
        *left += sample * voice.left;
        *right += sample * voice.right;
        voice.position += voice.step;
        if voice.position >= end {
            voice.position -= end;
        }
    }
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let voices = core::array::from_fn(|_| Voice {
            position: random.below(1000) << FRACTION,
            step: 2000 + random.below(8000),
            left: random.below(128) as i32,
            right: random.below(128) as i32,
        });
        let wave = core::array::from_fn(|_| random.word() as i16);
        Self { wave_len: WAVE, frames: FRAMES, voices, sums: [[0; 2]; FRAMES], output: [[0; 2]; FRAMES], wave }
    }

    #[inline(never)]
    fn run(&mut self) {
        let sums = &mut self.sums[..self.frames];
        for voice in &mut self.voices {
            add_voice(voice, &self.wave[..self.wave_len], sums);
        }
        for (output, sum) in self.output.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            *output = (sum >> 8).clamp(-32768, 32767) as i16;
        }
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.output.as_flattened().iter().map(|&sample| sample as u32))
    }
}
