//! The seven crates that the runtime is built on.

use alloc::{vec, vec::Vec};
use core::{
    alloc::{GlobalAlloc, Layout},
    fmt::Write,
    hint::black_box,
    mem::MaybeUninit,
    ptr::NonNull,
    slice,
};

use dc_test_report::{Noise, Report, text};

pub fn bitflags(report: &mut Report) {
    bitflags::bitflags! {
        #[derive(Clone, Copy, Debug)]
        struct Status: u64 {
            const READY = 1;
            const BUSY = 1 << 7;
            const ERROR = 1 << 31;
            const LATE = 1 << 40;
            const BAD = Self::ERROR.bits() | Self::LATE.bits();
        }
    }

    let mut noise = Noise::new(1);
    for _ in 0..30 {
        let mut a = Status::from_bits_truncate(noise.wide() as u64);
        let b = Status::from_bits_retain(noise.wide() as u64 & 0x180_8000_0083);
        report.put([a | b, a & b, a ^ b, a - b, !a].map(|flags| flags.bits()));
        report.put((a.contains(b), a.intersects(b), Status::from_bits(b.bits()).is_some()));
        a.toggle(Status::BAD);
        a.set(Status::READY, b.contains(Status::BUSY));
        report.put((a.iter().count(), text!("{a:?} {b:?} {b:#x}")));
    }
    report.line("operations");
    for text in black_box(["READY | LATE", "0x80|BAD", "", "IDLE"]) {
        report.put(bitflags::parser::from_str::<Status>(text).ok().map(|flags| flags.bits()));
    }
    report.line("parsing");
}

const ARENA: usize = 96 << 10;

/// Allocates and frees at random. Addresses depend on the size of the allocator's own links, so
/// what is reported is each block's alignment, and whether its contents survived.
fn churn(report: &mut Report, allocate: &dyn Fn(Layout) -> Option<NonNull<u8>>, free: &dyn Fn(NonNull<u8>, Layout)) {
    let mut noise = Noise::new(2);
    let mut blocks: [Option<(NonNull<u8>, Layout)>; 24] = [None; 24];
    let slots = (0..400).map(|_| noise.below(24)).chain(0..24).collect::<Vec<_>>();
    for (step, slot) in slots.into_iter().enumerate() {
        if let Some((block, layout)) = blocks[slot].take() {
            // SAFETY: the block is ours, and was filled when it was allocated.
            let bytes = unsafe { slice::from_raw_parts(block.as_ptr(), layout.size()) };
            report.put(bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>());
            free(block, layout);
        } else if step < 400 {
            let layout = Layout::from_size_align(1 + noise.below(700), 1 << noise.below(8)).unwrap();
            let block = allocate(layout).unwrap();
            // SAFETY: the block has room for the layout.
            unsafe { block.write_bytes(step as u8, layout.size()) };
            report.put(block.addr().get() % layout.align());
            blocks[slot] = Some((block, layout));
        }
    }
    report.line("churn");

    let [too_much, most] = [ARENA + 1, ARENA * 7 / 8].map(|size| Layout::array::<u8>(size).unwrap());
    report.check("merged again", (allocate(too_much).is_some(), allocate(most).is_some()));
}

pub fn embedded_alloc(report: &mut Report) {
    let mut memory = vec![MaybeUninit::<u8>::uninit(); ARENA];
    let heap = embedded_alloc::TlsfHeap::empty();
    // SAFETY: `memory` outlives the heap and has no other user.
    unsafe { heap.init(memory.as_mut_ptr() as usize, ARENA) };
    churn(
        report,
        // SAFETY: `churn` asks for no empty blocks.
        &|layout| NonNull::new(unsafe { heap.alloc(layout) }),
        // SAFETY: `churn` frees each block once, with its layout.
        &|block, layout| unsafe { heap.dealloc(block.as_ptr(), layout) },
    );
}

pub fn linked_list_allocator(report: &mut Report) {
    let mut memory = vec![MaybeUninit::<u8>::uninit(); ARENA];
    // SAFETY: `memory` outlives the heap and has no other user.
    let heap = unsafe { linked_list_allocator::Heap::new(memory.as_mut_ptr().cast(), ARENA) };
    let heap = core::cell::RefCell::new(heap);
    churn(
        report,
        &|layout| heap.borrow_mut().allocate_first_fit(layout).ok(),
        // SAFETY: `churn` frees each block once, with its layout.
        &|block, layout| unsafe { heap.borrow_mut().deallocate(block, layout) },
    );
}

