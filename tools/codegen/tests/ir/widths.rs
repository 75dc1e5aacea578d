//! Integer operations at any width, against arbitrary-precision arithmetic.

use crate::support::{Executable, compile};
use fastrand::Rng;
use num_bigint::BigInt;
use std::fmt::Write;

const RESULT_BYTES: usize = 40;
const RESULT_BITS: u32 = 8 * RESULT_BYTES as u32;

fn power(bits: u32) -> BigInt {
    BigInt::from(1) << bits
}

fn unsigned(value: &BigInt, bits: u32) -> BigInt {
    value & (power(bits) - 1)
}

fn signed(value: &BigInt, bits: u32) -> BigInt {
    unsigned(&(value + power(bits - 1)), bits) - power(bits - 1)
}

fn number(rng: &mut Rng, bits: u32) -> BigInt {
    let noise =
        BigInt::from_signed_bytes_le(&std::iter::repeat_with(|| rng.u8(..)).take(RESULT_BYTES).collect::<Vec<_>>());
    let value = match rng.u32(..5) {
        0 => rng.i32(-3..=3).into(),
        1 => power(rng.u32(..=bits)) + rng.i32(-1..=1),
        2 => power(bits - 1) + rng.i32(-1..=1),
        3 => signed(&noise, rng.u32(1..=bits)),
        _ => noise,
    };
    unsigned(&value, bits)
}

/// Lines that compute `%r` from the operands `A` and `B` of type `T`; the result's width; and what it must be.
type Operation = (String, u32, BigInt);

fn intrinsic(name: &str, arguments: &str, bits: u32, result: BigInt) -> Operation {
    (format!("%r = call T @llvm.{name}.T({arguments})"), bits, result)
}

/// May change `b` to keep the operation defined.
fn operation(rng: &mut Rng, bits: u32, a: &BigInt, b: &mut BigInt) -> Option<Operation> {
    let is_signed = rng.bool();
    let (s, read): (_, fn(&BigInt, u32) -> BigInt) = if is_signed { ("s", signed) } else { ("u", unsigned) };
    let (x, y) = (read(a, bits), read(b, bits));
    let plain = |name: &str, result| (format!("%r = {name} T A, B"), bits, result);
    let least = if is_signed { -power(bits - 1) } else { 0.into() };
    let (name, exact) = rng.choice([("add", &x + &y), ("sub", &x - &y), ("mul", &x * &y)])?;
    let set_bits = || (0..bits).filter(|&bit| a.bit(bit.into()));
    Some(match rng.u32(..14) {
        0 => plain(name, exact),
        1 => rng.choice([plain("and", &x & &y), plain("or", &x | &y), plain("xor", &x ^ &y)])?,
        2 => {
            let count = rng.u32(..bits);
            *b = count.into();
            rng.choice([plain("shl", &x << count), plain(if is_signed { "ashr" } else { "lshr" }, &x >> count)])?
        }
        // Wider division is in compiler_builtins, which these modules do without.
        3 if bits <= 32 && y != 0.into() && read(&(&x / &y), bits) == &x / &y => {
            rng.choice([plain(&format!("{s}div"), &x / &y), plain(&format!("{s}rem"), &x % &y)])?
        }
        4 => {
            let orders = [("lt", x < y), ("le", x <= y), ("gt", x > y), ("ge", x >= y)]
                .map(|(name, is)| (format!("{s}{name}"), is));
            let (name, holds) = rng.choice([&orders[..], &[("eq".into(), x == y), ("ne".into(), x != y)]].concat())?;
            (format!("%r = icmp {name} T A, B"), 1, u8::from(holds).into())
        }
        5 => {
            let call = format!(
                "%both = call {{ T, i1 }} @llvm.{s}{name}.with.overflow.T(T A, T B)\n  %r = extractvalue {{ T, i1 }} %both"
            );
            let overflowed = u8::from(read(&exact, bits) != exact).into();
            rng.choice([(format!("{call}, 0"), bits, exact), (format!("{call}, 1"), 1, overflowed)])?
        }
        6 if name != "mul" => {
            intrinsic(&format!("{s}{name}.sat"), "T A, T B", bits, exact.clamp(least.clone(), least + power(bits) - 1))
        }
        7 => {
            let (name, result) = rng.choice([("max", (&x).max(&y)), ("min", (&x).min(&y))])?;
            intrinsic(&format!("{s}{name}"), "T A, T B", bits, result.clone())
        }
        8 => rng.choice([
            intrinsic("clmul", "T A, T B", bits, set_bits().fold(0.into(), |sum, bit| sum ^ (&*b << bit))),
            intrinsic("ctpop", "T A", bits, set_bits().count().into()),
            intrinsic("ctlz", "T A, i1 false", bits, (u64::from(bits) - a.bits()).into()),
            intrinsic("cttz", "T A, i1 false", bits, set_bits().next().unwrap_or(bits).into()),
            intrinsic("bitreverse", "T A", bits, set_bits().map(|bit| power(bits - 1 - bit)).sum()),
            intrinsic("abs", "T A, i1 false", bits, signed(a, bits).magnitude().clone().into()),
        ])?,
        9 if bits.is_multiple_of(16) => {
            intrinsic("bswap", "T A", bits, set_bits().map(|bit| power(bits - 8 - bit / 8 * 8 + bit % 8)).sum())
        }
        10 if bits <= 32 || bits.is_power_of_two() => {
            let count = u32::try_from(&*b % bits).ok()?;
            let joined = (a << bits) | &*b;
            let (name, result) = rng.choice([("fshl", &joined << count >> bits), ("fshr", &joined >> count)])?;
            intrinsic(name, "T A, T B, T B", bits, result)
        }
        11 => (format!("%r = call i8 @llvm.{s}cmp.i8.T(T A, T B)"), 8, (x.cmp(&y) as i8).into()),
        12 => {
            let to = rng.u32(1..RESULT_BITS);
            let cast = [("trunc", to < bits), (if is_signed { "sext" } else { "zext" }, to > bits)]
                .into_iter()
                .find(|it| it.1)?
                .0;
            (format!("%r = {cast} T A to i{to}"), to, x)
        }
        13 => {
            let align = 1 << rng.u32(..3);
            let place = format!("ptr getelementptr (i8, ptr @scratch, i32 {}), align {align}", align * rng.u32(..4));
            (format!("store T A, {place}\n  %r = load volatile T, {place}"), bits, x)
        }
        _ => return None,
    })
}

