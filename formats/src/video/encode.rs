//! Codes pictures: it predicts and transforms each macroblock once, and then tries coarser steps until the result fits.

use alloc::vec::Vec;

use super::bits::Writer;
use super::decode::GREY;
use super::motion::{Search, difference};
use super::picture::{Block, COLUMNS, Macroblock, ROWS, Words, bytes, plane_of};
use super::transform::{self, ORDER};
use super::{Decoder, MAX_PICTURE_LEN, Picture, predict};

/// Flat levels cost more bits than a vector, so they must be better by this much summed error.
const FLAT_BIAS: u32 = 384;
/// What is added to a size before it is rounded down. Less than a half spends bits where they do most.
const ROUNDING: f32 = 0.3;

#[derive(Clone, Copy)]
enum Guess {
    Moved([i32; 2]),
    Flat([u8; 6]),
}

struct Analysis {
    guess: Guess,
    /// In the order of coding.
    coefficients: [[f32; 64]; 6],
    largest: [f32; 6],
}

/// Codes a video's pictures in turn, each against what a decoder will have made of the one before.
pub struct Encoder {
    shown: Picture,
    scratch: Picture,
    /// Each macroblock's latest vector, in this picture or the last.
    vectors: [[i32; 2]; COLUMNS * ROWS],
    analyses: Vec<Analysis>,
}

impl core::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Encoder").finish_non_exhaustive()
    }
}

impl Default for Encoder {
    fn default() -> Self {
        Self { shown: Picture::default(), scratch: Picture::default(), vectors: [[0; 2]; _], analyses: Vec::new() }
    }
}

impl Encoder {
    /// A key frame always fits in this many bytes.
    pub const MIN_ROOM: usize = 4100;

    /// Codes a picture in at most `room` bytes, and gives them with the step that it took: `step`, or a coarser one.
    ///
    /// A step of 6 is hard to tell from the source, and 255 leaves only the prediction. No bytes mean that nothing has
    /// changed. `None` means that it cannot fit, and leaves the previous picture as the one to build on.
    pub fn encode(&mut self, source: &Picture, is_key: bool, step: u8, room: usize) -> Option<(Vec<u8>, u8)> {
        let (mut step, room) = (step.max(1), room.min(MAX_PICTURE_LEN));
        self.analyses.clear();
        for macroblock in Macroblock::all() {
            let analysis = self.analyse(source.words(), macroblock, is_key, step);
            self.analyses.push(analysis);
        }
        let coded = loop {
            let coded = self.write(is_key, step);
            if coded.len() <= room {
                break coded;
            } else if step == u8::MAX {
                return None;
            }
            step = (usize::from(step) * coded.len() / room.max(1) + 1).max(usize::from(step) * 9 / 8).min(255) as u8;
        };
        if !coded.is_empty() {
            let decoded = Decoder::new(is_key).finish(&coded, self.shown.words(), self.scratch.words_mut());
            decoded.expect("what is written can be read");
            core::mem::swap(&mut self.shown, &mut self.scratch);
        }
        Some((coded, step))
    }

    /// What a decoder has now.
    pub fn shown(&self) -> &Picture {
        &self.shown
    }

