//! Folds a kernel's results into one word, as `c/kernel.h` does.

pub fn fold(sum: u32, word: u32) -> u32 {
    (sum.rotate_left(5) ^ word).wrapping_mul(0x0100_0193)
}

pub fn of_words(words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(1, fold)
}

pub fn of_floats(floats: impl IntoIterator<Item = f32>) -> u32 {
    of_words(floats.into_iter().map(f32::to_bits))
}
