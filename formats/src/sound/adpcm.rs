//! Yamaha ADPCM, as the sound chip decodes it.
//!
//! A code has four bits: a sign (8), and a magnitude that says how many steps the level moves and how the step changes.

/// The smallest step, which is also the first.
pub const MIN_STEP: u16 = 127;
/// The largest step.
pub const MAX_STEP: u16 = 24_576;
/// What each magnitude multiplies the step by, in 256ths.
#[doc(hidden)]
pub const STEP_FACTORS: [u32; 8] = [230, 230, 230, 230, 307, 409, 512, 614];

/// All that the decoder remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// The last sample.
    pub level: i16,
    /// The unit of the next code.
    pub step: u16,
}

impl State {
    /// The state at the start of a sound.
    pub const START: Self = Self { level: 0, step: MIN_STEP };

    /// How far `code` moves the level when the step is `step`.
    #[inline(always)]
    pub const fn movement(step: u16, code: u8) -> i32 {
        let size = (step as i32 * (2 * (code as i32 & 7) + 1)) >> 3;
        let size = if size > 0x7FFF { 0x7FFF } else { size };
        if code & 8 == 0 { size } else { -size }
    }

    /// The state after the code in the low four bits. Its level is the decoded sample.
    #[inline(always)]
    #[must_use]
    pub fn after(self, code: u8) -> Self {
        let level = i32::from(self.level) + Self::movement(self.step, code);
        let step = (u32::from(self.step) * STEP_FACTORS[usize::from(code & 7)]) >> 8;
        Self { level: level.clamp(-0x8000, 0x7FFF) as i16, step: step.clamp(MIN_STEP.into(), MAX_STEP.into()) as u16 }
    }

    /// The state after every code in `bytes`.
    #[must_use]
    #[inline(never)]
    pub fn after_all(self, bytes: &[u8]) -> Self {
        // For each code: its eighths of a step, its sign, and its factor.
        static CODES: [[i32; 4]; 16] = {
            let (mut codes, mut code) = ([[0; 4]; 16], 0);
            while code < 16 {
                codes[code] = [2 * (code as i32 & 7) + 1, -(code as i32 >> 3), STEP_FACTORS[code & 7] as i32, 0];
                code += 1;
            }
            codes
        };
        // The level is offset so that one comparison finds both of its limits.
        let (mut level, mut step) = (i32::from(self.level) + 0x8000, u32::from(self.step));
        for &byte in bytes {
            let (mut next_level, mut next_step, mut excess) = (level, step, 0);
            for code in [byte & 15, byte >> 4] {
                let [eighths, sign, factor, _] = CODES[usize::from(code)];
                let size = (next_step * eighths as u32) >> 3;
                next_level += (size as i32 ^ sign) - sign;
                next_step = ((next_step * factor as u32) >> 8).max(MIN_STEP.into());
                excess |= next_level as u32 | (next_step * 8);
            }
            // No limit can have applied while levels have 16 bits and steps 13.
            (level, step) = if (excess | (step * 8)) >> 16 == 0 {
                (next_level, next_step)
            } else {
                let state = Self { level: (level - 0x8000) as i16, step: step as u16 }.after(byte).after(byte >> 4);
                (i32::from(state.level) + 0x8000, state.step.into())
            };
        }
        Self { level: (level - 0x8000) as i16, step: step as u16 }
    }

    /// The code that comes nearest to `sample`.
    #[inline]
    pub fn nearest_code(self, sample: i16) -> u8 {
        let magnitude = (4 * u32::from(sample.abs_diff(self.level)) / u32::from(self.step.max(1))).min(7);
        magnitude as u8 | u8::from(sample < self.level) << 3
    }
}

/// Decodes a sound from its start.
pub fn decode(bytes: &[u8]) -> impl Iterator<Item = i16> {
    bytes.iter().flat_map(|byte| [byte & 15, byte >> 4]).scan(State::START, |state, code| {
        *state = state.after(code);
        Some(state.level)
    })
}
