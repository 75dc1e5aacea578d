//! Memory that can be lent to a device.

use alloc::alloc::{alloc_zeroed, dealloc};
use core::alloc::Layout;
use core::cell::UnsafeCell;
use core::fmt;
use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;
use core::slice;
use core::sync::atomic::{AtomicBool, Ordering, compiler_fence};

use crate::cache::{self, Aligned, LINE};
use crate::mmio;

/// The heap had no room for a [`Buffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfMemory {
    /// The bytes asked for.
    pub wanted: usize,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the heap has no room for a DMA buffer of {} bytes", self.wanted)
    }
}

impl core::error::Error for OutOfMemory {}

/// Bytes that start on a cache line, share no line with anything else, and live until they are dropped.
///
/// A transfer takes the buffer and gives it back at the end, so nothing can touch it or free it in between.
pub struct Buffer {
    start: NonNull<u8>,
    length: usize,
    /// A multiple of a line. All of it is initialised.
    capacity: usize,
    is_on_heap: bool,
}

// SAFETY: a buffer owns its bytes, as a `Box<[u8]>` does.
unsafe impl Send for Buffer {}
// SAFETY: as above.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// Takes `length` zeros from the heap.
    pub fn new(length: usize) -> Result<Self, OutOfMemory> {
        let no_room = OutOfMemory { wanted: length };
        let layout = Layout::from_size_align(length, LINE).map_err(|_| no_room)?.pad_to_align();
        if length == 0 {
            return Ok(Self::default());
        }
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(no_room)?;
        Ok(Self { start, length, capacity: layout.size(), is_on_heap: true })
    }

    /// Copies `bytes` to the heap.
    pub fn from_slice(bytes: &[u8]) -> Result<Self, OutOfMemory> {
        let mut buffer = Self::new(bytes.len())?;
        buffer.copy_from_slice(bytes);
        Ok(buffer)
    }

    /// Takes over a static, which [`static_buffer!`](crate::static_buffer) does without `unsafe`.
    pub fn from_static<const N: usize>(memory: &'static mut Aligned<[u8; N]>) -> Self {
        let capacity = size_of::<Aligned<[u8; N]>>();
        let start = NonNull::from(memory).cast::<u8>();
        // SAFETY: this is the padding of `Aligned`, which is borrowed with the rest.
        unsafe { start.add(N).write_bytes(0, capacity - N) };
        Self { start, length: N, capacity, is_on_heap: false }
    }

    /// The length that the buffer was made with, rounded up to a multiple of 32.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Shows fewer or more of the bytes. None of them changes.
    ///
    /// # Panics
    ///
    /// If `length` is over the [capacity](Self::capacity).
    #[track_caller]
    pub fn set_len(&mut self, length: usize) {
        assert!(length <= self.capacity, "a DMA buffer cannot grow past its capacity");
        self.length = length;
    }

    /// The bytes as words. The last may reach into the padding.
    pub fn words(&self) -> &[u32] {
        // SAFETY: the block is aligned, and initialised up to a multiple of 32.
        unsafe { slice::from_raw_parts(self.start.cast().as_ptr(), self.length.div_ceil(4)) }
    }

    /// As [`words`](Self::words), for writing.
    pub fn words_mut(&mut self) -> &mut [u32] {
        // SAFETY: as in `words`.
        unsafe { slice::from_raw_parts_mut(self.start.cast().as_ptr(), self.length.div_ceil(4)) }
    }

    /// Hands the bytes to a device that will read them. This is for drivers.
    pub fn lend_to_read(self) -> Loan {
        cache::write_back(self.whole_lines());
        Loan { buffer: ManuallyDrop::new(self), is_written: false }
    }

    /// Hands the bytes to a device that will write them. Those that it skips are kept. This is for drivers.
    pub fn lend_to_write(self) -> Loan {
        cache::flush(self.whole_lines());
        Loan { buffer: ManuallyDrop::new(self), is_written: true }
    }

    fn whole_lines(&self) -> &[u8] {
        // SAFETY: the block is initialised up to its capacity, a multiple of a line.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.length.next_multiple_of(LINE)) }
    }
}

