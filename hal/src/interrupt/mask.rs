//! The interrupt mask in the status register.

use core::arch::asm;

const IMASK: u32 = 0xF0;

#[inline(always)]
fn status() -> u32 {
    let status;
    // SAFETY: programs run in privileged mode, where SR can be read.
    unsafe { asm!("stc sr, {}", out(reg) status, options(nomem, nostack)) };
    status
}

/// Also keeps the compiler from moving memory accesses across the change.
#[inline(always)]
unsafe fn set_status(status: u32) {
    // SAFETY: callers change nothing but the mask.
    unsafe { asm!("ldc {}, sr", in(reg) status, options(nostack)) };
}

/// Whether interrupts are masked, as they are in a handler or a critical section.
#[inline]
pub fn are_masked() -> bool {
    status() & IMASK == IMASK
}

/// Masks interrupts until further notice.
#[inline]
pub fn mask_all() {
    // SAFETY: masking breaks nobody's assumptions.
    unsafe { set_status(status() | IMASK) };
}

/// Lets interrupts in.
///
/// # Safety
///
/// Not in a handler or a critical section.
#[inline]
pub unsafe fn unmask_all() {
    // SAFETY: the caller knows that nothing relies on the mask.
    unsafe { set_status(status() & !IMASK) };
}

pub(super) fn unmask_and_sleep() {
    // SAFETY: `sleep_until` masked interrupts only to check its condition. The padding avoids a fault in the silicon.
    unsafe {
        asm!(
            "ldc {}, sr",
            "sleep",
            "or r0, r0",
            "or r0, r0",
            "or r0, r0",
            "or r0, r0",
            "or r0, r0",
            in(reg) status() & !IMASK,
            options(nostack),
        );
    }
}

struct MaskInterrupts;
critical_section::set_impl!(MaskInterrupts);

// SAFETY: there is one processor, so nothing else runs while its interrupts are masked.
unsafe impl critical_section::Impl for MaskInterrupts {
    #[inline(always)]
    unsafe fn acquire() -> u32 {
        let before = status();
        // SAFETY: masking breaks nobody's assumptions.
        unsafe { set_status(before | IMASK) };
        before
    }

    #[inline(always)]
    unsafe fn release(before: u32) {
        // SAFETY: sections nest, so this is the mask that the enclosing code expects.
        unsafe { set_status(before) };
    }
}
