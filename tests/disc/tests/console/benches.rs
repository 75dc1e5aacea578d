//! How close streaming comes to the drive's modelled rate. Run with `cargo dc bench -p disc-tests`.
//!
//! Each round is a seek to the start of a 1 MiB file, and all of that file.

use dc_boot::testing::Bencher;
use dc_gdrom::{Buffer, Config, Drive, File, FileSystem, Route, SeekFrom};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};

use crate::LARGE_FILE;

fn stream(bencher: &mut Bencher, console: Peripherals, config: Config, mut read_all: impl FnMut(&mut File)) {
    dc_boot::testing::require_disc();
    let disc = FileSystem::mount(Drive::with_config(console.gdrom, config).unwrap()).unwrap();
    let mut file = disc.open(LARGE_FILE).unwrap();
    bencher.iter(|| {
        file.seek(SeekFrom::Start(0)).unwrap();
        read_all(&mut file);
    });
}

fn in_pieces_of(length: usize) -> impl FnMut(&mut File) {
    let mut buffer = Buffer::new(length).unwrap();
    move |file| while file.read(&mut buffer).unwrap() > 0 {}
}

#[dc_boot::bench(timeout = 30)]
fn stream_in_one_read(bencher: &mut Bencher, console: Peripherals) {
    stream(bencher, console, Config::new(), in_pieces_of(1 << 20));
}

#[dc_boot::bench(timeout = 30)]
fn stream_in_reads_of_10_001_bytes(bencher: &mut Bencher, console: Peripherals) {
    stream(bencher, console, Config::new(), in_pieces_of(10_001));
}

#[dc_boot::bench(timeout = 30)]
fn stream_by_pio(bencher: &mut Bencher, console: Peripherals) {
    stream(bencher, console, Config::new().without_dma(), in_pieces_of(1 << 16));
}

#[dc_boot::bench(timeout = 30)]
fn stream_through_the_bios(bencher: &mut Bencher, console: Peripherals) {
    stream(bencher, console, Config::new().with_route(Route::Bios), in_pieces_of(1 << 16));
}

#[dc_boot::bench(timeout = 30)]
fn stream_32_kib_in_the_background_polled_each_frame(bencher: &mut Bencher, console: Peripherals) {
    stream(bencher, console, Config::new(), |file| {
        while file.position() < file.len() {
            let read = file.start_read(Buffer::new(32 * 1024).unwrap());
            while !read.is_done() {
                time::delay(Duration::from_secs(1) / 60);
            }
            read.wait().1.unwrap();
        }
    });
}
