//! Reads Adventure Game Studio's libraries (CLIB), version 30: alone, split into parts, or appended to a program.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use dc_formats::pack::Codec;

use super::input::Input;
use super::{Archive, Item, Place};
use crate::{Job, Result};

const SIGNATURE: &[u8] = b"CLIB\x1A";
const TRAILER: &[u8] = b"CLIB\x01\x02\x03\x04SIGE";
const VERSION: u8 = 30;

/// Where the trailer says that the library starts, if there is a trailer.
pub(super) fn base_from_trailer(input: &mut Input) -> Result<Option<u64>> {
    let len = (size_of::<u64>() + TRAILER.len()) as u64;
    let Some(at) = input.len.checked_sub(len) else { return Ok(None) };
    let trailer = input.bytes_at(at, len)?;
    Ok(trailer.split_first_chunk().filter(|(_, mark)| *mark == TRAILER).map(|(base, _)| u64::from_le_bytes(*base)))
}

/// Finds a part's signature, and reads past it. Gives its position and the part's number.
fn open_part(input: &mut Input) -> Result<(u64, u8)> {
    let is_at =
        |input: &mut Input, at| input.bytes_at(at, SIGNATURE.len() as u64).is_ok_and(|found| found == SIGNATURE);
    let base = match is_at(input, 0) {
        true => 0,
        false => match base_from_trailer(input)? {
            Some(base) if is_at(input, base) => base,
            Some(_) => return Err(input.error("its AGS library is damaged, or older than version 30")),
            None => return Err(input.error("not a pack or an AGS library; to keep it as it is, set kind = \"copy\"")),
        },
    };
    match input.array()? {
        [VERSION, part] => Ok((base, part)),
        [version, _] => Err(input.error(format!(
            "this AGS library has version {version}, and only {VERSION} is read; build the game with AGS 3.5 or later"
        ))),
    }
}

pub(super) fn read(mut input: Input, job: &Job) -> Result<Archive> {
    let (base, part) = open_part(&mut input)?;
    if part != 0 {
        return Err(input.error(format!("this is part {part} of a split AGS library; name its first part")));
    }
    let _reserved: [u8; 4] = input.array()?;
    let part_count = u32::from_le_bytes(input.array()?);
    if !(1..=256).contains(&part_count) {
        return Err(input.error(format!("the library is damaged: it claims {part_count} parts")));
    }
    let part_names = (0..part_count).map(|_| input.name()).collect::<Result<Vec<_>>>()?;
    let mut parts = HashMap::from([(0, (Input::open(&input.path)?, base))]);
    let mut items = Vec::new();
    for _ in 0..u32::from_le_bytes(input.array()?) {
        let (name, [part]) = (input.name()?, input.array()?);
        let (offset, size) = (u64::from_le_bytes(input.array()?), u64::from_le_bytes(input.array()?));
        let (file, base) = match parts.entry(part) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(open_later_part(job, &part_names, part)?),
        };
        let offset = offset.saturating_add(*base);
        file.require(offset, size)?;
        let place = Place::Stretch { offset, stored_len: size, codec: Codec::None };
        items.push(Item { name, size, may_compress: true, path: file.path.clone(), place });
    }
    Ok(Archive { format: "AGS library", version: VERSION.to_string(), data_version: None, base: Some(base), items })
}

fn open_later_part(job: &Job, names: &[String], number: u8) -> Result<(Input, u64)> {
    let name = names.get(usize::from(number));
    let name = name.ok_or_else(|| job.error(format!("the library is damaged: it has no part {number}")))?;
    // The whole set may have been renamed.
    let renamed = || job.find_beside(&format!("{}.{number:03}", job.source().stem()));
    let source = job.find_beside(name.rsplit(['/', '\\']).next().unwrap_or(name)).or_else(renamed);
    let source = source.ok_or_else(|| job.error(format!("its part {name:?} is missing; put that file beside it")))?;
    let mut input = Input::open(job.track(&source)?)?;
    match open_part(&mut input)? {
        (base, found) if found == number => Ok((input, base)),
        (_, found) => Err(input.error(format!("this is part {found} of its library, where {number} is needed"))),
    }
}
