//! Renders a turning triangle into a texture, and shows that on a wall of monitors.

#![no_std]
#![no_main]

use dc_hal::{Peripherals, math};
use dc_pvr::{Color, Config, Error, Gpu, Layout, PixelFormat, Sprite, Style, Vertex};

const CORNERS: [(f32, [f32; 4]); 3] =
    [(0.0, [1.0, 0.0, 0.0, 1.0]), (2.094, [0.0, 1.0, 0.0, 1.0]), (4.189, [0.0, 0.0, 1.0, 1.0])];

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    let mut picture = gpu.create_texture(Layout::rows(PixelFormat::Rgb565, 128, 128)?)?;
    loop {
        let turn = gpu.statistics().frames as f32 / 400.0;
        gpu.set_background(Color::rgb(224, 224, 208));
        let mut frame = gpu.frame_to(&mut picture)?;
        frame.draw(&Style::new()).strip_with(&CORNERS, |&(angle, color)| {
            let (y, x) = math::sin_cos(angle + turn);
            Vertex::new(64.0 + 56.0 * x, 64.0 + 56.0 * y, 1.0).without_uv().with_float_color(color)
        });
        frame.commit()?;

        gpu.set_background(Color::rgb(40, 40, 56));
        let mut frame = gpu.frame();
        let mut monitors = frame.sprites(&Style::new().with_texture(&picture));
        for number in 0..12 {
            let corner = [40 + number % 4 * 144, 32 + number / 4 * 144].map(|position| position as f32);
            monitors.sprite(&Sprite::new(corner, [128.0; 2], 1.0));
        }
        frame.commit()?;
    }
}