    fn analyse(&mut self, source: &Words, macroblock: Macroblock, is_key: bool, step: u8) -> Analysis {
        let (previous, scratch) = (self.shown.words(), self.scratch.words_mut());
        let blocks: [Block; 6] = core::array::from_fn(|index| macroblock.block(index));
        let levels = blocks.map(|block| mean(source, block));
        (0..4).for_each(|index| predict::flat(scratch, blocks[index], levels[index]));
        let mut guess = Guess::Flat(levels);
        if !is_key {
            let flat_error = difference(&bytes(source)[blocks[0].start..], &bytes(scratch)[blocks[0].start..]);
            let at = macroblock.row * COLUMNS + macroblock.column;
            let neighbours = [at.wrapping_sub(1), at.wrapping_sub(COLUMNS), at, at + COLUMNS + 1];
            let guesses = neighbours.map(|at| self.vectors.get(at).copied().unwrap_or_default());
            let (vector, error) = Search { source, previous, scratch, macroblock }.run(guesses);
            self.vectors[at] = vector;
            if error <= flat_error + FLAT_BIAS {
                guess = Guess::Moved(vector);
            }
        }
        let mut analysis = Analysis { guess, coefficients: [[0.0; 64]; 6], largest: [0.0; 6] };
        for (index, block) in blocks.into_iter().enumerate() {
            match guess {
                Guess::Moved(vector) => predict::moved(scratch, previous, block, index, vector),
                Guess::Flat(levels) => predict::flat(scratch, block, levels[index]),
            }
            let (mut misses, mut energy) = ([[0.0; 8]; 8], 0);
            for (y, misses) in misses.iter_mut().enumerate() {
                let (wanted, guessed) = (row(source, block, y), row(scratch, block, y));
                for x in 0..8 {
                    let miss = i32::from(wanted[x]) - i32::from(guessed[x]);
                    (misses[x], energy) = (miss as f32, energy + miss * miss);
                }
            }
            // The transform keeps energy, so with less than this no coefficient would reach a step.
            if energy >= i32::from(step).pow(2) / 2 {
                let coefficients = transform::forward(&misses);
                analysis.coefficients[index] = ORDER.map(|place| coefficients.as_flattened()[usize::from(place)]);
                let largest = analysis.coefficients[index].iter().map(|value| value.abs().to_bits()).max();
                analysis.largest[index] = f32::from_bits(largest.unwrap_or(0));
            }
        }
        analysis
    }

    fn write(&self, is_key: bool, step: u8) -> Vec<u8> {
        let (mut writer, mut has_changed) = (Writer::default(), false);
        writer.put(step.into(), 8);
        let per_unit = if step == u8::MAX { 0.0 } else { 1.0 / f32::from(step) };
        for analyses in self.analyses.chunks(COLUMNS) {
            let (mut last_vector, mut last_levels) = ([0; 2], [GREY; 3]);
            for Analysis { guess, coefficients, largest } in analyses {
                // A block with nothing that reaches a whole step is not worth its count.
                let is_corrected = largest.map(|size| size * per_unit >= 1.0);
                let corrected = is_corrected.iter().rev().fold(0, |bits, &is_set| bits << 1 | u32::from(is_set));
                match *guess {
                    Guess::Moved([0, 0]) if corrected == 0 => {
                        writer.put(0, 1);
                        continue;
                    }
                    Guess::Moved(vector) => {
                        writer.put(0b01, 2);
                        (0..2).for_each(|axis| writer.signed(vector[axis] - last_vector[axis]));
                        last_vector = vector;
                    }
                    Guess::Flat(_) if is_key => {}
                    Guess::Flat(_) => writer.put(0b11, 2),
                }
                has_changed = true;
                writer.put(corrected, 6);
                for index in 0..6 {
                    if let Guess::Flat(levels) = guess {
                        let last = core::mem::replace(&mut last_levels[plane_of(index)], levels[index]);
                        writer.signed((levels[index].wrapping_sub(last) as i8).into());
                    }
                    if is_corrected[index] {
                        write_block(&mut writer, &coefficients[index], per_unit);
                    }
                }
            }
        }
        if has_changed { writer.finish() } else { Vec::new() }
    }
}

fn row(picture: &Words, block: Block, y: usize) -> &[u8] {
    &bytes(picture)[block.start + y * block.stride..][..8]
}

fn mean(picture: &Words, block: Block) -> u8 {
    let sum_of_row = |y| row(picture, block, y).iter().map(|&sample| u32::from(sample)).sum::<u32>();
    (((0..8).map(sum_of_row).sum::<u32>() + 32) / 64) as u8
}

/// At least one coefficient must reach a step.
fn write_block(writer: &mut Writer, coefficients: &[f32; 64], per_unit: f32) {
    let mut kept = 0_u64;
    for (at, value) in coefficients.iter().enumerate() {
        kept |= u64::from(value.abs() * per_unit + ROUNDING >= 1.0) << at;
    }
    writer.number(kept.count_ones() - 1);
    let mut next = 0;
    while kept != 0 {
        let at = kept.trailing_zeros() as usize;
        let size = (coefficients[at].abs() * per_unit + ROUNDING) as i32;
        writer.coefficient(at - next, if coefficients[at] < 0.0 { -size } else { size });
        (kept, next) = (kept & (kept - 1), at + 1);
    }
}
