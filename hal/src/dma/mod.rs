//! Buffers that devices can read and write directly, and the processor's two spare DMA channels.
//!
//! ```no_run
//! # let console = unsafe { dc_hal::Peripherals::steal() };
//! use dc_hal::dma::Buffer;
//!
//! let [channel, _] = console.dma;
//! let transfer = channel.start_copy(Buffer::from_slice(&[7; 4096])?, Buffer::new(4096)?);
//! // The program runs on, and cannot reach either buffer.
//! let finished = transfer.wait();
//! finished.result?;
//! assert_eq!(finished.destination[4095], 7);
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```

mod buffer;
mod channel;
mod registers;

#[doc(hidden)]
pub use self::buffer::StaticMemory;
pub use self::buffer::{Buffer, Loan, OutOfMemory};
pub use self::channel::{Channel, Error, Finished, Transfer};
