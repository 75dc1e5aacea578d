//! The memory that GDB may touch: main RAM. Elsewhere a read can change a device, or hang the bus.

use core::ops::Range;

use dc_hal::cache;

const RAM: Range<u32> = 0x8C00_0000..0x8D00_0000;
/// From `_start`. An exception there, with SR.BL set, would reset the console.
const VECTORS: Range<u32> = 0x100..0x620;

unsafe extern "C" {
    safe static _start: u8;
    safe static __stack_top: u8;
}

pub(super) fn cached(address: u32) -> u32 {
    address & 0x1FFF_FFFF | 0x8000_0000
}

fn program_start() -> u32 {
    (&raw const _start).addr() as u32
}

fn locate(address: u32, length: usize, floor: u32) -> Option<*mut u8> {
    let (start, ceiling) = (cached(address), RAM.end.max((&raw const __stack_top).addr() as u32));
    let is_inside = address >> 29 != 7 && start >= floor && start.checked_add(length as u32)? <= ceiling;
    is_inside.then_some(start as *mut u8)
}

pub(super) fn read(address: u32, bytes: &mut [u8]) -> bool {
    let Some(source) = locate(address, bytes.len(), RAM.start) else { return false };
    // SAFETY: this is RAM, and the copy allows for its being the stub's own.
    unsafe { source.copy_to(bytes.as_mut_ptr(), bytes.len()) };
    true
}

/// What is below the program belongs to its loader, which may be the link.
pub(super) fn write(address: u32, bytes: &[u8]) -> bool {
    let Some(target) = locate(address, bytes.len(), program_start()) else { return false };
    // SAFETY: this is RAM, and changing the program is what a debugger is for.
    unsafe {
        target.copy_from(bytes.as_ptr(), bytes.len());
        cache::sync_instructions(core::slice::from_raw_parts(target, bytes.len()));
    }
    true
}

pub(super) fn can_break_at(address: u32) -> bool {
    address.is_multiple_of(2)
        && locate(address, 2, program_start()).is_some()
        && !VECTORS.contains(&(cached(address) - program_start()))
}
