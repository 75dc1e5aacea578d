//! The parts of `core` and `alloc` that most programs use.

use alloc::{
    collections::{BTreeMap, BinaryHeap, VecDeque},
    format,
    rc::Rc,
    string::String,
    vec::Vec,
};
use core::{hint::black_box, time::Duration};

use dc_test_report::{Noise, Report, text};

pub fn formatting(report: &mut Report) {
    let mut noise = Noise::new(13);
    for _ in 0..20 {
        let n = noise.wide() >> noise.below(128);
        report.put(text!("{n} {:+} {:#x} {:>12o} {:#010b} {:e}", n as i128, n as u64, n as i32, n as i8, n as u16));
    }
    report.line("integers");
    for _ in 0..20 {
        let single = f32::from_bits(noise.word() | 1 << 24);
        let double = f64::from_bits(noise.wide() as u64 | 1 << 53);
        report.put(text!("{single} {single:e} {single:10.3} {double:?} {double:.20e}"));
    }
    report.line("floats");
    let nested = black_box((Some('\u{301}'), ["a\n", "ß"], Duration::from_micros(1_234_567), 1..=3));
    report.check("debug", text!("{nested:#?} {:*^9.2}", black_box("ドリーム")));
}

pub fn parsing(report: &mut Report) {
    let words = "0 -1 255 +77 4294967296 -9223372036854775808 1e10 0.1 2.5e-30 1.7976931348623157e308 \
                 9007199254740993 340282366920938463463374607431768211455 inf NaN 1_0 .5";
    for word in black_box(words).split_whitespace() {
        report.put((word.parse::<u8>().ok(), word.parse::<i64>().ok(), word.parse::<u128>().ok()));
        report.put((word.parse::<f32>().ok(), word.parse::<f64>().ok(), i32::from_str_radix(word, 17).ok()));
    }
    report.line("numbers");

    let prose = black_box("Größe: ǅ, ΟΔΟΣ and 夢 — the dream is cast, the dream is cast again");
    report.put((prose.to_uppercase().as_str(), prose.to_lowercase().as_str()));
    report.put((prose.find("cast again"), prose.rfind('夢'), prose.chars().count()));
    report.put(prose.replace("dream", "die").as_str());
    report.put(prose.encode_utf16().collect::<Vec<_>>().as_slice());
    report.check("strings", &*String::from_utf8_lossy(&prose.as_bytes()[3..30]));
}

pub fn collections(report: &mut Report) {
    let mut noise = Noise::new(14);
    let (mut map, mut queue, mut heap) = (BTreeMap::new(), VecDeque::new(), BinaryHeap::new());
    for _ in 0..500 {
        let key = noise.word() as u8;
        if key.is_multiple_of(3) {
            report.put((map.remove(&(key / 2)).as_deref(), queue.pop_front(), heap.pop()));
        } else {
            map.insert(key, Rc::<str>::from(format!("#{key}")));
            queue.push_back(noise.float());
            heap.push(noise.wide() as i64);
        }
    }
    for (key, name) in map.range(50..200).rev() {
        report.put((key, &**name));
    }
    report.check("churn", (&*queue.make_contiguous(), heap.into_sorted_vec().as_slice()));
}

pub fn sorting(report: &mut Report) {
    let mut noise = Noise::new(15);
    for length in [0, 5, 20, 300] {
        let mut pairs: Vec<(u8, u16)> = (0..length).map(|index| (noise.word() as u8 & 31, index)).collect();
        pairs.sort_by_key(|pair| pair.0);
        report.put((pairs.as_slice(), pairs.partition_point(|pair| pair.0 < 9)));
        let mut floats: Vec<f32> = (0..length).map(|_| noise.float()).collect();
        floats.sort_unstable_by(f32::total_cmp);
        floats.rotate_left(usize::from(length) / 3);
        report.put(floats.as_slice());
    }
    report.line("stable and unstable");
}
