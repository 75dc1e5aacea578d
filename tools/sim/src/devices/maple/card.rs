//! A VMU's flash memory: the file that keeps it, and enough of its file system to tell when a write puts a save at risk.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(super) const BLOCKS: u16 = 256;
pub(super) const BLOCK_BYTES: usize = 512;
const CARD_BYTES: usize = BLOCKS as usize * BLOCK_BYTES;

const ROOT: u16 = 255;
const FAT: u16 = 254;
const DIRECTORY: u16 = 253;
const DIRECTORY_BLOCKS: u16 = 13;
const USER_BLOCKS: u16 = 200;

const FREE: u16 = 0xFFFC;
const END: u16 = 0xFFFA;
const FORMATTED: [u8; 16] = [0x55; 16];
/// Saturday 1 January 2000, in BCD.
const FIRST_DAY: [u8; 8] = [0x20, 0, 1, 1, 0, 0, 0, 5];

const GEOMETRY_OFFSET: usize = 0x40;
const STANDARD_GEOMETRY: [u16; 12] =
    [BLOCKS - 1, 0, ROOT, FAT, 1, DIRECTORY, DIRECTORY_BLOCKS, 0, USER_BLOCKS, 31, 0, 128];

/// A directory entry, with its blocks if the FAT has a whole chain for it.
#[derive(PartialEq)]
struct File {
    name: String,
    blocks: Option<Vec<u16>>,
}

pub(super) struct Card {
    bytes: Vec<u8>,
    path: Option<PathBuf>,
}

