//! An `Rc` that may be kept in a component.
//!
//! `hecs` takes only what is `Send` and `Sync`. The console has one thread, so the only other place that such a value can
//! reach is an interrupt handler. Every use checks that it is not there, which costs four instructions.

#![allow(unsafe_code)]

use alloc::rc::Rc;
use core::mem::ManuallyDrop;

pub(super) struct Local<T: ?Sized> {
    value: ManuallyDrop<Rc<T>>,
    home: Home,
}

// SAFETY: the `Rc` is neither lent, cloned nor dropped unless `Home::check` passes.
unsafe impl<T: ?Sized> Send for Local<T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized> Sync for Local<T> {}

impl<T: ?Sized> Local<T> {
    #[inline]
    pub fn new(value: Rc<T>) -> Self {
        Self { value: ManuallyDrop::new(value), home: Home::here() }
    }

    #[inline]
    pub fn get(&self) -> &Rc<T> {
        self.home.check();
        &self.value
    }

    #[inline]
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.value).addr()
    }
}

impl<T: ?Sized> Clone for Local<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { value: ManuallyDrop::new(Rc::clone(self.get())), home: self.home }
    }
}

impl<T: ?Sized> Drop for Local<T> {
    #[inline]
    fn drop(&mut self) {
        self.home.check();
        // SAFETY: nothing uses the value afterwards.
        unsafe { ManuallyDrop::drop(&mut self.value) };
    }
}

#[cfg(target_vendor = "sega")]
#[derive(Clone, Copy)]
struct Home;

#[cfg(target_vendor = "sega")]
impl Home {
    #[inline]
    fn here() -> Self {
        Self.check();
        Self
    }

    #[inline]
    fn check(self) {
        assert!(!dc_hal::interrupt::are_masked(), "an asset's handle cannot be used while interrupts are masked");
    }
}

#[cfg(not(target_vendor = "sega"))]
extern crate std;

#[cfg(not(target_vendor = "sega"))]
#[derive(Clone, Copy)]
struct Home(std::thread::ThreadId);

#[cfg(not(target_vendor = "sega"))]
impl Home {
    fn here() -> Self {
        Self(std::thread::current().id())
    }

    fn check(self) {
        assert!(self.0 == Self::here().0, "an asset's handle cannot be used outside the thread of its cache");
    }
}