pub fn fixed(report: &mut Report) {
    use fixed::types::{I1F15, I16F16, I32F32, U4F4, U64F64};

    let mut noise = Noise::new(3);
    macro_rules! types {
        ($($type:ident)*) => {$(
            for _ in 0..25 {
                let a = $type::from_bits(noise.wide() as _);
                let b = $type::from_bits(noise.wide() as _) >> (noise.word() % ($type::INT_NBITS + 4));
                let results = [
                    a.wrapping_mul(b),
                    a.saturating_mul(b),
                    a.wrapping_mul_add(b, a),
                    a.wrapping_round(),
                    b.wrapping_lerp(a, b),
                    $type::saturating_from_num(noise.float()),
                    a.wrapping_to_num::<I16F16>().saturating_to_num(),
                ];
                report.put(results.map($type::to_bits));
                let checked = [a.checked_div(b), b.checked_div(a), a.checked_rem(b), a.checked_sqrt()];
                report.put(checked.map(|result| result.map($type::to_bits)));
                report.put((a.to_num::<f32>(), b.to_num::<f64>(), a < 0.3f32, text!("{a} {b:.3} {b:x}")));
            }
            report.check(stringify!($type), black_box("0.70710678118").parse::<$type>().unwrap().to_bits());
        )*};
    }
    types!(U4F4 I1F15 I16F16 I32F32 U64F64);
}

pub fn heapless(report: &mut Report) {
    use heapless::{BinaryHeap, Deque, HistoryBuf, String, binary_heap::Min, index_map::FnvIndexMap, spsc::Queue};

    let mut noise = Noise::new(4);
    let mut list = heapless::Vec::<u16, 9>::new();
    let mut deque = Deque::<u64, 5>::new();
    let mut heap = BinaryHeap::<i8, Min, 7>::new();
    let mut map = FnvIndexMap::<u8, f32, 16>::new();
    let mut history = HistoryBuf::<u32, 6>::new();
    let mut queue = Queue::<(u8, f32), 4>::new();
    let (mut producer, mut consumer) = queue.split();
    let mut line = String::<40>::new();
    for _ in 0..300 {
        let (word, key) = (noise.word(), noise.below(24) as u8);
        if noise.below(5) < 3 {
            report.put(list.insert(list.len() / 2, word as u16).err());
            report.put((deque.push_front(noise.wide() as u64).err(), heap.push(word as i8).err()));
            report.put((map.insert(key, noise.float()), producer.enqueue((key, noise.float())).err()));
            report.put(write!(line, "{key}é").is_ok());
            history.write(word);
        } else {
            report.put((list.pop(), deque.pop_back(), heap.pop(), map.swap_remove(&key)));
            report.put((consumer.dequeue(), line.pop()));
        }
    }
    history.oldest_ordered().for_each(|word| report.put(word));
    map.iter().for_each(|entry| report.put(entry));
    report.check("churn", (list.as_slice(), line.as_str()));
}

pub fn micromath(report: &mut Report) {
    use micromath::{F32, Quaternion};

    let mut noise = Noise::new(5);
    for _ in 0..100 {
        let (x, y) = (F32(noise.float()), F32(noise.float()));
        let (size, unit) = (x.abs() + 0.125, y / 33.0);
        report.put(
            [x.sin(), x.cos(), x.tan(), unit.asin(), F32(micromath::F32Ext::acos(unit.0)), x.atan(), x.atan2(y)]
                .map(f32::from),
        );
        report.put([size.sqrt(), size.invsqrt(), size.inv(), size.ln(), size.log2(), x.hypot(y)].map(f32::from));
        report.put([x.exp(), size.powf(unit), size.powi(-3), x.rem_euclid(size)].map(f32::from));
        report.put([x.floor(), x.ceil(), x.round(), x.trunc(), x.fract()].map(f32::from));
        let turn = Quaternion::new(x.0, y.0, 1.0, unit.0).normalize();
        report.put((turn * turn.conj() * turn).to_array());
    }
    report.line("functions");
}

pub fn volatile_register(report: &mut Report) {
    use volatile_register::{RO, RW, WO};

    #[repr(C)]
    struct Registers {
        mode: RW<u8>,
        status: RO<u8>,
        rate: RW<i16>,
        command: WO<u32>,
        gap: [u32; 40],
        count: RW<u32>,
        gain: RW<f32>,
    }

    let mut noise = Noise::new(6);
    let mut memory: [u32; 44] = core::array::from_fn(|_| noise.word() & !(1 << 30) | 1 << 28);
    // SAFETY: `memory` has the size and alignment of the block, in which any bits are valid.
    let registers = unsafe { &*black_box(memory.as_mut_ptr()).cast::<Registers>() };
    for _ in 0..20 {
        // SAFETY: these registers are plain memory.
        unsafe {
            registers.mode.modify(|mode| mode.wrapping_add(registers.status.read()));
            registers.rate.modify(|rate| rate >> 1 ^ noise.word() as i16);
            registers.command.write(noise.word());
            registers.count.modify(|count| count.wrapping_add_signed(registers.rate.read().into()));
            registers.gain.modify(|gain| gain * 0.5 + noise.float());
        }
        report.put((registers.mode.read(), registers.rate.read(), registers.count.read()));
    }
    report.check("block", memory);
}
