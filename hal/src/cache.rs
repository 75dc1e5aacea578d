//! Keeping the caches in step with devices.
//!
//! The operand cache is copy-back, and DMA does not look into it. So [`write_back`] a buffer before a device reads it, and
//! [`invalidate`] one before a device writes it. On the host these do nothing.

use core::ops::{Deref, DerefMut};

/// The size of a cache line, and the alignment that DMA needs.
pub const LINE: usize = 32;

/// A value that shares no cache line with anything else, as a DMA buffer must not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Aligned<T: ?Sized>(pub T);

impl<T: ?Sized> Deref for Aligned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> DerefMut for Aligned<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// Runs a cache instruction on every line that holds part of a value.
macro_rules! for_each_line {
    ($instruction:literal, $value:expr) => {
        for _line in lines($value) {
            #[cfg(target_vendor = "sega")]
            // SAFETY: writing a line back changes nothing that the program can see; `invalidate` has its own contract.
            unsafe {
                core::arch::asm!(concat!($instruction, " @{}"), in(reg) _line, options(nostack))
            };
        }
    };
}

#[inline(always)]
fn lines<T: ?Sized>(value: &T) -> impl Iterator<Item = usize> + use<T> {
    let start = core::ptr::from_ref(value).expose_provenance();
    let count = match size_of_val(value) {
        0 => 0,
        size => (start % LINE + size).div_ceil(LINE),
    };
    (0..count).map(move |index| (start & !(LINE - 1)) + index * LINE)
}

/// Makes RAM hold what the program last wrote to `value`.
#[inline]
pub fn write_back<T: ?Sized>(value: &T) {
    for_each_line!("ocbwb", value);
}

/// Writes `value` back, and drops it from the cache.
#[inline]
pub fn flush<T: ?Sized>(value: &T) {
    for_each_line!("ocbp", value);
}

/// Drops `value` from the cache without writing it back, so that it next reads as whatever RAM holds.
///
/// # Safety
///
/// What RAM holds by the time of that read must be a valid `T`.
///
/// # Panics
///
/// If `value` shares a line with something else, which would lose data. [`Aligned`] prevents that.
#[inline]
#[track_caller]
pub unsafe fn invalidate<T: ?Sized>(value: &mut T) {
    let size = size_of_val(value);
    assert!(
        size == 0 || (core::ptr::from_mut(value).addr() | size).is_multiple_of(LINE),
        "the buffer shares a cache line with other data: wrap it in cache::Aligned"
    );
    for_each_line!("ocbi", value);
}

/// Starts loading the line at `address`, without waiting for it (`pref`). Nothing happens unless it is in cached RAM.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // On a store queue's address `pref` would write to a device, and elsewhere it could read one. Forcing the address
    // into main RAM makes any pointer safe.
    let _in_ram = address.addr() & 0x00FF_FFFF | 0x8C00_0000;
    #[cfg(target_vendor = "sega")]
    // SAFETY: loading a line of RAM changes nothing that the program can see.
    unsafe {
        core::arch::asm!("pref @{}", in(reg) _in_ram, options(readonly, nostack))
    };
}

/// Writes the first word of a line without reading the rest from RAM (`movca.l`), which saves a cache miss when all of it
/// is about to be written.
///
/// # Safety
///
/// `line` must be valid for writing 32 bytes, and aligned to 32. The other 28 become uninitialised.
#[inline(always)]
pub unsafe fn allocate_line(line: *mut u32, first_word: u32) {
    #[cfg(target_vendor = "sega")]
    // SAFETY: the caller owns the line.
    unsafe {
        core::arch::asm!("movca.l r0, @{}", in(reg) line, in("x10") first_word, options(nostack))
    };
    #[cfg(not(target_vendor = "sega"))]
    // SAFETY: the caller owns the line.
    unsafe {
        line.write(first_word)
    };
}

/// Makes instructions that were written as data safe to run. This empties the whole instruction cache.
pub fn sync_instructions<T: ?Sized>(code: &T) {
    write_back(code);
    #[cfg(target_vendor = "sega")]
    // SAFETY: emptying the instruction cache loses nothing. CCR is written from P2, with eight instructions before the jump
    // back, and no handler can run cached code in between.
    crate::interrupt::free(|_| unsafe {
        core::arch::asm!(
            "mova 2f, r0",
            "xor {to_p2}, r0",
            "jmp @r0",
            "nop",
            ".balign 4",
            "2:",
            "mov.l @{ccr}, r0",
            "or {invalidate}, r0",
            "mov.l r0, @{ccr}",
            "mova 3f, r0",
            "xor {to_p2}, r0",
            "nop", "nop", "nop", "nop", "nop", "nop", "nop",
            "jmp @r0",
            "nop",
            ".balign 4",
            "3:",
            to_p2 = in(reg) 0x2000_0000_u32,
            ccr = in(reg) 0xFF00_001C_u32,
            invalidate = in(reg) 1_u32 << 11,
            options(nostack),
        );
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_cover_a_range_and_no_more() {
        let buffer = Aligned([0_u8; 128]);
        let base = buffer.as_ptr().addr();
        for start in 0..64 {
            for end in start..128 {
                let mut expected: std::vec::Vec<_> = (start..end).map(|byte| base + byte / LINE * LINE).collect();
                expected.dedup();
                assert!(lines(&buffer[start..end]).eq(expected), "{start}..{end}");
            }
        }
    }

    #[test]
    #[should_panic(expected = "shares a cache line")]
    fn invalidating_part_of_a_line_is_refused() {
        // SAFETY: any bytes are valid.
        unsafe { invalidate(&mut Aligned([0_u8; 64])[..33]) };
    }
}
