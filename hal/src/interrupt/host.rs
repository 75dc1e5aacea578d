//! The host has no interrupts to mask. Its critical sections are a lock, from the `critical-section` crate.

/// Whether interrupts are masked, as they are in a handler or a critical section. Never, on the host.
pub fn are_masked() -> bool {
    false
}

/// Does nothing on the host.
pub fn mask_all() {}

/// Does nothing on the host.
///
/// # Safety
///
/// Not in a handler or a critical section.
pub unsafe fn unmask_all() {}

pub(super) fn unmask_and_sleep() {}
