//! Times a kernel under the same cache conditions as `c/main.c`.

use alloc::vec::Vec;
use core::hint::black_box;

use dc_boot::testing::Bencher;
use dc_hal::cache::LINE;
use dc_hal::time::{CPU_CLOCK_HZ, Instant, TICKS_PER_SECOND};

use crate::{Kernel, Random, SEED};

const OPERAND_CACHE: usize = 16 * 1024;

/// The cache is direct-mapped, so data may evict the stack or a constant pool by the luck of its address. The best of
/// this many addresses leaves that luck out.
pub const PLACES: usize = 8;

/// Reports the kernel's cycles, and prints them with its checksum and its size for `scripts/bench`.
pub fn measure<K: Kernel>(name: &str, bencher: &mut Bencher) {
    let mut arena = Vec::<u8>::with_capacity(2 * OPERAND_CACHE + size_of::<K>());
    let first = arena.as_ptr().align_offset(OPERAND_CACHE);
    let (mut best, mut checksum) = (u64::MAX, 0);
    // The first round also fills the instruction cache, so its place is tried again.
    for round in 0..=PLACES {
        let place = &mut arena.spare_capacity_mut()[first + round % PLACES * (OPERAND_CACHE / PLACES)..];
        let place = place[..size_of::<K>()].as_mut_ptr();
        // SAFETY: the place is large enough, aligned to 2 KiB, and used for nothing else in this round.
        let kernel = unsafe {
            place.cast::<K>().write(K::new(&mut Random::new(black_box(SEED))));
            for offset in (0..size_of::<K>()).step_by(LINE) {
                place.add(offset).read_volatile();
            }
            &mut *place.cast::<K>()
        };
        let start = Instant::now();
        black_box(&mut *kernel).run();
        best = best.min((Instant::now().ticks() - start.ticks()) * u64::from(CPU_CLOCK_HZ / TICKS_PER_SECOND));
        checksum = kernel.checksum();
    }
    dc_hal::println!("measured {name} {best} {checksum} {}", size_of::<K>());
    bencher.sample(|| best);
}
