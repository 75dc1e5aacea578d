//! `asm!`, `global_asm!` and the calling convention, as `docs/assembly.md` describes them.

#[cfg(target_vendor = "sega")]
use core::arch::{asm, global_asm, naked_asm};
use core::hint::black_box;

use dc_test_report::{Noise, Report};

/// Assembly on the SH-4, and on the host the Rust that it should equal.
macro_rules! either {
    ($sh4:block else $host:block) => {{
        #[cfg(target_vendor = "sega")]
        // SAFETY: each block touches only its operands, what they point at, and the registers that
        // it declares or that any block may overwrite.
        let result = unsafe { $sh4 };
        #[cfg(not(target_vendor = "sega"))]
        let result = $host;
        result
    }};
}
pub(crate) use either;

pub fn operands(report: &mut Report) {
    static TABLE: [u32; 2] = [0x1111_2222, 0x3333_4444];

    let mut noise = Noise::new(16);
    let (a, b, x, y) = (noise.word(), noise.word(), noise.float(), noise.float());

    report.check(
        "in and lateout",
        either!({
        let swapped: u32;
        asm!("swap.w {}, {}", in(reg) a, lateout(reg) swapped, options(pure, nomem, nostack));
        swapped
    } else { a.rotate_left(16) }),
    );

    report.check(
        "out is written early",
        either!({
        let sum: u32;
        asm!("mov #5, {0}", "add {1}, {0}", "sub {2}, {0}", out(reg) sum, in(reg) a, in(reg) b);
        sum
    } else { 5u32.wrapping_add(a).wrapping_sub(b) }),
    );

    report.check(
        "inout keeps its source",
        either!({
        let joined: u32;
        asm!("xtrct {}, {}", in(reg) b, inout(reg) a => joined, options(pure, nomem, nostack));
        (joined, a)
    } else { (b << 16 | a >> 16, a) }),
    );

    report.check(
        "narrow operands",
        either!({
        let (byte, half): (u8, i16);
        asm!("not {0}, {0}", "not {1}, {1}", inout(reg) a as u8 => byte, inout(reg) b as i16 => half);
        (u32::from(byte), i32::from(half))
    } else { (u32::from(!(a as u8)), i32::from(!(b as i16))) }),
    );

    report.check(
        "const",
        either!({
        let mut sum = a;
        asm!("add #{}, {}", const -100, inout(reg) sum, options(pure, nomem, nostack));
        sum
    } else { a.wrapping_sub(100) }),
    );

    report.check(
        "sym",
        either!({
        let word: u32;
        asm!("mov.l 2f, {0}", "bra 3f", "mov.l @{0}, {0}", ".balign 4", "2: .long {1} + 4", "3:",
             out(reg) word, sym TABLE);
        word
    } else { TABLE[1] }),
    );

    report.check(
        "f32",
        either!({
        let mut value = x;
        asm!("fmul {0}, {0}", "fsqrt {0}", "fadd {1}, {0}", inout(freg) value, in(freg) y,
             options(pure, nomem, nostack));
        value
    } else { x.abs() + y }),
    );

    report.check(
        "f64",
        either!({
        let mut value = f64::from(x);
        asm!("sts fpscr, {saved}", "mov #12, r0", "shll16 r0", "lds r0, fpscr", "fdiv {1}, {0}",
             "lds {saved}, fpscr", inout(freg) value, in(freg) f64::from(y), saved = out(reg) _);
        value
    } else { f64::from(x) / f64::from(y) }),
    );

    // qemu 7 swaps the halves of a pair in memory, so their order is left to `vectors::pairs`.
    report.check("pairs", exchange_pair([x, y], [1.5, y * 2.0]).map(|[a, b]| (a.min(b), a.max(b))));
}

/// Loads `stored` from memory and puts `new` there, by paired moves. Gives what was loaded and left.
pub fn exchange_pair(stored: [f32; 2], new: [f32; 2]) -> [[f32; 2]; 2] {
    either!({
        #[repr(align(8))]
        struct Pair([f32; 2]);
        let mut pair = Pair(stored);
        let (first, second): (f32, f32);
        asm!("fschg", "fmov @{place}, dr({0}, {1})", "fmov dr({2}, {3}), @{place}", "fschg",
             out(freg) first, out(freg) second, in(freg) new[0], in(freg) new[1],
             place = in(reg) &raw mut pair, options(nostack));
        [[first, second], pair.0]
    } else { [stored, new] })
}

