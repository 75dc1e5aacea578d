//! Values of every shape, passed and returned.

use alloc::boxed::Box;
use core::{hint::black_box, num::NonZeroU8};

use dc_test_report::{Noise, Observe, Report, text};

/// Sends `value` through calls, in registers and on the stack, by both conventions.
fn round_trip<T: Copy>(value: T, other: T) -> [T; 4] {
    fn pick<T>(first: T, second: T, choice: bool) -> T {
        if choice { first } else { second }
    }
    extern "C" fn pick_late<T>(_: u8, first: T, _: f32, _: u64, _: u16, second: T, choice: bool) -> T {
        pick(first, second, choice)
    }

    let pick = black_box(pick::<T> as fn(_, _, _) -> _);
    let pick_late = black_box(pick_late::<T> as extern "C" fn(u8, T, f32, u64, u16, T, bool) -> T);
    [
        pick(value, other, true),
        pick(value, other, false),
        pick_late(1, value, 2.0, 3, 4, other, true),
        pick_late(1, value, 2.0, 3, 4, other, false),
    ]
}

pub fn aggregates(report: &mut Report) {
    #[derive(Clone, Copy)]
    #[repr(C)]
    struct Pair<A, B>(A, B);

    impl<A: Observe, B: Observe> Observe for Pair<A, B> {
        fn observe(&self, report: &mut Report) {
            (&self.0, &self.1).observe(report);
        }
    }

    let n = &mut Noise::new(2);
    macro_rules! shapes {
        ($($value:expr),* $(,)?) => {$(
            report.check(stringify!($value), round_trip($value, $value));
        )*};
    }
    shapes![
        n.word() as i8,
        n.word() as u16,
        n.word() & 4 == 0,
        n.wide() as u64,
        n.wide(),
        f64::from(n.float()),
        (n.word() as u8, n.word() as i16),
        (n.wide() as u64, n.word() & 8 == 0),
        (n.wide(), n.wide()),
        (n.float(), f64::from(n.float())),
        (n.float(), n.float(), n.float()),
        Pair(n.float(), n.float()),
        Pair(n.word() as i8, n.float()),
        Pair(f64::from(n.float()), n.word()),
        Pair(f64::from(n.float()), f64::from(n.float())),
        Pair(n.word() as u8, Pair(n.word() as u16, n.word() as u8)),
        Pair(n.word(), n.wide() as i64),
        [n.word() as u8, n.word() as u8, 3],
        [n.word() as u16, 2, n.word() as u16],
        [n.word() as u8; 7],
        [n.wide() as u64; 9],
        [0u32; 0],
        &"a fat pointer"[n.below(5)..],
    ];
}

pub fn enums(report: &mut Report) {
    #[derive(Clone, Copy)]
    enum Shape {
        Empty,
        Small(i8),
        Point { x: f32, y: f32 },
        Wide(u128),
        Mixed(u16, f64, Option<char>),
    }

    let mut noise = Noise::new(3);
    let mut shape = || match noise.below(5) {
        0 => Shape::Empty,
        1 => Shape::Small(noise.word() as i8),
        2 => Shape::Point { x: noise.float(), y: noise.float() },
        3 => Shape::Wide(noise.wide()),
        _ => Shape::Mixed(7, noise.float().into(), char::from_u32(noise.word() >> 11)),
    };
    for _ in 0..20 {
        for shape in round_trip(shape(), shape()) {
            match shape {
                Shape::Empty => report.put(0),
                Shape::Small(small) => report.put(small),
                Shape::Point { x, y } => report.put(x - y),
                Shape::Wide(wide) => report.put(wide),
                Shape::Mixed(a, b, c) => report.put((a, b, c)),
            }
        }
    }
    report.line("payloads");

    report.put(round_trip(Some(Some(false)), Some(None)));
    report.put(round_trip(Some(-1.5f32), None));
    report.put(round_trip(Some(-1.5f64), None));
    report.put(round_trip(Ok(u64::MAX - 5), Err(-3i8)));
    report.put(round_trip(Ok(2.5f32), Err(9u32)));
    report.put(round_trip(Some(i128::MIN + 3), None));
    report.put(round_trip(Some(&77u16), None));
    report.put(round_trip(NonZeroU8::new(200), None).map(|n| n.map(NonZeroU8::get)));
    report.line("niches");
}

