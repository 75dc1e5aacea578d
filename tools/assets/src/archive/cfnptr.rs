//! Reads cfnptr packs, version 2.
//!
//! Their writer stores C structures with bit fields as they lie in memory, so Unix and Windows give different layouts,
//! with no flag to tell them apart.

use dc_formats::pack::Codec;

use super::input::{Input, decode_name};
use super::{Archive, Item, Place};
use crate::Result;

const LATEST_MINOR: u8 = 2;

#[derive(Clone, Copy)]
struct Layout {
    format: &'static str,
    /// For each minor version.
    header_len: [u64; 3],
    record_len: u64,
    data_offset: fn(&[u8]) -> u64,
}

const LAYOUTS: [Layout; 2] = [
    Layout {
        format: "cfnptr pack (Unix)",
        header_len: [16, 24, 24],
        record_len: 16,
        data_offset: |record| number(&record[8..16]) >> 9,
    },
    Layout {
        format: "cfnptr pack (Windows)",
        header_len: [16, 24, 32],
        record_len: 24,
        data_offset: |record| number(&record[16..24]) & ((1 << 55) - 1),
    },
];

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(super) fn read(mut input: Input) -> Result<Archive> {
    let start = input.bytes_at(0, 16)?;
    let (major, minor, patch, count) = (start[4], start[5], start[6], number(&start[8..]));
    let version = format!("{major}.{minor}.{patch}");
    if major != 2 || minor > LATEST_MINOR {
        return Err(input.error(format!("this is a cfnptr pack of version {version}, and only 2.0 to 2.2 are read")));
    }
    if start[7] != 0 {
        return Err(input.error("the pack was written on a big-endian machine; pack it again on another"));
    }
    // The first item's data always follows its own record and path.
    let mut fits = |layout: &Layout| {
        let at = layout.header_len[usize::from(minor)];
        let record = input.bytes_at(at, layout.record_len);
        record.is_ok_and(|record| (layout.data_offset)(&record) == at + layout.record_len + u64::from(record[8]))
    };
    let layout = LAYOUTS.into_iter().find(&mut fits);
    let layout = layout.ok_or_else(|| input.error("the pack is empty, cut short or damaged; copy it again"))?;
    let mut at = layout.header_len[usize::from(minor)];
    let header = input.bytes_at(0, at)?;
    let codec = if minor == 2 && header[20] & 1 != 0 { Codec::Lz4 } else { Codec::Zstandard };

    input.require(at, count.saturating_mul(layout.record_len))?;
    let mut items = Vec::new();
    for _ in 0..count {
        let record = input.bytes_at(at, layout.record_len)?;
        let (packed_len, size, name_len) = (number(&record[..4]), number(&record[4..8]), u64::from(record[8]));
        let name = decode_name(input.bytes_at(at + layout.record_len, name_len)?);
        let (stored_len, codec) = if packed_len == 0 { (size, Codec::None) } else { (packed_len, codec) };
        let (offset, is_reference) = ((layout.data_offset)(&record), record[9] & 1 != 0);
        input.require(offset, stored_len)?;
        at += layout.record_len + name_len + if is_reference { 0 } else { stored_len };
        let place = Place::Stretch { offset, stored_len, codec };
        items.push(Item { name, size, may_compress: true, path: input.path.clone(), place });
    }
    let data_version = header.get(16..20).map(|bytes| number(bytes) as u32);
    Ok(Archive { format: layout.format, version, data_version, base: None, items })
}
