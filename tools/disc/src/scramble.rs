//! The shuffle that the boot ROM undoes when it loads a boot file from a CD.

const SLICE: usize = 32;
const LARGEST_CHUNK: usize = 2 * 1024 * 1024 / SLICE;

/// For each slice of the scrambled file, the number of the plain slice that it holds.
fn slice_order(file_size: usize) -> Vec<usize> {
    let slices = file_size / SLICE;
    let mut order = Vec::with_capacity(slices);
    let mut state = file_size & 0xFFFF;
    while order.len() < slices {
        let first = order.len();
        let chunk = LARGEST_CHUNK.min(1 << (slices - first).ilog2());
        let mut waiting: Vec<usize> = (first..first + chunk).collect();
        while !waiting.is_empty() {
            state = (state * 2109 + 9273) & 0x7FFF;
            let fraction = (state + 0xC000) & 0xFFFF;
            order.push(waiting.swap_remove((fraction * (waiting.len() - 1)) >> 16));
        }
    }
    order
}

/// Moves whole slices, given as (from, to). The bytes after the last one stay in place.
fn rearrange(input: &[u8], moves: impl Iterator<Item = (usize, usize)>) -> Vec<u8> {
    let mut output = input.to_vec();
    for (from, to) in moves {
        output[to * SLICE..][..SLICE].copy_from_slice(&input[from * SLICE..][..SLICE]);
    }
    output
}

pub(crate) fn scramble(plain: &[u8]) -> Vec<u8> {
    rearrange(plain, slice_order(plain.len()).into_iter().zip(0..))
}

pub(crate) fn descramble(scrambled: &[u8]) -> Vec<u8> {
    rearrange(scrambled, (0..).zip(slice_order(scrambled.len())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_comes_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..200).chain([4095, 65_536, (2 << 20) + 97]) {
            let mut plain = vec![0; length];
            random.fill(&mut plain);
            let scrambled = scramble(&plain);
            assert!(length < 128 || scrambled != plain, "{length} bytes were left alone");
            assert!(descramble(&scrambled) == plain, "{length} bytes");
        }
    }
}
