//! The way to the BIOS's menu.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Call;

const VECTOR: usize = 0x8C00_00E0;
/// The vector's function that shows the menu, and never returns.
pub const CALL: u32 = 1;

static IS_ALLOWED: AtomicBool = AtomicBool::new(false);
static IS_WANTED: AtomicBool = AtomicBool::new(false);

/// Only a program's `main` allows it, so that tests end as their runner expects.
pub fn allow() {
    IS_ALLOWED.store(true, Relaxed);
}

pub fn set_exit_to_menu(is_wanted: bool) {
    IS_WANTED.store(is_wanted, Relaxed);
}

pub fn is_wanted() -> bool {
    IS_WANTED.load(Relaxed) && IS_ALLOWED.load(Relaxed)
}

pub fn entry() -> Option<Call> {
    // SAFETY: the BIOS fills this word of RAM before any program starts, and programs leave it alone.
    unsafe { core::ptr::with_exposed_provenance::<Option<Call>>(VECTOR).read_volatile() }
}
