//! Resuming ADPCM. A channel's decoder always starts from the same state, and any error in it would last, so a stream
//! that has run dry restarts with codes that bring the decoder to exactly where it left off.
//!
//! They are found backwards, from that state. What is heard is a ramp from silence to the last sample.

use dc_formats::sound::adpcm::{MAX_STEP, MIN_STEP, STEP_FACTORS, State};

/// Enough to climb to full level at the smallest step.
pub const FRAMES: usize = 384;

const NEGATIVE: u8 = 8;
const SMALL_STEPS: usize = 512;

/// For each small step, the step before it and the magnitude between them, on a shortest way from the first step.
const WAYS: [(u16, u8); SMALL_STEPS] = {
    let (mut ways, mut queue) = ([(0, 0); SMALL_STEPS], [MIN_STEP; SMALL_STEPS]);
    let (mut next, mut len) = (0, 1);
    while next < len {
        let mut magnitude = 0;
        while magnitude < 8 {
            let step = (queue[next] as usize * STEP_FACTORS[magnitude] as usize) >> 8;
            if step > MIN_STEP as usize && step < SMALL_STEPS && ways[step].0 == 0 {
                (ways[step], queue[len]) = ((queue[next], magnitude as u8), step as u16);
                len += 1;
            }
            magnitude += 1;
        }
        next += 1;
    }
    ways
};

/// The step before `step`, and the magnitude between them, on a way that leads back to the first step.
fn way_back(step: u16) -> Option<(u16, u8)> {
    match WAYS.get(usize::from(step)) {
        _ if step <= MIN_STEP => return None,
        Some(&way) if way.0 != 0 => return Some(way),
        // A few small steps are reached only from above.
        _ => {}
    }
    [7, 6, 5, 4, 0].into_iter().find_map(|magnitude| {
        let factor = STEP_FACTORS[usize::from(magnitude)];
        let before = (u32::from(step) << 8).div_ceil(factor);
        let is_exact = (before * factor) >> 8 == u32::from(step) || step == MAX_STEP;
        // Only among the largest steps are there some that nothing leads to.
        let is_possible = || before < 22_000 || (before <= u32::from(MAX_STEP) && way_back(before as u16).is_some());
        (is_exact && is_possible()).then_some((before as u16, magnitude))
    })
}

struct Backwards {
    bytes: [u8; FRAMES / 2],
    unwritten: usize,
    level: i32,
}

impl Backwards {
    fn prepend(&mut self, step: u16, code: u8) {
        self.unwritten -= 1;
        self.bytes[self.unwritten / 2] |= code << (self.unwritten % 2 * 4);
        self.level -= State::movement(step, code);
    }

    /// Takes the sign that leaves the earlier level nearer to zero.
    fn prepend_inward(&mut self, step: u16, magnitude: u8) {
        self.prepend(step, magnitude | sign(self.level));
    }
}

fn sign(value: i32) -> u8 {
    if value < 0 { NEGATIVE } else { 0 }
}

/// Codes that take a decoder from its start to `target`, a state that decoding has reached.
pub fn to(target: State) -> [u8; FRAMES / 2] {
    let mut codes = Backwards { bytes: [0; _], unwritten: FRAMES, level: target.level.into() };
    let mut step = target.step;
    while let Some((before, magnitude)) = way_back(step) {
        codes.prepend_inward(before, magnitude);
        step = before;
    }
    // At the smallest step every move is odd: 15, 47, 79 or 111. Six moves of odd sum put the count right.
    if (codes.unwritten as i32 + codes.level) % 2 != 0 {
        [130, 145, 162, 181, 202].into_iter().for_each(|step| codes.prepend_inward(step, 0));
        codes.prepend_inward(MIN_STEP, 5);
    }
    while codes.level.abs() > 111 {
        codes.prepend_inward(MIN_STEP, 3);
    }
    // 15 is its own inverse modulo 32, so this many moves of 15 leave a multiple of 32.
    let fifteens = (codes.level * 15 + 16).rem_euclid(32) - 16;
    (0..fifteens.abs()).for_each(|_| codes.prepend(MIN_STEP, sign(fifteens)));
    while codes.unwritten > 0 {
        let (direction, magnitude) = (sign(codes.level), (codes.level.abs() / 32).min(3) as u8);
        codes.prepend(MIN_STEP, direction | magnitude);
        codes.prepend(MIN_STEP, direction ^ NEGATIVE);
    }
    codes.bytes
}

#[cfg(test)]
mod tests {
    use alloc::{collections::BTreeSet, vec};

    use super::*;

    #[test]
    fn every_step_that_decoding_can_reach_is_reached_exactly() {
        let (mut steps, mut unexplored) = (BTreeSet::from([MIN_STEP]), vec![MIN_STEP]);
        while let Some(step) = unexplored.pop() {
            let after = (0..8).map(|code| State { level: 0, step }.after(code).step);
            unexplored.extend(after.filter(|&step| steps.insert(step)));
        }
        let mut random = fastrand::Rng::with_seed(1);
        for step in steps {
            for level in [i16::MIN, i16::MAX, random.i16(..)] {
                let reached = to(State { level, step }).iter().fold(State::START, |s, &b| s.after(b).after(b >> 4));
                assert_eq!(reached, State { level, step });
            }
        }
    }
}
