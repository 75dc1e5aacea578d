//! Control flow: matches, indirect calls, loops and state machines.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::Any,
    cell::RefCell,
    hint::black_box,
    pin::pin,
    task::{Context, Poll, Waker},
};

use dc_test_report::{Noise, Report};

pub fn jump_tables(report: &mut Report) {
    // The arms differ in kind, or LLVM would turn the match into a table of values.
    macro_rules! dispatch {
        ($label:literal, $type:ty, [$($key:literal),*]) => {{
            #[inline(never)]
            fn dispatch(key: $type, state: u32, noise: &mut Noise) -> u32 {
                match key {
                    $($key => match ($key as $type) as u32 % 4 {
                        0 => state.rotate_left(($key as $type) as u32 % 29 + 1),
                        1 => noise.word() ^ ($key as $type) as u32,
                        2 => state.wrapping_mul(($key as $type) as u32 | 1),
                        _ => state / (($key as $type) as u32 | 3),
                    },)*
                    _ => !state,
                }
            }
            let mut noise = Noise::new(7);
            let keys: &[$type] = &[$($key,)* <$type>::MIN, <$type>::MAX];
            for &key in black_box(keys) {
                // The last two agree with a key in their low bits only.
                let (top, middle) = (1 << (<$type>::BITS - 1), 1 << (<$type>::BITS / 2));
                for near in [key, key.wrapping_sub(1), key.wrapping_add(1), key ^ top, key ^ middle] {
                    report.put(dispatch(near, noise.word(), &mut noise));
                }
            }
            report.line($label);
        }};
    }
    dispatch!("dense", u32, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 18, 20]);
    dispatch!("offset", u16, [40_000, 40_001, 40_002, 40_003, 40_005, 40_006, 40_007, 40_009]);
    dispatch!("across zero", i8, [-5, -4, -3, -2, -1, 0, 1, 2, 3, 5]);
    dispatch!("across the sign bit", u8, [123, 124, 125, 126, 127, 128, 129, 130, 131, 254, 255]);
    dispatch!(
        "ends",
        i32,
        [-2_147_483_648, -2_147_483_647, -2_147_483_646, 2_147_483_645, 2_147_483_646, 2_147_483_647]
    );
    dispatch!(
        "clusters",
        i32,
        [-70_000, -3, 100, 101, 102, 103, 104, 105, 999, 5000, 5001, 5002, 5003, 5004, 1_000_000]
    );
    dispatch!("64 bits", u64, [0, 1, 2, 3, 4, 5, 6, 0xFFFF_FFFF, 0x1_0000_0000, 0x1_0000_0001, 0x1_0000_0002]);
    dispatch!("signed 64 bits", i64, [-4, -3, -2, -1, 0, 1, 2, 3]);
    dispatch!("128 bits", u128, [1, 2, 3, 4, 5, 6, 0x1_0000_0000_0000_0003]);

    for byte in 0..=black_box(255u8) {
        report.put(match byte {
            b'a'..=b'f' => 1.5,
            b'0' | b'2' | b'5' | b'9' => -2.0,
            200.. => f64::from(byte),
            _ => 0.25,
        });
        report.put(match byte & 7 {
            0 => "zero",
            1 => "one",
            2 => "two",
            5 => "five",
            _ => "many",
        });
        report.put(matches!(byte, 1 | 4 | 9 | 16 | 25 | 36 | 49));
    }
    report.line("value tables");
}

pub fn function_pointers(report: &mut Report) {
    static STEPS: [fn(i64) -> i64; 5] = [i64::wrapping_neg, i64::swap_bytes, i64::signum, |x| x ^ 0x55, |x| x / 3 - 99];

    let mut noise = Noise::new(8);
    let mut value = 12_345;
    for _ in 0..100 {
        value = STEPS[noise.below(STEPS.len())](value);
        report.put(value);
    }
    report.line("table");

    let (scale, offset) = (noise.float(), noise.wide());
    let mut total = 0.0;
    let mut add = |x: u8| {
        total += f32::from(x) * scale;
        total
    };
    let add: &mut dyn FnMut(u8) -> f32 = black_box(&mut add);
    let once: Box<dyn FnOnce(u128) -> u128> = black_box(Box::new(move |x| x ^ offset));
    report.check("closures", (add(3), add(200), once(1 << 100)));
}

