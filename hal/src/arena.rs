//! A fixed piece of RAM with an allocator of its own, so that a level's data or DMA buffers can neither exhaust nor
//! fragment the main heap.
//!
//! ```
//! use core::mem::MaybeUninit;
//! use dc_hal::arena::Arena;
//!
//! let mut memory = [MaybeUninit::uninit(); 1024];
//! let arena = Arena::new(&mut memory);
//! let score = arena.alloc(7_u32)?;
//! let buffer = arena.alloc_bytes(64, 32)?;
//! assert_eq!((*score, buffer.len()), (7, 64));
//! assert!(arena.alloc_bytes(1024, 1).is_err());
//! # Ok::<(), dc_hal::arena::OutOfMemory>(())
//! ```

use core::alloc::Layout;
use core::cell::RefCell;
use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use linked_list_allocator::Heap;

use crate::dma::{self, Buffer};

/// The allocator needs room for one link, after aligning it.
const SMALLEST_ARENA: usize = 3 * size_of::<usize>();

/// An arena had no gap large enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfMemory {
    /// The bytes asked for.
    pub wanted: usize,
    /// The bytes in all gaps together.
    pub free: usize,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the arena has no room for {} bytes ({} are free in all): make it larger", self.wanted, self.free)
    }
}

impl core::error::Error for OutOfMemory {}

/// A first-fit allocator over borrowed RAM. It keeps its links in that memory, so it is not for video or sound memory.
pub struct Arena<'memory> {
    heap: RefCell<Heap>,
    memory: PhantomData<&'memory mut [MaybeUninit<u8>]>,
    /// Keeps the memory alive, if it is not borrowed.
    _owned: Buffer,
}

impl Arena<'static> {
    /// Takes `size` bytes from the main heap, and gives them back in one piece when it is dropped.
    pub fn on_heap(size: usize) -> Result<Self, dma::OutOfMemory> {
        Buffer::new(size).map(Self::from)
    }
}

/// With [`static_buffer!`](crate::static_buffer), this makes an arena that needs no heap.
impl From<Buffer> for Arena<'static> {
    fn from(mut buffer: Buffer) -> Self {
        // SAFETY: the bytes do not move, live as long as the arena, and are never read through the buffer again.
        let memory = unsafe { core::slice::from_raw_parts_mut(buffer.as_mut_ptr().cast(), buffer.len()) };
        Self { _owned: buffer, ..Self::new(memory) }
    }
}

impl<'memory> Arena<'memory> {
    /// Takes over `memory`: a static, an array on the stack, or a block of the main heap.
    pub fn new(memory: &'memory mut [MaybeUninit<u8>]) -> Self {
        let heap = if memory.len() < SMALLEST_ARENA {
            Heap::empty()
        } else {
            // SAFETY: the memory is borrowed for as long as the heap can be reached.
            unsafe { Heap::new(memory.as_mut_ptr().cast(), memory.len()) }
        };
        Self { heap: RefCell::new(heap), memory: PhantomData, _owned: Buffer::default() }
    }

