#![no_std]
#![no_main]
extern crate alloc;

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    dc_hal::println!("{:?}", alloc::vec![1, 2, 3]);
}
