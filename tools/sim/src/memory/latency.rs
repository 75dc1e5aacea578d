//! What memory costs, in processor cycles. docs/simulator.md compares these with hardware.

/// Freezes for cache misses, as measured on a console that is drawing a game's frames.
pub(super) const READ_MISS: u64 = 21;
pub(super) const WRITE_MISS: u64 = 36;
pub(super) const INSTRUCTION_MISS: u64 = 27;

/// How long the bus is busy with 32 bytes from a store queue or a dirty line.
pub(super) const BURST: u64 = 14;
/// The freeze when a store queue is sent, even if the bus is free.
pub(super) const QUEUE_TO_RAM: u64 = 2;
pub(super) const QUEUE_TO_DEVICE: u64 = 3;

/// Single accesses past the caches. These are estimates.
pub(super) const UNCACHED_READ: u64 = 14;
pub(super) const UNCACHED_WRITE: u64 = 10;
/// For each 32 bits of code.
pub(super) const UNCACHED_FETCH: u64 = 14;
