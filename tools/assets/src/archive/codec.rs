//! LZ4 and Zstandard, by their reference libraries: no Rust crate yet compresses as tightly.

use dc_formats::pack::Codec;
use lz4::block::CompressionMode;

/// The higher levels gain a fraction of a percent on blocks this small, and take several times as long.
const LZ4_LEVEL: i32 = 9;
const ZSTANDARD_LEVEL: i32 = 17;

/// The compressed form, if it is shorter.
pub(super) fn compress(codec: Codec, bytes: &[u8]) -> Option<Vec<u8>> {
    let packed = match codec {
        Codec::Lz4 => lz4::block::compress(bytes, Some(CompressionMode::HIGHCOMPRESSION(LZ4_LEVEL)), false).ok()?,
        Codec::Zstandard => {
            let mut packed = Vec::with_capacity(zstd_safe::compress_bound(bytes.len()));
            zstd_safe::compress(&mut packed, bytes, ZSTANDARD_LEVEL).ok()?;
            packed
        }
        _ => return None,
    };
    (packed.len() < bytes.len()).then_some(packed)
}

pub(super) fn decompress(codec: Codec, stored: Vec<u8>, size: usize) -> Result<Vec<u8>, &'static str> {
    let bytes = match codec {
        Codec::None => Some(stored),
        Codec::Lz4 => i32::try_from(size).ok().and_then(|size| lz4::block::decompress(&stored, Some(size)).ok()),
        Codec::Zstandard => {
            let mut bytes = Vec::with_capacity(size);
            zstd_safe::decompress(&mut bytes, &stored).ok().map(|_| bytes)
        }
        _ => None,
    };
    bytes.filter(|bytes| bytes.len() == size).ok_or("its compressed data is damaged; copy the archive again")
}
