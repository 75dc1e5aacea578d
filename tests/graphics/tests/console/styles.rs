//! Depth, culling, blending, fog and clipping.

use dc_hal::Peripherals;
use dc_pvr::{Blend, Clip, Color, Combine, Cull, DepthTest, Factor, Fog, FogTable, PixelFormat, Sorting, Style};
use dc_pvr::{Tiles, Vertex, Wrap};

use crate::card::*;

const HALF_RED: Color = Color::rgba(255, 0, 0, 128);

#[dc_boot::test]
fn every_depth_test_passes_what_it_names(console: Peripherals) {
    use DepthTest::*;
    let mut gpu = start(console);
    let tests = [Never, Further, Equal, FurtherOrEqual, Nearer, NotEqual, NearerOrEqual, Always];
    let mut frame = gpu.frame();
    for number in 0..24 {
        frame.draw(&Style::new()).strip(&square(number, 1.0, RED));
        let style = Style::new().with_depth_test(tests[number % 8]);
        frame.draw(&style).strip(&square(number, [0.5, 1.0, 2.0][number / 8], GREEN));
    }
    frame.commit().unwrap();
    let passes = [b"-x-x-x-x", b"--xx--xx", b"----xxxx"];
    let expected: [_; 24] = core::array::from_fn(|n| [if passes[n / 8][n % 8] == b'x' { GREEN } else { RED }; 4]);
    check(&mut gpu, "depth", &expected);
}

#[dc_boot::test]
fn styles_cull_wrap_combine_and_blend(console: Peripherals) {
    let mut gpu = start(console);
    let [solid, holed, soft] = [PixelFormat::Rgb565, PixelFormat::Argb1555, PixelFormat::Argb4444]
        .map(|format| small_quarters(&mut gpu, format));
    let plain = Style::new();
    let mut frame = gpu.frame();
    frame.draw(&plain.with_cull(Cull::Clockwise)).strip(&square(0, 1.0, GREEN));
    frame.draw(&plain.with_cull(Cull::CounterClockwise)).strip(&square(1, 1.0, RED));
    frame.draw(&plain.with_depth_write(false)).strip(&square(2, 2.0, RED));
    frame.draw(&plain).strip(&square(2, 1.0, GREEN));
    let mut flat = square(3, 1.0, GREEN);
    (flat[0].color, flat[1].color) = (RED, RED);
    frame.draw(&plain.with_flat_shading(true)).strip(&flat);
    let beyond = |vertex: &Vertex| vertex.with_uv([vertex.uv[0] + 1.0, vertex.uv[1] * 3.0 - 1.0]);
    frame.draw(&textured(&solid).with_wrap(Wrap::Mirror, Wrap::Clamp)).strip_with(&square(4, 1.0, WHITE), beyond);
    let lit = square(5, 1.0, WHITE).map(|vertex| vertex.with_highlight(BLUE));
    frame.draw(&textured(&solid).with_highlights(true)).strip(&lit);
    frame.draw(&textured(&solid).with_combine(Combine::Replace)).strip(&square(6, 1.0, BLACK));
    frame.draw(&textured(&holed).with_combine(Combine::Decal)).strip(&square(7, 1.0, BLACK));

    let mut frame = frame.cut_out();
    frame.draw(&textured(&holed)).strip(&square(8, 1.0, WHITE));

    let mut frame = frame.translucent();
    frame.draw(&textured(&soft)).strip(&square(9, 1.0, WHITE));
    let invert = Blend::Factors(Factor::Zero, Factor::InverseOtherColor);
    for (number, blend) in (10..).zip([Blend::Alpha, Blend::Add, Blend::Multiply, invert]) {
        frame.draw(&plain.with_blend(blend)).strip(&square(number, 1.0, HALF_RED));
    }
    frame.draw(&plain).strip(&square(14, 2.0, GREEN));
    frame.draw(&plain).strip(&square(14, 1.0, RED));
    frame.commit().unwrap();
    let expected = [
        [GREEN; 4],
        [GREY; 4],
        [GREEN; 4],
        [GREEN; 4],
        [GREEN, RED, WHITE, BLUE],
        [Color::rgb(255, 0, 255), Color::rgb(0, 255, 255), BLUE, WHITE],
        QUARTERS,
        [RED, GREEN, BLUE, BLACK],
        [RED, GREEN, BLUE, GREY],
        [RED, GREEN, BLUE, GREY],
        [Color::rgb(192, 64, 64); 4],
        [Color::rgb(255, 128, 128); 4],
        [Color::rgb(128, 0, 0); 4],
        [Color::rgb(0, 128, 128); 4],
        [GREEN; 4],
    ];
    check(&mut gpu, "styles", &expected);
}

