//! Bit sets of the processor state that an instruction reads or writes.
//!
//! Every floating-point instruction reads [`FPSCR`], for its mode bits. The exception flags that
//! arithmetic leaves there do not count as a write, or nothing could be reordered.

/// General register `number`: bits 0 to 15.
pub const fn general(number: u8) -> u64 {
    1 << (number & 15)
}

/// Floating-point register `number` of the front bank: bits 16 to 31.
pub const fn float(number: u8) -> u64 {
    1 << (16 + (number & 15))
}

/// r0 to r15.
pub const ALL_GENERAL: u64 = 0xFFFF;
/// fr0 to fr15.
pub const ALL_FLOAT: u64 = 0xFFFF << 16;
/// The T bit.
pub const T: u64 = 1 << 32;
/// The register between the FPU and the integer unit.
pub const FPUL: u64 = 1 << 33;
/// The multiplier's high word.
pub const MACH: u64 = 1 << 34;
/// The multiplier's low word.
pub const MACL: u64 = 1 << 35;
/// The return address.
pub const PR: u64 = 1 << 36;
/// The global base register.
pub const GBR: u64 = 1 << 37;
/// The FPU's mode and status.
pub const FPSCR: u64 = 1 << 38;
/// Any part of xf0 to xf15, so a write may leave some of it as it was.
pub const BACK_BANK: u64 = 1 << 39;
/// The M and Q bits of step division.
pub const MQ: u64 = 1 << 40;
/// The saturation bit.
pub const S: u64 = 1 << 41;
/// Any part of the privileged state: the rest of SR, VBR, SSR, SPC, SGR, DBR, the other bank of
/// r0 to r7, and the TLB.
pub const CONTROL: u64 = 1 << 42;

/// The table's shorthand. Bits from 56 up stand for operands, and never leave the crate.
pub(crate) mod bits {
    pub(crate) use super::{BACK_BANK, CONTROL, FPSCR, FPUL, GBR, MACH, MACL, MQ, PR, S, T};

    pub(crate) const R0: u64 = super::general(0);
    pub(crate) const FR0: u64 = super::float(0);
    pub(crate) const MAC: u64 = MACH | MACL;
    pub(crate) const SR: u64 = T | MQ | S | CONTROL;
    pub(crate) const BANKS: u64 = super::ALL_FLOAT | BACK_BANK;

    pub(crate) const RN: u64 = 1 << 56;
    pub(crate) const RM: u64 = 1 << 57;
    pub(crate) const FN: u64 = 1 << 58;
    pub(crate) const FM: u64 = 1 << 59;
    /// The last element of vector n.
    pub(crate) const FN_LAST: u64 = 1 << 60;
    pub(crate) const OPERANDS: u64 = 0xFF << 56;
}
