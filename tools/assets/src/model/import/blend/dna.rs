//! A BLEND file's description of the C structures in its blocks, which change with every release.

use std::ops::Range;

use crate::picture::reader::{CUT_SHORT, Parsed, Reader};

pub(super) struct Dna<'a> {
    /// As C declares them, such as `*next` and `size[3]`.
    names: Vec<&'a str>,
    types: Vec<&'a str>,
    type_sizes: &'a [[u8; 2]],
    /// Each one's type, and the type and name of each of its fields, as indices.
    structures: Vec<(usize, &'a [[u8; 4]])>,
    pointer_bytes: usize,
    is_big_endian: bool,
}

/// Types and names are numbered with 16 bits.
const MAX_COUNT: usize = 1 << 16;

pub(super) fn number(bytes: &[u8], is_big_endian: bool) -> u64 {
    let add = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rev().fold(0, add) }
}

impl<'a> Dna<'a> {
    pub fn parse(block: &'a [u8], pointer_bytes: usize, is_big_endian: bool) -> Parsed<Self> {
        let count = |reader: &mut Reader, len| -> Parsed<usize> {
            let count = number(reader.take(len)?, is_big_endian) as usize;
            if count <= MAX_COUNT { Ok(count) } else { Err(CUT_SHORT.into()) }
        };
        let section = |reader: &mut Reader, name: &[u8]| -> Parsed<()> {
            let at = block.len() - reader.0.len();
            reader.take(at.next_multiple_of(4) - at)?;
            if reader.take(name.len())? == name { Ok(()) } else { Err(CUT_SHORT.into()) }
        };
        let words = |reader: &mut Reader<'a>, name: &[u8]| -> Parsed<Vec<&'a str>> {
            section(reader, name)?;
            let count = count(reader, 4)?;
            let word = |_| {
                let len = reader.0.iter().position(|&byte| byte == 0).ok_or(CUT_SHORT)?;
                Ok(str::from_utf8(&reader.take(len + 1)?[..len]).ok().filter(|_| len < 256).ok_or(CUT_SHORT)?)
            };
            (0..count).map(word).collect()
        };
        let reader = &mut Reader(block);
        let (names, types) = (words(reader, b"SDNANAME")?, words(reader, b"TYPE")?);
        section(reader, b"TLEN")?;
        let type_sizes = reader.take(2 * types.len())?.as_chunks().0;
        section(reader, b"STRC")?;
        let mut structures = Vec::new();
        for _ in 0..count(reader, 4)? {
            let (kind, fields) = (count(reader, 2)?, count(reader, 2)?);
            structures.push((kind, reader.take(4 * fields)?.as_chunks().0));
        }
        Ok(Self { names, types, type_sizes, structures, pointer_bytes, is_big_endian })
    }

    /// Which bytes of a structure hold a field. Blender spells out all padding as fields.
    pub fn field(&self, structure: &str, field: &str) -> Option<Range<usize>> {
        let (_, fields) = self.structures.iter().find(|(kind, _)| self.types.get(*kind) == Some(&structure))?;
        let index = |bytes: &[u8]| number(bytes, self.is_big_endian) as usize;
        let mut start = 0usize;
        for each in *fields {
            let (size, name) = (index(self.type_sizes.get(index(&each[..2]))?), *self.names.get(index(&each[2..]))?);
            let size = if name.contains('*') { self.pointer_bytes } else { size };
            let mut lengths = name.split('[').skip(1).map(|length| length.trim_end_matches(']').parse().ok());
            let end = start.checked_add(lengths.try_fold(size, |size, length| size.checked_mul(length?))?)?;
            if name == field {
                return Some(start..end).filter(|range| range.len() <= size_of::<u64>());
            }
            start = end;
        }
        None
    }
}
