//! A benchmark for each kernel, under its name.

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
