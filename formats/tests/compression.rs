//! Our decoders against the reference encoders, and on damaged blocks.

use dc_formats::compression::{lz4 as our_lz4, zstandard};
use fastrand::Rng;
use lz4::block::CompressionMode;
use zstd_safe::{CCtx, CParameter};

/// Stretches of noise, of few symbols, of one byte and of earlier data, so that encoders use every kind of block.
fn sample(random: &mut Rng, len: usize) -> Vec<u8> {
    let (kinds, longest, symbols) = (random.u8(1..32), 1 << random.u32(2..18), random.u8(1..));
    let mut bytes = Vec::new();
    while bytes.len() < len {
        let count = random.usize(1..longest);
        match random.u32(0..5) {
            kind if kinds >> kind & 1 == 0 => {}
            0 => bytes.extend((0..count).map(|_| random.u8(..))),
            1 => bytes.extend((0..count).map(|_| random.u8(..=symbols).min(random.u8(..=symbols)))),
            2 => bytes.resize(bytes.len() + count, random.u8(..)),
            _ if bytes.is_empty() => bytes.extend(b"a start"),
            kind => {
                let distance =
                    if kind == 3 { random.usize(1..=bytes.len()) } else { bytes.len().min(random.usize(6..9)) };
                (0..count).for_each(|_| bytes.push(bytes[bytes.len() - distance]));
                bytes.push(symbols);
            }
        }
    }
    bytes.truncate(len);
    bytes
}

fn pack_lz4(random: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mode = if random.bool() { CompressionMode::DEFAULT } else { CompressionMode::HIGHCOMPRESSION(9) };
    lz4::block::compress(bytes, Some(mode), false).unwrap()
}

fn pack_zstandard(random: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = CCtx::create();
    encoder.set_parameter(CParameter::CompressionLevel([-3, 1, 5, 17][random.usize(..4)])).unwrap();
    encoder.set_parameter(CParameter::ChecksumFlag(random.bool())).unwrap();
    encoder.set_parameter(CParameter::ContentSizeFlag(random.bool())).unwrap();
    // A small window makes many blocks, which reuse each other's tables.
    encoder.set_parameter(CParameter::WindowLog([10, 12, 20][random.usize(..3)])).unwrap();
    let mut frame = Vec::with_capacity(zstd_safe::compress_bound(bytes.len()) + bytes.len() / 64);
    encoder.compress2(&mut frame, bytes).unwrap();
    frame
}

fn check(pack: fn(&mut Rng, &[u8]) -> Vec<u8>, mut unpack: impl FnMut(&[u8], &mut [u8]) -> bool) {
    let rounds = if std::env::var_os("DC_SOAK").is_some() { 10_000 } else { 300 };
    for seed in 0..rounds {
        let random = &mut Rng::with_seed(seed);
        let len = random.usize(..[20, 500, 33_000, 33_000, 300_000][seed as usize % 5]);
        let bytes = sample(random, len);
        let packed = pack(random, &bytes);
        let mut output = vec![0xAA; len + 1];
        assert!(unpack(&packed, &mut output[..len]) && output[..len] == bytes, "seed {seed}");

        assert!(!unpack(&packed, &mut output), "seed {seed}: too little data");
        assert!(len == 0 || !unpack(&packed, &mut output[..len - 1]), "seed {seed}: too much data");
        assert!(!unpack(&packed[..random.usize(..packed.len())], &mut output[..len]), "seed {seed}: cut short");
        // Damage may go unnoticed, but must not panic. Headers and tables are near the start.
        for reach in [16, 64, 256, usize::MAX].repeat(4) {
            let mut damaged = packed.clone();
            damaged[random.usize(..packed.len().min(reach))] = random.u8(..);
            unpack(&damaged, &mut output[..len]);
        }
    }
}

#[test]
fn lz4_blocks_are_decoded_and_damage_is_survived() {
    check(pack_lz4, |block, output| our_lz4::decompress(block, output).is_ok());
}

#[test]
fn zstandard_frames_are_decoded_and_damage_is_survived() {
    let mut decoder = zstandard::Decoder::default();
    check(pack_zstandard, |frame, output| decoder.decompress(frame, output).is_ok());
}
