//! The loops in SH-4 assembly. [`plain`](super::plain) says what each does.
//!
//! A line is one cycle's pair of instructions. The loops are software-pipelined: a round finishes one vertex while it
//! starts the next one or two. They have no prologue or epilogue, and run for that many more rounds instead. So their
//! pointers start early, the first rounds write rubbish before the first result, and the last ones read a little past
//! the input. Reading RAM cannot fault, and nothing depends on what is found there.
//!
//! `x10` is r0 and `f10` is fr0.

use core::arch::asm;

use dc_formats::model::{Grid, Vertex};
use dc_hal::math::{self, Matrix};
use dc_pvr::Control;

use super::{Bone, Record, Records, Share};

/// The bits of a converted sum of light that make a channel.
const CHANNEL: u32 = 0xFF << 23;

/// The address of the first vertex, from which `count` can be read as words.
#[inline(always)]
fn source(vertices: &[Vertex], count: usize) -> usize {
    let address = vertices.as_ptr().expose_provenance();
    assert!(vertices.len() == count && address.is_multiple_of(4));
    address
}

/// The address of the first record after the margin, and how many rounds a loop of three stages needs.
#[inline(always)]
fn destination(records: &mut Records<'_>) -> (usize, usize) {
    (records.0.as_mut_ptr().expose_provenance() + Records::MARGIN * size_of::<Record>(), records.len() + 2)
}

/// 39 cycles a vertex. fr3 is the share, fv4 the position and fv8 the normal. Two results are added as one word, which
/// can borrow one unit from the upper.
#[inline]
pub fn skin(vertices: &[Vertex], weights: &[u8], bone: &Bone, share: Share, posed: &mut [Vertex]) {
    let (spare, (slope, base)) = (posed[0], share.line());
    let output = posed.as_mut_ptr().expose_provenance();
    assert!(posed.len() == weights.len() + 1 && output.is_multiple_of(4));
    math::load_matrix(&bone.matrix);
    // SAFETY: it writes the spare vertex and then one for each weight, which is all of `posed`.
    unsafe {
        asm!(
            "1:",
            "ftrc fr4, fpul",         "mov.b @r2+, r0",         // word 0, share
            "sts fpul, r9",           "ftrc fr5, fpul",         // word 0
            "ftrv xmtrx, fv8",        "sts fpul, r10",          // turn, word 0
            "fmov fr2, fr3",          "mov r1, r6",             // share, prefetch
            "extu.b r0, r0",          "mov.l @r4, r12",         // share, word 0
            "mov.w @r1+, r7",         "shll16 r10",             // x, word 0
            "ftrc fr6, fpul",         "add r9, r10",            // word 1, word 0
            "sts fpul, r9",           "ftrc fr8, fpul",         // word 1
            "and r5, r12",            "sts fpul, r11",          // word 0, word 1
            "ftrc fr9, fpul",         "add r10, r12",           // word 2, word 0
            "mov.l r12, @r4",                                   // word 0
            "shll16 r11",             "mov.w @r1+, r8",         // word 1, y
            "add r9, r11",            "mov.l @(4, r4), r12",    // word 1
            "sts fpul, r9",           "ftrc fr10, fpul",        // word 2
            "and r5, r12",            "sts fpul, r10",          // word 1, word 2
            "lds r0, fpul",                                     // share
            "float fpul, fr0",        "lds r7, fpul",           // share, x
            "mov.w @r1+, r7",         "float fpul, fr4",        // z, x
            "lds r8, fpul",           "add r11, r12",           // y, word 1
            "float fpul, fr5",        "mov.w @r1+, r8",         // y, normal
            "fmac fr0, fr1, fr3",     "lds r7, fpul",           // share, z
            "float fpul, fr6",        "lds r8, fpul",           // z, normal
            "float fpul, fr8",        "mov.w @r1+, r7",         // normal
            "mov.l r12, @(4, r4)",    "fmul fr3, fr4",          // word 1, x
            "lds r7, fpul",           "fmul fr3, fr6",          // normal, z
            "mov.w @r1+, r8",         "add #48, r6",            // normal, prefetch
            "mov.l @(8, r4), r12",    "float fpul, fr9",        // word 2, normal
            "lds r8, fpul",           "fmul fr3, fr5",          // normal, y
            "float fpul, fr10",       "pref @r6",               // normal, prefetch
            "fmov fr3, fr7",          "fmul fr13, fr9",         // move, normal
            "shll16 r10",             "fmul fr12, fr8",         // word 2, normal
            "and r5, r12",            "fmul fr14, fr10",        // word 2, normal
            "mov.l r13, @(12, r4)",   "ftrv xmtrx, fv4",        // uv, move
            "add r9, r10",            "mov.l @r1+, r13",        // word 2, uv
            "fldi0 fr11",             "add r10, r12",           // turn, word 2
            "mov.l r12, @(8, r4)",    "dt r3",                  // word 2
            "fmul fr3, fr8",          "add #16, r4",            // normal
            "fmul fr3, fr10",         "bf/s 1b",                // normal
            "fmul fr3, fr9",                                    // normal
            inout("x11") source(vertices, weights.len()) => _, inout("x12") weights.as_ptr() => _,
            inout("x13") posed.len() => _, inout("x14") output => _,
            in("x15") if share == Share::Second { u32::MAX } else { 0 },
            in("f11") slope, in("f12") base,
            in("f22") bone.normal_scale[0], in("f23") bone.normal_scale[1], in("f24") bone.normal_scale[2],
            out("x16") _, out("x17") _, out("x18") _, out("x19") _, out("x20") _, out("x21") _, out("x22") _, out("x23") _,
            out("f10") _, out("f13") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _,
            out("f18") _, out("f19") _, out("f20") _, out("f21") _,
            options(nostack),
        );
    }
    posed[0] = spare;
}

