//! Presses and releases, gathered between two polls so that a slow game misses none.

use core::ops::{BitOr, Sub};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edges<T> {
    pub held: T,
    pub pressed: T,
    pub released: T,
}

impl<T: Copy + Default + BitOr<Output = T> + Sub<Output = T>> Edges<T> {
    pub fn update(&mut self, held: T) {
        self.pressed = self.pressed | (held - self.held);
        self.released = self.released | (self.held - held);
        self.held = held;
    }

    pub fn forget(&mut self) {
        (self.pressed, self.released) = Default::default();
    }
}
