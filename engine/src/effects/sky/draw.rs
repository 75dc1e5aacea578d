//! Sends the sky, as a dome or a cube that is further away than anything else.

use core::f32::consts::{PI, TAU};

use dc_pvr::{Batch, Frame, Style, Vertex, Wrap, list::Opaque};

use super::Sky;
use crate::cache::{TextureInfo, UvRect};
use crate::color;
use crate::math::{Affine3, Vec2, Vec3, sin_cos, sqrt, vec2, vec3};
use crate::render::{Camera, Corner, Stage, View};
use crate::{Color, Error};

/// A cube's corners are then still in front of the hardware's background.
const DISTANCE: f32 = 0.5 / Vertex::BACKGROUND_DEPTH;
const COLUMNS: usize = 24;
const ROWS: usize = 12;

/// The way to each face of a cube, and the way down it: right, left, up, down, front and back.
const FACES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::NEG_Y),
    (Vec3::NEG_X, Vec3::NEG_Y),
    (Vec3::Y, Vec3::NEG_Z),
    (Vec3::NEG_Y, Vec3::Z),
    (Vec3::NEG_Z, Vec3::NEG_Y),
    (Vec3::Z, Vec3::NEG_Y),
];

/// How a picture holds a cube's faces.
#[derive(Debug, PartialEq)]
struct Net {
    cells: Vec2,
    /// Each face's column and row.
    places: [[u8; 2]; 6],
}

const CROSS: Net = Net { cells: vec2(4.0, 3.0), places: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]] };
/// Its back hangs from its bottom, and so is upside down.
const STANDING_CROSS: Net = Net { cells: vec2(3.0, 4.0), places: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]] };
const ROW: Net = Net { cells: vec2(6.0, 1.0), places: [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]] };
const COLUMN: Net = Net { cells: vec2(1.0, 6.0), places: [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]] };
const BLOCK: Net = Net { cells: vec2(3.0, 2.0), places: [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]] };

/// The net whose shape is nearest to a picture's, or none for a panorama.
fn net_of([width, height]: [u32; 2]) -> Option<&'static Net> {
    match width as f32 / height as f32 {
        ..0.4 => Some(&COLUMN),
        ..1.0 => Some(&STANDING_CROSS),
        ..1.42 => Some(&CROSS),
        ..1.75 => Some(&BLOCK),
        ..3.5 => None,
        _ => Some(&ROW),
    }
}

pub(super) fn draw(stage: &mut Stage<'_>, frame: &mut Frame<'_, Opaque>) -> Result<(), Error> {
    let (sky, view) = (stage.sky, &perspective(stage.view));
    if let Sky::Gradient { zenith, horizon, nadir } = *sky {
        // The root keeps the horizon's colour to a band.
        let shade =
            |height: f32| color::along(&[horizon, if height > 0.0 { zenith } else { nadir }], sqrt(height.abs()));
        dome(view, UvRect::FULL, &shade, &mut frame.draw(&Style::new()));
    }
    let Some((texture, info)) = sky.texture().and_then(|texture| texture.uploaded().zip(texture.info())) else {
        return Ok(());
    };
    let net = match sky {
        Sky::Cross(_) => Some(&CROSS),
        Sky::Cubemap(_) => net_of(info.size),
        _ => None,
    };
    let is_round = net.is_none() && !matches!(sky, Sky::Picture(_)) && info.uv.size[0] == 1.0;
    let style =
        Style::new().with_texture(&*texture).with_wrap(if is_round { Wrap::Repeat } else { Wrap::Clamp }, Wrap::Clamp);
    let batch = &mut frame.draw(&style);
    match (sky, net) {
        (Sky::Picture(_), _) => batch.strip_with(&[Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE], |&at| {
            Vertex::new(at.x * view.size.x, at.y * view.size.y, 1.0 / DISTANCE).with_uv(info.uv.map(at.into()))
        }),
        (_, Some(net)) => cube(view, net, &info, vec2(texture.width() as f32, texture.height() as f32), batch),
        (_, None) => dome(view, info.uv, &|_| Color::WHITE, batch),
    }
    Ok(())
}

/// An orthographic camera would see a single point of the sky.
fn perspective(view: &View) -> View {
    let placement = Affine3::from_cols(view.right, view.up, -view.forward, view.eye);
    if view.is_flat { View::new(&Camera::default(), &placement, view.size, None) } else { *view }
}