#[expect(clippy::too_many_arguments, reason = "they are the subject")]
pub fn many_arguments(report: &mut Report) {
    macro_rules! signature {
        ($label:literal, $($name:ident: $type:ty),*) => {{
            #[inline(never)]
            fn rust(report: &mut Report, $($name: $type),*) {
                $(report.put($name);)*
            }
            extern "C" fn foreign(report: &mut Report, $($name: $type),*) {
                rust(report, $($name),*);
            }
            let mut noise = Noise::new(4);
            $(let $name = noise.wide() as i128 as $type;)*
            rust(report, $($name),*);
            black_box(foreign as extern "C" fn(&mut Report, $($type),*))(report, $($name),*);
            report.line($label);
        }};
    }
    signature!("narrow", a: u8, b: i8, c: u16, d: i16, e: u8, f: i8, g: u16, h: i16, i: i8, j: u8);
    signature!("words", a: u32, b: u32, c: u32, d: u32, e: u32, f: u32, g: u32, h: u32, i: u32, j: u32,
        k: u32, l: u32, m: u32, n: u32, o: u32, p: u32, q: u32, r: u32, s: u32, t: u32, u: u32, v: u32);
    signature!("split", a: u32, b: u32, c: u64, d: u8, e: u64, f: u128, g: u16, h: i128);
    signature!("singles", a: f32, b: f32, c: f32, d: f32, e: f32, f: f32, g: f32, h: f32, i: f32, j: f32, k: f32);
    signature!("doubles", a: f64, b: f64, c: f64, d: f64, e: f64, f: f64, g: f64, h: f64, i: f64, j: f64);
    signature!("mixed", a: f32, b: f64, c: i8, d: f32, e: u64, f: f64, g: f32, h: f64, i: u128, j: f32,
        k: f64, l: i16, m: f32, n: u32, o: f64, p: f32, q: u8);
}

/// Arguments that swap places between calls need parallel moves, also in a tail call.
pub fn shuffled_arguments(report: &mut Report) {
    macro_rules! rotations {
        ($($type:ident)*) => {$({
            type Step = fn(u32, $type, $type, $type, $type, $type, $type) -> $type;
            static STEPS: [Step; 3] = [
                |left, a, b, c, d, e, f| next(left)(left - 1, b, c, d, e, f, a),
                |left, a, b, c, d, e, f| next(left)(left - 1, b, a, d, c, f, e),
                |left, a, b, c, d, e, f| next(left)(left - 1, f, e, c, d, b, a),
            ];
            fn next(left: u32) -> Step {
                match left {
                    1 => |_, a, b, c, d, e, f| [b, c, d, e, f].iter().fold(a, |sum, x| sum * 8 as $type + x),
                    _ => black_box(STEPS[left as usize % 3]),
                }
            }
            let [a, b, c, d, e, f] = black_box([1u8, 2, 3, 4, 5, 6]).map($type::from);
            for steps in 1..12 {
                report.put(next(steps)(steps, a, b, c, d, e, f));
            }
            report.line(stringify!($type));
        })*};
    }
    rotations!(u32 u64 f32 f64);
}

pub fn recursion(report: &mut Report) {
    fn ackermann(m: u32, n: u64) -> u64 {
        match (m, n) {
            (0, _) => n + 1,
            (_, 0) => ackermann(m - 1, 1),
            _ => ackermann(m - 1, ackermann(m, n - 1)),
        }
    }
    fn female(n: u8) -> u8 {
        if n == 0 { 1 } else { n - male(female(n - 1)) }
    }
    fn male(n: u8) -> u8 {
        if n == 0 { 0 } else { n - female(male(n - 1)) }
    }
    fn area(from: f64, to: f64, depth: u32) -> f64 {
        let middle = (from + to) / 2.0;
        match depth {
            0 => (to - from) / (1.0 + middle * middle),
            _ => area(from, middle, depth - 1) + area(middle, to, depth - 1),
        }
    }

    struct Tree(Option<Box<[Tree; 2]>>, u16);
    fn grow(noise: &mut Noise, depth: u32) -> Tree {
        let branches = depth > 0 && noise.below(8) != 0;
        let children = branches.then(|| Box::new([grow(noise, depth - 1), grow(noise, depth - 1)]));
        Tree(children, noise.word() as u16)
    }
    fn walk(tree: &Tree, report: &mut Report) {
        report.put(tree.1);
        for child in tree.0.iter().flat_map(|pair| pair.iter()) {
            walk(child, report);
        }
    }

    #[track_caller]
    #[inline(never)]
    fn caller() -> u32 {
        core::panic::Location::caller().line()
    }

    report.check("ackermann", ackermann(black_box(2), black_box(40)));
    report.check("mutual", (female(black_box(30)), male(black_box(30))));
    report.check("floats", text!("{}", area(0.0, 1.0, black_box(8))));
    walk(&grow(&mut Noise::new(5), 7), report);
    report.line("tree");
    report.check("track_caller", caller());
}

/// Each level keeps more values across its call than there are callee-saved registers.
pub fn live_across_calls(report: &mut Report) {
    #[inline(never)]
    fn level(noise: &mut Noise, depth: u32) -> (u64, f32, f64) {
        macro_rules! keep {
            ($($word:ident)*; $($single:ident)*; $($double:ident)*) => {{
                $(let $word = noise.word();)*
                $(let $single = noise.float();)*
                $(let $double = f64::from(noise.float()) / 7.0;)*
                let (mut words, mut singles, mut doubles) =
                    if depth == 0 { (0, 0.0, 0.0) } else { level(noise, depth - 1) };
                $(words = words.rotate_left(7) ^ u64::from($word);)*
                $(singles = singles * 0.75 + $single;)*
                $(doubles = doubles * 0.75 - $double;)*
                (words, singles, doubles)
            }};
        }
        keep!(a b c d e f g h i j k l m n o p q r; s t u v w; x y z)
    }
    report.check("levels", level(&mut Noise::new(6), black_box(4)));
}
