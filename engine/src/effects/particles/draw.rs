//! Sends particles as the PowerVR's sprites, which take three bursts of the store queues each.

use dc_formats::texture::{Image, Layout, PixelFormat};
use dc_hal::math::{Matrix, inverse_sqrt, load_matrix, mul_add, transform};
use dc_pvr::{Frame, Sprite, Sprites, Vertex, Wrap, list::Translucent};

use super::effect::{Prepared, SHADES};
use super::pool::{Particle, Particles};
use crate::cache::{Cache, Handle};
use crate::effects::{Haze, SPARE_VERTICES};
use crate::math::{Vec4, sin_cos, vec2};
use crate::render::{Stage, View};
use crate::{Engine, Error, asset};

/// Beyond this share of its radius the dot rounds to nothing, so the PowerVR is spared those pixels.
const DOT_REACH: f32 = 0.91;

/// Makes the dot when it is first needed, and uploads textures while others can still be unloaded to make room.
pub(super) fn prepare(engine: &mut Engine) -> Result<(), Error> {
    let Particles { kinds, dot, .. } = &mut engine.particles;
    for kind in kinds.iter() {
        let texture = match (&kind.effect.style().texture, &mut *dot) {
            (Some(texture), _) => texture,
            (None, Some(dot)) => dot,
            (None, absent) => absent.insert(soft_dot(&engine.cache)?),
        };
        texture.prepare(&mut engine.gpu)?;
    }
    Ok(())
}

#[cold]
fn soft_dot(cache: &Cache) -> Result<Handle<asset::Texture>, Error> {
    const NAME: &str = ":dot:";
    const SIDE: u32 = 32;
    let about = |cause| Error::new(NAME, cause);
    let layout = Layout::twiddled(PixelFormat::Argb4444, SIDE, SIDE).map_err(about)?;
    let texels = layout.arrange(|_, x, y| {
        let from_middle = ((vec2(x as f32, y as f32) + 0.5) * (2.0 / SIDE as f32) - 1.0) * DOT_REACH;
        let inside = (1.0 - from_middle.length_squared()).max(0.0);
        PixelFormat::Argb4444.pack([255, 255, 255, (inside * inside * 255.0) as u8])
    });
    cache.add_image(NAME, &Image::from_layout(layout, &texels, &[]).map_err(about)?)
}

/// What the loop needs of a view.
struct Lens {
    middle: [f32; 2],
    range: [f32; 2],
    /// z at the camera, and its change with each unit ahead.
    z: [f32; 2],
    /// Half the pixels that a unit covers where w is 1.
    zoom: f32,
    now: f32,
    haze: Haze,
}

/// Loads the view's matrix, with the distance ahead in the place of z, which follows from that in either projection.
fn aim(view: &View, now: f32, haze: Haze) -> Lens {
    let ahead = view.forward.extend(-view.forward.dot(view.eye));
    let mut columns = view.matrix.0;
    let z = Vec4::from(columns.map(|column| column[2]));
    columns.iter_mut().zip(ahead.to_array()).for_each(|(column, ahead)| column[2] = ahead);
    load_matrix(&Matrix(columns));
    Lens {
        middle: (view.size * 0.5).into(),
        range: [view.near, view.far],
        z: [z.dot(view.eye.extend(1.0)), z.truncate().dot(view.forward)],
        zoom: 0.5 * view.pixels_per_unit(&Vertex::new(0.0, 0.0, 1.0)),
        now,
        haze,
    }
}

pub(super) fn draw(stage: &mut Stage<'_>, frame: &mut Frame<'_, Translucent>) -> Result<(), Error> {
    let particles = stage.particles;
    let lens = aim(stage.view, particles.now - particles.stride * (1.0 - stage.blend), Haze::new(stage));
    for (effect, run) in particles.runs() {
        let handle = effect.style().texture.as_ref().or(particles.dot.as_ref());
        let Some((texture, info)) = handle.and_then(|handle| handle.uploaded().zip(handle.info())) else { continue };
        let style = lens.haze.style(effect.style().is_additive).with_texture(&*texture);
        let room = frame.vertices_left().saturating_sub(SPARE_VERTICES) / 4;
        let sprites = frame.sprites(&style.with_wrap(Wrap::Clamp, Wrap::Clamp));
        send(&run[..run.len().min(room)], &effect.0, info.uv.corners(), &lens, sprites);
    }
    Ok(())
}

#[inline(never)]
fn send(run: &[Particle], effect: &Prepared, uv: [[f32; 2]; 2], lens: &Lens, mut sprites: Sprites<'_>) {
    let (style, middle) = (&effect.style, lens.middle);
    let zoom = if style.texture.is_some() { lens.zoom } else { lens.zoom * DOT_REACH };
    let (first_size, growth) = (style.size[0] * zoom, (style.size[1] - style.size[0]) * zoom);
    let spin = style.spin * (1.0 / 128.0);
    for particle in run {
        let age = lens.now - particle.birth;
        let point = particle.position(age, style);
        let [x, y, ahead, w] = transform([point.x, point.y, point.z, 1.0]);
        if !(ahead > lens.range[0] && ahead < lens.range[1] && age >= 0.0) {
            continue;
        }
        let (share, scale) = (particle.share(age), inverse_sqrt(w * w));
        let (x, y, depth) = (x * scale, y * scale, mul_add(lens.z[1], ahead, lens.z[0]) * scale);
        let half = mul_add(growth, share, first_size) * scale;
        // A few that brush the camera would otherwise cost the PowerVR a whole frame.
        let half = if half > middle[1] { middle[1] } else { half };
        // This allows for the corners of one that has turned.
        let reach = half + half;
        if !((x - middle[0]).abs() < middle[0] + reach && (y - middle[1]).abs() < middle[1] + reach && depth > 0.0) {
            continue;
        }
        // A share is below 1, so the remainder only spares a check.
        let color = effect.shades[(share * SHADES as f32) as i32 as usize % SHADES];
        sprites.set_color(if style.is_additive { lens.haze.dim(color, ahead) } else { color });
        let (plus, minus) = if spin == 0.0 {
            (half, half)
        } else {
            let (sin, cos) = sin_cos(f32::from(particle.twist) * mul_add(spin, age, 1.0));
            ((cos + sin) * half, (cos - sin) * half)
        };
        let corners = [[x - minus, y - plus, depth], [x + plus, y - minus, depth], [x + minus, y + plus, depth]];
        sprites.sprite(&Sprite::from_corners(corners).with_uv(uv[0], uv[1]));
    }
}
