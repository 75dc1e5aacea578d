//! Which registers carry what across a call.
//!
//! r0 is never allocated. So many instructions need it, spills among them, that it serves better as scratch.

use crate::lir::Class;
use crate::registers::PReg;
use std::ops::Range;

pub const STACK_POINTER: u8 = 15;
pub const STACK_ALIGN: u32 = 8;
pub const ALLOCATED: u64 = set(1..15, 0..16);
pub const CALLEE_SAVED: u64 = set(8..15, 12..16);

/// A first result travels in r0, but the allocator sees it here, ready to be the next call's argument.
pub const RESULT_STAND_IN: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    /// The SH ABI.
    Standard,
    /// Three more argument registers, for functions whose callers are all in view.
    Internal,
    /// The division routines, which leave r6, r7 and the FPU alone.
    Helper,
}

pub fn register(class: Class, number: u8) -> PReg {
    PReg { class, number }
}

/// A range of each class, as a set of `dc_sh4::resources`.
const fn set(integers: Range<u32>, floats: Range<u32>) -> u64 {
    ((1 << integers.end) - (1 << integers.start)) | ((1 << floats.end) - (1 << floats.start)) << 16
}

/// Gives each word the next register of its class, or `None` once they have run out.
fn assign(classes: impl Iterator<Item = Class>, integers: &[u8], floats: &[u8]) -> Vec<Option<PReg>> {
    let (mut integers, mut floats) = (integers.iter(), floats.iter());
    let next = |class| {
        let free = if class == Class::Int { &mut integers } else { &mut floats };
        free.next().map(|&number| register(class, number))
    };
    classes.map(next).collect()
}

impl Convention {
    pub fn arguments(self, classes: impl Iterator<Item = Class>) -> Vec<Option<PReg>> {
        let integers: &[u8] = if self == Convention::Internal { &[4, 5, 6, 7, 1, 2, 3] } else { &[4, 5, 6, 7] };
        assign(classes, integers, &[5, 4, 7, 6, 9, 8, 11, 10])
    }

    pub fn clobbers(self) -> u64 {
        if self == Convention::Helper { set(1..6, 0..0) } else { set(1..8, 0..12) }
    }
}

/// Results that get no register go where stack arguments do.
pub fn results(classes: impl Iterator<Item = Class> + Clone) -> Vec<Option<PReg>> {
    // An f64's low word comes first, and belongs in the odd register of its pair.
    let several_floats = classes.clone().filter(|&class| class == Class::Float).count() > 1;
    assign(classes, &[0, 1, 2, 3], if several_floats { &[1, 0, 3, 2] } else { &[0] })
}
