//! A file as a series of blocks, the next of which is on its way while the last is used.

use alloc::rc::Rc;
use core::mem;

use dc_formats::pack::{BLOCK_SIZE, Block, Entry};

use super::medium::{Medium, Transfer, allocate};
use super::pack::Pack;
use super::{Buffer, ErrorKind};

const CHANGED: ErrorKind = ErrorKind::Disc(dc_gdrom::ErrorKind::DiscChanged);

enum Origin {
    Loose(Medium),
    Packed(Rc<Pack>, Entry),
}

pub(super) struct Blocks {
    origin: Origin,
    pub size: u32,
    pub is_urgent: bool,
    /// The block that has been asked for. It has the buffer meanwhile.
    pending: Option<(u32, Transfer)>,
    buffer: Buffer,
}

impl Blocks {
    pub fn loose(medium: Medium) -> Self {
        Self::new(medium.size(), Origin::Loose(medium))
    }

    pub fn packed(pack: Rc<Pack>, entry: Entry) -> Self {
        Self::new(entry.size(), Origin::Packed(pack, entry))
    }

    fn new(size: u32, origin: Origin) -> Self {
        Self { origin, size, is_urgent: false, pending: None, buffer: Buffer::default() }
    }

    /// How many of the file's bytes a block holds: none, past the end.
    pub fn len_of(&self, index: u32) -> usize {
        (self.size as usize).saturating_sub((index as usize).saturating_mul(BLOCK_SIZE)).min(BLOCK_SIZE)
    }

    pub fn is_reading(&self) -> bool {
        self.pending.as_ref().is_some_and(|(_, transfer)| !transfer.is_done())
    }

    /// Asks for a block, and says whether [`take`](Self::take) would get it without waiting for the drive.
    pub fn is_ready(&mut self, index: u32) -> bool {
        let transfer = self.transfer(index);
        self.pending.insert((index, transfer)).1.is_done()
    }

    /// Fills `output`, which has the block's length, and asks for the next block. After an error it can be repeated.
    pub fn take(&mut self, index: u32, output: &mut [u8]) -> Result<(), ErrorKind> {
        let mut outcome = self.fetch(index);
        if outcome == Err(CHANGED) && self.with_medium(Medium::reopen) {
            outcome = self.fetch(index);
        }
        outcome?;
        if let Some(block) = self.packed_block(index) {
            block.check(&self.buffer)?;
        }
        match &self.origin {
            Origin::Packed(pack, _) if self.buffer.len() != output.len() => pack.decompress(&self.buffer, output)?,
            _ => output.copy_from_slice(&self.buffer),
        }
        if self.len_of(index + 1) > 0 {
            self.is_ready(index + 1);
        }
        Ok(())
    }

    fn fetch(&mut self, index: u32) -> Result<(), ErrorKind> {
        let outcome;
        (self.buffer, outcome) = self.transfer(index).wait();
        outcome
    }

    /// The transfer of a block: the pending one, or else a new one.
    fn transfer(&mut self, index: u32) -> Transfer {
        let mut buffer = match self.pending.take() {
            Some((pending, transfer)) if pending == index => return transfer,
            Some((_, transfer)) if transfer.is_done() => transfer.wait().0,
            // Dropping a transfer cancels it, and its buffer goes too.
            _ => mem::take(&mut self.buffer),
        };
        let in_place = ((index as usize * BLOCK_SIZE) as u32, self.len_of(index));
        let (offset, len) =
            self.packed_block(index).map_or(in_place, |block| (block.offset, block.stored_len as usize));
        if buffer.capacity() < len {
            buffer = match allocate(len.max(self.len_of(0))) {
                Ok(larger) => larger,
                Err(kind) => return Transfer::Done(buffer, Err(kind)),
            };
        }
        buffer.set_len(len);
        let is_urgent = self.is_urgent;
        self.with_medium(|medium| medium.start_read(offset, buffer, is_urgent))
    }

    fn packed_block(&self, index: u32) -> Option<Block> {
        match &self.origin {
            Origin::Loose(_) => None,
            Origin::Packed(pack, entry) => pack.directory.block(entry, index),
        }
    }

    fn with_medium<T>(&mut self, action: impl FnOnce(&mut Medium) -> T) -> T {
        match &mut self.origin {
            Origin::Loose(medium) => action(medium),
            Origin::Packed(pack, _) => action(&mut pack.medium.borrow_mut()),
        }
    }
}
