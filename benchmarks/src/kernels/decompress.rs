//! Decodes LZSS: a byte of flags, then eight items that are each a literal or a 12-bit distance and a 4-bit length.

use crate::{Kernel, Random, checksum};

const GROUPS: usize = 400;
const SHORTEST_MATCH: usize = 3;
const PACKED: usize = GROUPS * 17;
const UNPACKED: usize = GROUPS * 8 * 10;

#[repr(C)]
pub struct State {
    packed_len: usize,
    unpacked_len: usize,
    packed: [u8; PACKED],
    unpacked: [u8; UNPACKED],
}

fn decode(packed: &[u8], output: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    while read < packed.len() {
        let flags = packed[read];
        read += 1;
        for bit in 0..8 {
            if flags >> bit & 1 == 0 {
                output[written] = packed[read];
                read += 1;
                written += 1;
            } else {
                let code = usize::from(packed[read]) | usize::from(packed[read + 1]) << 8;
                read += 2;
                let distance = (code >> 4) + 1;
                for _ in 0..(code & 15) + SHORTEST_MATCH {
                    output[written] = output[written - distance];
                    written += 1;
                }
            }
        }
    }
    written
}

impl Kernel for State {
    fn new(random: &mut Random) -> Self {
        let mut packed = [0; PACKED];
        let (mut len, mut made) = (0, 0);
        for group in 0..GROUPS {
            let flags = if group == 0 { 0 } else { random.below(256) };
            packed[len] = flags as u8;
            len += 1;
            for bit in 0..8 {
                if flags >> bit & 1 == 0 {
                    packed[len] = random.below(256) as u8;
                    len += 1;
                    made += 1;
                } else {
                    let extra = random.below(8);
                    let code = random.below(made.min(4096)) << 4 | extra;
                    packed[len..len + 2].copy_from_slice(&(code as u16).to_le_bytes());
                    len += 2;
                    made += extra + SHORTEST_MATCH as u32;
                }
            }
        }
        Self { packed_len: len, unpacked_len: 0, packed, unpacked: [0; UNPACKED] }
    }

    #[inline(never)]
    fn run(&mut self) {
        self.unpacked_len = decode(&self.packed[..self.packed_len], &mut self.unpacked);
    }

    fn checksum(&self) -> u32 {
        checksum::of_words(self.unpacked[..self.unpacked_len].iter().map(|&byte| byte.into()))
    }
}
