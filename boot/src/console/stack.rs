//! Catches stack overflows. The program's stack and the interrupt stack each have a guard page below them.
//!
//! Channel A of the user break controller watches the guard of the stack in use, at no cost; channel B is left for a
//! debugger. Prologues write to the stack at least every 4 KiB, so no frame can jump a guard.
//!
//! Emulators have no such controller. There the guards are filled with a pattern, and a patrol looks at the stack pointer
//! and at part of each guard every millisecond.

use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use dc_hal::system;

pub(super) const GUARD_SIZE: usize = 4096;
const INTERRUPT_STACK_SIZE: usize = 16 * 1024;
const GUARD_WORDS: usize = GUARD_SIZE / 4;
const WORDS_PER_PATROL: usize = 64;
const PATTERN: u32 = 0x57AC_6A2D;

const BARA: *mut usize = 0xFF20_0000 as *mut usize;
const BAMRA: *mut u8 = 0xFF20_0004 as *mut u8;
const BBRA: *mut u16 = 0xFF20_0008 as *mut u16;
const BBRB: *mut u16 = 0xFF20_0014 as *mut u16;
const BRCR: *mut u16 = 0xFF20_0020 as *mut u16;
/// Any ASID, and any of the lower 12 bits of the address.
const WHOLE_PAGE: u8 = 0b110;
const OPERAND_WRITES: u16 = 0x28;
const CHANNEL_A_MATCHED: u16 = 1 << 15;
/// The controller takes some cycles to see new settings.
const SETTLING_ROUNDS: u32 = 16;

unsafe extern "C" {
    static mut __stack_bottom: u8;
}

static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static IS_PATROLLED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub(super) enum Stack {
    Program,
    Interrupt,
}

impl Stack {
    #[inline(always)]
    fn guard(self) -> *mut u32 {
        let depth = match self {
            Self::Program => GUARD_SIZE,
            Self::Interrupt => 2 * GUARD_SIZE + INTERRUPT_STACK_SIZE,
        };
        core::ptr::with_exposed_provenance_mut((&raw mut __stack_bottom).addr() - depth)
    }

    /// Call on changing to this stack.
    #[inline(always)]
    pub fn watch(self) {
        // SAFETY: channel A is this module's.
        unsafe { BARA.write_volatile(self.guard().addr()) };
    }
}

pub(super) fn interrupt_top() -> usize {
    Stack::Program.guard().addr()
}

/// Whether start-up found a user break controller that works.
#[cfg(feature = "gdb")]
pub(super) fn has_controller() -> bool {
    IS_WATCHED.load(Relaxed)
}

/// The lowest address of the stacks and their guards.
pub(super) fn floor() -> usize {
    Stack::Interrupt.guard().addr()
}

/// # Safety
///
/// Call once, with interrupts masked and the clock started.
pub(super) unsafe fn start() {
    // SAFETY: nothing else uses the controller yet, and the guards are this module's.
    unsafe {
        BBRB.write_volatile(0);
        BRCR.write_volatile(0);
        Stack::Program.watch();
        BAMRA.write_volatile(WHOLE_PAGE);
        BBRA.write_volatile(OPERAND_WRITES);
        // The break comes within a few instructions of the write.
        core::arch::asm!(
            "mov #{rounds}, r0", "2:", "dt r0", "bf 2b",
            "mov.l r0, @{guard}",
            "mov #{rounds}, r0", "3:", "dt r0", "bf 3b",
            rounds = const SETTLING_ROUNDS,
            guard = in(reg) Stack::Program.guard(),
            options(nostack),
        );
        if IS_WATCHED.load(Relaxed) {
            return;
        }
        stop();
        for index in 0..core::hint::black_box(GUARD_WORDS) {
            Stack::Program.guard().add(index).write_volatile(PATTERN);
            Stack::Interrupt.guard().add(index).write_volatile(PATTERN);
        }
    }
    IS_PATROLLED.store(true, Relaxed);
    system::interrupt_every_millisecond();
}

/// Leaves the controller as a loader expects it.
pub(super) fn stop() {
    // SAFETY: this switches off channel A, which is this module's.
    unsafe { BBRA.write_volatile(0) };
}

/// Looks into a user break.
pub(super) fn explain_break() -> Break {
    // SAFETY: this reads and clears channel A's flag.
    let control = unsafe { BRCR.read_volatile() };
    if control & CHANNEL_A_MATCHED == 0 {
        return Break::Other;
    }
    // SAFETY: as above.
    unsafe { BRCR.write_volatile(control & !CHANNEL_A_MATCHED) };
    if IS_WATCHED.load(Relaxed) {
        // SAFETY: reading the address changes nothing.
        let is_program = unsafe { BARA.read_volatile() } == Stack::Program.guard().addr();
        return Break::Overflow(if is_program { Stack::Program } else { Stack::Interrupt });
    }
    IS_WATCHED.store(true, Relaxed);
    Break::Trial
}

pub(super) enum Break {
    /// Start-up was finding out whether there is a controller.
    Trial,
    Overflow(Stack),
    Other,
}

/// Call at each interrupt, with the stack pointer of the interrupted code.
#[inline(always)]
pub(super) fn patrol(stack_pointer: u32) -> Option<Stack> {
    static NEXT_WORD: AtomicUsize = AtomicUsize::new(0);

    if !IS_PATROLLED.load(Relaxed) {
        return None;
    }
    let first = NEXT_WORD.load(Relaxed);
    NEXT_WORD.store((first + WORDS_PER_PATROL) % GUARD_WORDS, Relaxed);
    let is_below = (stack_pointer as usize) < Stack::Program.guard().wrapping_add(GUARD_WORDS).addr();
    if is_below { Some(Stack::Program) } else { find_damage(first, WORDS_PER_PATROL) }
}

/// Checks the whole of both guards, as the program ends. It finds an overflow only once.
pub(super) fn last_patrol() -> Option<Stack> {
    let damage = IS_PATROLLED.load(Relaxed).then(|| find_damage(0, GUARD_WORDS)).flatten();
    end_patrols();
    damage
}

pub(super) fn end_patrols() {
    IS_PATROLLED.store(false, Relaxed);
}

#[inline(never)]
fn find_damage(first: usize, count: usize) -> Option<Stack> {
    // An overflow of the program's stack may have gone through both guards.
    [Stack::Program, Stack::Interrupt].into_iter().find(|stack| {
        // SAFETY: the words are in the guard, which `start` filled.
        (first..first + count).any(|index| unsafe { stack.guard().add(index).read_volatile() } != PATTERN)
    })
}
