//! The operations on a card. Each changes what a reader sees by writing one directory entry, and nothing else does.

use alloc::vec::Vec;

use dc_formats::vmu::card::{Entry, FileKind, FileName, Geometry, Link, ROOT};
use dc_formats::vmu::{BLOCK_BYTES, Timestamp};

use super::volume::{Session, Volume};
use super::{Blocks, Error, Listing, minigame};

const LARGEST_MINIGAME: usize = 128;
const LARGEST_FILE: usize = 241;

/// A file that is to be written.
pub struct NewFile {
    pub entry: Entry,
    bytes: Vec<u8>,
}

impl NewFile {
    pub fn new(name: &[u8], kind: FileKind, bytes: Vec<u8>, modified: Timestamp) -> Result<Self, Error> {
        let name = FileName::new(name).ok_or(Error::BadName)?;
        let (header_block, limit) = if kind == FileKind::Minigame { (1, LARGEST_MINIGAME) } else { (0, LARGEST_FILE) };
        let blocks = bytes.len().div_ceil(BLOCK_BYTES).max(1);
        if blocks > limit {
            return Err(Error::TooLarge);
        }
        let blocks = blocks as u16;
        let entry = Entry { name, kind, is_copy_protected: false, modified, blocks, first_block: 0, header_block };
        Ok(Self { entry, bytes })
    }
}

pub async fn list(blocks: impl Blocks) -> Result<Listing, Error> {
    let volume = Volume::open(blocks).await?;
    Ok(Listing {
        files: volume.files().map(|(_, file)| file).collect(),
        free_blocks: volume.free_blocks(&[]).len(),
        total_blocks: volume.geometry.user_blocks.into(),
    })
}

pub async fn read(blocks: impl Blocks, name: Vec<u8>) -> Result<Vec<u8>, Error> {
    let mut volume = Volume::open(blocks).await?;
    let chain = volume.chain(&volume.find(&name).ok_or(Error::NotFound)?.1);
    if !chain.is_whole {
        return Err(Error::Damaged);
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(chain.blocks.len() * BLOCK_BYTES).map_err(|_| Error::OutOfMemory)?;
    let mut block = [0; BLOCK_BYTES];
    for number in chain.blocks {
        volume.session.read(number, &mut block).await?;
        bytes.extend_from_slice(&block);
    }
    Ok(bytes)
}

pub async fn write(blocks: impl Blocks, file: NewFile) -> Result<(), Error> {
    let mut volume = Volume::open(blocks).await?;
    if file.entry.kind == FileKind::Minigame {
        return minigame::write(&mut volume, &file).await;
    }
    let (free, needed) = (volume.free_blocks(&[]), file.entry.blocks.into());
    store(&mut volume, &file, FileKind::Data, free.get(..needed).ok_or(Error::Full { needed, free: free.len() })?).await
}

/// Writes `file` into the free blocks `chain`, and then lists it as a `kind` in place of any other of its name.
pub(super) async fn store(
    volume: &mut Volume<impl Blocks>,
    file: &NewFile,
    kind: FileKind,
    chain: &[u8],
) -> Result<(), Error> {
    let name = file.entry.name.as_ref();
    let place = volume.place_for(name)?;
    let replaced = volume.find(name).map(|(_, old)| volume.chain(&old).blocks).unwrap_or_default();
    let mut pieces = file.bytes.chunks(BLOCK_BYTES);
    for (index, &number) in chain.iter().enumerate() {
        let (piece, mut block) = (pieces.next().unwrap_or_default(), [0; BLOCK_BYTES]);
        block[..piece.len()].copy_from_slice(piece);
        volume.session.write(number, &block).await?;
        volume.fat.set(number, chain.get(index + 1).map_or(Link::End, |&next| Link::Next(next)));
    }
    volume.write_fat().await?;
    let entry = Entry { kind, first_block: chain[0].into(), ..file.entry };
    volume.edit_entry(place, |bytes| *bytes = entry.to_bytes()).await?;
    volume.release(&replaced).await
}

pub async fn delete(blocks: impl Blocks, name: Vec<u8>) -> Result<(), Error> {
    let mut volume = Volume::open(blocks).await?;
    let (place, file) = volume.find(&name).ok_or(Error::NotFound)?;
    let chain = volume.chain(&file);
    volume.edit_entry(place, |bytes| bytes.fill(0)).await?;
    volume.release(&chain.blocks).await
}

/// The root loses its mark first and gets it last, so that a card which is pulled out is plainly unformatted.
pub async fn format(blocks: impl Blocks, time: Timestamp) -> Result<(), Error> {
    let geometry = Geometry::STANDARD;
    let mut session = Session::new(blocks);
    session.read_table(ROOT).await?;
    session.read_table(geometry.fat).await?;
    for number in [ROOT].into_iter().chain(geometry.directory()) {
        session.write(number, &[0; BLOCK_BYTES]).await?;
    }
    session.write(geometry.fat, &geometry.empty_fat().0).await?;
    session.write(ROOT, &geometry.root(time)).await
}
