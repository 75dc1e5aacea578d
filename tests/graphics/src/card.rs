//! A test card with a square for each way of drawing, checked in the framebuffer where the machine fills one.

use alloc::vec;
use core::ptr;

use dc_formats::texture::twiddled_index;
use dc_hal::println;
use dc_pvr::{Blend, Color, Cull, DepthTest, Error, Filter, Gpu, Image, PixelFormat, Style, Texture, Vertex, Wrap};

const GREY: Color = Color::rgb(128, 128, 128);
const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const WHITE: Color = Color::WHITE;

/// The colours of each square's quarters, in reading order. The squares are in reading order too, five to a row.
const EXPECTED: [[Color; 4]; 15] = [
    // Textures: wide, tall, mirrored across and clamped down, cut out, and blended.
    [RED, GREEN, BLUE, WHITE],
    [RED, GREEN, BLUE, WHITE],
    [GREEN, RED, WHITE, BLUE],
    [RED, GREEN, BLUE, GREY],
    [RED, GREEN, BLUE, GREY],
    // Culling that keeps and that drops, the depth test on and off, and a highlight.
    [GREEN; 4],
    [GREY; 4],
    [GREEN; 4],
    [GREEN; 4],
    [Color::rgb(255, 0, 255), Color::rgb(0, 255, 255), BLUE, WHITE],
    // The three blends, no depth write, and the last of 500 strips that crowd the same tiles.
    [Color::rgb(192, 64, 64); 4],
    [Color::rgb(255, 128, 128); 4],
    [Color::rgb(128, 0, 0); 4],
    [GREEN; 4],
    [GREEN; 4],
];

/// Red, green, blue and clear white quarters.
fn quarters(gpu: &mut Gpu, format: PixelFormat, width: u32, height: u32) -> Result<Texture, Error> {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    let mut texels = vec![[0; 2]; (width * height) as usize];
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let color = colors[(2 * (2 * y / height) + 2 * x / width) as usize];
        texels[twiddled_index(x, y, width, height)] = format.pack(color).to_le_bytes();
    }
    gpu.load_texture(&Image::new(format, width, height, texels.as_flattened()).expect("the size is legal"))
}

fn corner(square: usize) -> (usize, usize) {
    (32 + square % 5 * 120, 72 + square / 5 * 120)
}

/// Runs anticlockwise.
fn square(number: usize, depth: f32, color: Color) -> [Vertex; 4] {
    let (x, y) = corner(number);
    [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
        .map(|[u, v]| Vertex::new(x as f32 + 96.0 * u, y as f32 + 96.0 * v, depth).with_uv([u, v]).with_color(color))
}

fn draw(gpu: &mut Gpu, [wide, tall, holed, soft]: &[Texture; 4]) -> Result<(), Error> {
    let plain = Style::new();
    let textured = |texture| plain.with_texture(texture).with_filter(Filter::Nearest);

    let mut frame = gpu.frame();
    frame.draw(&textured(wide)).strip(&square(0, 1.0, WHITE));
    frame.draw(&textured(tall)).strip(&square(1, 1.0, WHITE));
    let beyond = |vertex: &Vertex| vertex.with_uv([vertex.uv[0] + 1.0, vertex.uv[1] * 3.0 - 1.0]);
    frame.draw(&textured(wide).with_wrap(Wrap::Mirror, Wrap::Clamp)).strip_with(&square(2, 1.0, WHITE), beyond);
    frame.draw(&plain.with_cull(Cull::Clockwise)).strip(&square(5, 1.0, GREEN));
    frame.draw(&plain.with_cull(Cull::Anticlockwise)).strip(&square(6, 1.0, RED));
    frame.draw(&plain).strip(&square(7, 2.0, GREEN));
    frame.draw(&plain).strip(&square(7, 1.0, RED));
    frame.draw(&plain).strip(&square(8, 2.0, RED));
    frame.draw(&plain.with_depth_test(DepthTest::Always)).strip(&square(8, 1.0, GREEN));
    frame
        .draw(&textured(wide).with_highlights(true))
        .strip(&square(9, 1.0, WHITE).map(|vertex| vertex.with_highlight(BLUE)));
    frame.draw(&plain.with_depth_write(false)).strip(&square(13, 2.0, RED));
    frame.draw(&plain).strip(&square(13, 1.0, GREEN));
    let mut crowd = frame.draw(&plain);
    (0..499).for_each(|_| crowd.strip(&square(14, 1.0, RED)));
    crowd.strip(&square(14, 2.0, GREEN));

    let mut frame = frame.cut_out();
    frame.draw(&textured(holed)).strip(&square(3, 1.0, WHITE));

    let mut frame = frame.translucent();
    frame.draw(&textured(soft)).strip(&square(4, 1.0, WHITE));
    for (number, blend) in (10..).zip([Blend::Alpha, Blend::Add, Blend::Multiply]) {
        frame.draw(&plain.with_blend(blend)).strip(&square(number, 1.0, Color::rgba(255, 0, 0, 128)));
    }
    frame.commit()
}

/// Whether the screen shows about this colour there. The addresses are the hardware's, not the driver's.
fn shows(x: usize, y: usize, Color(color): Color) -> bool {
    // SAFETY: FB_R_SOF1 holds the offset of a 640x480 framebuffer in the 32-bit view, and reading changes nothing.
    let pair = unsafe {
        let framebuffer = ptr::with_exposed_provenance::<u32>(0xA05F_8050).read_volatile() as usize;
        ptr::with_exposed_provenance::<u32>(0xA500_0000 + framebuffer + (y * 640 + x) / 2 * 4).read_volatile()
    };
    let pixel = pair >> (x % 2 * 16);
    let channels = [(pixel >> 8 & 0xF8, color >> 16), (pixel >> 3 & 0xFC, color >> 8), (pixel << 3 & 0xF8, color)];
    channels.iter().all(|&(shown, wanted)| shown.abs_diff(wanted & 255) <= 12)
}

pub fn check(gpu: &mut Gpu) -> Result<(), Error> {
    let textures = [
        quarters(gpu, PixelFormat::Rgb565, 64, 8)?,
        quarters(gpu, PixelFormat::Rgb565, 16, 128)?,
        quarters(gpu, PixelFormat::Argb1555, 32, 32)?,
        quarters(gpu, PixelFormat::Argb4444, 8, 8)?,
    ];
    gpu.set_background(GREY);
    (0..60).try_for_each(|_| draw(gpu, &textures))?;
    gpu.finish()?;

    if !shows(4, 4, GREY) {
        println!("skipped: pixels, since the framebuffer lacks the background; Flycast fills it only if told to");
        return Ok(());
    }
    for (number, colors) in EXPECTED.into_iter().enumerate() {
        let (x, y) = corner(number);
        for (quarter, color) in colors.into_iter().enumerate() {
            let is_right = shows(x + 24 + quarter % 2 * 48, y + 24 + quarter / 2 * 48, color);
            assert!(is_right, "quarter {quarter} of square {number} is not {color:08X?}");
        }
    }
    println!("ok: its pixels are right");
    Ok(())
}