/// Makes a value a constant, or a variable whose spare bits hold noise.
fn operand(rng: &mut Rng, body: &mut String, name: &str, value: &BigInt, bits: u32) -> String {
    if rng.u32(..4) == 0 {
        return if bits == 1 { (value.bit(0)).to_string() } else { signed(value, bits).to_string() };
    }
    let noisy = value | (BigInt::from(rng.u32(..) >> 1) << bits);
    let wide = format!("i{}", bits + 32);
    _ = write!(
        body,
        "  store {wide} {noisy}, ptr @scratch, align 4\n  %{name}.wide = load volatile {wide}, ptr @scratch, align 4\n"
    );
    _ = writeln!(body, "  %{name} = trunc {wide} %{name}.wide to i{bits}");
    format!("%{name}")
}

/// The function's text, and the number that it must store.
fn case(rng: &mut Rng, index: usize) -> Option<(String, BigInt)> {
    let (usual, narrow, any) =
        (rng.choice([1, 8, 16, 24, 32, 56, 63, 64, 128, 256])?, rng.u32(1..=33), rng.u32(1..=270));
    let bits = rng.choice([usual, narrow, any])?;
    let a = number(rng, bits);
    let mut b = if rng.u32(..8) == 0 { a.clone() } else { number(rng, bits) };
    let (lines, result_bits, result) = operation(rng, bits, &a, &mut b)?;
    let mut text = format!("define void @case{index}(ptr %out) {{\n");
    let (a, b) = (operand(rng, &mut text, "a", &a, bits), operand(rng, &mut text, "b", &b, bits));
    _ = writeln!(text, "  {}", lines.replace('T', &format!("i{bits}")).replace('A', &a).replace('B', &b));
    _ = write!(
        text,
        "  %z = zext i{result_bits} %r to i{RESULT_BITS}\n  store i{RESULT_BITS} %z, ptr %out, align 4\n  ret void\n}}\n"
    );
    Some((text, unsigned(&result, result_bits)))
}

#[test]
fn every_width_agrees_with_exact_arithmetic() {
    for seed in 0..if std::env::var_os("DC_SOAK").is_some_and(|value| value == "1") { 50 } else { 1 } {
        let (mut rng, mut cases) = (Rng::with_seed(seed), Vec::new());
        while cases.len() < 4000 {
            cases.extend(case(&mut rng, cases.len()));
        }
        let mut module = String::from("@scratch = global [64 x i8] zeroinitializer, align 4\n");
        module.extend(cases.iter().map(|(text, _)| text.as_str()));
        _ = writeln!(module, "define void @main() {{\n  %out = alloca [{RESULT_BYTES} x i8], align 4");
        for index in 0..cases.len() {
            _ = writeln!(
                module,
                "  call void @case{index}(ptr %out)\n  call void @write(ptr %out, i32 {RESULT_BYTES})"
            );
        }
        let Some(output) = Executable::new(compile(&(module + "  ret void\n}\n"))).run() else { return };
        assert_eq!(output.len(), RESULT_BYTES * cases.len());
        for ((text, expected), bytes) in cases.iter().zip(output.chunks(RESULT_BYTES)) {
            assert_eq!(&BigInt::from_signed_bytes_le(bytes), expected, "seed {seed}:\n{text}");
        }
    }
}
