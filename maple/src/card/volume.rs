//! One card for the length of one operation: its tables, and the certainty that it is still the same card.

use alloc::boxed::Box;
use alloc::vec::Vec;

use dc_formats::vmu::card::{BLOCKS, Block, ENTRY_BYTES, Entry, Fat, Geometry, Link, ROOT};

use super::{Blocks, Error, Fault};

const ENTRIES_PER_BLOCK: usize = size_of::<Block>() / ENTRY_BYTES;
/// A card stores a block in four parts, and may lose contact between any two.
const PART_BYTES: usize = 128;
/// How often one block may be interrupted. Each time takes at least a frame.
const ATTEMPTS: u8 = 90;

/// Reads and writes that survive a loss of contact, and never carry on with another card.
pub struct Session<B> {
    blocks: B,
    /// The root, the FAT and the directory, as far as they have been read.
    tables: Vec<(u8, Block)>,
}

impl<B: Blocks> Session<B> {
    pub fn new(blocks: B) -> Self {
        Self { blocks, tables: Vec::new() }
    }

    pub async fn read(&mut self, number: u8, block: &mut Block) -> Result<(), Error> {
        let mut attempts = ATTEMPTS;
        while let Err(fault) = self.blocks.read(number, block).await {
            self.recover(fault, None, &mut attempts).await?;
        }
        Ok(())
    }

    pub async fn read_table(&mut self, number: u8) -> Result<&Block, Error> {
        let mut block = [0; _];
        self.read(number, &mut block).await?;
        Ok(&self.tables.push_mut((number, block)).1)
    }

    pub async fn write(&mut self, number: u8, block: &Block) -> Result<(), Error> {
        let mut attempts = ATTEMPTS;
        while let Err(fault) = self.blocks.write(number, block).await {
            self.recover(fault, Some((number, block)), &mut attempts).await?;
        }
        if let Some((_, known)) = self.tables.iter_mut().find(|(own, _)| *own == number) {
            *known = *block;
        }
        Ok(())
    }

    async fn recover(&mut self, mut fault: Fault, writing: Option<(u8, &Block)>, left: &mut u8) -> Result<(), Error> {
        loop {
            if let Fault::Fatal(error) = fault {
                return Err(error);
            }
            *left = left.checked_sub(1).ok_or(Error::NoAnswer)?;
            match self.compare_tables(writing).await {
                Ok(()) => return Ok(()),
                Err(again) => fault = again,
            }
        }
    }

    async fn compare_tables(&mut self, writing: Option<(u8, &Block)>) -> Result<(), Fault> {
        let mut found = [0; _];
        for (number, old) in &self.tables {
            self.blocks.read(*number, &mut found).await?;
            let new = writing.filter(|(written, _)| written == number).map_or(old, |(_, new)| new);
            let mut parts = found.chunks(PART_BYTES).zip(old.chunks(PART_BYTES).zip(new.chunks(PART_BYTES)));
            if parts.any(|(found, (old, new))| found != old && found != new) {
                return Err(Fault::Fatal(Error::Removed));
            }
        }
        Ok(())
    }
}

/// A file's blocks, as far as the FAT leads.
pub struct Chain {
    pub blocks: Vec<u8>,
    pub is_whole: bool,
}

/// A formatted card whose tables have been read. A file is known by its place in the directory.
pub struct Volume<B> {
    pub session: Session<B>,
    pub geometry: Geometry,
    /// Changes reach the card with [`Volume::write_fat`].
    pub fat: Box<Fat>,
}

impl<B: Blocks> Volume<B> {
    const FAT_TABLE: usize = 1;
    const DIRECTORY_TABLE: usize = 2;

    pub async fn open(blocks: B) -> Result<Self, Error> {
        let mut session = Session::new(blocks);
        let root = session.read_table(ROOT).await?;
        if !Geometry::is_formatted(root) {
            return Err(Error::Unformatted);
        }
        let geometry = Geometry::parse(root).ok_or(Error::Damaged)?;
        session.tables.try_reserve_exact(1 + usize::from(geometry.directory_blocks)).map_err(|_| Error::OutOfMemory)?;
        let fat = Box::new(Fat(*session.read_table(geometry.fat).await?));
        for number in geometry.directory() {
            session.read_table(number).await?;
        }
        Ok(Self { session, geometry, fat })
    }

    fn places(&self) -> impl Iterator<Item = &[u8; ENTRY_BYTES]> {
        self.session.tables[Self::DIRECTORY_TABLE..].iter().flat_map(|(_, block)| block.as_chunks().0)
    }

    pub fn files(&self) -> impl Iterator<Item = (usize, Entry)> {
        self.places().enumerate().filter_map(|(place, bytes)| Some((place, Entry::parse(bytes)?)))
    }

    pub fn find(&self, name: &[u8]) -> Option<(usize, Entry)> {
        self.files().find(|(_, file)| file.name.as_ref() == name)
    }

    /// The place of the file called `name`, or else a vacant one.
    pub fn place_for(&self, name: &[u8]) -> Result<usize, Error> {
        let vacant = || self.places().position(|bytes| Entry::parse(bytes).is_none());
        self.find(name).map(|(place, _)| place).or_else(vacant).ok_or(Error::DirectoryFull)
    }

    pub fn chain(&self, file: &Entry) -> Chain {
        let mut blocks = Vec::new();
        let mut is_seen = [false; BLOCKS];
        let mut link = u8::try_from(file.first_block).map_or(Link::Unusable, Link::Next);
        while let Link::Next(block) = link
            && !core::mem::replace(&mut is_seen[usize::from(block)], true)
        {
            blocks.push(block);
            link = self.fat.get(block);
        }
        Chain { is_whole: link == Link::End && blocks.len() == usize::from(file.blocks), blocks }
    }

    /// The blocks that no file has, from the top down.
    ///
    /// These include the blocks that the FAT calls used and no file leads to, which a card that was pulled out leaves
    /// behind. While a file is damaged they may be its lost part, and so count only if they are among `released`.
    pub fn free_blocks(&self, released: &[u8]) -> Vec<u8> {
        let mut is_used = [false; BLOCKS];
        let mut is_sound = true;
        for (_, file) in self.files() {
            let chain = self.chain(&file);
            chain.blocks.iter().for_each(|&block| is_used[usize::from(block)] = true);
            is_sound &= chain.is_whole;
        }
        let is_free = |block: &u8| match self.fat.get(*block) {
            _ if is_used[usize::from(*block)] => false,
            Link::Free => true,
            Link::Unusable => false,
            Link::Next(_) | Link::End => is_sound || released.contains(block),
        };
        (0..self.geometry.user_blocks).rev().filter(is_free).collect()
    }

    /// Has the FAT agree with [`Volume::free_blocks`].
    pub async fn release(&mut self, blocks: &[u8]) -> Result<(), Error> {
        self.free_blocks(blocks).into_iter().for_each(|block| self.fat.set(block, Link::Free));
        self.write_fat().await
    }

    pub async fn write_fat(&mut self) -> Result<(), Error> {
        if self.fat.0 == self.session.tables[Self::FAT_TABLE].1 {
            return Ok(());
        }
        self.session.write(self.geometry.fat, &self.fat.0).await
    }

    pub async fn edit_entry(&mut self, place: usize, edit: impl FnOnce(&mut [u8; ENTRY_BYTES])) -> Result<(), Error> {
        let (number, mut block) = self.session.tables[Self::DIRECTORY_TABLE + place / ENTRIES_PER_BLOCK];
        edit(&mut block.as_chunks_mut().0[place % ENTRIES_PER_BLOCK]);
        self.session.write(number, &block).await
    }
}
