//! A volume that darkens what is outside it.

#![no_std]
#![no_main]

use core::f32::consts::TAU;

use dc_hal::{Peripherals, math};
use dc_pvr::{Affects, Color, Config, Error, Gpu, Style, Vertex};

const STAGE: [[f32; 2]; 4] = [[128.0, 32.0], [512.0, 32.0], [128.0, 416.0], [512.0, 416.0]];
const SIDES: usize = 24;
const RADIUS: f32 = 190.0;

fn around(side: usize, depth: f32) -> [f32; 3] {
    let (y, x) = math::sin_cos((side % SIDES) as f32 * TAU / SIDES as f32);
    [320.0 + RADIUS * x, 224.0 + RADIUS * y, depth]
}

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    gpu.set_background(Color::rgb(40, 40, 56));
    // Only the tiles under the volume's bounding box are darkened, so the stage keeps within them.
    let stage = STAGE.map(|[x, y]| Vertex::new(x, y, 1.0).with_color(Color::rgb(255, 220, 120)));
    // The two ends of a cylinder, before and behind the stage. Its sides are edge-on, so they can be left out.
    let beam = [4.0, 0.5].map(|depth| {
        core::array::from_fn::<_, SIDES, _>(|side| {
            [[320.0, 224.0, depth], around(side, depth), around(side + 1, depth)]
        })
    });
    // Flycast can only cut a beam out of an earlier shadow, so cast one over the whole stage.
    let night = [4.0, 0.5].map(|depth| {
        [[0, 1, 2], [1, 3, 2]].map(|corners| corners.map(|corner| [STAGE[corner][0], STAGE[corner][1], depth]))
    });
    loop {
        let mut frame = gpu.frame();
        frame.draw(&Style::new().with_shadows(true)).strip(&stage);
        let mut frame = frame.opaque_volumes();
        frame.volume(Affects::Inside, night.as_flattened());
        frame.volume(Affects::Outside, beam.as_flattened());
        frame.commit()?;
    }
}
