//! The sync generator: where the beam is, the interrupts that it raises, and whether the cable can carry its timing.

use std::fmt;
use std::str::FromStr;

use super::registers::*;
use crate::Rule;
use crate::devices::bus::{Signals, bit, bits};
use crate::devices::clock::CYCLES_PER_SECOND;
use crate::devices::interrupts::Event;
use crate::devices::registers::Registers;

/// The video cable that is plugged into the console.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cable {
    /// A VGA box, to a monitor.
    #[default]
    Vga,
    /// RGB through SCART, to a television.
    Rgb,
    /// Composite or S-Video, to a television.
    Composite,
}

impl Cable {
    /// The two bits by which the console tells this cable.
    pub(crate) fn sense(self) -> u32 {
        match self {
            Cable::Vga => 0,
            Cable::Rgb => 2,
            Cable::Composite => 3,
        }
    }
}

impl fmt::Display for Cable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Cable::Vga => "vga",
            Cable::Rgb => "rgb",
            Cable::Composite => "composite",
        })
    }
}

impl FromStr for Cable {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Cable, crate::Error> {
        let named = |cable: &Cable| cable.to_string().eq_ignore_ascii_case(name);
        let cable = [Cable::Vga, Cable::Rgb, Cable::Composite].into_iter().find(named);
        cable.ok_or_else(|| crate::Error(format!("{name:?} is not a cable: choose vga, rgb or composite")))
    }
}

const VIDEO_CLOCK: u64 = 27_000_000;

/// A half-programmed generator runs no faster than this many ticks a line and lines a field, so that it cannot flood
/// the run with events or use up its frames.
const SHORTEST_LINE: u64 = 400;
const FEWEST_LINES: u32 = 200;

/// What the beam did during one step.
#[derive(Default)]
pub(in crate::devices) struct Beam {
    pub new_frame: bool,
    pub left_vblank: bool,
}

/// In an interlaced mode the counter counts half lines, and so goes through its whole range in each field.
#[derive(Clone, Copy, PartialEq)]
struct Timing {
    ticks_per_line: u64,
    lines: u32,
    interlaced: bool,
}

impl Timing {
    fn of(registers: &Registers) -> Timing {
        let interlaced = bit(registers[SPG_CONTROL], 4);
        let ticks_per_pixel = if bit(registers[FB_R_CTRL], 23) { 1 } else { 2 };
        let ticks = (u64::from(bits(registers[SPG_LOAD], 9, 0) + 1) * ticks_per_pixel) >> u32::from(interlaced);
        let lines = bits(registers[SPG_LOAD], 25, 16) + 1;
        Timing { ticks_per_line: ticks.max(SHORTEST_LINE), lines: lines.max(FEWEST_LINES), interlaced }
    }

    fn field_rate(self) -> f64 {
        VIDEO_CLOCK as f64 / (self.ticks_per_line * u64::from(self.lines)) as f64
    }

    fn scan(self) -> &'static str {
        if self.interlaced { "interlaced" } else { "progressive" }
    }

    fn cycles(self, lines: u32) -> u64 {
        (u64::from(lines) * self.ticks_per_line * CYCLES_PER_SECOND).div_ceil(VIDEO_CLOCK)
    }
}

pub(super) struct Video {
    cable: Cable,
    timing: Timing,
    /// A line of this field, and the cycle at which it began.
    anchor: (u32, u64),
    next_line: u32,
    frames: u64,
    /// How many fields in a row have ended in a mode that does not suit the cable.
    wrong_fields: u64,
}