/// 25 cycles a vertex. `fdiv` has the whole round to finish in, and keeps the sign of w, which `fsrra` would lose.
#[inline(always)]
pub fn project(
    vertices: &[Vertex],
    extra: usize,
    matrix: &Matrix,
    uv: &Grid<2>,
    shade: [u32; 3],
    records: &mut Records<'_>,
) {
    let (input, (output, rounds)) = (source(vertices, records.len()), destination(records));
    math::load_matrix(matrix);
    // SAFETY: it writes the first margin and the records. Each is a whole cache line, so `movca.l` spoils nothing else.
    unsafe {
        asm!(
            "1:",
            "fmov fr4, fr8",          "fmul fr13, fr1",         // pixel x, v
            "add r13, r4",            "lds r10, fpul",          // prefetch, x
            "float fpul, fr4",        "lds r7, fpul",           // x, y
            "swap.w r9, r9",          "movca.l r0, @r2",        // v, shade
            "fadd fr15, fr1",         "fldi1 fr7",              // v, transform
            "fmov fr5, fr9",          "add #16, r1",            // pixel y
            "float fpul, fr5",        "fmov fr6, fr10",         // y, depth
            "lds r8, fpul",           "exts.w r9, r9",          // z, v
            "fadd fr14, fr0",         "mov.l @(4, r1), r8",     // u, z
            "fmov fr1, @-r12",        "float fpul, fr6",        // v, z
            "fmul fr3, fr8",          "lds r11, fpul",          // pixel x, u
            "fmov fr0, @-r12",        "fmul fr3, fr9",          // u, pixel y
            "float fpul, fr0",        "lds r9, fpul",           // u, v
            "mov.l @r1, r7",          "fmul fr3, fr10",         // x, depth
            "ftrv xmtrx, fv4",        "pref @r4",               // transform, prefetch
            "mov.l @(12, r1), r9",    "dt r3",                  // u
            "fmov fr10, @-r12",       "exts.w r7, r10",         // depth, x
            "swap.w r7, r7",          "mov.l r5, @(24, r2)",    // y, shade
            "float fpul, fr1",        "fldi1 fr3",              // v, 1/w
            "exts.w r9, r11",         "fmov fr9, @-r12",        // u, pixel y
            "fmul fr12, fr0",         "exts.w r8, r8",          // u, z
            "fmov fr8, @-r12",        "exts.w r7, r7",          // pixel x, y
            "mov.l r6, @(28, r2)",    "add #52, r12",           // shade
            "fdiv fr7, fr3",          "bf/s 1b",                // 1/w
            "add #32, r2",                                      // shade
            inout("x11") input - 16 => _, inout("x14") input + 32 => _, in("x23") 16 + extra, inout("x13") rounds => _,
            inout("x12") output - 64 => _, inout("x22") output - 64 + 24 => _,
            in("x10") shade[0], in("x15") shade[1], in("x16") shade[2],
            in("f22") uv.step[0], in("f23") uv.step[1], in("f24") uv.origin[0], in("f25") uv.origin[1],
            out("x17") _, out("x18") _, out("x19") _, out("x20") _, out("x21") _,
            out("f10") _, out("f11") _, out("f13") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _,
            out("f18") _, out("f19") _, out("f20") _,
            options(nostack),
        );
    }
}

