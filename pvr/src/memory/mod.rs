//! Video memory: 8 MiB in two banks, seen in two ways.
//!
//! The 32-bit view has one bank after the other, and holds framebuffers and lists. The 64-bit view takes four bytes
//! from each bank in turn, and holds textures. So each of the two frames in flight has its buffers at the start of a
//! bank of its own, and textures take the matching ends of both banks, which are one stretch in the 64-bit view.

mod heap;
mod map;

use dc_hal::StoreQueues;

pub(crate) use heap::Heap;
pub(crate) use map::{Buffers, Map};

use crate::palette::Palettes;

pub(crate) const BANK: u32 = 4 << 20;
const VIEW_64: usize = 0xA400_0000;
const VIEW_32: usize = 0xA500_0000;

/// What textures and palettes give their room back to when they are dropped.
#[derive(Debug)]
pub(crate) struct Shared {
    pub heap: Heap,
    pub palettes: Palettes,
}

pub(crate) fn texture_address(offset: u32) -> *mut u32 {
    core::ptr::with_exposed_provenance_mut(VIEW_64 + offset as usize)
}

pub(crate) fn buffer_address(offset: u32) -> *mut u32 {
    core::ptr::with_exposed_provenance_mut(VIEW_32 + offset as usize)
}

/// Stores words from `offset` in the 32-bit view, which is a multiple of 32. Zeros fill up the last eight.
///
/// # Safety
///
/// They must fit in a buffer that the hardware is not using.
pub(crate) unsafe fn write_words(queues: &mut StoreQueues, offset: u32, words: impl Iterator<Item = u32>) {
    // SAFETY: the caller owns this memory, which is uncached.
    let mut writer = unsafe { queues.writer(buffer_address(offset)) };
    let mut index = 0;
    let mut put = |word: u32| {
        writer.put(index, word);
        index = (index + 1) % 8;
        if index == 0 {
            writer.send();
        }
        index
    };
    let mut filled = words.fold(0, |_, word| put(word));
    while filled != 0 {
        filled = put(0);
    }
    queues.wait();
}
