//! Caches, store queues, the heap and the G2 bus.
//!
//! The cache tests look at RAM through its uncached address. Flycast has no caches unless it is a strict build, so there
//! they show only that the instructions run and lose nothing.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hint::black_box;
use core::mem::MaybeUninit;

use dc_hal::arena::Arena;

use dc_hal::cache::{self, Aligned};
use dc_hal::{Peripherals, av, g2};

use crate::Random;

const WORDS: usize = 64;
/// In the 32-bit view, far from any framebuffer that the BIOS leaves.
const VIDEO_MEMORY: *mut u32 = 0xA570_0000 as *mut u32;
const SOUND_MEMORY: usize = 0xA090_0000;

type Buffer = Aligned<[u32; WORDS]>;

fn uncached(buffer: &mut Buffer) -> *mut [u32; WORDS] {
    (buffer.as_mut_ptr().expose_provenance() | 0x2000_0000) as *mut _
}

fn in_ram(buffer: &mut Buffer) -> [u32; WORDS] {
    // SAFETY: this is the buffer's other address.
    unsafe { uncached(buffer).read_volatile() }
}

fn pattern(random: &mut Random) -> [u32; WORDS] {
    core::array::from_fn(|_| random.word())
}

#[dc_boot::test]
fn writing_back_and_flushing_reach_ram() {
    let mut random = Random::new();
    let mut buffer = Box::new(Aligned([0; WORDS]));
    for operation in [cache::write_back::<[u32]>, cache::flush] {
        let expected = pattern(&mut random);
        buffer.0 = expected;
        // Starting and ending inside a line must still cover it.
        operation(&buffer[7..WORDS - 7]);
        assert_eq!(in_ram(&mut buffer), expected);
        assert_eq!(black_box(&buffer).0, expected);
    }
}

#[dc_boot::test]
fn invalidating_shows_what_ram_holds() {
    let expected = pattern(&mut Random::new());
    let mut buffer = Box::new(Aligned([1; WORDS]));
    cache::write_back(&*buffer);
    // SAFETY: the write stands in for a device, and any words are valid.
    unsafe {
        uncached(&mut buffer).write_volatile(expected);
        cache::invalidate(&mut *buffer);
    }
    assert_eq!(buffer.0, expected);
}

#[dc_boot::test]
fn allocating_and_prefetching_lines_keep_their_neighbours() {
    let mut expected = pattern(&mut Random::new());
    let mut buffer = Box::new(Aligned(expected));
    cache::flush(&*buffer);
    cache::prefetch(&raw const buffer[16]);
    cache::prefetch(0xE000_0000 as *const u8);
    // SAFETY: this is the buffer's second line, and the rest of it is written next.
    unsafe { cache::allocate_line(buffer[8..16].as_mut_ptr(), 77) };
    buffer[9..16].fill(5);
    expected[8..16].copy_from_slice(&[77, 5, 5, 5, 5, 5, 5, 5]);
    cache::write_back(&*buffer);
    assert_eq!(in_ram(&mut buffer), expected);
}

#[dc_boot::test]
fn patched_code_runs_after_syncing() {
    const RTS: u16 = 0x000B;
    const MOV_TO_R0: u16 = 0xE000;
    let mut code = Box::new(Aligned([0; 2]));
    for value in 1..4 {
        code.0 = [RTS, MOV_TO_R0 | value];
        cache::sync_instructions(&*code);
        // SAFETY: the two instructions are a function.
        let function = unsafe { core::mem::transmute::<*const u16, extern "C" fn() -> u32>(code.as_ptr()) };
        assert_eq!(function(), u32::from(value));
    }
}

#[dc_boot::test]
fn store_queues_write_words_floats_and_fills_to_ram(mut console: Peripherals) {
    let mut buffer = Box::new(Aligned([9; WORDS]));
    cache::flush(&*buffer);
    let start = buffer.as_mut_ptr();
    // SAFETY: the blocks are the buffer's second to sixth, and it is not in the cache.
    unsafe {
        let mut writer = console.store_queues.writer(start.add(8));
        writer.send_words([1; 8]);
        (0..8).for_each(|index| writer.put(index, black_box(0.5_f32) * 4.0));
        writer.send();
        writer.send_words([3; 8]);
        assert_eq!(writer.destination(), start.add(32));
        console.store_queues.fill(start.add(32), 4, 2);
    }
    let blocks = [9, 1, 2.0_f32.to_bits(), 3, 4, 4, 9, 9];
    assert_eq!(in_ram(&mut buffer), core::array::from_fn(|index| blocks[index / 8]));
}

#[dc_boot::test]
fn store_queues_copy_from_any_alignment_to_video_memory(mut console: Peripherals) {
    let mut random = Random::new();
    let source = Aligned(core::array::from_fn::<u8, 128, _>(|_| random.word() as u8));
    for (offset, length) in [(0, 96), (1, 96), (2, 70), (4, 33), (3, 1)] {
        let bytes = &source[offset..offset + length];
        let mut expected = [0xEE; 128];
        expected[..length.next_multiple_of(32)].fill(0);
        expected[..length].copy_from_slice(bytes);
        // SAFETY: this test has the video token, and nothing else uses that memory.
        let found: Vec<u8> = unsafe {
            console.store_queues.fill(VIDEO_MEMORY, 0xEEEE_EEEE, 4);
            console.store_queues.copy(VIDEO_MEMORY, bytes);
            (0..32).flat_map(|index| VIDEO_MEMORY.add(index).read_volatile().to_le_bytes()).collect()
        };
        assert_eq!(found, expected);
    }
}

#[dc_boot::test]
fn the_heap_has_most_of_ram_and_says_when_it_has_not() {
    let mut block = Vec::<u8>::new();
    assert!(block.try_reserve_exact(16 << 20).is_err());
    for _ in 0..3 {
        block = Vec::new();
        block.try_reserve_exact(14 << 20).unwrap();
        black_box(&mut block);
    }
}

#[dc_boot::test]
fn an_arena_gives_buffers_fit_for_dma() {
    let mut memory = [MaybeUninit::uninit(); 300];
    let arena = Arena::new(&mut memory);
    let (small, buffer) = (arena.alloc(5_u8).unwrap(), arena.alloc_bytes(200, cache::LINE).unwrap());
    assert_eq!((*small, buffer.as_ptr().addr() % cache::LINE), (5, 0));
    assert!(arena.alloc_bytes(200, 1).is_err());
}

#[dc_boot::test]
fn g2_takes_more_words_than_its_fifo_holds(_console: Peripherals) {
    let expected = pattern(&mut Random::new());
    av::set_sound_cpu_reset(true).unwrap();
    // SAFETY: this test has the sound token.
    let found = g2::access(|bus| unsafe {
        (0..WORDS).try_for_each(|index| bus.write(SOUND_MEMORY + 4 * index, expected[index]))?;
        (0..WORDS).map(|index| bus.read(SOUND_MEMORY + 4 * index)).collect::<Result<Vec<_>, _>>()
    });
    assert_eq!(found.unwrap(), expected);
}

#[dc_boot::test]
fn video_and_sound_keep_each_others_bits(_console: Peripherals) {
    // SAFETY: reading the register changes nothing.
    let shared = || g2::access(|bus| unsafe { bus.read(0xA070_2C00) }).unwrap() & 0x301;
    let cable = av::cable();
    av::set_video_output(cable).unwrap();
    av::set_sound_cpu_reset(true).unwrap();
    assert_eq!(shared(), (cable as u32) << 8 | 1);
    av::set_video_output(cable).unwrap();
    assert_eq!(shared(), (cable as u32) << 8 | 1);
}
