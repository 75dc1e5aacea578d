//! Textures made by the program: a cycling palette, VQ, a cut-out, and a bump map under a moving light.

#![no_std]
#![no_main]
extern crate alloc;

use alloc::vec::Vec;

use dc_formats::texture::pack_bump;
use dc_hal::{Peripherals, math};
use dc_pvr::PixelFormat::{Argb1555, Bump, Palette4, Rgb565};
use dc_pvr::{Color, Config, Error, Gpu, Image, Layout, Sprite, Style};

const SIDE: u32 = 64;

fn place(column: f32, row: f32, depth: f32) -> Sprite {
    Sprite::new([110.0 + 220.0 * column, 30.0 + 220.0 * row], [200.0; 2], depth)
}

/// A texel's distance and bearing from the middle.
fn polar(x: u32, y: u32) -> (f32, f32) {
    let [x, y] = [x, y].map(|along| along as f32 - 31.5);
    (math::sqrt(x * x + y * y), math::atan2(y, x))
}

#[dc_boot::entry]
fn main(console: Peripherals) -> Result<(), Error> {
    let mut gpu = Gpu::new(console.video, console.store_queues, Config::new())?;
    gpu.set_background(Color::rgb(40, 40, 56));

    let layout = Layout::twiddled(Palette4, SIDE, SIDE)?;
    let mut rings = gpu.create_texture(layout)?;
    gpu.update_texture(&mut rings, &layout.arrange(|_, x, y| polar(x, y).0 as u16))?;
    let mut colors: [Color; 16] = core::array::from_fn(|index| Color::rgb(255, 16 * index as u8, 64));
    let palette = gpu.create_palette(Palette4, &colors)?;

    // Two codes of 2x2 texels, and a byte to choose one for each block: 1,056 bytes in place of 8,192.
    let layout = Layout::twiddled(Rgb565, SIDE, SIDE)?.compressed(2)?;
    let codes = [[32, 96, 224, 255], [224, 224, 255, 255]].map(|color| [Rgb565.pack(color).to_le_bytes(); 4]);
    let blocks = (0..layout.blocks()).map(|block| 254 + (block / 16).count_ones() as u8 % 2);
    let data: Vec<u8> = codes.into_iter().flatten().flatten().chain(blocks).collect();
    let weave = gpu.load_texture(&Image::from_layout(layout, &data, &[])?)?;

    let layout = Layout::twiddled(Argb1555, SIDE, SIDE)?;
    let data =
        layout.arrange(|_, x, y| Argb1555.pack([64, 224, 96, 255 * u8::from((14.0..30.0).contains(&polar(x, y).0))]));
    let hoop = gpu.load_texture(&Image::from_layout(layout, &data, &[])?)?;

    let layout = Layout::twiddled(Bump, SIDE, SIDE)?;
    let data = layout.arrange(|_, x, y| {
        let (distance, bearing) = polar(x, y);
        pack_bump(math::acos(if distance < 28.0 { distance / 28.0 } else { 0.0 }), bearing)
    });
    let dome = gpu.load_texture(&Image::from_layout(layout, &data, &[])?)?;

    loop {
        let frames = gpu.statistics().frames;
        if frames % 30 == 29 {
            colors.rotate_right(1);
            palette.set(0, &colors);
        }
        let mut frame = gpu.frame();
        frame.sprites(&Style::new().with_texture(&rings).with_palette(&palette)).sprite(&place(0.0, 0.0, 1.0));
        frame.sprites(&Style::new().with_texture(&weave)).sprite(&place(1.0, 0.0, 1.0));
        let mut frame = frame.cut_out();
        frame.sprites(&Style::new().with_texture(&hoop)).sprite(&place(0.0, 1.0, 1.0));

        // A bump map's brightness comes out as alpha.
        let light = Color::bump_light(0.9, 0.6, frames as f32 / 100.0);
        let lit = Style::new().with_texture(&dome).with_color(Color::rgb(255, 208, 128)).with_highlight_color(light);
        let mut frame = frame.translucent();
        frame.sprites(&lit).sprite(&place(1.0, 1.0, 1.0));
        frame.commit()?;
    }
}