fn cube(view: &View, net: &Net, info: &TextureInfo, texels: Vec2, batch: &mut Batch<'_>) {
    // Filtering reaches half a texel into the next cell, and stretching the picture to a power of two has mixed another.
    let fits = (texels / net.cells).fract() == Vec2::ZERO;
    let margin = net.cells / texels * if fits { 0.5 } else { 1.5 };
    for (index, ((way, down), place)) in FACES.into_iter().zip(net.places).enumerate() {
        let down = if index == 5 && *net == STANDING_CROSS { -down } else { down };
        let right = down.cross(way);
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|at| {
            let inside = margin + at * (1.0 - 2.0 * margin);
            let uv = info.uv.map(((Vec2::from(place.map(f32::from)) + inside) / net.cells).into());
            let position = view.eye + (way + right * (2.0 * at.x - 1.0) + down * (2.0 * at.y - 1.0)) * DISTANCE;
            Corner { position, uv, color: Color::WHITE }
        });
        view.polygon(batch, &corners);
    }
}

/// `shade` gives the colour at a height from −1 to 1.
fn dome(view: &View, uv: UvRect, shade: &dyn Fn(f32) -> Color, batch: &mut Batch<'_>) {
    // A cell may be in view if its first corner is within one of its own diagonals of the screen's corner.
    let corner_cos = view.ray(Vec2::ZERO).1.dot(view.forward);
    let [least_first, least_other] = [1.0, 2.0].map(|diagonals| {
        let (sin, cos) = sin_cos(diagonals * 1.42 * PI / ROWS as f32);
        corner_cos * cos - sqrt((1.0 - corner_cos * corner_cos).max(0.0)) * sin
    });
    let mut bearings: [_; COLUMNS + 1] = core::array::from_fn(|column| sin_cos(column as f32 * (TAU / COLUMNS as f32)));
    bearings[COLUMNS] = bearings[0];
    let levels = bearings.map(|(sin, cos)| cos * view.forward.z - sin * view.forward.x);

    let (mut above, mut below) = (&mut Ring::EMPTY.clone(), &mut Ring::EMPTY.clone());
    for row in 0..=ROWS {
        let (width, height) = sin_cos(row as f32 * (PI / ROWS as f32));
        let color = shade(height);
        below.starts = 0;
        for (column, level) in levels.iter().enumerate() {
            let ahead = level * width + height * view.forward.y;
            if ahead > least_other {
                let way = vec3(-bearings[column].0 * width, height, bearings[column].1 * width);
                let uv = uv.map([column as f32 * (1.0 / COLUMNS as f32), row as f32 * (1.0 / ROWS as f32)]);
                let position = view.eye + way * DISTANCE;
                let vertex = view.project(position).map(|vertex| vertex.with_uv(uv).with_color(color));
                below.points[column] = (Corner { position, uv, color }, vertex);
                below.starts |= u32::from(ahead > least_first) << column;
            }
        }
        for left in (0..COLUMNS).filter(|left| above.starts >> left & 1 != 0) {
            let [a, b, c, d] =
                [&above.points[left], &above.points[left + 1], &below.points[left], &below.points[left + 1]];
            match (&a.1, &b.1, &c.1, &d.1) {
                (Some(a), Some(b), Some(c), Some(d)) => batch.strip_with(&[a, b, c, d], |&&vertex| vertex),
                _ => view.polygon(batch, &[a.0, b.0, d.0, c.0]),
            }
        }
        core::mem::swap(&mut above, &mut below);
    }
}

/// The dome's points at one height. Only those near the view are filled in.
#[derive(Clone)]
struct Ring {
    /// Each has a vertex too, unless it needs clipping.
    points: [(Corner, Option<Vertex>); COLUMNS + 1],
    /// A bit for each that is the top left corner of a cell to draw.
    starts: u32,
}

impl Ring {
    const EMPTY: Self = Self {
        points: [(Corner { position: Vec3::ZERO, uv: [0.0; 2], color: Color::WHITE }, None); COLUMNS + 1],
        starts: 0,
    };
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use super::*;

    #[test]
    fn a_pictures_shape_gives_its_net() {
        for net in [&CROSS, &STANDING_CROSS, &ROW, &COLUMN, &BLOCK] {
            assert_eq!(net_of((net.cells * 100.0).to_array().map(|side| side as u32)), Some(net));
        }
        assert_eq!(net_of([512, 256]), None);
    }
}
