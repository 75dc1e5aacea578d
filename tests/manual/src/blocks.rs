//! The manual's blocks, and what stands in for the programs around them.

// A fragment shows how to get a value, and seldom goes on to use it.
#![allow(dead_code, unreachable_code, unused_assignments, unused_imports, unused_mut, unused_variables)]
#![allow(clippy::undocumented_unsafe_blocks)]

/// Declares variables that a fragment takes for granted.
macro_rules! given {
    ($($name:ident: $type:ty),*) => {
        $(let mut $name: $type = crate::blocks::any();)*
    };
}

fn any<T>() -> T {
    unreachable!("the blocks are never run")
}

/// What `?` gives in a fragment that may meet the errors of several crates.
struct AnyError;

impl<E: core::fmt::Debug> From<E> for AnyError {
    fn from(_: E) -> Self {
        Self
    }
}

mod heap {
    extern crate alloc;

    pub use alloc::string::String;
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};
}

/// The reader's own code, where a page speaks of it.
mod my_game {
    pub use dc_engine::Error;
    use dc_engine::prelude::*;

    pub struct Sheep;

    impl Behavior for Sheep {
        fn step(&mut self, _: Entity, _: &mut Engine) -> Result<(), Error> {
            Ok(())
        }
    }

    pub struct Game;

    impl Game {
        pub fn new(_: Peripherals) -> Self {
            Self
        }

        pub fn play_frames(&mut self, _: u32) {}
    }

    pub fn draw_title(_: Peripherals) -> Result<(), Error> {
        Ok(())
    }
}

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