pub fn trait_objects(report: &mut Report) {
    trait Named: Any {
        fn name(&self) -> &'static str {
            "unnamed"
        }
    }
    trait Body: Named {
        fn step(&mut self, time: f32, force: f64) -> (u64, f32);
    }

    struct Still;
    struct Counter(u8);
    #[repr(align(64))]
    struct Particle([f32; 3]);

    impl Named for Still {}
    impl Named for Counter {}
    impl Named for Particle {
        fn name(&self) -> &'static str {
            "particle"
        }
    }
    impl Body for Still {
        fn step(&mut self, time: f32, _: f64) -> (u64, f32) {
            (u64::MAX, time)
        }
    }
    impl Body for Counter {
        fn step(&mut self, _: f32, force: f64) -> (u64, f32) {
            self.0 = self.0.wrapping_add(force as u8);
            (self.0.into(), 0.0)
        }
    }
    impl Body for Particle {
        fn step(&mut self, time: f32, force: f64) -> (u64, f32) {
            self.0 = self.0.map(|x| x + time * force as f32);
            (1 << 40, self.0.iter().sum())
        }
    }

    let mut bodies: [Box<dyn Body>; 3] =
        black_box([Box::new(Still), Box::new(Counter(9)), Box::new(Particle([1.0, 2.0, 3.0]))]);
    for round in 0..4u8 {
        for body in &mut bodies {
            report.put(body.step(0.1, f64::from(round) * 33.3));
        }
    }
    report.line("methods");
    for body in &bodies {
        let named: &dyn Named = &**body;
        let any: &dyn Any = named;
        report.put((named.name(), size_of_val(named), align_of_val(named)));
        report.put(any.downcast_ref::<Counter>().map(|counter| counter.0));
    }
    report.line("upcasts");
}

pub fn loops(report: &mut Report) {
    let limit = black_box(60i32);
    let found = 'search: {
        for a in 1..limit {
            'next: for b in (a..limit).rev().step_by(2) {
                for c in b..=limit {
                    if c * c > a * a + b * b {
                        continue 'next;
                    }
                    if c * c == a * a + b * b && a > 8 {
                        break 'search Some((a, b, c));
                    }
                }
            }
        }
        None
    };
    report.check("labels", found);

    let (mut a, mut b, mut c) = black_box((1u64, 2u64, 3u64));
    let mut previous = 0;
    for _ in 0..limit {
        previous = a;
        (a, b, c) = (b, c, a.wrapping_mul(3) ^ c);
    }
    report.check("swapped variables", (previous, a, b, c));

    // LLVM replaces these loops by formulas, in integers one bit wider than the counter.
    let count = black_box(100_000u32);
    report.put((0..count / 100).fold(0u32, |sum, n| sum.wrapping_add(n.wrapping_mul(n))));
    report.put((0..u64::from(count / 50)).fold(0u64, |sum, n| sum.wrapping_add(n * n * n)));
    report.put((0..u128::from(count / 200)).sum::<u128>());
    report.line("closed forms");

    let mut countdown = black_box(3u8);
    loop {
        report.put(countdown);
        core::hint::spin_loop();
        countdown = countdown.wrapping_sub(2);
        if countdown == 5 {
            break;
        }
    }
    report.line("wrapping counter");
}

pub fn drops(report: &mut Report) {
    struct Logged<'a>(u8, &'a RefCell<Vec<u8>>);
    impl Drop for Logged<'_> {
        fn drop(&mut self) {
            self.1.borrow_mut().push(self.0);
        }
    }

    let log = RefCell::new(Vec::new());
    for path in 0..black_box(8) {
        let (first, second) = (Logged(1, &log), Logged(2, &log));
        let _late;
        if path & 1 == 1 {
            drop(first);
        }
        if path & 2 == 2 {
            _late = (Logged(3, &log), second);
        }
        if path & 4 == 4 {
            continue;
        }
        let _array = [Logged(4, &log), Logged(5, &log)];
    }
    report.check("order", log.borrow().as_slice());
}

pub fn futures(report: &mut Report) {
    async fn after(mut polls: u32, value: f64) -> f64 {
        core::future::poll_fn(|_| {
            polls -= 1;
            if polls == 0 { Poll::Ready(value) } else { Poll::Pending }
        })
        .await
    }

    let mut task = pin!(async {
        let mut total = 0.5;
        for step in 1..black_box(5) {
            total += after(step, total).await * after(2, f64::from(step)).await;
        }
        total
    });
    let mut context = Context::from_waker(Waker::noop());
    let mut polls = 0;
    let total = loop {
        polls += 1;
        if let Poll::Ready(total) = black_box(task.as_mut()).poll(&mut context) {
            break total;
        }
    };
    report.check("state machine", (polls, total));
}
