//! Pack directories, written and read back.

use dc_formats::Error;
use dc_formats::pack::{BLOCK_SIZE, Block, Builder, Codec, Directory};

const NAMES: [&str; 4] = ["a/b.txt", "Big.bin", "copy.bin", "é"];

fn sample() -> Vec<u8> {
    let mut builder = Builder::default();
    let small = builder.add_blocks(&[Block::new(256, b"abc")]);
    let large = builder.add_blocks(&[Block::new(288, b"packed"), Block::new(320, b"z")]);
    builder.add_entry(NAMES[0], 3, small, 1);
    builder.add_entry(NAMES[1], BLOCK_SIZE as u32 + 1, large.clone(), 2);
    builder.add_entry(NAMES[2], BLOCK_SIZE as u32 + 1, large, 2);
    builder.add_entry(NAMES[3], 0, 0..0, 3);
    builder.finish(Codec::Lz4, 7).unwrap()
}

#[test]
fn entries_are_found_in_any_spelling() {
    let bytes = sample();
    assert_eq!(Directory::size(&bytes[..32]), Ok(bytes.len()));
    let directory = Directory::parse(&bytes[..], 321).unwrap();
    assert_eq!(directory.entries().map(|entry| directory.name(&entry)).collect::<Vec<_>>(), NAMES);
    let block = |path, index| directory.block(&directory.find(path)?, index);
    assert!(block("A\\B.TXT", 0).unwrap().check(b"abc").is_ok() && block("a/b.txt", 0).unwrap().check(b"abd").is_err());
    assert_eq!([block("big.bin", 1), block("copy.bin", 1)], [Some(Block::new(320, b"z")); 2]);
    assert_eq!([block("big.bin", 2), block("é", 0), block("absent", 0)], [None; 3]);
    assert_eq!(Directory::parse(&bytes[..], 320).unwrap_err(), Error::Truncated);
}

#[test]
fn every_changed_bit_is_noticed() {
    let reserved = 6..8;
    for bit in (0..sample().len() * 8).filter(|bit| !reserved.contains(&(bit / 8))) {
        let mut bytes = sample();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(Directory::parse(bytes, 321).is_err(), "bit {bit}");
    }
}

#[test]
fn nonsense_under_a_right_checksum_is_survived_with_soak() {
    let rounds = if std::env::var_os("DC_SOAK").is_some_and(|soak| soak == "1") { 5_000_000 } else { 20_000 };
    let (sample, mut random, mut accepted) = (sample(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..rounds {
        let mut bytes = sample.clone();
        for _ in 0..random.u8(1..4) {
            bytes[random.usize(12..sample.len())] = [0, 1, 0xFF, random.u8(..)][random.usize(..4)];
        }
        let end = Directory::size(&bytes).unwrap_or(12).min(bytes.len());
        let checksum = xxhash_rust::xxh32::xxh32(&bytes[12..end], 0);
        bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
        let Ok(directory) = Directory::parse(bytes, 321) else { continue };
        for entry in directory.entries() {
            assert_eq!(directory.find(directory.name(&entry)), Some(entry));
            for index in 0..entry.size().div_ceil(BLOCK_SIZE as u32) {
                let block = directory.block(&entry, index).unwrap();
                assert!(block.offset + block.stored_len <= 321);
            }
        }
        accepted += 1;
    }
    assert!(accepted > rounds / 20 && accepted < rounds, "{accepted}");
}
