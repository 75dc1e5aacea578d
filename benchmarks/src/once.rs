//! Runs each kernel and decoder once, for `cargo dc run --profile-out`.

#![no_std]
#![no_main]

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    for kernel in benchmarks::KERNELS.iter().chain(&benchmarks::DECODERS) {
        dc_hal::println!("{} {:08x}", kernel.name, (kernel.run)());
    }
}
