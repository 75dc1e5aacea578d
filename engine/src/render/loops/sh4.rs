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

use super::{Bone, Daylight, Lens, Prefetch, Record, Records, UPPER};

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

/// Runs a loop that writes a spare vertex and then `count` more, and puts the spare one back.
#[inline(always)]
fn with_spare(posed: &mut [Vertex], count: usize, run: impl FnOnce(usize)) {
    let words: &mut [[u32; 4]] = bytemuck::cast_slice_mut(posed);
    assert!(words.len() == count + 1);
    let [a, b, c, d] = words[0];
    run(words.as_mut_ptr().expose_provenance());
    words[0] = [a, b, c, d];
}

/// 27 cycles a vertex. fv4 is the position and fv8 the normal, and the matrix leaves their last elements at 1 and 0.
#[inline(always)]
pub fn place(vertices: &[Vertex], bone: &Bone, posed: &mut [Vertex]) {
    let (input, rounds, [x, y, z]) = (source(vertices, vertices.len()), posed.len(), bone.normal_scale);
    math::load_matrix(&bone.matrix);
    // SAFETY: it writes the spare vertex and then one for each that it is given, which is all of `posed`.
    with_spare(posed, vertices.len(), |output| unsafe {
        asm!(
            "1:",
            "mov.w @r1+, r7",         "add #16, r6",            // x, prefetch
            "mov.w @r1+, r10",        "dt r3",                  // y
            "ftrv xmtrx, fv4",        "mov.l @r1+, r8",         // move, z
            "mov.l @r1+, r9",                                   // normal
            "mov.l r12, @-r4",        "exts.w r8, r11",         // uv, z
            "mov.l @r1+, r12",        "exts.w r9, r5",          // uv, normal
            "ftrc fr10, fpul",        "pref @r6",               // turned, prefetch
            "sts fpul, r13",          "ftrc fr9, fpul",         // turned
            "sts fpul, r0",           "ftrc fr8, fpul",         // turned
            "sts fpul, r2",                                     // turned
            "lds r8, fpul",                                     // normal
            "float fpul, fr8",        "lds r9, fpul",           // normal
            "float fpul, fr10",       "lds r5, fpul",           // normal
            "float fpul, fr9",        "mov.w r13, @-r4",        // normal, turned
            "ftrc fr6, fpul",         "mov.w r0, @-r4",         // moved, turned
            "sts fpul, r5",           "ftrc fr5, fpul",         // moved
            "sts fpul, r13",          "ftrc fr4, fpul",         // moved
            "sts fpul, r0",           "fmul fr12, fr8",         // moved, normal
            "lds r7, fpul",           "fmul fr14, fr10",        // x, normal
            "float fpul, fr4",        "lds r10, fpul",          // x, y
            "float fpul, fr5",        "lds r11, fpul",          // y, z
            "float fpul, fr6",        "mov.w r2, @-r4",         // z, turned
            "fmul fr13, fr9",         "mov.w r5, @-r4",         // normal, moved
            "mov.w r13, @-r4",                                  // moved
            "mov.w r0, @-r4",                                   // moved
            "ftrv xmtrx, fv8",        "bf/s 1b",                // turn
            "add #32, r4",
            inout("x11") input => _, inout("x16") input + 32 => _, inout("x14") output + 16 => _,
            inout("x13") rounds => _, in("f22") x / UPPER, in("f23") y, in("f24") z / UPPER,
            inout("f14") 0.0_f32 => _, inout("f15") 0.0_f32 => _, inout("f16") 0.0_f32 => _, inout("f17") 1.0_f32 => _,
            out("f18") _, out("f19") _, out("f20") _, inout("f21") 0.0_f32 => _,
            out("x12") _, out("x15") _, out("x17") _, out("x18") _, out("x19") _,
            out("x20") _, out("x21") _, out("x22") _, out("x23") _,
            options(nostack),
        );
    });
}

