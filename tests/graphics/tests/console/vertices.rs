//! The vertex types that have one look, sprites, and the unchecked path. Those with two are in `volumes`.

use dc_hal::Peripherals;
use dc_pvr::vertex::{FloatColor, Intensity, ShortUv};
use dc_pvr::{Color, Control, PixelFormat, Sprite, Style, Vertex};

use crate::card::*;

pub fn short<C: Copy>(vertex: Vertex<C>) -> Vertex<C, ShortUv> {
    vertex.with_short_uv(ShortUv::new(vertex.uv))
}

#[dc_boot::test]
fn every_vertex_type_draws_its_colours(console: Peripherals) {
    const ORANGE: Color = Color::rgb(255, 128, 0);
    let mut gpu = start(console);
    let texture = small_quarters(&mut gpu, PixelFormat::Rgb565);
    let style = textured(&texture).with_color(ORANGE);
    let lit = style.with_highlight_color(BLUE);
    let at = |number| square(number, 1.0, ORANGE).map(|vertex| vertex.with_highlight(Color::rgb(0, 0, 128)));
    let float = |v: &Vertex| v.with_float_color([1.0, 0.5, -3.0, 1.0]).with_highlight(FloatColor([0.0, 0.0, 0.5, 0.0]));
    let intensity = |v: &Vertex| v.with_intensity(1.0).with_highlight(Intensity(0.5));

    let mut frame = gpu.frame();
    frame.draw(&lit).strip_with(&at(0), |v| v.without_uv());
    frame.draw(&lit).strip_with(&at(1), |v| float(v).without_uv());
    frame.draw(&lit).strip_with(&at(2), |v| intensity(v).without_uv());
    frame.draw(&Style::new()).strip_with(&at(3), float);
    frame.draw(&Style::new().with_color(ORANGE)).strip_with(&at(4), |v| short(v.with_intensity(0.5)));
    frame.draw(&lit).strip(&at(5));
    frame.draw(&lit).strip_with(&at(6), |&v| short(v));
    frame.draw(&lit).strip_with(&at(7), float);
    frame.draw(&lit).strip_with(&at(8), |v| short(float(v)));
    frame.draw(&lit).strip_with(&at(9), intensity);
    frame.draw(&lit).strip_with(&at(10), |v| short(intensity(v)));
    frame.draw(&style).strip_with(&at(11), intensity);

    frame.sprites(&Style::new().with_color(ORANGE)).sprite(&Sprite::new(corner(12), [SIDE; 2], 1.0));
    let dim = style.with_highlight_color(Color::rgb(0, 0, 128));
    frame.sprites(&dim).sprite(&Sprite::new(corner(13), [SIDE; 2], 1.0));
    let mut sprites = frame.sprites(&textured(&texture));
    sprites.sprite(&Sprite::new(corner(14), [SIDE; 2], 1.0).with_uv([0.5, 0.0], [1.0, 1.0]));
    let [x, y] = corner(15);
    sprites.sprite(&Sprite::from_corners([[x + SIDE, y, 1.0], [x + SIDE, y + SIDE, 1.0], [x, y + SIDE, 1.0]]));

    let mut batch = frame.draw(&textured(&texture));
    let mut reserved = batch.reserve(8).unwrap();
    let controls = [Control::More, Control::More, Control::More, Control::Last];
    for (control, vertex) in controls.into_iter().zip(square(16, 1.0, WHITE)) {
        // SAFETY: this is one whole strip of four.
        unsafe { reserved.send(control, vertex) };
    }
    let mut queue = reserved.queue();
    for (control, Vertex { x, y, depth, uv: [u, v], .. }) in controls.into_iter().zip(square(17, 1.0, WHITE)) {
        let [x, y, depth, u, v] = [x, y, depth, u, v].map(f32::to_bits);
        // SAFETY: so is this, and the queue takes eight words.
        unsafe {
            for (index, word) in [control as u32, x, y, depth, u, v, WHITE.0].into_iter().enumerate() {
                queue.add(index).write_volatile(word);
            }
            core::arch::asm!("pref @{}", in(reg) queue, options(nostack));
            queue = queue.add(8);
        }
    }
    frame.commit().unwrap();

    let tinted = [RED, Color::rgb(0, 128, 0), BLACK, ORANGE];
    let mut expected = [tinted.map(|color| Color(color.0 | 128)); 18];
    expected[..4].fill([ORANGE; 4]);
    expected[4] = [Color::rgb(128, 64, 0); 4];
    (expected[11], expected[12]) = (tinted, [ORANGE; 4]);
    expected[14..].copy_from_slice(&[[GREEN, GREEN, WHITE, WHITE], [BLUE, RED, WHITE, GREEN], QUARTERS, QUARTERS]);
    check(&mut gpu, "vertices", &expected);
}
