//! The FPU against the host's arithmetic, and its flags and second rounding mode against exact sums.

use dc_sim::Options;

use crate::{DATA, exit_code, machine, result, word};

const SINGLE: u32 = 0x4_0000;
const DOUBLE: u32 = 0xC_0000;
const TO_ZERO: u32 = 1;

/// Runs `operation` with each case's words in fr0 to fr3, and returns those and FPSCR's causes.
fn run(fpscr: u32, operation: &str, cases: &[[u32; 4]]) -> Vec<([u32; 4], u32)> {
    let body = format!(
        "fpu {fpscr}; set r4, DATA; set r5, DATA + 0x100000; set r6, {}
        1: .irp n,0,1,2,3; fmov @r4+,fr\\n; .endr
        {operation}; sts fpscr,r0; mov.l r0,@-r5
        .irp n,0,1,2,3; fmov fr\\n,@-r5; .endr
        dt r6; bf 1b",
        cases.len()
    );
    let mut machine = machine(&body, Options::default());
    let bytes: Vec<u8> = cases.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect();
    assert!(machine.write_memory(DATA, &bytes));
    exit_code(&mut machine);
    let output = |case: usize, n: usize| word(&machine, DATA + 0x10_0000 - 4 * (5 * case + n + 1) as u32);
    (0..cases.len()).map(|case| ([1, 2, 3, 4].map(|n| output(case, n)), output(case, 0) >> 12 & 0x3F)).collect()
}

fn halves(a: f64, b: f64) -> [u32; 4] {
    let (a, b) = (a.to_bits(), b.to_bits());
    [(a >> 32) as u32, a as u32, (b >> 32) as u32, b as u32]
}

/// Random bits, often with few of them set or with similar exponents, which is where rounding bites.
fn random_cases() -> Vec<[u32; 4]> {
    let mut random = fastrand::Rng::with_seed(6);
    let mut word = move || match random.u8(..4) {
        0 => random.u32(..),
        1 => random.u32(..) & 0xFFE0_0001,
        _ => random.u32(..) & 0x8FFF_FFFF | 0x3000_0000,
    };
    (0..10_000).map(|_| std::array::from_fn(|_| word())).collect()
}

#[test]
fn arithmetic_matches_the_host_apart_from_denormals_and_nan_patterns() {
    macro_rules! compare {
        ($float:ty, $fpscr:expr, $nan:expr, $operand:expr, $($text:literal => $host:expr,)*) => {$({
            let flush = |x: $float| if x.is_subnormal() { (0.0 as $float).copysign(x) } else { x };
            let host: fn($float, $float, $float) -> $float = $host;
            let cases = random_cases();
            for (case, (output, _)) in cases.iter().zip(run($fpscr, $text, &cases)) {
                let [a, b, c] = [0, 1, 2].map(|n| flush($operand(case, n)));
                let expected = flush(host(a, b, c));
                let expected = if expected.is_nan() { $nan } else { expected.to_bits() };
                assert_eq!($operand(&output, 0).to_bits(), expected, "{}: {a:e} {b:e} {c:e}", $text);
            }
        })*};
    }
    let single = |words: &[u32; 4], n: usize| f32::from_bits(words[n]);
    compare! { f32, SINGLE, 0x7FBF_FFFF, single,
        "fadd fr1,fr0" => |a, b, _| a + b,
        "fsub fr1,fr0" => |a, b, _| a - b,
        "fmul fr1,fr0" => |a, b, _| a * b,
        "fdiv fr1,fr0" => |a, b, _| a / b,
        "fsqrt fr0" => |a, _, _| a.sqrt(),
        "fmac fr0,fr1,fr2; fmov fr2,fr0" => |a, b, c| a.mul_add(b, c),
        "ftrc fr1,fpul; float fpul,fr0" => |_, b, _| if b.is_nan() { i32::MIN as f32 } else { b as i32 as f32 },
    }
    let double = |words: &[u32; 4], n: usize| {
        f64::from_bits(u64::from(words[n % 2 * 2]) << 32 | u64::from(words[n % 2 * 2 + 1]))
    };
    compare! { f64, DOUBLE, 0x7FF7_FFFF_FFFF_FFFF, double,
        "fadd dr2,dr0" => |a, b, _| a + b,
        "fmul dr2,dr0" => |a, b, _| a * b,
        "fdiv dr2,dr0" => |a, b, _| a / b,
        "fsqrt dr0" => |a, _, _| a.sqrt(),
        "fcnvds dr0,fpul; fcnvsd fpul,dr0" => |a, _, _| if (a as f32).is_subnormal() { 0_f64.copysign(a) } else { (a as f32).into() },
    }
}