/// An empty buffer, which takes no memory.
impl Default for Buffer {
    fn default() -> Self {
        Self { start: NonNull::<Aligned<u8>>::dangling().cast(), length: 0, capacity: 0, is_on_heap: false }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the buffer owns this many initialised bytes.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: the buffer owns this many initialised bytes.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.length) }
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        self
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.is_on_heap {
            // SAFETY: `new` allocated the block with this layout.
            unsafe { dealloc(self.start.as_ptr(), Layout::from_size_align_unchecked(self.capacity, LINE)) };
        }
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({} bytes at {:p})", self.length, self.start)
    }
}

/// A [`Buffer`] in a device's hands. Dropping it leaks the memory, which is the only safe end if the device will not stop.
#[derive(Debug)]
#[must_use = "dropping a loan leaks its buffer"]
pub struct Loan {
    buffer: ManuallyDrop<Buffer>,
    is_written: bool,
}

impl Loan {
    /// The physical address of the first byte, a multiple of 32.
    pub fn address(&self) -> u32 {
        mmio::physical(self.buffer.start.as_ptr())
    }

    /// The buffer's length.
    pub fn len(&self) -> usize {
        self.buffer.length
    }

    /// Whether that is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length rounded up to a multiple of 32. The device may have all of it.
    pub fn padded_len(&self) -> usize {
        self.len().next_multiple_of(LINE)
    }

    /// Takes the buffer back.
    ///
    /// # Safety
    ///
    /// The device must have finished, or have been stopped.
    pub unsafe fn reclaim(self) -> Buffer {
        // The device's writes must be seen as coming before the program's reads.
        compiler_fence(Ordering::SeqCst);
        if self.is_written {
            // A loop that prefetches past the end of a neighbour may have cached a line meanwhile.
            cache::flush(self.buffer.whole_lines());
        }
        ManuallyDrop::into_inner(self.buffer)
    }
}

/// Gives a [`Buffer`] of this many zeros in a static of its own, or `None` if this line has run before.
///
/// ```
/// let take = || dc_hal::static_buffer!(100);
/// assert_eq!(take().map(|buffer| buffer.len()), Some(100));
/// assert!(take().is_none());
/// ```
#[macro_export]
macro_rules! static_buffer {
    ($length:expr) => {{
        static MEMORY: $crate::dma::StaticMemory<{ $length }> = $crate::dma::StaticMemory::new();
        MEMORY.take()
    }};
}

/// What [`static_buffer!`] declares.
#[doc(hidden)]
pub struct StaticMemory<const N: usize> {
    bytes: UnsafeCell<Aligned<[u8; N]>>,
    is_taken: AtomicBool,
}

// SAFETY: the bytes are handed out once.
unsafe impl<const N: usize> Sync for StaticMemory<N> {}

impl<const N: usize> StaticMemory<N> {
    #[expect(clippy::new_without_default, reason = "only for statics")]
    pub const fn new() -> Self {
        Self { bytes: UnsafeCell::new(Aligned([0; N])), is_taken: AtomicBool::new(false) }
    }

    pub fn take(&'static self) -> Option<Buffer> {
        let was_taken = self.is_taken.swap(true, Ordering::Relaxed);
        // SAFETY: this is the first and only borrow.
        (!was_taken).then(|| Buffer::from_static(unsafe { &mut *self.bytes.get() }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_are_zeroed_and_own_whole_lines() {
        for length in [0, 1, 31, 32, 33, 2049] {
            let mut buffer = Buffer::new(length).unwrap();
            assert_eq!((buffer.len(), buffer.capacity()), (length, length.next_multiple_of(32)));
            buffer.set_len(buffer.capacity());
            assert!(buffer.as_ptr().addr().is_multiple_of(32) && buffer.iter().all(|&byte| byte == 0));
        }
    }

    #[test]
    fn a_loan_covers_the_padding_and_comes_back_unchanged() {
        let loan = Buffer::from_slice(&[1, 2, 3, 4, 5]).unwrap().lend_to_write();
        assert_eq!((loan.len(), loan.padded_len(), loan.address() % 32), (5, 32, 0));
        // SAFETY: there is no device.
        assert_eq!(unsafe { loan.reclaim() }.words(), [0x0403_0201, 5]);
    }

    #[test]
    fn an_impossible_length_is_an_error() {
        assert_eq!(Buffer::new(usize::MAX).unwrap_err().wanted, usize::MAX);
    }
}
