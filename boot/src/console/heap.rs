//! The main heap: all RAM between the program and its stack.

use embedded_alloc::TlsfHeap;

#[global_allocator]
static HEAP: TlsfHeap = TlsfHeap::empty();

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