#[test]
fn rounding_to_zero_truncates_the_exact_result() {
    let truncate = |exact: i128| {
        let spare = (128 - exact.unsigned_abs().leading_zeros()).saturating_sub(53);
        let kept = exact / (1 << spare) * (1 << spare);
        (kept as f64, u32::from(kept != exact))
    };
    let mut random = fastrand::Rng::with_seed(7);
    let mut integer = || (random.i64(..) >> random.u32(11..60)) << random.u32(..8) | 1 << 8;
    let pairs: Vec<_> = (0..5000).map(|_| (i128::from(integer()), i128::from(integer()))).collect();
    let cases: Vec<_> = pairs.iter().map(|&(a, b)| halves(a as f64, b as f64)).collect();
    for (text, exact) in [("fadd dr2,dr0", (|a, b| a + b) as fn(i128, i128) -> i128), ("fmul dr2,dr0", |a, b| a * b)] {
        for (&(a, b), (output, causes)) in pairs.iter().zip(run(DOUBLE | TO_ZERO, text, &cases)) {
            let (expected, inexact) = truncate(exact(a, b));
            assert_eq!((output, causes), (halves(expected, b as f64), inexact), "{text}: {a} {b}");
        }
    }
}

#[test]
fn special_cases_set_their_causes() {
    let [inexact, underflow, overflow, by_zero, invalid] = [1, 2, 4, 8, 16];
    let (quiet, signalling) = (f32::from_bits(0x7FBF_FFFF), f32::from_bits(0x7FC0_0000));
    for (mode, text, a, b, expected, causes) in [
        (0, "fdiv fr1,fr0", 1.0, 3.0, 1.0 / 3.0, inexact),
        (TO_ZERO, "fdiv fr1,fr0", 1.0, 3.0, (1_f32 / 3.0).next_down(), inexact),
        (TO_ZERO, "fsub fr1,fr0", 1.0, 1e-30, 1_f32.next_down(), inexact),
        (0, "fdiv fr1,fr0", -1.0, 0.0, f32::NEG_INFINITY, by_zero),
        (0, "fdiv fr1,fr0", 0.0, 0.0, quiet, invalid),
        (0, "fmul fr1,fr0", 1e30, 1e30, f32::INFINITY, overflow | inexact),
        (TO_ZERO, "fmul fr1,fr0", 1e30, 1e30, f32::MAX, overflow | inexact),
        (0, "fmul fr1,fr0", -1e-20, 1e-20, -0.0, underflow | inexact),
        (0, "fadd fr1,fr0", f32::INFINITY, 1.0, f32::INFINITY, 0),
        (0, "fadd fr1,fr0", quiet, 1.0, quiet, 0),
        (0, "fadd fr1,fr0", signalling, 1.0, quiet, invalid),
        (0, "fcmp/eq fr1,fr0", 1.0, quiet, 1.0, 0),
        (0, "fcmp/gt fr1,fr0", 1.0, quiet, 1.0, invalid),
    ] {
        let (output, actual) = run(SINGLE | mode, text, &[[a.to_bits(), b.to_bits(), 0, 0]])[0];
        assert_eq!((output[0], actual), (expected.to_bits(), causes), "{text}: {a} {b}");
    }
}

#[test]
fn fsca_is_exact_at_quarter_turns() {
    let part = |angle: u32, register: u32| {
        f32::from_bits(result(&format!(
            "set r0, {angle}; lds r0,fpul; fsca fpul,dr0; flds fr{register},fpul; sts fpul,r0"
        )))
    };
    assert_eq!(
        [0, 0x4000, 0x8000, 0x1_C000].map(|angle| (part(angle, 0), part(angle, 1))),
        [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)]
    );
}
