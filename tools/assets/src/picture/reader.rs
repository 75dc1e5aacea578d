//! Reads fields from a file in memory, and undoes the compression that several formats share.

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

/// The error says what is wrong with a file, which the caller names.
pub(crate) type Parsed<T> = Result<T, String>;

pub(crate) const CUT_SHORT: &str = "the file is damaged or cut short; export it again";

/// What is left of a file. Numbers are little-endian.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn at(file: &'a [u8], offset: usize) -> Parsed<Self> {
        Ok(Self(file.get(offset..).ok_or(CUT_SHORT)?))
    }

    pub fn take(&mut self, len: usize) -> Parsed<&'a [u8]> {
        Ok(self.0.split_off(..len).ok_or(CUT_SHORT)?)
    }

    pub fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        Ok(self.take(N)?.as_chunks::<N>().0[0])
    }

    pub fn u8(&mut self) -> Parsed<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_le_bytes)
    }
}

/// One of a row's samples of 1, 2, 4 or 8 bits, the first of which is in the high bits.
pub(crate) fn packed_sample(row: &[u8], index: usize, bits: usize) -> u8 {
    let bit = index * bits;
    (row[bit / 8] >> (8 - bits - bit % 8)) & (0xFF >> (8 - bits))
}

/// The first `len` bytes of a zlib stream.
pub(crate) fn inflate(data: &[u8], len: usize) -> Parsed<Vec<u8>> {
    let bytes = match decompress_to_vec_zlib_with_limit(data, len) {
        Ok(bytes) => bytes,
        Err(error) if error.status == TINFLStatus::HasMoreOutput => error.output,
        Err(_) => Vec::new(),
    };
    if bytes.len() == len { Ok(bytes) } else { Err(CUT_SHORT.into()) }
}

/// What a byte says of the pixels that follow it in run-length coding.
pub(crate) enum Packet {
    Literal(usize),
    Repeat(usize),
}

/// Expands runs of `unit`-byte pixels to `len` bytes.
pub(crate) fn expand_runs(data: &[u8], unit: usize, len: usize, packet: fn(u8) -> Packet) -> Parsed<Vec<u8>> {
    let (mut reader, mut bytes) = (Reader(data), Vec::new());
    while bytes.len() < len {
        match packet(reader.u8()?) {
            Packet::Literal(count) => bytes.extend(reader.take(count * unit)?),
            Packet::Repeat(count) => bytes.extend(reader.take(unit)?.iter().cycle().take(count * unit)),
        }
    }
    bytes.truncate(len);
    Ok(bytes)
}