/// 33 cycles a vertex. fr7 is the weight. Two results are added as one word, which can carry a unit or two into the upper.
#[inline(always)]
pub fn pull(vertices: &[Vertex], weights: &[u8], bone: &Bone, posed: &mut [Vertex]) {
    let (input, rounds, [x, y, z]) = (source(vertices, weights.len()), posed.len(), bone.normal_scale);
    math::load_matrix(&bone.matrix);
    // SAFETY: it writes the spare vertex and then one for each weight, which is all of `posed`.
    with_spare(posed, vertices.len(), |output| unsafe {
        asm!(
            "1:",
            "ftrv xmtrx, fv8",        "mov.b @r2+, r0",         // turn, weight
            "add #4, r1",             "mov.l @(16, r4), r12",   // word 0
            "mov.w @r1+, r7",         "extu.b r0, r0",          // x, weight
            "mov.w @r1+, r8",         "add #16, r4",            // y
            "mov.w @r1+, r9",         "dt r3",                  // z
            "ftrc fr5, fpul",         "mov.w @r1+, r10",        // word 0, normal
            "sts fpul, r6",           "ftrc fr4, fpul",         // word 0
            "sts fpul, r5",           "ftrc fr6, fpul",         // word 0, word 1
            "sts fpul, r11",                                    // word 1
            "lds r0, fpul",           "shll16 r6",              // weight, word 0
            "float fpul, fr7",        "lds r7, fpul",           // weight, x
            "float fpul, fr4",        "lds r8, fpul",           // x, y
            "float fpul, fr5",        "lds r9, fpul",           // y, z
            "float fpul, fr6",        "mov.w @r1+, r7",         // z, normal
            "ftrc fr8, fpul",         "mov.w @r1+, r8",         // word 1, normal
            "sts fpul, r13",          "ftrc fr9, fpul",         // word 1, word 2
            "sts fpul, r9",           "ftrc fr10, fpul",        // word 2
            "sts fpul, r0",           "fmul fr7, fr4",          // word 2, x
            "lds r10, fpul",          "fmul fr7, fr5",          // normal, y
            "float fpul, fr8",        "lds r7, fpul",           // normal
            "float fpul, fr9",        "lds r8, fpul",           // normal
            "float fpul, fr10",       "add r5, r12",            // normal, word 0
            "fmul fr7, fr6",          "add r6, r12",            // z, word 0
            "fmul fr12, fr8",         "mov.l r12, @r4",         // normal, word 0
            "fmul fr13, fr9",         "mov.l @(4, r4), r12",    // normal, word 1
            "fmul fr14, fr10",        "shll16 r13",             // normal, word 1
            "fmul fr7, fr8",          "add r11, r12",           // normal, word 1
            "fmul fr7, fr9",          "add r13, r12",           // normal, word 1
            "fmul fr7, fr10",         "mov.l @(8, r4), r5",     // normal, word 2
            "ftrv xmtrx, fv4",        "shll16 r0",              // move, word 2
            "mov.l r12, @(4, r4)",    "add r9, r5",             // word 1, word 2
            "add r0, r5",             "bf/s 1b",                // word 2
            "mov.l r5, @(8, r4)",                               // word 2
            inout("x11") input - 4 => _, inout("x12") weights.as_ptr() => _, inout("x14") output - 16 => _,
            inout("x13") rounds => _, in("f22") x, in("f23") y, in("f24") z,
            inout("f18") 0.0_f32 => _, inout("f19") 0.0_f32 => _, inout("f20") 0.0_f32 => _, inout("f21") 0.0_f32 => _,
            out("f14") _, out("f15") _, out("f16") _, out("f17") _,
            out("x15") _, out("x16") _, out("x17") _, out("x18") _, out("x19") _,
            out("x20") _, out("x21") _, out("x22") _, out("x23") _,
            options(nostack),
        );
    });
}

