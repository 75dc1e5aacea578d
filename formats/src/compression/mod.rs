//! Decoders for the blocks of a [pack](crate::pack).
//!
//! Each fills a buffer of exactly the original size, and uses it as its window. They copy byte by byte: the SH-4 has no
//! unaligned loads, so the usual wide copies that overshoot only add work.

mod bytes;
pub mod lz4;
pub mod zstandard;

const DAMAGED: crate::Error = crate::Error::Invalid("a block cannot be decompressed");