/// 18 cycles a vertex. x + |x| stands for max(x, 0), which the FPU lacks, so the direction is halved.
#[inline(always)]
pub fn add_directional(vertices: &[Vertex], towards: [f32; 3], color: [f32; 3], records: &mut Records<'_>) {
    let (input, (output, rounds)) = (source(vertices, records.len()), destination(records));
    // SAFETY: it writes the first margin and the records.
    unsafe {
        asm!(
            "1:",
            "fmov fr7, fr0",                                    // facing
            "fabs fr0",               "fadd fr7, fr0",          // facing
            "dt r3",                  "fmov @r2+, fr13",        // green
            "fldi0 fr7",              "exts.w r6, r6",          // facing, normal
            "mov.l @(4, r1), r7",     "fmac fr0, fr1, fr12",    // normal, red
            "float fpul, fr5",        "lds r6, fpul",           // normal
            "fmac fr0, fr2, fr13",    "fmov @r2+, fr14",        // green, blue
            "float fpul, fr6",        "swap.w r7, r7",          // normal
            "fmov fr12, @r4",         "exts.w r7, r7",          // red, normal
            "fmac fr0, fr3, fr14",    "fmov @r2, fr12",         // blue, red
            "mov.l @(8, r1), r6",     "add #24, r4",            // normal, red
            "lds r7, fpul",           "add #24, r2",            // normal, red
            "exts.w r6, r5",          "fmov fr13, @r4",         // normal, green
            "fipr fv8, fv4",          "add #4, r4",             // facing, green
            "fmov fr14, @r4",         "add #4, r4",             // blue
            "swap.w r6, r6",          "float fpul, fr4",        // normal
            "lds r5, fpul",           "bf/s 1b",                // normal
            "add #16, r1",
            inout("x11") input => _, inout("x12") output - 40 => _, inout("x14") output - 64 => _,
            inout("x13") rounds => _,
            in("f11") color[0], in("f12") color[1], in("f13") color[2],
            in("f18") towards[0] * 0.5, in("f19") towards[1] * 0.5, in("f20") towards[2] * 0.5, in("f21") 0.0_f32,
            out("x15") _, out("x16") _, out("x17") _,
            out("f10") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _, out("f22") _, out("f23") _, out("f24") _,
            options(nostack),
        );
    }
}

