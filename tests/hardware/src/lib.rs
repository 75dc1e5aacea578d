//! Lets a test program start itself again, as each kind of loader would.
//!
//! Statics in `.data` keep their values across such a start, and so carry the test's progress.

#![no_std]

use core::sync::atomic::AtomicU32;

/// The processor's state when a loader hands over.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct EntryState {
    /// The cache control register. Unless the caches stay on, they are emptied without being written back.
    pub ccr: u32,
    /// The FPU's mode.
    pub fpscr: u32,
    /// The stack pointer.
    pub stack: u32,
    /// The address of `_start`, in P1 or P2.
    pub entry: u32,
    /// The status register.
    pub sr: u32,
}

/// What the program left in SR, FPSCR, VBR, r15, r8, r14 and CCR, if it returned. It is then started once more.
pub static AFTER_RETURN: [AtomicU32; 7] = [const { AtomicU32::new(u32::MAX) }; 7];

/// The VBR that [`enter`] sets.
pub const LOADER_VBR: u32 = 0x8C00_F400;

#[cfg(target_vendor = "sega")]
core::arch::global_asm!(
    ".if 0",
    include_str!("enter.s"),
    ".endif",
    after_return = sym AFTER_RETURN,
    vbr = const LOADER_VBR,
);

/// Starts the program again in `state`, with 8 in r8 and 14 in r14.
///
/// # Safety
///
/// No DMA may be running, and every static in `.data` must be fit for a second start.
pub unsafe fn enter(state: &EntryState) -> ! {
    dc_hal::console::flush();
    #[cfg(target_vendor = "sega")]
    {
        unsafe extern "C" {
            fn enter_again(state: &EntryState) -> !;
        }
        // SAFETY: the caller's contract is the same.
        unsafe { enter_again(state) }
    }
    #[cfg(not(target_vendor = "sega"))]
    panic!("only a Dreamcast can be put into {state:x?}")
}
