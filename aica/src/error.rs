//! Why a sound could not be loaded or played.

use core::fmt;

use dc_hal::time::TimedOut;

/// Why a sound could not be loaded or played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The data is not something that the hardware can play.
    Format(dc_formats::Error),
    /// Sound memory has no free block that is large enough.
    OutOfMemory {
        /// The bytes that were needed.
        wanted: usize,
        /// The largest free block.
        largest_free: usize,
    },
    /// All 64 channels are in use.
    NoChannel,
    /// Another [`Upload`](crate::Upload) is still running.
    Busy,
    /// The sound chip did not answer.
    TimedOut,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(error) => error.fmt(f),
            Self::OutOfMemory { wanted, largest_free } => write!(
                f,
                "sound memory has no room for {wanted} bytes (its largest gap has {largest_free}); \
                 drop some sounds, or use ADPCM or a lower rate"
            ),
            Self::NoChannel => f.write_str("all 64 sound channels are in use; stop a voice first"),
            Self::Busy => f.write_str("another sound is being uploaded; wait for that one first"),
            Self::TimedOut => f.write_str("the sound chip did not answer in time"),
        }
    }
}

impl core::error::Error for Error {}

impl From<TimedOut> for Error {
    fn from(_: TimedOut) -> Self {
        Self::TimedOut
    }
}

impl From<dc_formats::Error> for Error {
    fn from(error: dc_formats::Error) -> Self {
        Self::Format(error)
    }
}
