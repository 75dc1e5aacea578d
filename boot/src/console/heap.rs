//! The main heap: all RAM between the program and its stack.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicU32, Ordering};

use embedded_alloc::TlsfHeap;

static HEAP: TlsfHeap = TlsfHeap::empty();
static ALLOCATIONS: AtomicU32 = AtomicU32::new(0);

#[global_allocator]
static COUNTED: Counted = Counted;

struct Counted;

// SAFETY: every call goes to the heap as it is.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's contract is the same.
        unsafe { HEAP.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { HEAP.dealloc(pointer, layout) }
    }
}

unsafe extern "C" {
    static mut __heap_start: u8;
    static mut __heap_end: u8;
}

/// Where the linker script ends the heap.
pub(super) fn limit() -> usize {
    (&raw mut __heap_end).addr()
}

pub fn free_heap_memory() -> usize {
    HEAP.free()
}

pub fn allocation_count() -> u32 {
    ALLOCATIONS.load(Ordering::Relaxed)
}

/// # Safety
///
/// Call once.
pub(super) unsafe fn start() {
    let start = (&raw mut __heap_start).expose_provenance();
    let size = limit().min(super::stack::floor()).saturating_sub(start);
    if size > 0 {
        // SAFETY: the linker script gives this range to the heap alone.
        unsafe { HEAP.init(start, size) };
    }
}