impl Card {
    /// The card in the file at `path`. Where there is no such file it is freshly formatted.
    pub fn open(path: Option<PathBuf>) -> Result<Card, String> {
        let Some(file) = &path else { return Ok(Card::formatted(None)) };
        let name = file.display();
        match read_card(file) {
            Ok(bytes) if bytes.len() == CARD_BYTES => Ok(Card { bytes, path }),
            Ok(_) => Err(format!(
                "{name} is not a VMU image, which is exactly {CARD_BYTES} bytes long. Name a raw image, or a new file for a blank card"
            )),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(format!("cannot read the VMU image {name}: {error}"))
            }
            Err(_) if file.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) => {
                Err(format!("cannot keep a VMU in {name}: its folder does not exist"))
            }
            Err(_) => Ok(Card::formatted(path)),
        }
    }

    fn formatted(path: Option<PathBuf>) -> Card {
        let mut card = Card { bytes: vec![0; CARD_BYTES], path };
        let root = card.block_mut(ROOT);
        root[..16].copy_from_slice(&FORMATTED);
        root[0x30..0x38].copy_from_slice(&FIRST_DAY);
        root[GEOMETRY_OFFSET..][..24].copy_from_slice(STANDARD_GEOMETRY.map(u16::to_le_bytes).as_flattened());
        let last_of_directory = DIRECTORY + 1 - DIRECTORY_BLOCKS;
        for (block, link) in (0..).zip(card.block_mut(FAT).as_chunks_mut().0) {
            *link = u16::to_le_bytes(match block {
                _ if block < last_of_directory => FREE,
                _ if block == last_of_directory || block > DIRECTORY => END,
                _ => block - 1,
            });
        }
        card
    }

    /// Replaces the file in one step, so that a run that is cut short leaves a whole card.
    pub fn save(&self) -> Result<(), String> {
        let Some(path) = &self.path else { return Ok(()) };
        dc_output::write(path, &self.bytes)
            .map_err(|error| format!("cannot save the VMU image {}: {error}", path.display()))
    }

    pub fn block(&self, block: u16) -> &[u8] {
        &self.bytes[usize::from(block) * BLOCK_BYTES..][..BLOCK_BYTES]
    }

    fn block_mut(&mut self, block: u16) -> &mut [u8] {
        &mut self.bytes[usize::from(block) * BLOCK_BYTES..][..BLOCK_BYTES]
    }

    fn is_formatted(&self) -> bool {
        self.block(ROOT).starts_with(&FORMATTED)
    }

    pub fn geometry(&self) -> Vec<u8> {
        match self.is_formatted() {
            true => self.block(ROOT)[GEOMETRY_OFFSET..][..24].to_vec(),
            false => STANDARD_GEOMETRY.map(u16::to_le_bytes).concat(),
        }
    }

    /// The user's blocks that the FAT calls free, from the top down.
    pub fn free_blocks(&self) -> Vec<u16> {
        let count = half(&self.geometry(), 8).min(BLOCKS);
        (0..count).rev().filter(|&block| half(self.block(FAT), block.into()) == FREE).collect()
    }

    /// Adds a file of the free blocks that `takes` picks, given each one's index and how many there are. Every byte of
    /// a block is the block's number. The card parts from its file, which keeps the user's saves as they were.
    pub fn occupy(&mut self, takes: impl Fn(usize, usize) -> bool) {
        self.path = None;
        let free = self.free_blocks();
        let blocks: Vec<u16> = (0..free.len()).filter(|&index| takes(index, free.len())).map(|at| free[at]).collect();
        let mut entries = (0..usize::from(DIRECTORY_BLOCKS) * 16)
            .map(|index| (index, (usize::from(DIRECTORY) - index / 16) * BLOCK_BYTES + index % 16 * 32));
        let vacant = entries.find(|&(_, offset)| self.bytes[offset] == 0);
        let (Some(first), Some((index, offset))) = (blocks.first(), vacant) else { return };
        let entry = &mut self.bytes[offset..][..32];
        entry.fill(0);
        entry[0] = 0x33;
        entry[2..4].copy_from_slice(&first.to_le_bytes());
        entry[4..16].copy_from_slice(format!("FILLER___{index:03}").as_bytes());
        entry[16..24].copy_from_slice(&FIRST_DAY);
        entry[24..26].copy_from_slice(&(blocks.len() as u16).to_le_bytes());
        for (&block, next) in blocks.iter().zip(blocks[1..].iter().chain([&END])) {
            self.block_mut(block).fill(block as u8);
            self.block_mut(FAT)[2 * usize::from(block)..][..2].copy_from_slice(&next.to_le_bytes());
        }
    }

    /// The card parts from its file, as in [`Card::occupy`].
    pub fn erase(&mut self) {
        *self = Card { bytes: vec![0xFF; CARD_BYTES], path: None };
    }

    /// Writes a block. Says how a save would be lost if the card were pulled out now, if one would.
    pub fn write(&mut self, block: u16, bytes: &[u8]) -> Option<String> {
        if self.block(block) == bytes {
            return None;
        }
        let before = self.files();
        self.block_mut(block).copy_from_slice(bytes);
        if let Some(file) =
            before.iter().find(|file| file.blocks.as_ref().is_some_and(|blocks| blocks.contains(&block)))
        {
            return Some(format!("block {block} was written while the directory lists it as part of {:?}", file.name));
        }
        let damaged = self.files().into_iter().find(|file| file.blocks.is_none() && !before.contains(file))?;
        Some(format!(
            "after block {block} was written, the directory lists {:?} and the FAT does not hold it",
            damaged.name
        ))
    }

    fn files(&self) -> Vec<File> {
        let geometry = self.geometry();
        let (fat, first, count) = (half(&geometry, 3), half(&geometry, 5), half(&geometry, 6));
        if !self.is_formatted() || fat >= BLOCKS || first >= BLOCKS {
            return Vec::new();
        }
        let chain = |start: u16, length: u16| {
            let next = |&block: &u16| (block < BLOCKS).then(|| half(self.block(fat), block.into()));
            let mut blocks: Vec<u16> =
                std::iter::successors(Some(start), next).take(usize::from(length.min(BLOCKS)) + 1).collect();
            (blocks.pop() == Some(END) && blocks.len() == usize::from(length)).then_some(blocks)
        };
        let entries = (0..=first).rev().take(count.into()).flat_map(|block| self.block(block).chunks(32));
        let file = |entry: &[u8]| File {
            name: String::from_utf8_lossy(&entry[4..16]).trim_end_matches([' ', '\0']).to_string(),
            blocks: chain(half(entry, 1), half(entry, 12)),
        };
        entries.filter(|entry| entry[0] != 0).map(file).collect()
    }
}

fn half(bytes: &[u8], index: usize) -> u16 {
    u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]])
}

/// Reads one byte more than a card holds, at most.
fn read_card(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Opening a pipe could wait for ever.
    fs::File::open(dc_output::destination(path)?)?.take(CARD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