/// 26 cycles a vertex. With d in fv4 and n in fv8, the brightness is max(n·d, 0) × max(1/|d| − 1, 0). Each `max` doubles
/// it, so the colour is quartered.
#[inline(always)]
pub fn add_point(vertices: &[Vertex], to_light: &Matrix, color: [f32; 3], records: &mut Records<'_>) {
    let (input, (output, rounds)) = (source(vertices, records.len()), destination(records));
    math::load_matrix(to_light);
    // SAFETY: it writes the first margin and the records.
    unsafe {
        asm!(
            "1:",
            "fmul fr12, fr0",         "mov.w @r1+, r0",         // brightness, x
            "mov.w @r1+, r4",         "float fpul, fr10",       // y, normal
            "lds r0, fpul",                                     // x
            "mov.w @r1+, r5",         "fmac fr0, fr1, fr15",    // z, red
            "mov.w @r1+, r6",         "fipr fv4, fv8",          // normal, facing
            "fmov fr15, @r2",         "add #24, r2",            // red
            "fmov @r2, fr15",         "fipr fv4, fv4",          // green, falloff
            "float fpul, fr4",        "lds r4, fpul",           // x, y
            "mov.l @r1, r7",          "float fpul, fr5",        // normal, y
            "fmov fr11, fr12",        "fmac fr0, fr2, fr15",    // facing, green
            "fmov fr7, fr13",         "fsrra fr13",             // falloff
            "dt r3",                  "fldi1 fr7",              // to the light
            "fmov fr15, @r2",         "add #4, r2",             // green
            "lds r5, fpul",           "exts.w r7, r8",          // z, normal
            "float fpul, fr6",        "fabs fr12",              // z, facing
            "fadd fr11, fr12",        "fmov @r2, fr15",         // facing, blue
            "lds r6, fpul",           "fsub fr14, fr13",        // normal, falloff
            "fldi0 fr11",             "fmac fr0, fr3, fr15",    // facing, blue
            "float fpul, fr8",        "lds r8, fpul",           // normal
            "ftrv xmtrx, fv4",        "swap.w r7, r7",          // to the light, normal
            "add #8, r1",             "fmov fr15, @r2",         // blue
            "fmov fr13, fr0",         "exts.w r7, r7",          // falloff, normal
            "add #4, r2",             "fabs fr0",               // blue, falloff
            "fadd fr13, fr0",         "fmov @r2, fr15",         // falloff, red
            "float fpul, fr9",        "bf/s 1b",                // normal
            "lds r7, fpul",                                     // normal
            inout("x11") input => _, inout("x12") output - 64 => _, inout("x13") rounds => _,
            in("f11") color[0] * 0.25, in("f12") color[1] * 0.25, in("f13") color[2] * 0.25, in("f24") 1.0_f32,
            out("x14") _, out("x15") _, out("x16") _, out("x17") _, out("x18") _,
            out("f10") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _, out("f18") _, out("f19") _,
            out("f20") _, out("f21") _, out("f22") _, out("f23") _, out("f25") _,
            options(nostack),
        );
    }
}

/// 13 cycles a vertex, or 22 with colours.
#[inline(always)]
pub fn pack(colors: &[u32], alpha: u8, highlight: u32, records: &mut Records<'_>) {
    let (output, rounds) = destination(records);
    let (alpha, control) = (u32::from(alpha) << 24, f32::from_bits(Control::More as u32));
    if colors.is_empty() {
        // SAFETY: it writes the first margin and the records.
        unsafe {
            asm!(
                "1:",
                "sts fpul, r0",           "ftrc fr1, fpul",         // red, green
                "shlr8 r9",               "sts fpul, r8",           // colour, green
                "fmov @r2, fr0",          "or r6, r9",              // red, colour
                "mov.l r9, @(24, r4)",    "and r5, r0",             // colour, red
                "ftrc fr2, fpul",         "and r5, r8",             // blue, green
                "dt r3",                  "sts fpul, r9",           // blue
                "add #24, r2",            "ftrc fr0, fpul",         // red
                "fmov @r2+, fr1",         "shlr8 r8",               // green
                "or r0, r8",              "fmov fr3, @r4",          // colour, control
                "shlr16 r9",              "mov.l r7, @(28, r4)",    // blue, highlight
                "add #32, r4",            "fmov @r2+, fr2",         // blue
                "or r8, r9",              "bf/s 1b",                // colour
                "add r9, r9",                                       // colour
                inout("x12") output => _, inout("x14") output - 64 => _, inout("x13") rounds => _,
                in("x15") CHANNEL, in("x16") alpha, in("x17") highlight, in("f13") control,
                out("x18") _, out("x19") _, out("f10") _, out("f11") _, out("f12") _,
                options(nostack),
            );
        }
    } else {
        assert!(colors.len() == records.len());
        // SAFETY: the same.
        unsafe {
            asm!(
                "1:",
                "or r0, r8",              "float fpul, fr4",        // colour, red
                "fmul fr5, fr1",          "mov.l @r1+, r10",        // green, blue
                "or r8, r9",              "fmov @r2+, fr2",         // colour, blue
                "fmov fr3, @r4",          "fmul fr4, fr0",          // control, red
                "fmul fr6, fr2",          "add r9, r9",             // blue, colour
                "shlr8 r9",                                         // colour
                "ftrc fr0, fpul",         "add #4, r12",            // red, prefetch
                "extu.b r10, r11",        "sts fpul, r0",           // blue, red
                "ftrc fr1, fpul",         "shlr8 r10",              // green
                "fmov @r2, fr0",          "or r6, r9",              // red, colour
                "and r5, r0",             "sts fpul, r8",           // red, green
                "mov.l r9, @(24, r4)",    "ftrc fr2, fpul",         // colour, blue
                "add #24, r2",            "sts fpul, r9",           // red, blue
                "and r5, r8",             "lds r11, fpul",          // green, blue
                "float fpul, fr6",        "extu.b r10, r11",        // blue, green
                "shlr8 r8",               "fmov @r2+, fr1",         // green
                "mov.l r7, @(28, r4)",    "shlr8 r10",              // highlight, red
                "shlr16 r9",              "lds r11, fpul",          // blue, green
                "dt r3",                  "pref @r12",              // prefetch
                "add #32, r4",            "float fpul, fr5",        // green
                "extu.b r10, r10",        "bf/s 1b",                // red
                "lds r10, fpul",                                    // red
                inout("x11") colors.as_ptr() => _, inout("x22") colors.as_ptr().addr() + 32 => _,
                inout("x12") output - 4 => _, inout("x14") output - 64 => _, inout("x13") rounds => _,
                in("x15") CHANNEL, in("x16") alpha, in("x17") highlight, in("f13") control,
                out("x18") _, out("x19") _, out("x20") _, out("x21") _,
                out("f10") _, out("f11") _, out("f12") _, out("f14") _, out("f15") _, out("f16") _,
                options(nostack),
            );
        }
    }
}

