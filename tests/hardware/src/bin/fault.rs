//! Faults with a stack pointer that cannot be used.

#![no_std]
#![no_main]

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    #[cfg(target_vendor = "sega")]
    // SAFETY: the fault ends the program.
    unsafe {
        core::arch::asm!("mov #1, r15", "trapa #5", in("x14") 0x0123_ABCD, in("x22") 12, options(noreturn))
    }
}
