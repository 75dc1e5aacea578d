//! The Linux system calls that tests need.

use core::arch::asm;

const EXIT: u32 = 1;
const FORK: u32 = 2;
const WRITE: u32 = 4;
const ALARM: u32 = 27;
const WAIT4: u32 = 114;
const PRCTL: u32 = 172;

/// # Safety
/// Any pointer among the arguments must be valid for what the call does with it.
unsafe fn call(number: u32, first: usize, second: usize, third: usize) -> isize {
    let result;
    // SAFETY: the number goes in r3, the arguments in r4 to r7, and only r0 changes.
    unsafe {
        asm!(
            "trapa #0x14",
            in("x13") number,
            in("x14") first,
            in("x15") second,
            in("x16") third,
            in("x17") 0,
            lateout("x10") result,
            options(nostack),
        );
    }
    result
}

pub fn exit(code: u32) -> ! {
    loop {
        // SAFETY: no pointers.
        unsafe { call(EXIT, code as usize, 0, 0) };
    }
}

/// Writes all of `bytes` to standard output.
pub fn write(mut bytes: &[u8]) {
    while !bytes.is_empty() {
        // SAFETY: the pointer and length are a slice's.
        let written = unsafe { call(WRITE, 1, bytes.as_ptr() as usize, bytes.len()) };
        match bytes.get(written as usize..) {
            Some(rest) => bytes = rest,
            None => exit(2),
        }
    }
}

/// Gives the child's id in the parent, and `None` in the child.
pub fn fork() -> Option<usize> {
    // SAFETY: no pointers.
    let child = unsafe { call(FORK, 0, 0, 0) };
    assert!(child >= 0, "fork failed");
    (child != 0).then_some(child as usize)
}

/// Waits for `child` to end, and gives its status word.
pub fn wait(child: usize) -> u32 {
    let mut status = 0u32;
    // SAFETY: the call writes one word to `status`.
    let ended = unsafe { call(WAIT4, child, &raw mut status as usize, 0) };
    assert!(ended as usize == child, "wait4 failed");
    status
}

/// Ends this process after `seconds`, or never if that is 0. Gives what was left of the last limit.
pub fn alarm(seconds: u32) -> u32 {
    // SAFETY: no pointers.
    unsafe { call(ALARM, seconds as usize, 0, 0) as u32 }
}

/// qemu mends misaligned accesses, as Linux would, unless asked to fault like a console.
pub fn fault_on_misalignment() {
    const PR_SET_UNALIGN: usize = 6;
    const PR_UNALIGN_SIGBUS: usize = 2;
    // SAFETY: no pointers.
    let result = unsafe { call(PRCTL, PR_SET_UNALIGN, PR_UNALIGN_SIGBUS, 0) };
    assert!(result == 0, "these tests need qemu 7.0 or later");
}
