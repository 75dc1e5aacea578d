//! A mipmapped floor that fades into fog, with the shadow of a modifier volume on it.

#![no_std]
#![no_main]

use dc_hal::{Peripherals, math};
use dc_pvr::{Affects, Color, Config, Error, Fog, FogTable, Gpu, Image, Layout, PixelFormat, Style, Vertex};

const MIST: Color = Color::rgb(176, 196, 220);
/// The triangles of a tetrahedron, whose base lies under the floor and whose tip is above it.
const FACES: [[usize; 3]; 4] = [[0, 1, 2], [0, 1, 3], [1, 2, 3], [2, 0, 3]];

/// The eye is at a height of 2, and looks along z.
fn project([x, y, z]: [f32; 3]) -> [f32; 3] {
    [320.0 + 400.0 * x / z, 140.0 + 400.0 * (2.0 - y) / z, 1.0 / z]
}

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    gpu.set_background(MIST);
    gpu.set_fog_color(MIST);
    gpu.set_fog_table(FogTable::linear(4.0, 30.0));

    let layout = Layout::mipmapped(PixelFormat::Rgb565, 64)?;
    let checks = layout.arrange(|level, x, y| {
        let green = if level == 6 { 170 } else { [210, 130][((x ^ y) << level >> 5) as usize] };
        PixelFormat::Rgb565.pack([70, green, 60, 255])
    });
    let grass = gpu.load_texture(&Image::from_layout(layout, &checks, &[])?)?;
    let style = Style::new().with_texture(&grass).with_fog(Fog::Table).with_shadows(true);

    loop {
        let (sway, _) = math::sin_cos(gpu.statistics().frames as f32 / 200.0);
        let mut frame = gpu.frame();
        frame.draw(&style).strip_with(&[[-3.0, 2.0], [3.0, 2.0], [-32.0, 32.0], [32.0, 32.0]], |&[x, z]| {
            let [across, down, depth] = project([x, 0.0, z]);
            Vertex::new(across, down, depth).with_uv([x / 2.0, z / 2.0])
        });
        let corners = [[-2.0, -1.0, 2.5], [2.0, -1.0, 2.5], [0.0, -1.0, 8.0], [0.0, 1.5, 4.0]];
        let corners = corners.map(|[x, y, z]| project([x + sway, y, z]));
        let mut frame = frame.opaque_volumes();
        frame.volume_with(Affects::Inside, &FACES, |face| face.map(|corner| corners[corner]));
        frame.commit()?;
    }
}
