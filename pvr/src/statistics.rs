//! What frames cost.

use dc_hal::time::{Duration, Instant};

/// Totals since the [`Gpu`](crate::Gpu) started, and figures for the latest frame, be it for the screen or a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many frames have gone to the renderer. The count wraps.
    pub frames: u32,
    /// How many commits have failed. The count wraps.
    pub dropped: u32,
    /// The latest frame's use of [`Config::with_vertices`](crate::Config::with_vertices).
    pub vertices: usize,
    /// Its use of [`Config::with_tile_entries`](crate::Config::with_tile_entries), which Flycast does not count.
    pub tile_entries: usize,
    /// From its beginning until its lists were stored: the processor's share.
    pub build_time: Duration,
    /// How long its commit then slept: the processor's time to spare.
    pub wait_time: Duration,
    /// How long the latest render that has finished took: the PowerVR's share.
    pub render_time: Duration,
}

/// A stretch of time. Making a `Duration` takes a long division, so that is left until somebody asks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span(pub Option<[Instant; 2]>);

impl Span {
    pub fn until_now(start: Instant) -> Self {
        Self(Some([start, Instant::now()]))
    }

    pub fn duration(self) -> Duration {
        self.0.map_or(Duration::ZERO, |[start, end]| end.duration_since(start))
    }
}
