//! Addresses of registers and of memory, for drivers.

/// A register narrower than the four bytes that each one is given.
#[derive(Debug)]
#[repr(C, align(4))]
pub struct Padded<T>(pub T);

/// The block of registers at `address`.
///
/// # Safety
///
/// `T` must be made of `volatile_register` cells that match the registers there, in place and in width. `address` must
/// be uncached: in P2 (`0xA…`) or P4 (`0xF…`).
///
/// # Panics
///
/// On the host, which has no such registers.
#[inline(always)]
pub unsafe fn block<T>(address: usize) -> &'static T {
    if cfg!(not(target_vendor = "sega")) {
        panic!("the register at {address:#x} exists only on a Dreamcast: use `cargo dc run` or `cargo dc test`");
    }
    // SAFETY: the caller vouches for the layout, and registers never go away.
    unsafe { &*core::ptr::with_exposed_provenance(address) }
}

/// The address by which devices know the memory at `pointer`.
#[inline(always)]
pub fn physical<T: ?Sized>(pointer: *const T) -> u32 {
    pointer.expose_provenance() as u32 & 0x1FFF_FFFF
}