pub fn pinned_registers(report: &mut Report) {
    let mut noise = Noise::new(17);
    let (a, b, x, y) = (noise.word(), noise.word(), noise.float(), noise.float());

    report.check(
        "integers",
        either!({
        let (low, high): (u32, u32);
        asm!("mov r4, r0", "sub r13, r0", "mov r4, r14", "xor r13, r14",
             in("x14") a, in("x23") b, out("x10") low, out("x24") high);
        (low, high, a, b)
    } else { (a.wrapping_sub(b), a ^ b, a, b) }),
    );

    report.check(
        "r0 as an input",
        either!({
        let masked: u32;
        asm!("and #0xF3, r0", "add {}, r0", in(reg) b, inout("x10") a => masked);
        masked
    } else { (a & 0xF3).wrapping_add(b) }),
    );

    report.check(
        "floats",
        either!({
        let difference: f32;
        asm!("fmov fr0, fr15", "fsub fr7, fr15", in("f10") x, in("f17") y, out("f25") difference);
        (difference, x, y)
    } else { (x - y, x, y) }),
    );
}

extern "C" fn busy(seed: u32) -> u32 {
    let mut noise = Noise::new(seed);
    (noise.float() * noise.float()) as i32 as u32 ^ noise.wide() as u32
}

/// Live values must survive blocks that overwrite all they are allowed to.
pub fn clobbers(report: &mut Report) {
    macro_rules! surviving {
        ($label:literal, $block:expr) => {{
            #[inline(never)]
            fn run(report: &mut Report, words: &[u32; 12], floats: &[f32; 8], double: f64) {
                let [a, b, c, d, e, f, g, h, i, j, k, l] = words.map(|word| word.wrapping_mul(words[0]));
                let [m, n, o, p, q, r, s, t] = floats.map(|float| float * floats[0]);
                let (less, whole, double) = (a < b, m as i32, double * 3.0);
                let result: u32 = $block;
                report.put(([a, b, c, d, e, f, g, h, i, j, k, l], [m, n, o, p, q, r, s, t]));
                report.put((if less { result } else { !result }, whole, double));
            }
            let mut noise = Noise::new(18);
            for _ in 0..4 {
                let words = core::array::from_fn(|_| noise.word());
                let floats = core::array::from_fn(|_| noise.float());
                run(report, &words, &floats, noise.float().into());
            }
            report.line($label);
        }};
    }

    surviving!(
        "implicit",
        either!({
        asm!("mov #-1, r0", "lds r0, mach", "lds r0, macl", "lds r0, fpul", "sett", options(nostack));
        1
    } else { 1 })
    );

    surviving!(
        "named",
        either!({
        asm!("mov #0, r1", "mov #0, r8", "mov #0, r14", "fldi0 fr1", "fldi0 fr12", "fldi0 fr15",
             out("x11") _, out("x18") _, out("x24") _, out("f11") _, out("f22") _, out("f25") _);
        2
    } else { 2 })
    );

    surviving!(
        "clobber_abi",
        either!({
        let result: u32;
        asm!("jsr @r1", "nop", in("x11") busy as extern "C" fn(u32) -> u32, in("x14") 5,
             lateout("x10") result, clobber_abi("C"));
        result
    } else { busy(5) })
    );

    /// Has no other call, so only the clobber makes it save PR.
    #[inline(never)]
    fn leaf(value: u32) -> u32 {
        either!({
            let mut value = value;
            asm!("bsr 2f", "nop", "bra 3f", "nop", "2: rts", "shlr {0}", "3:", inout(reg) value, out("ra") _);
            value
        } else { value >> 1 })
    }
    report.check("ra", leaf(black_box(1000)));
}

pub fn blocks(report: &mut Report) {
    /// Inlined twice, so its labels appear twice in one function.
    #[inline(always)]
    fn triangle(count: u32) -> u32 {
        either!({
            let sum: u32;
            asm!("mov #0, {sum}", "2:", "add {n}, {sum}", "dt {n}", "bf 2b",
                 sum = out(reg) sum, n = inout(reg) count => _, options(pure, nomem, nostack));
            sum
        } else { count * (count + 1) / 2 })
    }
    report.check("labels", (triangle(black_box(10)), triangle(black_box(300))));

    let mut noise = Noise::new(19);
    let (a, b) = (noise.wide() as u64, noise.wide() as u64);
    report.check(
        "T within a block",
        either!({
        let (mut low, mut high) = (a as u32, (a >> 32) as u32);
        asm!("clrt", "addc {2}, {0}", "addc {3}, {1}", inout(reg) low, inout(reg) high,
             in(reg) b as u32, in(reg) (b >> 32) as u32, options(pure, nomem, nostack));
        u64::from(high) << 32 | u64::from(low)
    } else { a.wrapping_add(b) }),
    );

    let mut cells = black_box([1u32, 2]);
    cells[0] = a as u32;
    either!({
        asm!("mov.l @{0}, r0", "not r0, r0", "mov.l r0, @(4, {0})", "pref @{0}", in(reg) &raw mut cells,
             options(nostack));
    } else { cells[1] = !cells[0] });
    cells[0] = cells[1] >> 1;
    report.check("memory order", cells);

    report.check(
        "stack",
        either!({
        let (popped, stack): (u32, u32);
        asm!("mov.l {2}, @-r15", "mov.l @r15+, {0}", "mov r15, {1}", lateout(reg) popped,
             lateout(reg) stack, in(reg) b as u32);
        (popped, stack % 8)
    } else { (b as u32, 0u32) }),
    );

    let third = black_box(1.0f64) / black_box(3.0);
    report.check(
        "FPSCR after f64 work",
        either!({
        let status: u32;
        asm!("sts fpscr, {}", "/* {} */", out(reg) status, in(freg) third);
        (status & 0x003C_0003, third)
    } else { (0x0004_0000u32, third) }),
    );
}

