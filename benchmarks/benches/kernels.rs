//! A benchmark for each kernel and decoder, under its name.

#![no_std]

macro_rules! benchmarks {
    ($($($name:ident)*);*) => {$($(
        #[dc_boot::bench]
        fn $name(bencher: &mut dc_boot::testing::Bencher) {
            ::benchmarks::timing::measure::<::benchmarks::kernels::$name::State>(stringify!($name), bencher);
        }
    )*)*};
}

::benchmarks::with_kernels!(benchmarks);

#[dc_boot::bench]
fn lz4(bencher: &mut dc_boot::testing::Bencher) {
    ::benchmarks::timing::measure::<::benchmarks::decoders::Lz4>("lz4", bencher);
}

#[dc_boot::bench]
fn zstandard(bencher: &mut dc_boot::testing::Bencher) {
    ::benchmarks::timing::measure::<::benchmarks::decoders::Zstandard>("zstandard", bencher);
}
