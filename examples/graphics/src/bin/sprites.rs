//! Sprites in each blend, a clipped stripe, and what each frame costs.

#![no_std]
#![no_main]

use dc_hal::{Peripherals, math, println};
use dc_pvr::{Blend, Clip, Color, Config, Error, Gpu, Sprite, Style, Tiles};

const COLORS: [Color; 3] =
    [Color::rgba(255, 64, 64, 160), Color::rgba(64, 255, 64, 160), Color::rgba(64, 64, 255, 160)];

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    gpu.set_background(Color::rgb(40, 40, 56));
    loop {
        let statistics = gpu.statistics();
        if statistics.frames % 300 == 2 {
            println!("{statistics:?}");
        }
        let mut frame = gpu.frame();
        frame.set_clip(Clip::Inside(Tiles { first: [1, 7], last: [18, 10] }));
        frame.sprites(&Style::new().with_color(Color::rgb(200, 200, 200))).sprite(&Sprite::new(
            [0.0; 2],
            [640.0, 480.0],
            1.0,
        ));
        frame.set_clip(Clip::None);

        let mut frame = frame.translucent();
        for (middle, blend) in [(130.0, Blend::Alpha), (320.0, Blend::Add), (510.0, Blend::Multiply)] {
            for (third, color) in [0.0, 1.0, 2.0].into_iter().zip(COLORS) {
                let (y, x) = math::sin_cos(statistics.frames as f32 / 200.0 + third * 2.094);
                let sprite = Sprite::new([middle - 50.0 + 36.0 * x, 174.0 + 36.0 * y], [100.0; 2], 2.0 + third);
                frame.sprites(&Style::new().with_color(color).with_blend(blend)).sprite(&sprite);
            }
        }
        frame.commit()?;
    }
}
