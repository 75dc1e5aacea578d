//! The registers that shape the video signal.

use super::{ColorDepth, Mode, Resolution, Television};
use crate::registers::{halves, registers};

const FB_ENABLE: u32 = 1;
const FB_DOUBLE_LINES: u32 = 1 << 1;
const FB_RGB565: u32 = 1 << 2;
const FB_RGB0888: u32 = 3 << 2;
const FB_FULL_PIXEL_CLOCK: u32 = 1 << 23;
const SPG_INTERLACE: u32 = 1 << 4;
const SPG_NTSC: u32 = 1 << 6;
const SPG_PAL: u32 = 1 << 7;
const SPG_SYNC_OUTPUT: u32 = 1 << 8;
const VO_BLANK: u32 = 1 << 3;
const VO_DOUBLE_PIXELS: u32 = 1 << 8;
const VO_PIXEL_CLOCK_DELAY: u32 = 0x16 << 16;
const VBLANK_OUT_LINE: u32 = 21;

/// What the sync pulse generator needs. Pairs are (end, start), as the registers have them.
struct Timing {
    control: u32,
    lines: u32,
    clocks_per_line: u32,
    horizontal_blank: (u32, u32),
    vertical_blank: (u32, u32),
    pulse_widths: u32,
    picture_x: u32,
    /// In the second field and the first.
    picture_y: (u32, u32),
    /// Counts the lines of one field, unlike `vertical_blank`.
    vblank_in_line: u32,
}

const fn pulse_widths(equalising: u32, broad: u32, vertical_sync: u32) -> u32 {
    const HORIZONTAL_SYNC: u32 = 63;
    equalising << 22 | broad << 12 | vertical_sync << 8 | HORIZONTAL_SYNC
}

const VGA: Timing = Timing {
    control: 0,
    lines: 525,
    clocks_per_line: 858,
    horizontal_blank: (126, 837),
    vertical_blank: (40, 520),
    pulse_widths: pulse_widths(15, 793, 3),
    picture_x: 168,
    picture_y: (40, 40),
    vblank_in_line: 520,
};

const NTSC: Timing = Timing {
    control: SPG_NTSC | SPG_INTERLACE,
    vertical_blank: (36, 516),
    pulse_widths: pulse_widths(31, 364, 6),
    picture_x: 164,
    picture_y: (18, 18),
    vblank_in_line: 258,
    ..VGA
};

const PAL: Timing = Timing {
    control: SPG_PAL | SPG_INTERLACE,
    lines: 625,
    clocks_per_line: 864,
    horizontal_blank: (141, 843),
    vertical_blank: (44, 620),
    pulse_widths: pulse_widths(31, 362, 5),
    picture_x: 174,
    picture_y: (46, 45),
    vblank_in_line: 308,
};

const NTSC_PROGRESSIVE: Timing =
    Timing { control: SPG_NTSC, lines: 263, vertical_blank: (18, 258), pulse_widths: VGA.pulse_widths, ..NTSC };

const PAL_PROGRESSIVE: Timing = Timing {
    control: SPG_PAL,
    lines: 313,
    vertical_blank: (22, 308),
    pulse_widths: pulse_widths(15, 799, 3),
    picture_y: (46, 46),
    ..PAL
};

fn timing(mode: Mode) -> &'static Timing {
    match (mode.television(), mode.is_interlaced()) {
        (None, _) => &VGA,
        (Some(Television::Pal), true) => &PAL,
        (Some(Television::Pal), false) => &PAL_PROGRESSIVE,
        (Some(Television::Ntsc | Television::Pal60), true) => &NTSC,
        (Some(Television::Ntsc | Television::Pal60), false) => &NTSC_PROGRESSIVE,
    }
}

/// FB_R_SIZE. An interlaced field shows every other line, so it skips one after each.
fn read_size(mode: Mode) -> u32 {
    let line_words = mode.line_bytes() / 4;
    let (lines, skipped_words) =
        if mode.is_interlaced() { (mode.height() / 2, line_words) } else { (mode.height(), 0) };
    (skipped_words + 1) << 20 | (lines - 1) << 10 | (line_words - 1)
}

/// Changes the signal, and makes the screen black until the next [`show`].
pub(crate) fn set_mode(mode: Mode) {
    let (r, timing, is_low) = (registers(), timing(mode), mode.resolution() == Resolution::Low);
    let format = if mode.color_depth() == ColorDepth::Rgb565 { FB_RGB565 } else { FB_RGB0888 };
    let scan = match mode.television() {
        None if is_low => FB_FULL_PIXEL_CLOCK | FB_DOUBLE_LINES,
        None => FB_FULL_PIXEL_CLOCK,
        Some(_) => 0,
    };
    let pair = |(high, low)| halves(high, low);
    // SAFETY: these describe a standard signal that suits the cable, and touch no memory.
    unsafe {
        r.vo_border_col.write(0);
        r.vo_control.write(VO_PIXEL_CLOCK_DELAY | VO_BLANK | if is_low { VO_DOUBLE_PIXELS } else { 0 });
        r.fb_r_ctrl.write(format | scan);
        r.fb_r_size.write(read_size(mode));
        r.spg_load.write(halves(timing.lines - 1, timing.clocks_per_line - 1));
        r.spg_hblank.write(pair(timing.horizontal_blank));
        r.spg_vblank.write(pair(timing.vertical_blank));
        r.spg_width.write(timing.pulse_widths);
        r.spg_hblank_int.write(halves(timing.horizontal_blank.1, 0));
        r.spg_vblank_int.write(halves(VBLANK_OUT_LINE, timing.vblank_in_line));
        r.spg_control.write(SPG_SYNC_OUTPUT | timing.control);
        r.vo_startx.write(timing.picture_x);
        r.vo_starty.write(pair(timing.picture_y));
    }
}

/// Picks the framebuffer at this offset in the 32-bit view. Call it while the screen is blank, or in the vertical blank.
pub(crate) fn select(framebuffer: u32, line_bytes: u32) {
    let r = registers();
    // SAFETY: video output only reads memory.
    unsafe {
        r.fb_r_sof1.write(framebuffer);
        r.fb_r_sof2.write(framebuffer + line_bytes);
    }
}

/// Ends the blanking that [`set_mode`] began.
pub(crate) fn show() {
    let r = registers();
    // SAFETY: video output only reads memory.
    unsafe {
        r.fb_r_ctrl.modify(|control| control | FB_ENABLE);
        r.vo_control.modify(|control| control & !VO_BLANK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cable, Config};

    #[test]
    fn every_cable_gets_a_signal_that_it_can_carry() {
        for cable in [Cable::Vga, Cable::Rgb, Cable::Composite] {
            for television in [Television::Ntsc, Television::Pal, Television::Pal60] {
                for resolution in [Resolution::High, Resolution::Low] {
                    let mode = Mode::new(cable, television, &Config::new().with_resolution(resolution));
                    let timing = timing(mode);
                    let fields = if timing.control & SPG_INTERLACE != 0 { 2 } else { 1 };
                    assert_eq!(fields == 2, mode.is_interlaced());

                    let (clock, lines) = if cable == Cable::Vga { (27e6, 480) } else { (13.5e6, 240) };
                    let rate = clock * f64::from(fields) / f64::from(timing.lines * timing.clocks_per_line);
                    assert!((rate - f64::from(mode.refresh_rate())).abs() < 0.2, "{mode:?}");
                    assert!((timing.picture_y.0 + lines..timing.lines / fields).contains(&timing.vblank_in_line));
                }
            }
        }
    }
}
