//! Copies by the processor's DMA controller.

use dc_hal::arena::Arena;
use dc_hal::dma::{Buffer, Error};
use dc_hal::{Peripherals, interrupt, static_buffer};

use crate::Random;

fn noise(length: usize) -> Buffer {
    let (mut buffer, mut random) = (Buffer::new(length).unwrap(), Random::new());
    buffer.words_mut().fill_with(|| random.word());
    buffer
}

#[dc_boot::test]
fn copies_of_any_length_arrive_through_dirty_caches(console: Peripherals) {
    let [mut channel, _] = console.dma;
    for length in [0, 1, 31, 32, 33, 4097, 40_000] {
        let mut destination = Buffer::new(length + 64).unwrap();
        destination.fill(0xEE);
        let mut finished = channel.start_copy(noise(length), destination).wait();
        assert_eq!(finished.result, Ok(()));
        assert!(*finished.destination == *noise(length), "{length} bytes");
        finished.destination.set_len(length + 64);
        assert!(finished.destination[length.next_multiple_of(32)..].iter().all(|&byte| byte == 0xEE));
        channel = finished.channel;
    }
}

#[dc_boot::test]
fn a_prefetch_during_a_copy_leaves_no_stale_line(console: Peripherals) {
    let ([channel, _], destination) = (console.dma, Buffer::new(4096).unwrap());
    let last_byte = &raw const destination[4095];
    let (source, expected) = (noise(4096), noise(4096)[4095]);
    let transfer = channel.start_copy(source, destination);
    dc_hal::cache::prefetch(last_byte);
    assert_eq!(transfer.wait().destination[4095], expected);
}

#[dc_boot::test]
fn both_channels_run_at_once_with_interrupts_masked(console: Peripherals) {
    let [first, second] = console.dma;
    interrupt::free(|_| {
        let long = first.start_copy(noise(20_000), static_buffer!(20_000).unwrap());
        let short = second.start_copy(noise(100), Buffer::new(100).unwrap());
        for finished in [short.wait(), long.wait()] {
            assert!(finished.result.is_ok() && *finished.destination == *finished.source);
        }
    });
}

#[dc_boot::test]
fn a_small_destination_is_refused_and_given_back(console: Peripherals) {
    let [channel, _] = console.dma;
    let finished = channel.start_copy(noise(33), Buffer::from_slice(b"kept").unwrap()).wait();
    assert_eq!((finished.result, &*finished.destination), (Err(Error::DestinationTooSmall), &b"kept"[..]));
}

#[dc_boot::test]
fn a_dropped_or_forgotten_copy_never_writes_to_memory_that_is_used_again(console: Peripherals) {
    const LENGTH: usize = 0x1_0000;
    let [dropped, forgotten] = console.dma;
    drop(dropped.start_copy(noise(LENGTH), Buffer::new(LENGTH).unwrap()));
    let mut reused = alloc::vec![Buffer::new(LENGTH).unwrap(), Buffer::new(LENGTH).unwrap()];
    core::mem::forget(forgotten.start_copy(noise(LENGTH), Buffer::new(LENGTH).unwrap()));
    reused.extend([Buffer::new(LENGTH).unwrap(), Buffer::new(LENGTH).unwrap()]);
    dc_hal::time::delay(core::time::Duration::from_millis(2));
    for buffer in reused {
        dc_hal::cache::flush(&*buffer);
        assert!(buffer.words().iter().all(|&word| word == 0));
    }
}

#[dc_boot::test]
fn running_out_of_memory_is_an_error() {
    assert_eq!(Buffer::new(16 << 20).unwrap_err().wanted, 16 << 20);
    let arena = Arena::from(static_buffer!(256).unwrap());
    let tiles = arena.alloc_slice(50, |index| index as u32).unwrap();
    assert!(tiles[49] == 49 && arena.alloc([0_u8; 100]).is_err());
    drop(tiles);
    assert!(arena.alloc([0_u8; 256]).is_ok());
}