/// 21 cycles a vertex, or 18 without a texture. Unlike `fsrra`, `fdiv` keeps the sign of w, and it has a round to finish in.
///
/// Floats move in pairs, so w is stored where the control word goes, and then overwritten. v is converted with u still
/// below it in their word, which adds less than one step.
#[inline(always)]
pub fn project(
    vertices: &[Vertex],
    prefetch: Prefetch,
    lens: &Lens,
    uv: Option<&Grid<2>>,
    shade: [u32; 3],
    records: &mut Records<'_>,
) {
    let (input, (output, rounds)) = (source(vertices, records.len()), destination(records));
    math::load_matrix(&lens.0);
    let Some(uv) = uv else {
        // SAFETY: as below.
        return unsafe {
            asm!(
                "fschg",
                "1:",
                "float fpul, fr4",        "lds r7, fpul",           // x, y
                "movca.l r0, @r2",        "float fpul, fr5",        // shade, y
                "add #16, r1",
                "dt r3",
                "ftrv xmtrx, fv4",        "mov.l @r1, r7",          // transform, x
                "mov.l @(4, r1), r8",     "add r13, r4",            // z, prefetch
                "mov.l r6, @(12, r2)",    "exts.w r7, r10",         // shade, x
                "exts.w r8, r8",          "pref @r4",               // z, prefetch
                "mov.l r0, @(8, r2)",     "fmul fr1, fr11",         // shade, pixel
                "fmul fr1, fr10",         "lds r8, fpul",           // pixel, z
                "fmul fr1, fr9",          "fldi1 fr1",              // pixel, 1/w
                "fmov dr10, @-r2",        "and r12, r7",            // pixel, y
                "fmov dr6, dr10",         "float fpul, fr6",        // pixel, z
                "fmov dr8, @-r2",         "fdiv fr4, fr1",          // pixel, 1/w
                "fmov dr4, dr8",                                    // pixel
                "mov.l r5, @r2",          "add #48, r2",            // shade
                "lds r10, fpul",          "bf/s 1b",                // x
                "fldi1 fr7",                                        // transform
                "fschg",
                inout("x11") input - 16 => _, inout("x12") output + 16 - 64 => _, inout("x13") rounds => _,
                inout("x14") prefetch.from => _, in("x23") prefetch.stride, in("x22") 0xFFFF_0000_u32,
                in("x15") shade[0], in("x10") shade[1], in("x16") shade[2], out("x17") _, out("x18") _, out("x20") _,
                out("f11") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _,
                out("f18") _, out("f19") _, out("f20") _, out("f21") _,
                options(nostack),
            )
        };
    };
    // SAFETY: it writes the records and their margins. Each is a whole cache line, so `movca.l` spoils nothing else. What
    // is prefetched is in RAM, and the size of moves is put back.
    unsafe {
        asm!(
            "fschg",
            "1:",
            "lds r8, fpul",           "fmul fr1, fr10",         // z, pixel
            "float fpul, fr6",        "lds r9, fpul",           // z, v
            "mov.l r6, @(4, r2)",     "fmul fr1, fr11",         // shade, pixel
            "fmov dr2, @-r2",         "float fpul, fr0",        // uv, v
            "ftrv xmtrx, fv4",        "fmov dr10, @-r2",        // transform, pixel
            "add #16, r1",            "fmov dr14, dr2",         // uv
            "mov.l @(4, r1), r8",     "exts.w r9, r11",         // z, u
            "mov.l @r1, r7",          "dt r3",                  // x
            "fmul fr1, fr9",          "fldi1 fr1",              // pixel, 1/w
            "fdiv fr4, fr1",          "exts.w r7, r10",         // 1/w, x
            "fmac fr0, fr13, fr3",    "lds r11, fpul",          // v, u
            "float fpul, fr0",        "fmov dr6, dr10",         // u, pixel
            "and r12, r7",            "fldi1 fr7",              // y, transform
            "exts.w r8, r8",          "lds r7, fpul",           // z, y
            "fmac fr0, fr12, fr2",    "fmov dr8, @-r2",         // u, pixel
            "add r13, r4",            "fmov dr4, dr8",          // prefetch, pixel
            "float fpul, fr5",        "lds r10, fpul",          // y, x
            "pref @r4",               "float fpul, fr4",        // prefetch, x
            "mov.l r5, @r2",          "add #56, r2",            // shade
            "mov.l @(12, r1), r9",    "bf/s 1b",                // uv
            "movca.l r0, @r2",                                  // shade
            "fschg",
            inout("x11") input - 16 => _, inout("x12") output + 24 - 64 => _, inout("x13") rounds => _,
            inout("x14") prefetch.from => _, in("x23") prefetch.stride, in("x22") 0xFFFF_0000_u32,
            in("x15") shade[0], in("x10") shade[1], in("x16") shade[2],
            in("f22") uv.step[0], in("f23") uv.step[1] / UPPER, in("f24") uv.origin[0], in("f25") uv.origin[1],
            out("x17") _, out("x18") _, out("x19") _, out("x20") _, out("x21") _,
            out("f10") _, out("f11") _, out("f12") _, out("f13") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _,
            out("f18") _, out("f19") _, out("f20") _, out("f21") _,
            options(nostack),
        );
    }
}