impl Video {
    /// Starts in the mode that the BIOS would pick for `cable`, with the framebuffer off.
    pub fn new(cable: Cable, registers: &mut Registers) -> Video {
        if cable == Cable::Vga {
            registers[FB_R_CTRL] = 1 << 23;
            registers[SPG_CONTROL] = 0x100;
            registers[SPG_VBLANK] = 0x0028_0208;
            registers[SPG_VBLANK_INT] = 0x0015_0208;
        }
        let mut video =
            Video { cable, timing: Timing::of(registers), anchor: (0, 0), next_line: 0, frames: 0, wrong_fields: 0 };
        video.schedule(registers, 0);
        video
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    fn field(&self) -> u32 {
        u32::from(self.timing.interlaced && self.frames % 2 == 1)
    }

    fn start_of(&self, line: u32) -> u64 {
        self.anchor.1 + self.timing.cycles(line - self.anchor.0)
    }

    fn line_at(&self, now: u64) -> u32 {
        let lines = now.saturating_sub(self.anchor.1) * VIDEO_CLOCK / (self.timing.ticks_per_line * CYCLES_PER_SECOND);
        (self.anchor.0 + lines as u32).min(self.timing.lines - 1)
    }

    /// The counter's value at a line of the interrupt registers, which count whole lines of one field.
    fn counter_at(&self, line: u32) -> u32 {
        if self.timing.interlaced { 2 * line + self.field() } else { line }
    }

    /// The first line after `line` at which each interrupt is due. It may lie beyond this field.
    fn interrupts_after(&self, registers: &Registers, line: u32) -> [(u32, Event); 3] {
        let once = |at| Some(self.counter_at(at)).filter(|&at| at > line).unwrap_or(u32::MAX);
        let every = |lines: u32| (line + 1).next_multiple_of(lines.max(1) << u32::from(self.timing.interlaced));
        let compared = bits(registers[SPG_HBLANK_INT], 9, 0);
        let hblank = match bits(registers[SPG_HBLANK_INT], 13, 12) {
            0 => once(compared),
            1 => every(compared),
            _ => every(1),
        };
        [
            (once(bits(registers[SPG_VBLANK_INT], 9, 0)), Event::VblankIn),
            (once(bits(registers[SPG_VBLANK_INT], 25, 16)), Event::VblankOut),
            (hblank, Event::Hblank),
        ]
    }

    fn schedule(&mut self, registers: &Registers, line: u32) {
        self.next_line =
            self.interrupts_after(registers, line).iter().map(|&(at, _)| at).fold(self.timing.lines, u32::min);
    }

    /// Follows a change in the registers.
    pub fn retime(&mut self, registers: &Registers, now: u64) {
        let timing = Timing::of(registers);
        let line = self.line_at(now).min(timing.lines - 1);
        if timing != self.timing {
            (self.timing, self.anchor) = (timing, (line, now));
        }
        self.schedule(registers, line);
    }

    pub fn next_event(&self) -> u64 {
        self.start_of(self.next_line)
    }

    pub fn advance(&mut self, registers: &Registers, video_bits: u32, signals: &mut Signals) -> Beam {
        let mut beam = Beam::default();
        if signals.now < self.next_event() {
            return beam;
        }
        let mut line = self.next_line;
        let mut due = self.interrupts_after(registers, line - 1).map(|(at, event)| (at == line).then_some(event));
        if line == self.timing.lines {
            (line, self.anchor) = (0, (0, self.next_event()));
            self.frames += 1;
            beam.new_frame = true;
            self.check_mode(registers, video_bits, signals);
            let at_top = |line, event| (self.counter_at(line) == 0).then_some(event);
            let repeats = bits(registers[SPG_HBLANK_INT], 13, 12) != 0;
            due = [
                at_top(bits(registers[SPG_VBLANK_INT], 9, 0), Event::VblankIn),
                at_top(bits(registers[SPG_VBLANK_INT], 25, 16), Event::VblankOut),
                if repeats {
                    Some(Event::Hblank)
                } else {
                    at_top(bits(registers[SPG_HBLANK_INT], 9, 0), Event::Hblank)
                },
            ];
        }
        for event in due.into_iter().flatten() {
            signals.interrupts.raise(event);
            beam.left_vblank |= matches!(event, Event::VblankOut);
        }
        self.schedule(registers, line);
        beam
    }

    /// The cycles into `line` at which horizontal sync ends, and the picture begins and ends.
    fn edges(&self, registers: &Registers, line: u32) -> [u64; 3] {
        let pixels = u64::from(bits(registers[SPG_LOAD], 9, 0) + 1);
        let blank = registers[SPG_HBLANK];
        [bits(registers[SPG_WIDTH], 6, 0) + 1, bits(blank, 25, 16), bits(blank, 9, 0)]
            .map(|pixel| self.start_of(line) + self.timing.cycles(1) * u64::from(pixel) / pixels)
    }

    /// SPG_STATUS. Its two sync bits are clear during their pulses.
    pub fn status(&self, registers: &Registers, now: u64) -> u32 {
        let line = self.line_at(now);
        let [sync_ends, picture_begins, picture_ends] = self.edges(registers, line);
        let visible_lines = bits(registers[SPG_VBLANK], 25, 16)..bits(registers[SPG_VBLANK], 9, 0);
        let in_picture = visible_lines.contains(&line) && (picture_begins..picture_ends).contains(&now);
        let after_vsync = line >= bits(registers[SPG_WIDTH], 11, 8);
        u32::from(after_vsync) << 13
            | u32::from(now >= sync_ends) << 12
            | u32::from(in_picture) << 11
            | self.field() << 10
            | line
    }

    pub fn status_stable_until(&self, registers: &Registers, now: u64) -> u64 {
        let line = self.line_at(now);
        self.edges(registers, line).into_iter().filter(|&edge| edge > now).fold(self.start_of(line + 1), u64::min)
    }

    /// One wrong field is let pass, as the end of a field may fall between two writes of a mode change.
    fn check_mode(&mut self, registers: &Registers, video_bits: u32, signals: &mut Signals) {
        let shown = bit(registers[FB_R_CTRL], 0) && !bit(registers[VO_CONTROL], 3);
        match shown.then(|| self.mode_problem(registers, video_bits)).flatten() {
            None => self.wrong_fields = 0,
            Some(problem) => {
                self.wrong_fields += 1;
                if self.wrong_fields == 2 {
                    signals.broken(Rule::VideoMode, format!("the cable is {}, and {problem}", self.cable));
                }
            }
        }
    }

    /// The kind of sync, the fields a second and the scan, such as `pal 50 interlaced`.
    pub fn describe(&self, registers: &Registers) -> String {
        let sync = ["vga", "ntsc", "pal", "both"][bits(registers[SPG_CONTROL], 7, 6) as usize];
        format!("{sync} {:.0} {}", self.timing.field_rate(), self.timing.scan())
    }

    fn mode_problem(&self, registers: &Registers, video_bits: u32) -> Option<String> {
        let Timing { ticks_per_line, lines, interlaced } = self.timing;
        let line_rate = VIDEO_CLOCK as f64 / (ticks_per_line << u32::from(interlaced)) as f64;
        let field_rate = self.timing.field_rate();
        let near = |rate: f64, nominal: f64| (rate / nominal - 1.0).abs() < 0.02;
        let suits = match self.cable {
            Cable::Vga => !interlaced && near(line_rate, 31_469.0) && near(field_rate, 59.94),
            _ => near(line_rate, 15_680.0) && (near(field_rate, 59.94) || near(field_rate, 50.0)),
        };
        let vblank_line = bits(registers[SPG_VBLANK_INT], 9, 0);
        let field_lines = lines >> u32::from(interlaced);
        if !suits {
            let scan = self.timing.scan();
            Some(format!("the mode is {scan}, with {:.1} kHz lines and {field_rate:.1} Hz fields", line_rate / 1000.0))
        } else if video_bits != self.cable.sense() {
            Some(format!("bits 9:8 of 0x00702c00 are {video_bits}, not {}", self.cable.sense()))
        } else if vblank_line >= field_lines {
            Some(format!(
                "SPG_VBLANK_INT waits for line {vblank_line}, which a field of {field_lines} lines never reaches"
            ))
        } else {
            None
        }
    }
}
