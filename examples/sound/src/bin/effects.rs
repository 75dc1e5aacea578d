//! Loads a chime from the disc by DMA, and plays a scale with it from left to right. Then it holds a tone of its own making.

#![no_std]
#![no_main]

use dc_aica::{Aica, Effect, Encoding, Format, Header, Pitch, Settings};
use dc_gdrom::{Drive, FileSystem};
use dc_hal::time::{self, Duration};
use dc_hal::{Peripherals, dma, println};

const SCALE: [f32; 5] = [1.0, 1.125, 1.25, 1.5, 2.0];

#[dc_boot::entry]
fn main(console: Peripherals) {
    let mut aica = Aica::new(console.sound).unwrap();
    let files = Drive::new(console.gdrom).and_then(FileSystem::mount).unwrap();
    let mut file = files.open("chime.dcsnd").unwrap();
    let mut bytes = dma::Buffer::new(file.len() as usize).unwrap();
    file.read_exact(&mut bytes).unwrap();
    // A game would go on drawing until `upload.is_done()`.
    let upload = aica.start_load(bytes).unwrap();
    let (chime, _bytes) = upload.wait().unwrap();

    for (pitch, pan) in SCALE.into_iter().zip([-1.0, -0.5, 0.0, 0.5, 1.0]) {
        aica.play(&chime, Settings::new().with_pitch(Pitch::from_num(pitch)).with_pan(pan)).unwrap();
        time::delay(Duration::from_millis(400));
    }

    let triangle: [u8; 100] = core::array::from_fn(|at| (100 - 4 * at.abs_diff(50) as i32) as u8);
    let format = Format { encoding: Encoding::Pcm8, channels: 1, rate: 22_000 };
    let header = Header { loop_start: Some(0), ..Header::effect(format, 100) };
    let tone = aica.load(&Effect::new(header, &[&triangle]).unwrap()).unwrap();
    let [attack, release] = [200, 1000].map(Duration::from_millis);
    let voice = aica.play(&tone, Settings::new().with_volume(0.3).with_attack(attack).with_release(release)).unwrap();
    time::delay(Duration::from_millis(500));
    aica.stop(voice).unwrap();
    while aica.is_playing(voice).unwrap() {
        time::delay(Duration::from_millis(16));
    }
    println!("{} bytes of sound memory are in use", aica.memory().unwrap().used);
}