#[cfg(target_vendor = "sega")]
global_asm!(
    ".if 0",
    ".section .text.weigh, \"ax\"",
    ".global weigh_words, weigh_floats, call_back",
    // Each argument is worth twice the next, so any swap changes the result.
    "weigh_words:",
    "mov r4, r0",
    "add r0, r0", "add r5, r0",
    "add r0, r0", "add r6, r0",
    "add r0, r0", "add r7, r0",
    "mov.l @r15, r1", "add r0, r0", "add r1, r0",
    "mov.l @(4, r15), r1", "add r0, r0",
    "rts",
    "add r1, r0",
    "weigh_floats:",
    "fmov fr5, fr0",
    "fadd fr0, fr0", "fadd fr4, fr0",
    "fadd fr0, fr0", "fadd fr7, fr0",
    "fadd fr0, fr0", "fadd fr6, fr0",
    "fadd fr0, fr0", "fadd fr9, fr0",
    "fadd fr0, fr0", "fadd fr8, fr0",
    "fadd fr0, fr0", "fadd fr11, fr0",
    "fadd fr0, fr0", "fadd fr10, fr0",
    "fmov.s @r15, fr1", "fadd fr0, fr0",
    "rts",
    "fadd fr1, fr0",
    "call_back:",
    "mov.l 2f, r0",
    "jmp @r0",
    "add #{step}, r4",
    ".balign 4",
    "2: .long {busy}",
    ".section .rodata.greeting, \"a\"",
    ".global GREETING",
    ".balign 4",
    "GREETING: .long 0x64636261",
    ".short 0x6665",
    ".byte 0x67",
    ".asciz \"h\"",
    ".endif",
    step = const 3,
    busy = sym busy,
);

#[cfg(target_vendor = "sega")]
unsafe extern "C" {
    static GREETING: [u8; 9];
    fn call_back(seed: u32) -> u32;
    fn weigh_words(a: u32, b: i8, c: u16, d: u32, e: i16, f: u8) -> u32;
    fn weigh_floats(a: f32, b: f32, _: u32, c: f32, d: f32, e: f32, f: f32, g: f32, h: f32, i: f32) -> f32;
}

pub fn global(report: &mut Report) {
    #[cfg(target_vendor = "sega")]
    #[unsafe(naked)]
    unsafe extern "C" fn double(value: u32) -> u32 {
        naked_asm!(".if 0", "mov r4, r0", "rts", "add r0, r0", ".endif")
    }

    report.check("data", either!({ *black_box(&GREETING) } else { *b"abcdefgh\0" }));
    report.check("sym and const", either!({ call_back(black_box(4)) } else { busy(7) }));
    report.check("naked", either!({ double(black_box(21)) } else { 42u32 }));
}

pub fn calling_convention(report: &mut Report) {
    report.check(
        "words out",
        either!({ weigh_words(1000, -3, 60_000, 7, -500, 200) } else {
            [1000i32, -3, 60_000, 7, -500, 200].iter().fold(0, |sum, word| 2 * sum + word) as u32
        }),
    );
    report.check(
        "floats out",
        either!({ weigh_floats(1.0, 3.0, 0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0, 23.0) } else {
            [1.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0, 23.0].iter().fold(0.0f32, |sum, float| 2.0 * sum + float)
        }),
    );

    /// Needs every register, so it must save those that a call keeps.
    extern "C" fn callee(report: &mut Report, a: i32, x: f32, y: f32) -> f32 {
        crate::calls::live_across_calls(report);
        crate::floats::mixed(report);
        a as f32 * x - y
    }
    let words = [8u32, 9, 10, 11, 12, 13, 14];
    let floats = [12.0f32, 13.0, 14.0, 15.0];
    let kept = either!({
        let (mut words, mut floats) = (words, floats);
        let result: f32;
        asm!("jsr @r1", "nop", in("x11") callee as *const (),
             in("x14") &raw mut *report, in("x15") 3, in("f15") 2.5f32, in("f14") 0.25f32, lateout("f10") result,
             inout("x18") words[0], inout("x19") words[1], inout("x20") words[2], inout("x21") words[3],
             inout("x22") words[4], inout("x23") words[5], inout("x24") words[6],
             inout("f22") floats[0], inout("f23") floats[1], inout("f24") floats[2], inout("f25") floats[3],
             clobber_abi("C"));
        (result, words, floats)
    } else { (callee(report, 3, 2.5, 0.25), words, floats) });
    report.check("called from assembly", kept);
}