/// 16 cycles a vertex, or 23 with colours. With d for the normal's dot product, `ftrv` takes (d, |d|, anything, 1) to the
/// light, since d + |d| is twice max(d, 0).
#[inline(always)]
pub fn shade(vertices: &[Vertex], colors: &[u32], light: &Daylight, records: &mut Records<'_>) {
    /// `ftrv` is approximate, and a sum just below zero would wrap round to full light.
    const MARGIN: f32 = 1.0 + 1.0 / (1 << 19) as f32;
    let (input, (output, rounds)) = (source(vertices, records.len()), destination(records));
    // A colour's channels are converted where they lie in its word.
    let scale = if colors.is_empty() { [1.0; 3] } else { [1.0 / UPPER, 1.0 / 256.0, 1.0].map(|n| n / 255.0) };
    let column = |color: [f32; 3], factor: f32, w: f32| {
        [color[0] * scale[0] * factor, color[1] * scale[1] * factor, color[2] * scale[2] * factor, w]
    };
    let sun = |factor: f32| column(light.sun, factor * (0.5 / UPPER / Vertex::NORMAL_SCALE), 0.0);
    math::load_matrix(&Matrix([sun(1.0), sun(MARGIN), [0.0; 4], column(light.ambient, 1.0, 1.0)]));
    let ([x, y, z], after_red) = (light.towards, output + 27 - 64);
    if colors.is_empty() {
        // SAFETY: it writes the first margin and the records.
        unsafe {
            asm!(
                "1:",
                "lds r7, fpul",                                     // normal
                "mov.l @(4, r1), r6",     "float fpul, fr5",        // normal
                "dt r3",                  "ftrc fr9, fpul",         // green
                "sts fpul, r8",           "ftrc fr10, fpul",        // green, blue
                "fipr fv0, fv4",          "sts fpul, r9",           // facing, blue
                "ftrc fr8, fpul",         "mov.l @(8, r1), r7",     // red, normal
                "shld r5, r8",            "sts fpul, r0",           // green, red
                "lds r6, fpul",           "add #16, r1",            // normal
                "fmov fr7, fr9",          "shld r5, r9",            // light, blue
                "shld r5, r0",            "fmov fr7, fr8",          // red, light
                "float fpul, fr4",        "fabs fr9",               // normal, light
                "lds r7, fpul",           "shll16 r7",              // normal
                "mov.b r0, @-r2",         "float fpul, fr6",        // red, normal
                "ftrv xmtrx, fv8",        "mov.b r8, @-r2",         // light, green
                "mov.b r9, @-r2",         "bf/s 1b",                // blue
                "add #35, r2",
                inout("x11") input => _, inout("x12") after_red => _, inout("x13") rounds => _, in("x15") -23,
                in("f10") x, in("f11") y, in("f12") z, in("f13") 0.0_f32,
                inout("f17") 0.0_f32 => _, inout("f20") 0.0_f32 => _, inout("f21") 1.0_f32 => _,
                out("x16") _, out("x17") _, out("x18") _, out("x19") _,
                inout("f14") 0.0_f32 => _, inout("f15") 0.0_f32 => _, inout("f16") 0.0_f32 => _,
                inout("f18") 0.0_f32 => _, inout("f19") 0.0_f32 => _,
                options(nostack),
            );
        }
    } else {
        assert!(colors.len() == records.len());
        // SAFETY: the same.
        unsafe {
            asm!(
                "1:",
                "sub r12, r11",           "lds r6, fpul",           // colour, normal
                "float fpul, fr4",        "lds r11, fpul",          // normal, green
                "shld r5, r8",            "float fpul, fr13",       // green
                "ftrc fr14, fpul",        "mov.l @(8, r1), r7",     // blue, normal
                "fipr fv0, fv4",          "sts fpul, r9",           // facing, blue
                "lds r7, fpul",           "fmul fr8, fr12",         // normal, red
                "float fpul, fr6",        "lds r12, fpul",          // normal, blue
                "float fpul, fr14",       "shll16 r7",              // blue, normal
                "fmov fr7, fr9",                                    // light
                "fmov fr7, fr8",          "and r13, r10",           // light, colour
                "fabs fr9",               "ftrc fr12, fpul",        // light, red
                "sts fpul, r0",           "dt r3",                  // red
                "mov.l @(4, r1), r6",     "add #16, r1",            // normal
                "ftrv xmtrx, fv8",        "lds r10, fpul",          // light, red
                "shld r5, r0",            "mov.l @r4+, r10",        // red, colour
                "mov.b r0, @-r2",         "shld r5, r9",            // red, blue
                "extu.w r10, r11",        "mov.b r8, @-r2",         // colour, green
                "extu.b r10, r12",        "float fpul, fr12",       // colour, red
                "fmul fr9, fr13",         "mov.b r9, @-r2",         // green, blue
                "fmul fr10, fr14",        "lds r7, fpul",           // blue, normal
                "float fpul, fr5",        "add #35, r2",            // normal
                "ftrc fr13, fpul",        "bf/s 1b",                // green
                "sts fpul, r8",                                     // green
                inout("x11") input => _, inout("x12") after_red => _, inout("x13") rounds => _, in("x15") -23,
                inout("x14") colors.as_ptr() => _, in("x23") 0x00FF_0000,
                in("f10") x, in("f11") y, in("f12") z, in("f13") 0.0_f32,
                inout("f17") 0.0_f32 => _, inout("f20") 0.0_f32 => _, inout("f21") 1.0_f32 => _,
                out("x16") _, out("x17") _, out("x18") _, out("x19") _, out("x20") _, out("x21") _, out("x22") _,
                inout("f14") 0.0_f32 => _, inout("f15") 0.0_f32 => _, inout("f16") 0.0_f32 => _,
                inout("f18") 0.0_f32 => _, inout("f19") 0.0_f32 => _, out("f22") _, out("f23") _, out("f24") _,
                options(nostack),
            );
        }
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
