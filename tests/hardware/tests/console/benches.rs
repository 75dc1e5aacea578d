//! What the runtime costs. Run with `cargo dc bench -p hardware-tests`.

use alloc::boxed::Box;
use core::hint::black_box;

use dc_boot::testing::Bencher;
use dc_hal::cache::{self, Aligned};
use dc_hal::dma::Buffer;
use dc_hal::time::Instant;
use dc_hal::{Peripherals, math};

use crate::Random;

fn hundred_vectors() -> [[f32; 4]; 100] {
    let mut random = Random::new();
    core::array::from_fn(|_| random.vector())
}

#[dc_boot::bench]
fn transform_100_vectors_with_ftrv(bencher: &mut Bencher) {
    let (input, mut output) = (hundred_vectors(), [[0.0; 4]; 100]);
    math::load_matrix(&Random::new().matrix());
    bencher.iter(|| {
        black_box(&mut output).iter_mut().zip(black_box(&input)).for_each(|(to, from)| *to = math::transform(*from));
    });
}

#[dc_boot::bench]
fn transform_100_vectors_with_scalars(bencher: &mut Bencher) {
    let (input, mut output) = (hundred_vectors(), [[0.0; 4]; 100]);
    let matrix = Random::new().matrix();
    bencher.iter(|| {
        black_box(&mut output).iter_mut().zip(black_box(&input)).for_each(|(to, from)| *to = matrix.transform(*from));
    });
}

#[dc_boot::bench]
fn fill_32_kib_through_the_store_queues(bencher: &mut Bencher, mut console: Peripherals) {
    let mut buffer = Box::new(Aligned([0_u32; 8192]));
    cache::flush(&*buffer);
    // SAFETY: the buffer is this long, and stays out of the cache.
    bencher.iter(|| unsafe { console.store_queues.fill(buffer.as_mut_ptr(), black_box(7), 1024) });
}

#[dc_boot::bench]
fn fill_32_kib_through_the_cache(bencher: &mut Bencher) {
    let mut buffer = Box::new(Aligned([0_u32; 8192]));
    bencher.iter(|| black_box(&mut buffer).fill(black_box(7)));
}

#[dc_boot::bench]
fn copy_64_kib_by_dma(bencher: &mut Bencher, console: Peripherals) {
    let [channel, _] = console.dma;
    let mut idle = Some((channel, Buffer::new(0x1_0000).unwrap(), Buffer::new(0x1_0000).unwrap()));
    bencher.iter(|| {
        let (channel, source, destination) = idle.take().unwrap();
        let finished = channel.start_copy(source, destination).wait();
        idle = Some((finished.channel, finished.source, finished.destination));
    });
}

#[dc_boot::bench]
fn copy_64_kib_by_the_processor(bencher: &mut Bencher) {
    let (source, mut destination) = (Buffer::new(0x1_0000).unwrap(), Buffer::new(0x1_0000).unwrap());
    bencher.iter(|| black_box(&mut destination).copy_from_slice(black_box(&source)));
}

#[dc_boot::bench]
fn allocate_and_free(bencher: &mut Bencher) {
    bencher.iter(|| Box::new(1_u32));
}

#[dc_boot::bench]
fn read_the_clock(bencher: &mut Bencher) {
    bencher.iter(Instant::now);
}
