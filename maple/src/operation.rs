//! The game's end of something that a card does in the background.

use alloc::sync::Arc;
use core::fmt;

use dc_hal::interrupt::{self, Shared};
use dc_hal::time::Duration;

use crate::accessory::{Job, Link};
use crate::{Error, Slot, driver};

/// The longest operation moves a minigame's worth of files, and takes under half of this.
const LIMIT: Duration = Duration::from_secs(90);

/// Something that a [`Vmu`](crate::Vmu) is doing. It goes on to its end even if this is dropped.
#[must_use = "only this tells whether the operation worked"]
pub struct Operation<T>(Arc<Shared<Option<Result<T, Error>>>>);

impl<T: Send + 'static> Operation<T> {
    pub(crate) fn failed(error: Error) -> Self {
        Self(Arc::new(Shared::new(Some(Err(error)))))
    }

    pub(crate) fn start<F>(slot: Slot, serial: u32, work: impl FnOnce(Link) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<T, Error>> + Send + 'static,
    {
        // This stands if the job is dropped before its end.
        let operation = Self::failed(Error::Removed);
        let outcome = operation.0.clone();
        let job = Job::new(|link| async move {
            let result = work(link).await;
            outcome.lock(|outcome| *outcome = Some(result));
        });
        let is_busy = driver::with_accessory(slot, serial, |card| {
            let is_busy = card.job.is_some();
            card.job.get_or_insert(job);
            is_busy
        });
        if is_busy == Some(true) { Self::failed(Error::Busy) } else { operation }
    }
}

impl<T> Operation<T> {
    /// Whether it has ended, so that [`wait`](Self::wait) returns at once.
    pub fn is_done(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// Its result, once, when it has ended. This never blocks.
    pub fn poll(&mut self) -> Option<Result<T, Error>> {
        if self.is_done() { self.0.lock(Option::take) } else { None }
    }

    /// Sleeps until it has ended, for at most 90 seconds. Interrupts must be on.
    ///
    /// # Panics
    ///
    /// If [`poll`](Self::poll) has taken the result.
    #[track_caller]
    pub fn wait(mut self) -> Result<T, Error> {
        interrupt::sleep_until(LIMIT, || self.is_done()).map_err(|_| Error::NoAnswer)?;
        self.poll().expect("`poll` has already given this operation's result")
    }
}

impl<T> fmt::Debug for Operation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Operation").field("is_done", &self.is_done()).finish()
    }
}
