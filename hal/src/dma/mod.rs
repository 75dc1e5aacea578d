//! Buffers that devices can read and write directly.

mod buffer;

#[doc(hidden)]
pub use self::buffer::StaticMemory;
pub use self::buffer::{Buffer, Loan, OutOfMemory};
