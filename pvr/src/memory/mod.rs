//! Video memory: 8 MiB in two banks, seen in two ways.
//!
//! The 32-bit view has one bank after the other, and holds framebuffers and lists. The 64-bit view takes four bytes
//! from each bank in turn, and holds textures. So each of the two frames in flight has its buffers at the start of a
//! bank of its own, and textures take the matching ends of both banks, which are one stretch in the 64-bit view.

mod heap;
mod layout;

pub(crate) use heap::Heap;
pub(crate) use layout::{Buffers, Layout};

const VIEW_64: usize = 0xA400_0000;
const VIEW_32: usize = 0xA500_0000;

pub(crate) fn texture_address(offset: u32) -> *mut u32 {
    core::ptr::with_exposed_provenance_mut(VIEW_64 + offset as usize)
}

/// Stores words from `offset` in the 32-bit view.
///
/// # Safety
///
/// They must fit in a buffer of the [`Layout`] that the hardware is not using.
pub(crate) unsafe fn write_words(offset: u32, words: impl IntoIterator<Item = u32>) {
    let start = core::ptr::with_exposed_provenance_mut::<u32>(VIEW_32 + offset as usize);
    for (index, word) in words.into_iter().enumerate() {
        // SAFETY: the caller owns this memory, which is uncached and takes whole words.
        unsafe { start.wrapping_add(index).write_volatile(word) };
    }
}
