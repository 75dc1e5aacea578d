//! Compressors and decompressors, given good and damaged data.

use alloc::vec::Vec;

use dc_test_report::Report;

use crate::sample;

pub fn lz4_flex(report: &mut Report) {
    for length in [0, 12, 500, 20_000] {
        // The compressor hashes a machine word at a time, so only the round trip is comparable.
        let packed = lz4_flex::compress_prepend_size(&sample(length));
        report.put(packed.len() < length);
        report.put(lz4_flex::decompress_size_prepended(&packed).unwrap().as_slice());
        report.check("round trip", lz4_flex::decompress_size_prepended(&packed[..packed.len() - 1]).is_err());
    }
}

pub fn miniz_oxide(report: &mut Report) {
    use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib};

    for (length, level) in [(0, 6), (300, 0), (9000, 1), (20_000, 6), (3000, 10)] {
        let mut packed = compress_to_vec_zlib(&sample(length), level);
        report.check("deflate", packed.as_slice());
        report.check("inflate", decompress_to_vec_zlib(&packed).unwrap().as_slice());
        let middle = packed.len() / 2;
        packed[middle] ^= 0x10;
        report.check("damaged", decompress_to_vec_zlib(&packed).err().map(|error| error.status as i32));
    }
}

pub fn ruzstd(report: &mut Report) {
    use ruzstd::{
        decoding::FrameDecoder,
        encoding::{CompressionLevel, compress_to_vec},
    };

    for length in [100, 12_000] {
        let packed = compress_to_vec(sample(length).as_slice(), CompressionLevel::Fastest);
        report.put(packed.len() < length);
        for cut in [0, 9] {
            let mut unpacked = Vec::with_capacity(length);
            let result = FrameDecoder::new().decode_all_to_vec(&packed[..packed.len() - cut], &mut unpacked);
            report.put((result.is_ok(), unpacked.as_slice()));
        }
        report.line("round trip");
    }
}
