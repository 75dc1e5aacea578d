//! Breakpoints in the code. They are there only while the program runs, so the stub and GDB never meet one.

use dc_gdb::{MOST_BREAKPOINTS, instruction};

use super::memory::cached;

core::arch::global_asm!(".if 0", include_str!("exchange.s"), ".endif");

#[repr(C)]
#[derive(Clone, Copy)]
struct Patch {
    address: u32,
    /// Whichever of the two is not in the code.
    opcode: u16,
}

unsafe extern "C" {
    fn __dc_gdb_exchange(patches: *mut Patch, count: usize, watch_cycle: u16);
}

static mut PATCHES: [Patch; MOST_BREAKPOINTS] = [Patch { address: 0, opcode: 0 }; MOST_BREAKPOINTS];
static mut COUNT: usize = 0;

/// Takes the breakpoints out, and switches the watchpoint off.
///
/// # Safety
///
/// Call in turn with [`plant`], from the stub.
#[inline(always)]
pub(super) unsafe fn lift() {
    // SAFETY: the table holds what `plant` took out of the code.
    unsafe { __dc_gdb_exchange(&raw mut PATCHES as *mut Patch, COUNT, 0) }
}

/// Puts in what was [chosen](choose), and switches the watchpoint on.
///
/// # Safety
///
/// As for [`lift`].
#[inline(always)]
pub(super) unsafe fn plant(watch_cycle: u16) {
    // SAFETY: `choose` was given only addresses of RAM.
    unsafe { __dc_gdb_exchange(&raw mut PATCHES as *mut Patch, COUNT, watch_cycle) }
}

/// # Safety
///
/// Call after [`lift`], with even addresses of the program's RAM.
pub(super) unsafe fn choose(addresses: &[u32]) {
    // SAFETY: only the stub uses the table, and none of it is in the code.
    unsafe {
        COUNT = 0;
        for &address in addresses {
            if !was_at(address) {
                PATCHES[COUNT] = Patch { address: cached(address), opcode: instruction::BREAKPOINT };
                COUNT += 1;
            }
        }
    }
}

pub(super) fn was_at(address: u32) -> bool {
    // SAFETY: only the stub uses the table.
    unsafe { (0..COUNT).any(|index| PATCHES[index].address == cached(address)) }
}
