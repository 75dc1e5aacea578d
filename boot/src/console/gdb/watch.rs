//! The one watchpoint: channel B of the user break controller. Channel A guards the stack.
//!
//! The channel compares a single address, or an aligned block. Something larger than a word gets a block, and then only
//! a write that changes it counts.

use dc_gdb::{Watch, WatchKind};

use super::super::exception::{FAULT_STACK, FAULT_STACK_SIZE};
use super::super::stack;
use super::memory;

const BARB: *mut u32 = 0xFF20_000C as *mut u32;
const BAMRB: *mut u8 = 0xFF20_0010 as *mut u8;
const BRCR: *mut u16 = 0xFF20_0020 as *mut u16;
const ANY_ASID: u8 = 1 << 2;
/// By their value in BAMRB.
const BLOCK_SIZES: [u32; 3] = [1, 1024, 4096];
const CHANNEL_A_MATCHED: u16 = 1 << 15;
const CHANNEL_B_MATCHED: u16 = 1 << 14;
const OPERAND: u16 = 1 << 5;
const READS: u16 = 1 << 2;
const WRITES: u16 = 1 << 3;

pub(super) struct Watchpoint {
    pub watch: Watch,
    /// Of the watched bytes, where the channel watches more than those.
    hash: Option<u32>,
}

impl Watchpoint {
    /// Sets the channel's address, if it can watch this.
    pub fn new(watch: Watch) -> Option<Self> {
        let Watch { address, length, kind } = watch;
        let last = address + (length - 1);
        let is_scalar = matches!(length, 1 | 2 | 4) && address.is_multiple_of(length);
        let mask = if is_scalar { 0 } else { BLOCK_SIZES.iter().position(|size| address / size == last / size)? };
        let is_in_stub = address.wrapping_sub((&raw const FAULT_STACK).addr() as u32) < FAULT_STACK_SIZE as u32;
        let is_possible = is_scalar || kind == WatchKind::Write && memory::read(address, &mut [0]);
        if !is_possible || is_in_stub || !stack::has_controller() {
            return None;
        }
        // SAFETY: channel B is this module's, and is off while the stub runs.
        unsafe {
            BARB.write_volatile(address);
            BAMRB.write_volatile(ANY_ASID | mask as u8);
        }
        Some(Self { watch, hash: (!is_scalar).then_some(0) })
    }

    /// Call as the program resumes. Gives the value for BBRB.
    pub fn prepare(&mut self) -> u16 {
        self.hash = self.hash.map(|_| hash(self.watch));
        match self.watch.kind {
            WatchKind::Write => OPERAND | WRITES,
            WatchKind::Read => OPERAND | READS,
            WatchKind::ReadWrite => OPERAND | READS | WRITES,
        }
    }

    /// Whether a break of the channel was for the watched bytes.
    pub fn was_touched(&self) -> bool {
        self.hash.is_none_or(|before| before != hash(self.watch))
    }
}

fn hash(watch: Watch) -> u32 {
    (watch.address..watch.address + watch.length).fold(0, |hash: u32, address| {
        let mut byte = [0];
        memory::read(address, &mut byte);
        (hash ^ u32::from(byte[0])).wrapping_mul(0x0100_0193)
    })
}

/// Whether a user break came from this channel alone.
pub(super) fn take_break() -> bool {
    // SAFETY: this reads the flags, and clears channel B's.
    unsafe {
        let control = BRCR.read_volatile();
        BRCR.write_volatile(control & !CHANNEL_B_MATCHED);
        control & (CHANNEL_A_MATCHED | CHANNEL_B_MATCHED) == CHANNEL_B_MATCHED
    }
}
