//! Bars for what a frame costs.

use core::fmt;

use dc_hal::time::{Duration, Instant};

use crate::gui::{Gui, Rect, TextStyle};
use crate::{Color, Engine};

pub(super) const PANEL: Color = Color::rgba(0, 0, 0, 170);

/// The frames that one reading covers. Figures that changed faster could not be read.
const FRAMES: u32 = 16;
const RAM: usize = 16 << 20;
const VIDEO: usize = 8 << 20;
const SOUND: usize = 2 << 20;

/// Shows a number to one decimal place, without the weight of `core`'s float formatting.
pub(super) struct Tenths(pub f32);

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0.abs() * 10.0 + 0.5) as u32;
        write!(f, "{}{}.{}", if self.0 < 0.0 && tenths > 0 { "-" } else { "" }, tenths / 10, tenths % 10)
    }
}

/// What the [bars](super::Debug::bars) show. Times and vertices are the worst of 16 frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Costs {
    /// The processor's time for a frame, less its sleep in `draw`.
    pub cpu: Duration,
    /// The PowerVR's time for a frame.
    pub gpu: Duration,
    /// The vertices in a frame.
    pub vertices: usize,
    /// Frames a second.
    pub rate: f32,
    /// Bytes of RAM that are not free, the program and its stack included.
    pub ram: usize,
    /// Bytes of video memory that are not free, the framebuffers included.
    pub video: usize,
    /// Bytes of sound memory that sounds hold.
    pub sound: usize,
}

#[derive(Debug, Default)]
pub(super) struct Meter {
    /// When the last frame was drawn, if the bars were on.
    last: Option<Instant>,
    frames: u32,
    elapsed: Duration,
    worst: Costs,
    pub reading: Costs,
}

fn measure(engine: &mut Engine) {
    let (meter, now, statistics) = (&mut engine.debug.meter, Instant::now(), engine.gpu.statistics());
    let last = meter.last.replace(now);
    if let Some(last) = last {
        let (frame, worst) = (now.duration_since(last), &mut meter.worst);
        worst.cpu = worst.cpu.max(frame.saturating_sub(statistics.wait_time));
        worst.gpu = worst.gpu.max(statistics.render_time);
        worst.vertices = worst.vertices.max(statistics.vertices);
        (meter.frames, meter.elapsed) = (meter.frames + 1, meter.elapsed + frame);
    }
    if last.is_none() || meter.frames == FRAMES {
        let reading = Costs {
            rate: meter.frames as f32 * 1000.0 / milliseconds(meter.elapsed).max(1.0),
            ram: RAM.saturating_sub(dc_boot::free_heap_memory()),
            video: VIDEO - engine.gpu.free_texture_memory(),
            sound: engine.cache.statistics().sound,
            ..meter.worst
        };
        // Counting the heap walks all its blocks, and the game is not to be charged for that.
        *meter = Meter { last: Some(Instant::now()), reading, ..Meter::default() };
    }
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs() as u32 as f32 * 1e3 + time.subsec_nanos() as f32 * 1e-6
}

pub(super) fn show(engine: &mut Engine) {
    if !engine.debug.bars {
        engine.debug.meter = Meter::default();
        return;
    }
    measure(engine);
    let (costs, gui) = (engine.debug.meter.reading, &mut engine.gui);
    gui.rect(Rect::new(32.0, 316.0, 268.0, 132.0), PANEL);
    let period = 1000.0 / engine.gpu.mode().refresh_rate() as f32;
    for (row, name, time) in [(0, "CPU", costs.cpu), (1, "GPU", costs.gpu)] {
        bar(gui, row, name, Some(milliseconds(time) / period), format_args!("{} ms", Tenths(milliseconds(time))));
    }
    let share = costs.vertices as f32 / engine.gpu.vertex_limit() as f32;
    bar(gui, 2, "Vertices", Some(share), format_args!("{}", costs.vertices));
    for (row, name, used, all) in
        [(3, "RAM", costs.ram, RAM), (4, "Video", costs.video, VIDEO), (5, "Sound", costs.sound, SOUND)]
    {
        bar(gui, row, name, Some(used as f32 / all as f32), format_args!("{} KiB", used >> 10));
    }
    bar(gui, 6, "Frames", None, format_args!("{} a second", Tenths(costs.rate)));
}

/// A row with no `share` has its figure in the place of its bar.
fn bar(gui: &mut Gui, row: u8, name: &str, share: Option<f32>, figure: fmt::Arguments<'_>) {
    let (top, style) = (319.0 + f32::from(row) * 18.0, TextStyle::new().with_size(16.0));
    gui.text_in(Rect::new(38.0, top, 80.0, 18.0), &style, name);
    gui.text_in(Rect::new(if share.is_some() { 216.0 } else { 110.0 }, top, 140.0, 18.0), &style, figure);
    let Some(share) = share else { return };
    let color = match share {
        ..0.75 => Color::rgb(70, 210, 90),
        ..1.0 => Color::rgb(240, 200, 50),
        _ => Color::rgb(250, 70, 60),
    };
    gui.bar(Rect::new(110.0, top + 4.0, 100.0, 10.0), share.min(1.0), color, Color::rgb(60, 60, 70));
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::string::ToString;

    #[test]
    fn tenths_round_and_keep_their_sign() {
        assert_eq!([-0.04, -0.26, 9.96, 12.3].map(|n| super::Tenths(n).to_string()), ["0.0", "-0.3", "10.0", "12.3"]);
    }
}
