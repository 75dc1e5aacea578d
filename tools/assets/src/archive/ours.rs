//! Reads our own packs.

use std::sync::Arc;

use dc_formats::pack::{self, BLOCK_SIZE, Block, Codec, Entry, HEADER_LEN};

use super::{Archive, Input, Item, Place, codec};
use crate::Result;

pub(super) type Directory = pack::Directory<Vec<u8>>;

pub(super) fn directory(input: &mut Input) -> Result<Directory> {
    let size = pack::Directory::size(&input.bytes_at(0, HEADER_LEN as u64)?).map_err(|cause| input.error(cause))?;
    Directory::parse(input.bytes_at(0, size as u64)?, input.len).map_err(|cause| input.error(cause))
}

pub(super) fn read(mut input: Input) -> Result<Archive> {
    let directory = Arc::new(directory(&mut input)?);
    let item = |entry: Entry| Item {
        name: directory.name(&entry).to_owned(),
        size: entry.size().into(),
        may_compress: true,
        path: input.path.clone(),
        place: Place::Ours(directory.clone(), entry),
    };
    let format = match directory.codec() {
        Codec::None => "pack (raw)",
        Codec::Lz4 => "pack (fast)",
        Codec::Zstandard => "pack (balanced)",
        _ => "pack",
    };
    let (data_version, items) = (Some(directory.data_version()), directory.entries().map(item).collect());
    Ok(Archive { format, version: "1".into(), data_version, base: None, items })
}

pub(super) fn blocks(directory: &Directory, entry: &Entry) -> impl Iterator<Item = Block> {
    (0..).map_while(|index| directory.block(entry, index))
}

/// An entry's blocks as they are stored, checked.
pub(super) fn stored_blocks(input: &mut Input, directory: &Directory, entry: &Entry) -> Result<Vec<Vec<u8>>> {
    let read = |block: Block| {
        let stored = input.bytes_at(block.offset.into(), block.stored_len.into())?;
        block.check(&stored).map_err(|cause| input.error(format!("{:?}: {cause}", directory.name(entry))))?;
        Ok(stored)
    };
    blocks(directory, entry).map(read).collect()
}

pub(super) fn load(input: &mut Input, directory: &Directory, entry: &Entry) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for stored in stored_blocks(input, directory, entry)? {
        let size = BLOCK_SIZE.min(entry.size() as usize - bytes.len());
        let block = codec::decompress(if stored.len() < size { directory.codec() } else { Codec::None }, stored, size);
        bytes.extend(block.map_err(|cause| input.error(format!("{:?}: {cause}", directory.name(entry))))?);
    }
    Ok(bytes)
}
