//! The instructions behind [`math`](super). Blocks that use XMTRX are not `pure`, which keeps them in order.

use core::arch::asm;
use core::mem::MaybeUninit;

use super::Matrix;

#[inline(always)]
pub fn sqrt(mut x: f32) -> f32 {
    // SAFETY: arithmetic on registers only.
    unsafe { asm!("fsqrt {}", inout(freg) x, options(pure, nomem, nostack)) };
    x
}

#[inline(always)]
pub fn inverse_sqrt(mut x: f32) -> f32 {
    // SAFETY: arithmetic on registers only.
    unsafe { asm!("fsrra {}", inout(freg) x, options(pure, nomem, nostack)) };
    x
}

#[inline(always)]
pub fn sin_cos_steps(steps: f32) -> (f32, f32) {
    let (sin, cos);
    // SAFETY: arithmetic on registers only.
    unsafe {
        asm!("ftrc {}, fpul", "fsca fpul, dr({}, {})", in(freg) steps, lateout(freg) sin, lateout(freg) cos,
            options(pure, nomem, nostack));
    }
    (sin, cos)
}

#[inline(always)]
pub fn sin_cos_turns(angle: u16) -> (f32, f32) {
    let (sin, cos);
    // SAFETY: arithmetic on registers only.
    unsafe {
        asm!("lds {}, fpul", "fsca fpul, dr({}, {})", in(reg) u32::from(angle), lateout(freg) sin, lateout(freg) cos,
            options(pure, nomem, nostack));
    }
    (sin, cos)
}

#[inline(always)]
pub fn mul_add(a: f32, b: f32, mut c: f32) -> f32 {
    // SAFETY: arithmetic on registers only.
    unsafe { asm!("fmac fr0, {}, {}", in(freg) b, inout(freg) c, in("f10") a, options(pure, nomem, nostack)) };
    c
}

#[inline(always)]
pub fn dot(a: [f32; 4], [x, y, z, mut w]: [f32; 4]) -> f32 {
    // SAFETY: arithmetic on registers only.
    unsafe {
        asm!("fipr fv({}, {}, {}, {}), fv({}, {}, {}, {})",
            in(freg) a[0], in(freg) a[1], in(freg) a[2], in(freg) a[3], in(freg) x, in(freg) y, in(freg) z, inout(freg) w,
            options(pure, nomem, nostack));
    }
    w
}

#[inline(always)]
pub fn length_squared([x, y, z, mut w]: [f32; 4]) -> f32 {
    // SAFETY: arithmetic on registers only.
    unsafe {
        asm!("fipr fv({0}, {1}, {2}, {3}), fv({0}, {1}, {2}, {3})", in(freg) x, in(freg) y, in(freg) z, inout(freg) w,
            options(pure, nomem, nostack));
    }
    w
}

#[inline(always)]
pub fn transform([mut x, mut y, mut z, mut w]: [f32; 4]) -> [f32; 4] {
    // SAFETY: arithmetic on registers only.
    unsafe {
        asm!("ftrv xmtrx, fv({}, {}, {}, {})", inout(freg) x, inout(freg) y, inout(freg) z, inout(freg) w,
            options(nomem, nostack));
    }
    [x, y, z, w]
}

#[inline(always)]
pub fn load_matrix(matrix: &Matrix) {
    // SAFETY: the matrix is aligned for paired moves, compiled code keeps nothing in XMTRX, and the move size is put back.
    unsafe {
        asm!(
            "fschg",
            "fmov @{0}+, xd0", "fmov @{0}+, xd2", "fmov @{0}+, xd4", "fmov @{0}+, xd6",
            "fmov @{0}+, xd8", "fmov @{0}+, xd10", "fmov @{0}+, xd12", "fmov @{0}+, xd14",
            "fschg",
            inout(reg) core::ptr::from_ref(matrix) => _,
            options(readonly, nostack),
        );
    }
}

#[inline(always)]
pub fn store_matrix() -> Matrix {
    let mut matrix = MaybeUninit::<Matrix>::uninit();
    // SAFETY: the stores fill the whole matrix, from its end, and the move size is put back.
    unsafe {
        asm!(
            "fschg",
            "fmov xd14, @-{0}", "fmov xd12, @-{0}", "fmov xd10, @-{0}", "fmov xd8, @-{0}",
            "fmov xd6, @-{0}", "fmov xd4, @-{0}", "fmov xd2, @-{0}", "fmov xd0, @-{0}",
            "fschg",
            inout(reg) matrix.as_mut_ptr().add(1) => _,
            options(nostack),
        );
        matrix.assume_init()
    }
}

#[inline(always)]
pub fn multiply_matrix(matrix: &Matrix) {
    // SAFETY: as for `load_matrix`; the whole front bank is declared as overwritten.
    unsafe {
        asm!(
            "fschg",
            "fmov @{0}+, dr0", "fmov @{0}+, dr2", "fmov @{0}+, dr4", "fmov @{0}+, dr6",
            "ftrv xmtrx, fv0",
            "fmov @{0}+, dr8", "fmov @{0}+, dr10",
            "ftrv xmtrx, fv4",
            "fmov @{0}+, dr12", "fmov @{0}+, dr14",
            "ftrv xmtrx, fv8",
            "ftrv xmtrx, fv12",
            "fmov dr0, xd0", "fmov dr2, xd2", "fmov dr4, xd4", "fmov dr6, xd6",
            "fmov dr8, xd8", "fmov dr10, xd10", "fmov dr12, xd12", "fmov dr14, xd14",
            "fschg",
            inout(reg) core::ptr::from_ref(matrix) => _,
            out("f10") _, out("f11") _, out("f12") _, out("f13") _, out("f14") _, out("f15") _, out("f16") _, out("f17") _,
            out("f18") _, out("f19") _, out("f20") _, out("f21") _, out("f22") _, out("f23") _, out("f24") _, out("f25") _,
            options(readonly, nostack),
        );
    }
}
