//! The global allocator.

use core::{
    alloc::{GlobalAlloc, Layout},
    cell::UnsafeCell,
    mem::MaybeUninit,
    ptr::{self, NonNull},
};

use linked_list_allocator::Heap;

/// Far more than a console has, because the standard library's tests expect it.
const SIZE: usize = 128 << 20;

static mut MEMORY: MaybeUninit<[u8; SIZE]> = MaybeUninit::uninit();

struct Allocator(UnsafeCell<Heap>);

// SAFETY: a process has one thread and no signal handlers.
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(UnsafeCell::new(Heap::empty()));

// SAFETY: `Heap` hands out disjoint blocks of `MEMORY` that fit the layouts asked for.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: there is one thread, and `Heap` does not allocate.
        let heap = unsafe { &mut *self.0.get() };
        if heap.size() == 0 {
            // SAFETY: this runs once, and nothing else uses `MEMORY`.
            unsafe { heap.init((&raw mut MEMORY).cast(), SIZE) };
        }
        heap.allocate_first_fit(layout).map_or(ptr::null_mut(), NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`; the caller promises that the block came from there.
        unsafe { (*self.0.get()).deallocate(NonNull::new_unchecked(block), layout) }
    }
}