/// 14 cycles a vertex, which is as fast as the bus takes them. r0 points to the record, and r7 to the next.
///
/// # Safety
///
/// As for the plain loop, with `output` in a store queue.
#[inline(always)]
pub unsafe fn send(records: &[Record], strips: &[u8], output: *mut Record) -> usize {
    let mut count = 0;
    if strips.is_empty() {
        return count;
    }
    // SAFETY: the caller vouches for the strips and the queue. The size of moves is put back.
    unsafe {
        asm!(
            "fschg",                  "mov.b @r1+, r2",
            "mov.b @r1+, r0",
            "extu.b r2, r2",
            "extu.b r0, r0",
            "shld r6, r0",
            "add r4, r0",
            "2:",                     // a strip
            "add #-1, r2",
            "1:",                     // each vertex but its last
            "mov.b @r1+, r7",         "dt r2",
            "fmov @r0+, dr0",
            "fmov @r0+, dr2",         "extu.b r7, r7",
            "fmov @r0+, dr4",         "shld r6, r7",
            "fmov @r0, dr6",          "add r4, r7",
            "fmov dr0, @r5",          "add #8, r5",
            "fmov dr2, @r5",          "add #8, r5",
            "fmov dr4, @r5",          "add #8, r5",
            "fmov dr6, @r5",          "mov r7, r0",
            "pref @r5",               "bf/s 1b",
            "add #8, r5",
            "fmov @r0+, dr0",         "cmp/eq r1, r3",          // its last, and the start of the next strip
            "mov.b @r1+, r2",         "add #1, r9",
            "mov.b @r1+, r7",
            "fmov @r0+, dr2",         "extu.b r2, r2",
            "fmov @r0+, dr4",         "extu.b r7, r7",
            "fmov @r0, dr6",          "shld r6, r7",
            "fmov dr0, @r5",          "add r4, r7",
            "mov.l r8, @r5",          "add #8, r5",
            "fmov dr2, @r5",          "add #8, r5",
            "fmov dr4, @r5",          "add #8, r5",
            "fmov dr6, @r5",          "mov r7, r0",
            "pref @r5",               "bf/s 2b",
            "add #8, r5",
            "fschg",
            inout("x11") strips.as_ptr() => _, in("x13") strips.as_ptr_range().end, in("x14") records.as_ptr(),
            inout("x15") output => _, in("x16") size_of::<Record>().ilog2(), in("x18") Control::Last as u32,
            inout("x19") count, out("x12") _, out("x17") _,
            out("f10") _, out("f11") _, out("f12") _, out("f13") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _,
            options(nostack),
        );
    }
    count
}
