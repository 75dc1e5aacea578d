//! State that the program and its handlers both use.

use core::cell::RefCell;
use core::fmt;

use super::{Mutex, free};

/// A value that is only ever reached with interrupts masked. Keep it in a static or an `Arc`.
///
/// ```
/// use dc_hal::interrupt::Shared;
///
/// static SCORES: Shared<[u32; 2]> = Shared::new([0; 2]);
/// SCORES.lock(|scores| scores[1] += 10);
/// assert_eq!(SCORES.get(), [0, 10]);
/// ```
pub struct Shared<T>(Mutex<RefCell<T>>);

impl<T> Shared<T> {
    /// Wraps `value`.
    pub const fn new(value: T) -> Self {
        Self(Mutex::new(RefCell::new(value)))
    }

    /// Lends the value to `work`, with interrupts masked.
    ///
    /// # Panics
    ///
    /// If called from inside another `lock` of the same value.
    #[inline]
    #[track_caller]
    pub fn lock<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        self.try_lock(work).expect("a Shared value was locked twice: use the reference that the outer lock gave")
    }

    /// As [`lock`](Self::lock), but gives `None` where that would panic. This suits code that runs after a crash.
    #[inline]
    pub fn try_lock<R>(&self, work: impl FnOnce(&mut T) -> R) -> Option<R> {
        free(|cs| self.0.borrow(cs).try_borrow_mut().ok().map(|mut value| work(&mut value)))
    }

    /// Stores `value`, and gives the old one.
    #[track_caller]
    pub fn replace(&self, value: T) -> T {
        self.lock(|old| core::mem::replace(old, value))
    }

    /// A copy of the value.
    #[track_caller]
    pub fn get(&self) -> T
    where
        T: Copy,
    {
        self.lock(|value| *value)
    }
}

impl<T: Default> Default for Shared<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Shared(..)")
    }
}
