//! Test cases that put well-known crates to work. Each is named after its crate.
//!
//! A case reports nothing that depends on the width of a pointer, on the host's vector
//! instructions, or on features that other members of the workspace may switch on for the host.
#![no_std]

extern crate alloc;

mod collections;
mod compression;
mod hashes;
mod numbers;
mod parsers;
mod required;

use alloc::vec::Vec;

use dc_test_report::{Case, Noise, cases};

/// One case for each crate.
pub const CASES: &[Case] = cases![
    required::bitflags,
    required::embedded_alloc,
    required::fixed,
    required::heapless,
    required::linked_list_allocator,
    required::micromath,
    required::volatile_register,
    hashes::crc32fast,
    hashes::sha2,
    hashes::siphasher,
    hashes::xxhash_rust,
    compression::lz4_flex,
    compression::miniz_oxide,
    compression::ruzstd,
    parsers::base64,
    parsers::httparse,
    parsers::postcard,
    parsers::semver,
    parsers::serde_json,
    numbers::glam,
    numbers::libm,
    numbers::num_bigint,
    numbers::ryu,
    collections::hashbrown,
    collections::hecs,
    collections::indexmap,
    collections::smallvec,
];

/// Bytes with the repeats, runs and noise that a compressor looks for.
fn sample(length: usize) -> Vec<u8> {
    let mut noise = Noise::new(length as u32);
    let mut bytes = Vec::from(*b"all that we see or seem is but a dream within a dream");
    while bytes.len() < length {
        let (start, run) = (noise.below(bytes.len()), noise.below(30));
        match noise.below(8) {
            0 => bytes.extend(noise.word().to_le_bytes()),
            1 => bytes.resize(bytes.len() + run, start as u8),
            2..5 => bytes.extend((0..run).map(|_| b'a' + noise.below(12) as u8)),
            _ => bytes.extend_from_within(start..bytes.len().min(start + run)),
        }
    }
    bytes.truncate(length);
    bytes
}