    /// Moves `value` into the arena.
    pub fn alloc<T>(&self, value: T) -> Result<ArenaBox<'_, T>, OutOfMemory> {
        let layout = Layout::new::<T>();
        let pointer = self.allocate(layout)?.cast::<T>();
        // SAFETY: the block is fresh, and laid out for a `T`.
        unsafe { pointer.write(value) };
        Ok(ArenaBox { pointer, layout, heap: &self.heap, value: PhantomData })
    }

    /// Makes a slice of `length` values, each from its index.
    pub fn alloc_slice<T>(
        &self,
        length: usize,
        mut make: impl FnMut(usize) -> T,
    ) -> Result<ArenaBox<'_, [T]>, OutOfMemory> {
        let layout = Layout::array::<T>(length).map_err(|_| self.no_room_for(usize::MAX))?;
        let start = self.allocate(layout)?.cast::<T>();
        // SAFETY: the block is fresh, and laid out for this many.
        (0..length).for_each(|index| unsafe { start.add(index).write(make(index)) });
        Ok(ArenaBox {
            pointer: NonNull::slice_from_raw_parts(start, length),
            layout,
            heap: &self.heap,
            value: PhantomData,
        })
    }

    /// Allocates `length` zeros. The block is padded to a multiple of `alignment`, so with 32 it owns whole cache lines.
    ///
    /// # Panics
    ///
    /// If `alignment` is not a power of two.
    #[track_caller]
    pub fn alloc_bytes(&self, length: usize, alignment: usize) -> Result<ArenaBox<'_, [u8]>, OutOfMemory> {
        assert!(alignment.is_power_of_two(), "an alignment must be a power of two");
        let layout = Layout::from_size_align(length, alignment).map_err(|_| self.no_room_for(length))?.pad_to_align();
        let start = self.allocate(layout)?;
        // SAFETY: the block is fresh, and at least this long.
        unsafe { start.write_bytes(0, length) };
        let pointer = NonNull::slice_from_raw_parts(start, length);
        Ok(ArenaBox { pointer, layout, heap: &self.heap, value: PhantomData })
    }

    /// The bytes in use, padding included.
    pub fn used(&self) -> usize {
        self.heap.borrow().used()
    }

    /// The bytes not in use, which need not be in one piece.
    pub fn free(&self) -> usize {
        self.heap.borrow().free()
    }

    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>, OutOfMemory> {
        let block = self.heap.borrow_mut().allocate_first_fit(layout);
        block.map_err(|()| self.no_room_for(layout.size()))
    }

    fn no_room_for(&self, wanted: usize) -> OutOfMemory {
        OutOfMemory { wanted, free: self.free() }
    }
}

impl fmt::Debug for Arena<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arena").field("used", &self.used()).field("free", &self.free()).finish()
    }
}

/// A value in an [`Arena`]. Dropping it gives the memory back.
pub struct ArenaBox<'arena, T: ?Sized> {
    pointer: NonNull<T>,
    layout: Layout,
    heap: &'arena RefCell<Heap>,
    value: PhantomData<&'arena mut T>,
}

impl<T: ?Sized> Deref for ArenaBox<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the box owns an initialised value.
        unsafe { self.pointer.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for ArenaBox<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the box owns an initialised value.
        unsafe { self.pointer.as_mut() }
    }
}

impl<T: ?Sized> Drop for ArenaBox<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the value is not used again, and its block came from this heap with this layout.
        unsafe {
            self.pointer.drop_in_place();
            self.heap.borrow_mut().deallocate(self.pointer.cast(), self.layout);
        }
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for ArenaBox<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn dropping_a_box_drops_its_value_and_frees_its_block() {
        let mut memory = [MaybeUninit::uninit(); 256];
        let arena = Arena::new(&mut memory);
        let shared = Rc::new(());
        let nested = arena.alloc(arena.alloc(shared.clone()).unwrap()).unwrap();
        assert!(arena.used() > 0);
        drop(nested);
        assert_eq!((Rc::strong_count(&shared), arena.used()), (1, 0));
    }

    #[test]
    fn aligned_buffers_own_whole_lines() {
        let mut memory = [MaybeUninit::new(0xFF); 512];
        let arena = Arena::new(&mut memory[1..]);
        let buffer = arena.alloc_bytes(33, 32).unwrap();
        assert_eq!((buffer.as_ptr().addr() % 32, &*buffer, arena.used()), (0, &[0; 33][..], 64));
    }

    #[test]
    fn an_arena_that_owns_its_memory_holds_slices() {
        let arena = Arena::on_heap(100).unwrap();
        let squares = arena.alloc_slice(4, |index| index * index).unwrap();
        assert_eq!(*squares, [0, 1, 4, 9]);
        assert!(arena.alloc_slice(100, |_| 0_u8).is_err() && arena.alloc_slice(usize::MAX, |_| 0_u64).is_err());
    }

    #[test]
    fn impossible_requests_are_errors() {
        assert!(Arena::new(&mut []).alloc(1).is_err());
        let mut memory = [MaybeUninit::uninit(); 64];
        assert_eq!(Arena::new(&mut memory).alloc_bytes(usize::MAX, 1).unwrap_err().wanted, usize::MAX);
    }
}
