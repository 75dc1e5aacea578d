//! Each atomic operation at each width.

use alloc::sync::Arc;
use core::{
    hint::black_box,
    sync::atomic::{Ordering::*, *},
};

use dc_test_report::Report;

use crate::table::{binary, samples};

pub fn integers(report: &mut Report) {
    macro_rules! operations {
        ($type:ident, $atomic:ident, |$cell:ident, $b:ident| $($operation:expr),*) => {
            binary::<$type>(report, &samples!($type)[8..20], &[$((
                concat!(stringify!($type), " ", stringify!($operation)),
                |report, a, $b| {
                    // The neighbours show a store that is too wide.
                    let cells = [!a, a, !a].map($atomic::new);
                    let $cell = black_box(&cells[1]);
                    report.put($operation);
                    report.put(cells.map($atomic::into_inner));
                },
            )),*]);
        };
    }
    macro_rules! types {
        ($($type:ident $atomic:ident),*) => {$(
            operations!($type, $atomic, |cell, b|
                { cell.store(cell.load(Acquire) ^ b, Release); cell.load(SeqCst) },
                cell.swap(b, AcqRel), cell.fetch_add(b, Relaxed), cell.fetch_sub(b, SeqCst),
                cell.fetch_and(b, Acquire), cell.fetch_nand(b, Release), cell.fetch_or(b, SeqCst),
                cell.fetch_xor(b, Relaxed), cell.fetch_max(b, SeqCst), cell.fetch_min(b, SeqCst),
                cell.compare_exchange(b, b / 3, SeqCst, Relaxed),
                cell.fetch_update(SeqCst, SeqCst, |old| old.checked_add(b))
            );
        )*};
    }
    types!(u8 AtomicU8, i8 AtomicI8, u16 AtomicU16, i16 AtomicI16);
    types!(u32 AtomicU32, i32 AtomicI32, u64 AtomicU64, i64 AtomicI64);
}

pub fn others(report: &mut Report) {
    let flag = &AtomicBool::new(false);
    for operand in black_box([true, true, false, true]) {
        let flag = black_box(flag);
        report.put((flag.fetch_xor(operand, SeqCst), flag.fetch_nand(operand, SeqCst)));
        fence(SeqCst);
        report.put((flag.fetch_not(SeqCst), flag.compare_exchange(operand, false, SeqCst, SeqCst)));
        compiler_fence(Acquire);
    }
    report.line("bool");

    let mut items = [1u8, 2, 3];
    let base = items.as_mut_ptr();
    let pointer = &AtomicPtr::new(base);
    let pointer = black_box(pointer);
    let offset = |place: *mut u8| place.addr() - base.addr();
    report.put(offset(pointer.swap(base.wrapping_add(1), SeqCst)));
    report.put(pointer.compare_exchange(base, base, SeqCst, SeqCst).map(offset).map_err(offset));
    report.put(offset(pointer.fetch_ptr_add(1, SeqCst)));
    report.check("pointer", offset(pointer.load(SeqCst)));

    let shared = Arc::new(7u64);
    let (copy, weak) = black_box((shared.clone(), Arc::downgrade(&shared)));
    report.put((Arc::strong_count(&copy), weak.upgrade().as_deref()));
    drop((shared, copy));
    report.check("arc", weak.upgrade().as_deref());
}
