//! Our decoders against the reference libraries, on whole blocks and on damaged ones.

use dc_formats::compression::{lz4 as our_lz4, zstandard};
use dc_formats::pack::BLOCK_SIZE;
use fastrand::Rng;
use lz4::block::CompressionMode;
use zstd_safe::{CCtx, CParameter};

/// The packer's levels.
const LZ4_PACKER: CompressionMode = CompressionMode::HIGHCOMPRESSION(9);
const ZSTANDARD_PACKER: i32 = 17;

const TEXT: &[u8] = include_bytes!("../../LICENSE-APACHE");

/// Stretches of noise, of few symbols, of one byte, of text and of earlier data, so that encoders use every kind of
/// block.
fn sample(random: &mut Rng, len: usize) -> Vec<u8> {
    let (kinds, longest, symbols) = (random.u8(1..64), 1 << random.u32(2..18), random.u8(1..));
    let mut bytes = Vec::new();
    while bytes.len() < len {
        let count = random.usize(1..longest);
        match random.u32(0..6) {
            kind if kinds >> kind & 1 == 0 => {}
            0 => bytes.extend((0..count).map(|_| random.u8(..))),
            1 => bytes.extend((0..count).map(|_| random.u8(..=symbols).min(random.u8(..=symbols)))),
            2 => bytes.resize(bytes.len() + count, random.u8(..)),
            5 => bytes.extend(TEXT.iter().skip(random.usize(..TEXT.len())).take(count)),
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

/// Gives the output if the block fills exactly that many bytes.
type Unpack<'a> = &'a mut dyn FnMut(&[u8], usize) -> Option<Vec<u8>>;

/// One format, as the reference library has it.
struct Reference {
    /// With the packer's settings, or else with any.
    pack: fn(Option<&mut Rng>, &[u8]) -> Vec<u8>,
    unpack: fn(&[u8], &mut [u8]) -> Option<usize>,
}

const LZ4: Reference = Reference {
    pack: |random, bytes| {
        let mode = random.map_or(LZ4_PACKER, |random| CompressionMode::FAST(random.i32(1..9)));
        lz4::block::compress(bytes, Some(mode), false).unwrap()
    },
    unpack: |block, output| lz4::block::decompress_to_buffer(block, Some(output.len() as i32), output).ok(),
};

const ZSTANDARD: Reference = Reference {
    pack: |random, bytes| {
        let mut frame = Vec::with_capacity(zstd_safe::compress_bound(bytes.len()) + bytes.len() / 64);
        let Some(random) = random else {
            zstd_safe::compress(&mut frame, bytes, ZSTANDARD_PACKER).unwrap();
            return frame;
        };
        let mut encoder = CCtx::create();
        encoder.set_parameter(CParameter::CompressionLevel([-3, 1, 5, 17][random.usize(..4)])).unwrap();
        encoder.set_parameter(CParameter::ChecksumFlag(random.bool())).unwrap();
        encoder.set_parameter(CParameter::ContentSizeFlag(random.bool())).unwrap();
        // A small window makes many blocks, which reuse each other's tables.
        encoder.set_parameter(CParameter::WindowLog([10, 12, 20][random.usize(..3)])).unwrap();
        encoder.compress2(&mut frame, bytes).unwrap();
        frame
    },
    unpack: |frame, output| zstd_safe::decompress(output, frame).ok(),
};

/// Runs a test on each format. Every call of a decoder finds other leftovers in its output, and in its tables.
fn for_both(test: impl Fn(&Reference, Unpack)) {
    let (mut decoder, mut filler) = (zstandard::Decoder::default(), 0_u8);
    for (reference, is_lz4) in [(&LZ4, true), (&ZSTANDARD, false)] {
        println!("{}", if is_lz4 { "LZ4" } else { "Zstandard" });
        test(reference, &mut |block, len| {
            filler = filler.wrapping_add(1);
            let mut output = vec![filler; len];
            let outcome =
                if is_lz4 { our_lz4::decompress(block, &mut output) } else { decoder.decompress(block, &mut output) };
            outcome.ok().map(|()| output)
        });
    }
}

fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..if std::env::var_os("DC_SOAK").is_some_and(|soak| soak == "1") { quick * 30 } else { quick }
}

/// Headers and tables are near the start, so that is where most damage goes.
fn damage(random: &mut Rng, block: &[u8]) -> Vec<u8> {
    let mut damaged = block.to_vec();
    for _ in 0..[1, 1, 2, 6][random.usize(..4)] {
        let reach = [16, 64, 256, usize::MAX][random.usize(..4)];
        let at = random.usize(..damaged.len().min(reach));
        match random.u8(..8) {
            0 => damaged.insert(at, random.u8(..)),
            1 if damaged.len() > 1 => drop(damaged.remove(at)),
            2 => damaged[at..].iter_mut().take(random.usize(1..40)).for_each(|byte| *byte = random.u8(..)),
            3 => damaged[at..].iter_mut().take(random.usize(1..40)).for_each(|byte| *byte = [0, 255][at % 2]),
            4 => damaged[at] = random.u8(..),
            _ => damaged[at] ^= 1 << random.u8(..8),
        }
    }
    damaged
}

#[test]
fn plain_kinds_of_data_are_decoded_as_the_packer_writes_them() {
    let mut random = Rng::with_seed(1);
    let noise: Vec<u8> = (0..BLOCK_SIZE).map(|_| random.u8(..)).collect();
    let skewed: Vec<u8> = (0..BLOCK_SIZE).map(|_| random.u32(..).leading_zeros() as u8).collect();
    let kinds = [&[0], &b"ab"[..], TEXT, &noise, &noise[..300], &noise[..BLOCK_SIZE / 2], &skewed];
    for_both(|reference, unpack| {
        for (kind, pattern) in kinds.iter().enumerate() {
            // Both formats change how they store a length around these.
            for len in
                (0..40).chain(254..290).chain([1023, 1024, 4095, 4096, 16_383, 16_384, BLOCK_SIZE - 1, BLOCK_SIZE])
            {
                let bytes: Vec<u8> = pattern.iter().copied().cycle().take(len).collect();
                assert!(unpack(&(reference.pack)(None, &bytes), len) == Some(bytes), "kind {kind}, {len} bytes");
            }
        }
    });
}

#[test]
fn any_block_is_decoded_if_it_is_whole_and_of_the_right_size() {
    for_both(|reference, unpack| {
        for seed in seeds(300) {
            let random = &mut Rng::with_seed(seed);
            let len =
                [random.usize(..500), random.usize(..BLOCK_SIZE), BLOCK_SIZE, BLOCK_SIZE, random.usize(..300_000)]
                    [seed as usize % 5];
            let bytes = sample(random, len);
            let packed = (reference.pack)((seed % 2 == 0).then_some(random), &bytes);
            assert!(unpack(&packed, len) == Some(bytes), "seed {seed}");

            assert!(unpack(&packed, len + 1).is_none(), "seed {seed}: too little data");
            assert!(len == 0 || unpack(&packed, len - 1).is_none(), "seed {seed}: too much data");
            assert!(unpack(&packed[..random.usize(..packed.len())], len).is_none(), "seed {seed}: cut short");
            assert!(unpack(&[&packed[..], &[0]].concat(), len).is_none(), "seed {seed}: a byte too many");
        }
    });
}

/// Damage can leave a valid block. What that gives must come from the block alone, and be what the reference reads.
#[test]
fn a_damaged_block_is_refused_or_read_as_the_reference_reads_it() {
    for_both(|reference, unpack| {
        let (mut refused, mut compared) = (0, 0);
        for seed in seeds(400) {
            let random = &mut Rng::with_seed(seed);
            let len = random.usize(..[40, 500, 3000, BLOCK_SIZE][seed as usize % 4]);
            let bytes = sample(random, len);
            let packed = (reference.pack)(random.bool().then_some(random), &bytes);
            let mut theirs = vec![0; len];
            for round in 0..100 {
                let damaged = damage(random, &packed);
                let Some(ours) = unpack(&damaged, len) else {
                    refused += 1;
                    continue;
                };
                assert!(unpack(&damaged, len).as_ref() == Some(&ours), "seed {seed}, round {round}: leftovers show");
                if let Some(count) = (reference.unpack)(&damaged, &mut theirs) {
                    assert!(theirs[..count] == ours, "seed {seed}, round {round}");
                    compared += 1;
                }
            }
            assert!(unpack(&packed, len) == Some(bytes), "seed {seed}: after the damaged blocks");
        }
        println!("{refused} refused, {compared} compared");
        assert!(refused > 1000 && compared > 1000);
    });
}

#[test]
fn a_frame_that_states_another_size_than_it_holds_is_refused() {
    let mut decoder = zstandard::Decoder::default();
    // The header's flags, and 300 or 44 in each width. One block repeats a byte that often.
    for (flags, size, len) in [
        (0x20, &[44][..], 44),
        (0x60, &[44, 0], 300),
        (0xA0, &[44, 1, 0, 0], 300),
        (0xE0, &[44, 1, 0, 0, 0, 0, 0, 0], 300),
    ] {
        let block = ((len as u32) << 3 | 3 | 7 << 24).to_le_bytes();
        let frame = [&[0x28, 0xB5, 0x2F, 0xFD, flags], size, &block].concat();
        let mut output = vec![0; len];
        assert_eq!((decoder.decompress(&frame, &mut output), &output), (Ok(()), &vec![7; len]));
        for at in 5..5 + size.len() {
            let mut damaged = frame.clone();
            damaged[at] ^= 1;
            assert!(decoder.decompress(&damaged, &mut output).is_err(), "flags {flags:#x}, byte {at}");
        }
    }
}
