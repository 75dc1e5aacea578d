//! The store queues: two 32-byte buffers that are each written to a device in one burst, past the cache.
//!
//! They have one owner, so an interrupt handler cannot disturb a half-filled queue.
//!
//! ```
//! # use dc_hal::cache::Aligned;
//! # let mut queues = unsafe { dc_hal::Peripherals::steal() }.store_queues;
//! # let mut device = Aligned([0_u32; 16]);
//! # let destination = device.as_mut_ptr();
//! // SAFETY: the destination takes two blocks.
//! let mut writer = unsafe { queues.writer(destination) };
//! writer.send_words([1; 8]);
//! (0..8).for_each(|index| writer.put(index, 1.0_f32));
//! writer.send();
//! queues.wait();
//! # assert_eq!((device[7], device[8]), (1, 0x3F80_0000));
//! ```

use core::marker::PhantomData;

/// The bytes in one burst.
pub const BLOCK: usize = 32;

const WORDS: usize = BLOCK / 4;
const ON_CONSOLE: bool = cfg!(target_vendor = "sega");
const QUEUE_AREA: usize = 0xE000_0000;
/// The bits of a destination that come from the address written to. The three above come from QACR0 and QACR1.
const OFFSET_MASK: usize = 0x03FF_FFFF;
const QACR: usize = 0xFF00_0038;

mod sealed {
    pub trait Sealed {}
    impl Sealed for u32 {}
    impl Sealed for i32 {}
    impl Sealed for f32 {}
}

/// What a queue can be filled with: it takes nothing narrower than 32 bits.
pub trait Word: sealed::Sealed + Copy {}
impl Word for u32 {}
impl Word for i32 {}
impl Word for f32 {}

/// Both store queues.
#[derive(Debug)]
pub struct StoreQueues(pub(crate) ());

impl StoreQueues {
    /// Aims the queues at `destination`. On the host, the writer stores straight to that memory.
    ///
    /// # Safety
    ///
    /// Every block that is sent, from `destination` upwards, must be the caller's to write, and lie in the same 64 MiB
    /// area. If that is RAM, the cache must not hold it (see [`cache::flush`](crate::cache::flush)).
    ///
    /// # Panics
    ///
    /// If `destination` is not a multiple of 32.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn writer(&mut self, destination: *mut u32) -> Writer<'_> {
        let address = destination.expose_provenance();
        assert!(address.is_multiple_of(BLOCK), "a store queue's destination must be a multiple of 32");
        if !ON_CONSOLE {
            return Writer { queue: destination, area: 0, queues: PhantomData };
        }
        // SAFETY: these are the two 32-bit area registers. A burst under way has taken its address already.
        unsafe {
            for area in crate::mmio::block::<[volatile_register::RW<u32>; 2]>(QACR) {
                area.write((address >> 24) as u32 & 0x1C);
            }
        }
        let queue = core::ptr::with_exposed_provenance_mut(QUEUE_AREA | address & OFFSET_MASK);
        Writer { queue, area: address & !OFFSET_MASK, queues: PhantomData }
    }

    /// Sends `source`, which may have any alignment, and waits for it to arrive. Zeros fill up the last block.
    ///
    /// # Safety
    ///
    /// As for [`writer`](Self::writer).
    pub unsafe fn copy(&mut self, destination: *mut u32, source: &[u8]) {
        // SAFETY: the caller's contract is the same.
        let mut writer = unsafe { self.writer(destination) };
        let (blocks, tail) = source.as_chunks::<BLOCK>();
        // SAFETY: any bytes are valid words.
        match unsafe { blocks.align_to::<[u32; WORDS]>() } {
            ([], aligned, []) => aligned.iter().enumerate().for_each(|(index, words)| {
                crate::cache::prefetch(aligned.get(index + 1).unwrap_or(words));
                writer.send_words(*words);
            }),
            _ => blocks.iter().for_each(|block| writer.send_bytes(block)),
        }
        if !tail.is_empty() {
            let mut block = [0; BLOCK];
            block[..tail.len()].copy_from_slice(tail);
            writer.send_bytes(&block);
        }
        self.wait();
    }

    /// Sends `blocks` blocks full of `word`, and waits for them to arrive.
    ///
    /// # Safety
    ///
    /// As for [`writer`](Self::writer).
    pub unsafe fn fill(&mut self, destination: *mut u32, word: u32, blocks: usize) {
        // SAFETY: the caller's contract is the same.
        let mut writer = unsafe { self.writer(destination) };
        (0..blocks).for_each(|_| writer.send_words([word; WORDS]));
        self.wait();
    }

    /// Waits until both queues have finished sending.
    #[inline]
    pub fn wait(&mut self) {
        if ON_CONSOLE {
            for queue in [QUEUE_AREA, QUEUE_AREA + BLOCK] {
                // SAFETY: a store to a queue stalls until its burst is over, and goes no further without `pref`.
                unsafe { (queue as *mut u32).write_volatile(0) };
            }
            core::sync::atomic::compiler_fence(core::sync::atomic::Ordering::SeqCst);
        }
    }
}