#[dc_boot::test]
fn fog_thresholds_and_sorting_hold_for_a_whole_frame(console: Peripherals) {
    let mut gpu = start(console);
    let (texture, holed) =
        (small_quarters(&mut gpu, PixelFormat::Rgb565), small_quarters(&mut gpu, PixelFormat::Argb1555));
    gpu.set_fog_color(BLUE);
    gpu.set_fog_table(FogTable::linear(10.0, 50.0));
    gpu.set_cut_out_threshold(200);
    gpu.set_sorting(Sorting::AsDrawn);
    let mut frame = gpu.frame();
    for (number, distance) in [5.0, 20.0, 30.0, 500.0].into_iter().enumerate() {
        frame.draw(&Style::new().with_fog(Fog::Table)).strip(&square(number, 1.0 / distance, RED));
    }
    let misty = square(4, 1.0, BLACK).map(|vertex| vertex.with_highlight(Color::rgba(0, 0, 0, 128)));
    frame.draw(&textured(&texture).with_fog(Fog::Vertex)).strip(&misty);
    let mut frame = frame.cut_out();
    frame.draw(&textured(&holed)).strip(&square(5, 1.0, Color::rgba(255, 255, 255, 180)));
    let mut frame = frame.translucent();
    frame.draw(&Style::new().with_depth_write(false)).strip(&square(6, 2.0, RED));
    frame.draw(&Style::new()).strip(&square(6, 1.0, GREEN));
    frame.commit().unwrap();

    // The render is under way, and must not notice these.
    gpu.set_fog_color(GREEN);
    gpu.set_fog_table(FogTable::exponential(1.0));
    let colors = [RED, Color::rgb(191, 0, 64), Color::rgb(128, 0, 128), BLUE, Color::rgb(0, 0, 128), GREY, GREEN];
    check(&mut gpu, "fog", &colors.map(|color| [color; 4]));
}

#[dc_boot::test]
fn darkening_dims_everything_and_gives_the_fog_back(console: Peripherals) {
    let mut gpu = start(console);
    gpu.set_background(GREEN);
    gpu.set_fog_color(BLUE);
    gpu.set_fog_table(FogTable::linear(0.0, 1.0));
    let darkened = [[128, 0, 0], [128, 0, 0], [0, 128, 128], [64, 64, 0], [0, 128, 0]];
    let fogged = [[255, 0, 0], [0, 0, 255], [0, 255, 255], [128, 128, 0], [0, 255, 0]];
    for (darkness, colors) in [(0, fogged), (128, darkened), (0, fogged)] {
        let mut frame = gpu.frame();
        frame.darken(darkness);
        frame.draw(&Style::new()).strip(&square(0, 0.5, RED));
        frame.draw(&Style::new().with_fog(Fog::Table)).strip(&square(1, 0.5, RED));
        let mut frame = frame.translucent();
        frame.draw(&Style::new().with_blend(Blend::Add)).strip(&square(2, 1e6, BLUE));
        frame.draw(&Style::new()).strip(&square(3, 0.01, HALF_RED));
        frame.commit().unwrap();
        let colors = colors.map(|[red, green, blue]| [Color::rgb(red, green, blue); 4]);
        check(&mut gpu, if darkness == 0 { "undarkened" } else { "darkened" }, &colors);
    }
}

#[dc_boot::test]
fn a_clip_applies_from_where_it_is_set(console: Peripherals) {
    let mut gpu = start(console);
    let mut frame = gpu.frame();
    frame.draw(&Style::new()).strip(&square(1, 1.0, BLUE));
    frame.set_clip(Clip::Inside(Tiles { first: [0, 0], last: [0, 1] }));
    frame.draw(&Style::new()).strip(&square(0, 1.0, GREEN));
    frame.set_clip(Clip::Outside(Tiles { first: [5, 0], last: [5, 0] }));
    let mut frame = frame.translucent();
    frame.draw(&Style::new()).strip(&square(2, 1.0, GREEN));
    frame.set_clip(Clip::None);
    frame.draw(&Style::new()).strip(&square(3, 1.0, RED));
    frame.commit().unwrap();
    check(&mut gpu, "clip", &[[GREEN, GREY, GREEN, GREY], [BLUE; 4], [GREY, GREEN, GREEN, GREEN], [RED; 4]]);
}
