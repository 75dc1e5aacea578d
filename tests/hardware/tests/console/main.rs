//! What only a console, or a model of one, can check. Run with `cargo dc test -p hardware-tests`.

#![no_std]
#![cfg(target_vendor = "sega")]

extern crate alloc;

mod alarms;
mod benches;
mod bus;
mod dcload;
mod dma;
mod interrupts;
mod memory;
mod performance;
mod requests;
mod serial;
mod settings;
mod time;
mod vectors;

/// A seeded source of test values that the compiler cannot see through.
struct Random(u32);

impl Random {
    fn new() -> Self {
        Self(core::hint::black_box(0x2545_F491))
    }

    fn word(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        self.0
    }

    /// From -8 to 8.
    fn float(&mut self) -> f32 {
        self.word().cast_signed() as f32 / (1 << 28) as f32
    }

    fn vector(&mut self) -> [f32; 4] {
        core::array::from_fn(|_| self.float())
    }

    fn matrix(&mut self) -> dc_hal::math::Matrix {
        dc_hal::math::Matrix(core::array::from_fn(|_| self.vector()))
    }
}
