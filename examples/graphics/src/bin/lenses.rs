//! Volumes as lenses, which give an opaque and a translucent polygon their second styles.

#![no_std]
#![no_main]

use dc_hal::Peripherals;
use dc_pvr::vertex::Dual;
use dc_pvr::{Affects, Blend, Color, Config, Error, Gpu, Style, Vertex};

/// A band across the screen, which has the second colour where a volume affects it.
fn band(top: f32, depth: f32, [plain, affected]: [Color; 2]) -> [Dual; 4] {
    [[32.0, top], [608.0, top], [32.0, top + 128.0], [608.0, top + 128.0]].map(|[x, y]| {
        let vertex = Vertex::new(x, y, depth);
        Dual { plain: vertex.with_color(plain), affected: vertex.with_color(affected) }
    })
}

/// The near and far faces of a prism that holds both bands' depths. Its sides are edge-on, so they can be left out.
fn lens(x: f32, y: f32) -> [[[f32; 3]; 3]; 2] {
    [4.0, 0.5].map(|depth| [[x, y - 60.0, depth], [x + 60.0, y + 60.0, depth], [x - 60.0, y + 60.0, depth]])
}

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    gpu.set_background(Color::rgb(40, 40, 56));
    let style = Style::new();
    loop {
        let mut frame = gpu.frame();
        frame.draw_dual(&style, &style).strip(&band(64.0, 1.0, [Color::rgb(40, 90, 200), Color::rgb(255, 220, 60)]));
        let mut frame = frame.opaque_volumes();
        frame.volume(Affects::Inside, &lens(320.0, 128.0));

        let mut frame = frame.translucent();
        let [glass, dark_glass] = [Blend::Alpha, Blend::Multiply].map(|blend| style.with_blend(blend));
        frame.draw_dual(&glass, &dark_glass).strip(&band(288.0, 2.0, [Color::rgba(60, 220, 120, 160); 2]));
        let mut frame = frame.translucent_volumes();
        frame.volume(Affects::Inside, &lens(320.0, 352.0));
        frame.commit()?;
    }
}
