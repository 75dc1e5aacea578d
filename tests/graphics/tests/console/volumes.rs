//! Modifier volumes: shadows, and polygons with two styles.

use dc_hal::Peripherals;
use dc_pvr::vertex::Dual;
use dc_pvr::{Affects, Color, Error, Gpu, PixelFormat, Style, Vertex, Wrap};

use crate::card::*;
use crate::vertices::short;

/// The near and far faces of a box round the left half of a square. Its sides are edge-on.
fn left_half(number: usize, depths: [f32; 2]) -> [[[f32; 3]; 3]; 4] {
    let [left, top] = corner(number);
    let (right, bottom) = (left + SIDE / 2.0, top + SIDE);
    let face = |z| {
        [[[left, top, z], [right, top, z], [left, bottom, z]], [[right, top, z], [right, bottom, z], [left, bottom, z]]]
    };
    let [[a, b], [c, d]] = depths.map(face);
    [a, b, c, d]
}

fn halves(left: Color, right: Color) -> [Color; 4] {
    [left, right, left, right]
}

const AROUND: [f32; 2] = [2.0, 0.5];

#[dc_boot::test]
fn a_volume_darkens_the_shadowed_polygons_inside_it(console: Peripherals) {
    let mut gpu = start(console);
    gpu.set_shadow_brightness(0.25);
    let shadowed = Style::new().with_shadows(true);
    let mut frame = gpu.frame();
    frame.draw(&shadowed).strip(&square(0, 1.0, RED));
    frame.draw(&shadowed).strip(&square(1, 1.0, RED));
    frame.draw(&Style::new()).strip(&square(2, 1.0, RED));
    let mut frame = frame.cut_out();
    frame.draw(&shadowed).strip(&square(3, 1.0, RED));
    let mut frame = frame.opaque_volumes();
    for (number, depths) in [AROUND, [4.0, 2.0], AROUND, AROUND].into_iter().enumerate() {
        frame.volume(Affects::Inside, &left_half(number, depths));
    }
    frame.commit().unwrap();
    let shaded = halves(Color::rgb(64, 0, 0), RED);
    check(&mut gpu, "shadows", &[shaded, [RED; 4], [RED; 4], shaded]);
}

#[dc_boot::test]
fn volumes_reach_translucent_polygons_and_their_own_outside(console: Peripherals) {
    crate::needs_whole_hardware("Flycast's default renderer has no translucent volumes");
    let mut gpu = start(console);
    let shadowed = Style::new().with_shadows(true);
    let mut frame = gpu.frame();
    frame.draw(&shadowed).strip(&square(1, 1.0, GREEN));
    let mut frame = frame.opaque_volumes();
    // It runs from x = 80 to 112, and so also touches the tile from 96 to 128.
    let narrow = left_half(1, AROUND).map(|triangle| triangle.map(|[x, y, z]| [x + (x - 80.0) / 4.0, y, z]));
    frame.volume_with(Affects::Outside, &narrow, |triangle| triangle.map(|[x, y, z]| [x + 24.0, y, z]));
    let mut frame = frame.translucent();
    frame.draw(&shadowed).strip(&square(0, 1.0, RED));
    let mut frame = frame.translucent_volumes();
    frame.volume(Affects::Inside, &left_half(0, AROUND));
    frame.commit().unwrap();
    check_pixels(&mut gpu, &[halves(Color::rgb(128, 0, 0), RED), halves(Color::rgb(0, 128, 0), GREEN)]);
}

fn draw_duals(gpu: &mut Gpu, has_volumes: bool) {
    let texture = small_quarters(gpu, PixelFormat::Rgb565);
    let plain = textured(&texture).with_color(WHITE);
    let affected = plain.with_texture(None).with_color(GREEN).with_wrap(Wrap::Mirror, Wrap::Repeat);
    let shifted = |v: &Vertex| v.with_uv([v.uv[0] + 1.0, v.uv[1]]).with_color(GREEN);
    let packed = |v: &Vertex| Dual { plain: *v, affected: shifted(v) };
    let intense = |v: &Vertex| Dual { plain: v.with_intensity(1.0), affected: shifted(v).with_intensity(1.0) };
    let at = |number| square(number, 1.0, WHITE);

    let mut frame = gpu.frame();
    frame.draw_dual(&Style::new(), &affected).strip_with(&at(0), packed);
    frame.draw_dual(&Style::new(), &affected).strip_with(&at(1), intense);
    frame.draw_dual(&plain, &affected).strip_with(&at(2), packed);
    frame.draw_dual(&plain, &affected).strip_with(&at(3), intense);
    let mut batch = frame.draw_dual(&plain, &affected);
    batch.strip_with(&at(4).each_ref().map(packed), |v| Dual { plain: short(v.plain), affected: short(v.affected) });
    let mut batch = frame.draw_dual(&plain, &affected);
    batch.strip_with(&at(5).each_ref().map(intense), |v| Dual { plain: short(v.plain), affected: short(v.affected) });
    let mut frame = frame.opaque_volumes();
    for number in (0..6).filter(|_| has_volumes) {
        frame.volume(Affects::Inside, &left_half(number, AROUND));
    }
    frame.commit().unwrap();
}

#[dc_boot::test]
fn every_dual_vertex_type_has_two_looks(console: Peripherals) {
    let mut gpu = start(console);
    draw_duals(&mut gpu, false);
    check(&mut gpu, "duals", &[[WHITE; 4], [WHITE; 4], QUARTERS, QUARTERS, QUARTERS, QUARTERS]);
    draw_duals(&mut gpu, true);
    let (bare, mirrored) = (halves(GREEN, WHITE), [GREEN, GREEN, GREEN, WHITE]);
    check_pixels(&mut gpu, &[bare, bare, mirrored, mirrored, mirrored, mirrored]);
}

#[dc_boot::test]
fn shadows_and_dual_styles_cannot_share_a_frame(console: Peripherals) {
    let mut gpu = start(console);
    let mut frame = gpu.frame();
    frame.draw(&Style::new().with_shadows(true)).strip(&square(0, 1.0, RED));
    frame.draw_dual(&Style::new(), &Style::new()).strip_with(&square(1, 1.0, RED), |&v| Dual { plain: v, affected: v });
    assert_eq!(frame.commit(), Err(Error::MixedVolumeEffects));
}
