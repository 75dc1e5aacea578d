//! Test cards: squares on a grey screen, eight to a row, each with a known colour in each quarter.

use alloc::vec::Vec;
use core::ptr;

use dc_boot::testing::screenshot;
use dc_hal::Peripherals;
use dc_pvr::{Color, ColorDepth, Config, Filter, Gpu, Image, Layout, PixelFormat, Style, Texture, Vertex};

pub const GREY: Color = Color::rgb(128, 128, 128);
pub const RED: Color = Color::rgb(255, 0, 0);
pub const GREEN: Color = Color::rgb(0, 255, 0);
pub const BLUE: Color = Color::rgb(0, 0, 255);
pub const WHITE: Color = Color::WHITE;
pub const BLACK: Color = Color::BLACK;
pub const QUARTERS: [Color; 4] = [RED, GREEN, BLUE, WHITE];
pub const SIDE: f32 = 64.0;
pub const CONFIG: Config = Config::new().with_color_depth(ColorDepth::Rgb888);

pub fn start(console: Peripherals) -> Gpu {
    start_with(console, CONFIG)
}

pub fn start_with(console: Peripherals, config: Config) -> Gpu {
    let mut gpu = Gpu::new(console.video, console.store_queues, config).unwrap();
    gpu.set_background(GREY);
    gpu
}

pub fn corner(number: usize) -> [f32; 2] {
    [number % 8, number / 8].map(|place| place as f32 * 80.0)
}

/// Runs anticlockwise.
pub fn square(number: usize, depth: f32, color: Color) -> [Vertex; 4] {
    let [x, y] = corner(number);
    [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
        .map(|[u, v]| Vertex::new(x + SIDE * u, y + SIDE * v, depth).with_uv([u, v]).with_color(color))
}

pub fn textured(texture: &Texture) -> Style<'_> {
    Style::new().with_texture(texture).with_filter(Filter::Nearest)
}

/// Texels for the number of each quarter.
pub fn arrange(layout: Layout, texel: impl Fn(usize, u32) -> u16) -> Vec<u8> {
    layout.arrange(|level, x, y| {
        let half = |along: u32, side: u32| (2 * along / (side >> level)) as usize;
        texel(2 * half(y, layout.height()) + half(x, layout.width()), x)
    })
}

/// Red, green, blue and clear white quarters.
pub fn quarters(gpu: &mut Gpu, layout: Layout) -> Texture {
    let colors = [RED, GREEN, BLUE, Color::rgba(255, 255, 255, 0)];
    let data = arrange(layout, |quarter, _| layout.format().pack(colors[quarter].to_rgba()));
    gpu.load_texture(&Image::from_layout(layout, &data, &[]).unwrap()).unwrap()
}

pub fn small_quarters(gpu: &mut Gpu, format: PixelFormat) -> Texture {
    quarters(gpu, Layout::twiddled(format, 8, 8).unwrap())
}

/// A pixel of a 640x480 picture in 32 bits. The addresses are the hardware's, not the driver's.
pub fn shown(x: usize, y: usize) -> Color {
    // SAFETY: FB_R_SOF1 holds the framebuffer's offset in the 32-bit view, and reading changes nothing.
    Color(unsafe {
        let framebuffer = ptr::with_exposed_provenance::<u32>(0xA05F_8050).read_volatile() as usize;
        ptr::with_exposed_provenance::<u32>(0xA500_0000 + framebuffer + (y * 640 + x) * 4).read_volatile()
    })
}

pub fn is_near(a: Color, b: Color) -> bool {
    a.to_rgba()[..3].iter().zip(b.to_rgba()).all(|(a, b)| a.abs_diff(b) <= 10)
}

/// Checks the colours of each square's quarters, in reading order. Flycast fills no framebuffer, so it is not asked.
#[track_caller]
pub fn check_pixels(gpu: &mut Gpu, expected: &[[Color; 4]]) {
    gpu.finish().unwrap();
    if !crate::has_whole_hardware() {
        return;
    }
    for (number, colors) in expected.iter().enumerate() {
        let [x, y] = corner(number).map(|position| position as usize + 16);
        let found = [0, 1, 2, 3].map(|quarter| shown(x + quarter % 2 * 32, y + quarter / 2 * 32));
        let is_right = found.iter().zip(colors).all(|(&found, &color)| is_near(found, color));
        assert!(is_right, "square {number} is {found:06X?}, and should be {colors:06X?}");
    }
}

/// The same, and a screenshot, by which Flycast is compared with the simulator.
#[track_caller]
pub fn check(gpu: &mut Gpu, name: &str, expected: &[[Color; 4]]) {
    check_pixels(gpu, expected);
    screenshot(name);
}
