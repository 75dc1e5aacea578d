//! The video signal, and which framebuffer it shows.

use crate::Cable;
use crate::registers::{halves, registers};

pub(crate) const WIDTH: u32 = 640;
pub(crate) const HEIGHT: u32 = 480;
/// Framebuffers are RGB565.
pub(crate) const LINE_BYTES: u32 = WIDTH * 2;

const FB_ENABLE: u32 = 1;
const FB_RGB565: u32 = 1 << 2;
const FB_FULL_PIXEL_CLOCK: u32 = 1 << 23;
const SPG_INTERLACE: u32 = 1 << 4;
const SPG_NTSC: u32 = 1 << 6;
const SPG_PAL: u32 = 1 << 7;
const SPG_SYNC_OUTPUT: u32 = 1 << 8;
const VO_BLANK: u32 = 1 << 3;
const VO_PIXEL_CLOCK_DELAY: u32 = 0x16 << 16;
const VBLANK_OUT_LINE: u32 = 21;
const SCALE_ONE: u32 = 0x400;
/// The least step above one turns on the filter that steadies thin lines in an interlaced picture.
const SCALE_FLICKER_FILTER: u32 = 0x401;

/// A television standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Television {
    /// 60 interlaced fields a second.
    Ntsc,
    /// 50 interlaced fields a second.
    Pal,
}

/// The picture that is being sent to the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    cable: Cable,
    television: Option<Television>,
}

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

impl Mode {
    /// The cable has the last word, so that no mode can contradict it.
    pub(crate) fn new(cable: Cable, television: Television) -> Self {
        Self { cable, television: (cable != Cable::Vga).then_some(television) }
    }

    /// The cable that was detected.
    pub fn cable(&self) -> Cable {
        self.cable
    }

    /// The television standard, or `None` on VGA.
    pub fn television(&self) -> Option<Television> {
        self.television
    }

    /// The picture's width in pixels.
    pub fn width(&self) -> u32 {
        WIDTH
    }

    /// The picture's height in pixels.
    pub fn height(&self) -> u32 {
        HEIGHT
    }

    /// Vertical blanks a second, to the nearest whole number.
    pub fn refresh_rate(&self) -> u32 {
        if self.television == Some(Television::Pal) { 50 } else { 60 }
    }

    fn timing(&self) -> &'static Timing {
        match self.television {
            None => &VGA,
            Some(Television::Ntsc) => &NTSC,
            Some(Television::Pal) => &PAL,
        }
    }

    /// FB_R_SIZE. A field shows every other line, so it skips one after each.
    fn read_size(&self) -> u32 {
        let line_words = LINE_BYTES / 4;
        let (lines, skipped_words) = if self.television.is_some() { (HEIGHT / 2, line_words) } else { (HEIGHT, 0) };
        (skipped_words + 1) << 20 | (lines - 1) << 10 | (line_words - 1)
    }
}

/// Makes the screen black until the next [`show`].
pub(crate) fn blank() {
    let r = registers();
    // SAFETY: this only stops the framebuffer from being read.
    unsafe {
        r.vo_border_col.write(0);
        r.vo_control.write(VO_PIXEL_CLOCK_DELAY | VO_BLANK);
        r.fb_r_ctrl.modify(|control| control & !FB_ENABLE);
    }
}

/// Changes the signal. The screen must be blank and the renderer idle.
pub(crate) fn set_mode(mode: Mode) {
    let (r, timing) = (registers(), mode.timing());
    let (clock, scale) =
        if mode.television.is_some() { (0, SCALE_FLICKER_FILTER) } else { (FB_FULL_PIXEL_CLOCK, SCALE_ONE) };
    let pair = |(high, low)| halves(high, low);
    // SAFETY: these describe a standard signal that suits the cable, and touch no memory.
    unsafe {
        r.fb_r_ctrl.write(FB_RGB565 | clock);
        r.fb_r_size.write(mode.read_size());
        r.spg_load.write(halves(timing.lines - 1, timing.clocks_per_line - 1));
        r.spg_hblank.write(pair(timing.horizontal_blank));
        r.spg_vblank.write(pair(timing.vertical_blank));
        r.spg_width.write(timing.pulse_widths);
        r.spg_hblank_int.write(halves(timing.horizontal_blank.1, 0));
        r.spg_vblank_int.write(halves(VBLANK_OUT_LINE, timing.vblank_in_line));
        r.spg_control.write(SPG_SYNC_OUTPUT | timing.control);
        r.vo_startx.write(timing.picture_x);
        r.vo_starty.write(pair(timing.picture_y));
        r.scaler_ctl.write(scale);
    }
}

/// Shows the framebuffer at this offset in the 32-bit view. Call it during the vertical blank.
pub(crate) fn show(framebuffer: u32) {
    let r = registers();
    // SAFETY: video output only reads memory.
    unsafe {
        r.fb_r_sof1.write(framebuffer);
        r.fb_r_sof2.write(framebuffer + LINE_BYTES);
        r.fb_r_ctrl.modify(|control| control | FB_ENABLE);
        r.vo_control.write(VO_PIXEL_CLOCK_DELAY);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cable_gets_a_signal_that_it_can_carry() {
        for cable in [Cable::Vga, Cable::Rgb, Cable::Composite] {
            for television in [Television::Ntsc, Television::Pal] {
                let mode = Mode::new(cable, television);
                let timing = mode.timing();
                let fields = if timing.control & SPG_INTERLACE != 0 { 2 } else { 1 };
                assert_eq!(fields == 1, cable == Cable::Vga);
                assert_eq!(mode.read_size(), if fields == 1 { 0x0017_7D3F } else { 0x1413_BD3F });

                // Interlacing halves both the 27 MHz clock and the lines between blanks.
                let rate = 27e6 / f64::from(timing.lines * timing.clocks_per_line);
                assert!((rate - f64::from(mode.refresh_rate())).abs() < 0.1);
                let last_picture_line = timing.picture_y.0 + HEIGHT / fields;
                assert!((last_picture_line..timing.lines / fields).contains(&timing.vblank_in_line));
            }
        }
    }
}
