//! Data in memory: misaligned, over-aligned, oddly sized and far from its base.

use alloc::boxed::Box;
use core::{array, hint::black_box, ptr};

use dc_test_report::{Noise, Report};

pub fn packed(report: &mut Report) {
    macro_rules! packed_to {
        ($($alignment:literal)*) => {$({
            #[derive(Clone, Copy)]
            #[repr(C, packed($alignment))]
            struct Record(u8, i16, u32, u8, i64, f32, u16, f64, u128, &'static u16);

            #[inline(never)]
            fn advance(record: &mut Record) {
                record.1 = record.1.wrapping_sub(record.0.into());
                record.2 = record.2.wrapping_add(record.1 as u32);
                record.4 ^= i64::from(record.2) << 20;
                record.5 *= 1.5;
                record.6 = record.6.wrapping_add(*{ record.9 });
                record.7 += f64::from(record.5);
                record.8 = record.8.wrapping_mul(record.4 as u128);
            }

            const FIRST: Record = Record(1, -2, 0x0304_0506, 7, -8 << 33, 9.5, 0xFEDC, -0.1, !0 / 7, &77);
            static TABLE: [Record; 4] = [FIRST; 4];
            let mut records = *black_box(&TABLE);
            for (index, record) in black_box(&mut records).iter_mut().enumerate() {
                (0..=index).for_each(|_| advance(record));
            }
            for record in records.iter().chain(black_box(&TABLE)) {
                let Record(a, b, c, d, e, f, g, h, i, j) = *record;
                report.put(((a, b, c, d, e), (f, g, h, i, j)));
            }
            report.line(concat!("packed(", $alignment, ")"));
        })*};
    }
    packed_to!(1 2 4);

    let mut noise = Noise::new(9);
    let mut bytes: [u8; 40] = array::from_fn(|_| noise.word() as u8 & 0xBF | 0x10);
    macro_rules! unaligned {
        ($($type:ty)*) => {$(
            for offset in 0..black_box(8) {
                let place = bytes[offset..].as_mut_ptr().cast::<$type>();
                // SAFETY: two values of at most 16 bytes fit after an offset below 8.
                unsafe {
                    report.put(place.read_unaligned());
                    place.add(1).write_unaligned(-place.read_unaligned());
                }
            }
            report.check(concat!("unaligned ", stringify!($type)), bytes);
        )*};
    }
    unaligned!(i16 i32 i64 i128 f32 f64);
}

pub fn over_aligned(report: &mut Report) {
    #[derive(Clone, Copy)]
    #[repr(align(32))]
    struct Line([u32; 3]);
    #[repr(align(256))]
    struct Block(u8);
    #[repr(align(4096))]
    struct Page(u16);

    fn misalignment<T>(place: *const T) -> usize {
        black_box(place).addr() % align_of::<T>()
    }

    /// Arguments on the stack must stay in reach once the frame is realigned.
    #[inline(never)]
    fn nested(report: &mut Report, depth: u32, line: Line, a: u64, b: u64, c: u64) -> Line {
        let (byte, block, page) = (depth as u8, Block(depth as u8), Page(a as u16));
        report.put((misalignment(&byte), misalignment(&line), misalignment(&block), misalignment(&page)));
        let inner = match depth {
            0 => line,
            _ => {
                black_box(nested as fn(&mut Report, u32, Line, u64, u64, u64) -> Line)(report, depth - 1, line, b, c, a)
            }
        };
        report.put((black_box(&block).0, black_box(&page).0, a, b, c));
        Line(inner.0.map(|word| word + depth))
    }

    static CONSTANT: (u8, Block) = (1, Block(2));
    static mut CHANGING: Page = Page(3);
    static mut ZEROED: Block = Block(0);

    let line = nested(report, black_box(3), Line([1, 2, 3]), 1 << 40 | 5, 2 << 40 | 6, 3 << 40 | 7);
    report.check("locals", line.0);
    report.put((misalignment(&CONSTANT), black_box(&CONSTANT).1.0));
    report.check("statics", (misalignment(&raw const CHANGING), misalignment(&raw const ZEROED)));
    report.check("heap", misalignment(&*Box::new(Page(4))));
}

/// LLVM moves small arrays as integers of 24, 40, 48 and 56 bits, and compares larger ones whole.
pub fn odd_widths(report: &mut Report) {
    #[inline(never)]
    fn stir<const N: usize>(mut bytes: [u8; N], other: [u8; N]) -> [u8; N] {
        bytes.reverse();
        bytes[N / 2] = (bytes[0] as i8 >> 2) as u8;
        if bytes == other || bytes[1] & 1 == 0 { other } else { bytes }
    }

    let mut noise = Noise::new(10);
    macro_rules! widths {
        ($($bytes:literal)*) => {$(
            for _ in 0..8 {
                let a: [u8; $bytes] = array::from_fn(|_| noise.word() as u8);
                let mut b = a;
                b[noise.below($bytes)] ^= noise.word() as u8 & 0x81;
                let mut wide = [0; 16];
                let length = a.len().min(16);
                wide[..length].copy_from_slice(&a[..length]);
                report.put((stir(a, b), black_box(a) == b, black_box(a).cmp(&b)));
                report.put((u128::from_le_bytes(wide), i128::from_be_bytes(wide) >> 9));
            }
            report.line(concat!($bytes, " bytes"));
        )*};
    }
    widths!(3 5 6 7 9 12 15 32);

    #[repr(C)]
    union Bits {
        double: f64,
        singles: [f32; 2],
        halves: [i16; 4],
    }
    let mut bits = Bits { double: black_box(-1.234_567) };
    // SAFETY: each field is eight bytes in which any pattern is valid.
    unsafe {
        bits.halves[1] = black_box(0x4049);
        report.check("union", (bits.double, bits.singles, bits.halves));
    }
}

pub fn statics(report: &mut Report) {
    struct Link(&'static Link, i64);
    static FIRST: Link = Link(&SECOND, -1 << 35);
    static SECOND: Link = Link(&FIRST, 2);
    static NUMBERS: [u16; 5] = [10, 20, 30, 40, 50];
    static INSIDE: &u16 = &NUMBERS[3];
    static WORDS: [(&str, f32, f64); 3] =
        [("", -0.0, 1e300), ("\"\\\0\n", f32::MAX, -0.1), ("ドリーム", 0.1, f64::NAN)];
    static WIDE: (i128, bool, char) = (i128::MIN / 3, true, '\u{10FFFF}');
    #[cfg_attr(target_vendor = "sega", unsafe(link_section = ".data.placed"))]
    static mut COUNTS: [u32; 3] = [1, 2, 3];
    static mut ZEROS: [u64; 300] = [0; 300];

    let link = black_box(&FIRST);
    report.check("cycle", (link.1, link.0.1, ptr::eq(link.0.0, link)));
    report.check("interior pointer", **black_box(&INSIDE));
    report.check("constants", (black_box(&WORDS), black_box(&WIDE)));
    let (counts, zeros) = black_box((&raw mut COUNTS, &raw mut ZEROS));
    // SAFETY: only this function names the two statics, and the host runs one case at a time.
    let (counts, zeros) = unsafe { (&mut *counts, &mut *zeros) };
    counts.rotate_left(1);
    zeros[299] = 5;
    report.check("mutable", (*black_box(&*counts), black_box(&*zeros)));
    counts.rotate_right(1);
    zeros[299] = 0;
}

pub fn copies(report: &mut Report) {
    #[derive(Clone, Copy)]
    #[repr(align(8))]
    struct Buffer([u8; 160]);

    let mut noise = Noise::new(11);
    let source = Buffer(array::from_fn(|_| noise.word() as u8));
    for length in black_box([0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 31, 32, 33, 64, 67, 130]) {
        for from in 0..black_box(5) {
            for to in 0..black_box(5) {
                let mut target = Buffer([0xEE; 160]);
                target.0[to..][..length].copy_from_slice(&source.0[from..][..length]);
                report.put(target.0[to..][..length + 1].cmp(&source.0[from..][..length + 1]));
                target.0.copy_within(from..from + length, to * 2);
                report.put(&target.0[..length + 12]);
                target.0[to..][..length].fill(from as u8 + 0x7E);
                report.put(&target.0[..length + 12]);
            }
        }
    }
    report.line("any length");

    // These take whole cache lines at a time, so they start at every place in one.
    #[derive(Clone, Copy)]
    #[repr(align(32))]
    struct Lines([u8; 384]);
    let source = Lines(array::from_fn(|_| noise.word() as u8));
    for length in black_box([95, 96, 127, 128, 131, 160, 191, 300]) {
        for (from, to) in (0..black_box(36)).flat_map(|to| [(to % 4, to), (to + 28, to), (to + 32, to), (to, to + 8)]) {
            let mut target = Lines([0xEE; 384]);
            target.0[to..][..length].copy_from_slice(&source.0[from..][..length]);
            let copied = target.0[to..][..length] == source.0[from..][..length];
            target.0.copy_within(from..from + length, to);
            target.0[to + length / 2..][..length / 4 + 70].fill(from as u8);
            report.put((copied, &target.0[..]));
        }
    }
    report.line("long runs");

    #[inline(never)]
    fn fixed<T: Copy, const N: usize>(items: &mut [T; 80], fill: T) {
        let (front, back) = items.split_at_mut(40);
        back[1..=N].copy_from_slice(&front[2..N + 2]);
        front.copy_within(0..N, 1);
        back.copy_within(2..N + 2, 0);
        front[40 - N..].fill(fill);
    }
    macro_rules! lengths {
        ($type:ident: $($length:literal)*) => {
            $(
                let mut items = array::from_fn(|_| noise.wide() as $type);
                fixed::<$type, $length>(&mut items, !0 / 3);
                report.put(items);
            )*
            report.line(concat!("fixed lengths of ", stringify!($type)));
        };
    }
    lengths!(u8: 2 3 4 7 8 16 17 33);
    lengths!(u16: 3 8 17);
    lengths!(u32: 2 3 8 15 16 17 33);
    lengths!(u64: 2 9 33);
}

/// Fields on both sides of the reach of each addressing mode, before and after the pointer.
pub fn displacements(report: &mut Report) {
    macro_rules! types {
        ($($type:ident)*) => {$({
            #[inline(never)]
            unsafe fn rotate(middle: *mut $type, index: usize) -> $type {
                let mut carried = 1 as $type;
                macro_rules! visit {
                    ($offset:expr) => {
                        // SAFETY: the caller gives 300 items on each side of `middle`.
                        carried = unsafe { middle.offset($offset).replace(carried) };
                    };
                }
                visit!(0); visit!(1); visit!(7); visit!(8); visit!(15); visit!(16); visit!(31); visit!(32);
                visit!(127); visit!(128); visit!(256); visit!(-1); visit!(-32); visit!(-33); visit!(-129);
                visit!(index as isize); visit!(index as isize + 20); visit!(-(index as isize));
                carried
            }
            let mut items: [$type; 600] = array::from_fn(|index| (index * 37) as $type);
            // SAFETY: there are 300 items on each side.
            report.put(unsafe { rotate(black_box(items.as_mut_ptr().add(300)), black_box(77)) });
            report.check(stringify!($type), &items);
        })*};
    }
    types!(i8 u16 u32 u64 f32 f64);
}

/// Locals that may share their bytes, among those that may not.
pub fn brief_locals(report: &mut Report) {
    let mut lasting = [1u32; 20];
    let mut kept: Option<[u32; 20]> = None;
    for round in 0..black_box(6) {
        black_box(&mut lasting)[round] += 7;
        if round % 2 == 0 {
            let mut first = [round as u32; 20];
            let mut inner = [3u64; 8];
            black_box((&mut first, &mut inner));
            report.put((first, inner));
            kept = Some(first);
        } else {
            let mut second = [round as u8; 90];
            black_box(&mut second)[round] = 0;
            report.put(&second[..]);
        }
        report.put((lasting, black_box(&kept).unwrap_or_default()));
    }
    report.line("in turn");
}
