//! Streams sound that is made on the fly: a rising tone on the left, and a falling one on the right.

#![no_std]
#![no_main]

use core::f32::consts::TAU;

use dc_aica::{Aica, Encoding, Format};
use dc_hal::time::{self, Duration};
use dc_hal::{Peripherals, math, println};

const RATE: u32 = 44_100;
const BATCH: usize = 256;

struct Sweep {
    hertz: f32,
    factor: f32,
    angle: f32,
}

impl Sweep {
    fn next_batch(&mut self) -> [[u8; 2]; BATCH] {
        core::array::from_fn(|_| {
            self.hertz *= self.factor;
            self.angle += self.hertz * (TAU / RATE as f32);
            if self.angle > TAU {
                self.angle -= TAU;
            }
            ((12_000.0 * math::sin_cos(self.angle).0) as i16).to_le_bytes()
        })
    }
}

#[dc_boot::entry]
fn main(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let format = Format { encoding: Encoding::Pcm16, channels: 2, rate: RATE };
    let mut stream = aica.stream(format, Duration::from_millis(100)).unwrap();
    let mut left = Sweep { hertz: 220.0, factor: 1.000_02, angle: 0.0 };
    let mut right = Sweep { hertz: 1760.0, factor: 0.999_98, angle: 0.0 };
    while stream.frames_played() < 2 * u64::from(RATE) {
        while stream.room() >= 2 * BATCH {
            stream.write(left.next_batch().as_flattened(), right.next_batch().as_flattened()).unwrap();
        }
        // A game would draw a frame here.
        time::delay(Duration::from_millis(16));
    }
    stream.finish().unwrap();
    while !stream.is_done() {
        time::delay(Duration::from_millis(16));
    }
    println!("played {} frames, and ran dry {} times", stream.frames_played(), stream.starvations());
}