/// Sends consecutive blocks, filling one queue while the other is on its way.
#[derive(Debug)]
pub struct Writer<'a> {
    queue: *mut u32,
    area: usize,
    queues: PhantomData<&'a mut StoreQueues>,
}

impl Writer<'_> {
    /// Sets word `index` of the next block. A word that is not set is sent with an unspecified value.
    ///
    /// # Panics
    ///
    /// If `index` is 8 or more.
    #[inline(always)]
    pub fn put<W: Word>(&mut self, index: usize, word: W) {
        assert!(index < WORDS, "a block has eight words");
        // SAFETY: the word is inside the block, which the maker of this writer vouched for.
        unsafe { self.queue.wrapping_add(index).cast::<W>().write_volatile(word) };
    }

    /// Sends the block, and moves on by 32 bytes.
    #[inline(always)]
    pub fn send(&mut self) {
        #[cfg(target_vendor = "sega")]
        // SAFETY: the maker of this writer vouched for the destination. The compiler keeps this after the volatile stores.
        unsafe {
            core::arch::asm!("pref @{}", in(reg) self.queue, options(nostack))
        };
        self.queue = self.queue.wrapping_add(WORDS);
    }

    /// Fills a block and sends it.
    #[inline(always)]
    pub fn send_words(&mut self, words: [u32; WORDS]) {
        // Spelt out, because a loop is not unrolled when optimising for size.
        self.put(0, words[0]);
        self.put(1, words[1]);
        self.put(2, words[2]);
        self.put(3, words[3]);
        self.put(4, words[4]);
        self.put(5, words[5]);
        self.put(6, words[6]);
        self.put(7, words[7]);
        self.send();
    }

    fn send_bytes(&mut self, block: &[u8; BLOCK]) {
        for (index, word) in block.as_chunks().0.iter().enumerate() {
            self.put(index, u32::from_ne_bytes(*word));
        }
        self.send();
    }

    /// Where the next block will go.
    #[inline(always)]
    pub fn destination(&self) -> *mut u32 {
        if ON_CONSOLE {
            core::ptr::with_exposed_provenance_mut(self.area | self.queue.addr() & OFFSET_MASK)
        } else {
            self.queue
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::Aligned;

    #[test]
    fn copy_takes_any_alignment_and_pads_with_zeros() {
        let source = Aligned(core::array::from_fn::<u8, 104, _>(|index| index as u8 + 1));
        for offset in 0..4 {
            for length in 0..=96 {
                let mut target = Aligned([0xEE_u8; 128]);
                let bytes = &source[offset..offset + length];
                // SAFETY: the target has room for four blocks.
                unsafe { StoreQueues(()).copy(target.as_mut_ptr().cast(), bytes) };
                let padded = length.next_multiple_of(BLOCK);
                assert_eq!(&target[..length], bytes);
                assert!(target[length..padded].iter().all(|&byte| byte == 0));
                assert!(target[padded..].iter().all(|&byte| byte == 0xEE));
            }
        }
    }
}
