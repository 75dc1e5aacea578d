//! Sends particles as the PowerVR's sprites, which take three bursts of the store queues each.

use alloc::rc::Rc;

use dc_formats::texture::{Image, Layout, PixelFormat};
use dc_hal::math::{Matrix, inverse_sqrt, load_matrix, transform};
use dc_pvr::{Frame, Sprite, Style, Vertex, Wrap, list::Translucent};

use super::effect::{Prepared, SHADES};
use super::pool::{MAX_EFFECTS, Particles};
use crate::cache::{Cache, Handle};
use crate::effects::{Haze, SPARE_VERTICES};
use crate::math::{Vec4, sin_cos, vec2};
use crate::render::Stage;
use crate::{Engine, Error, asset};

/// Makes the dot when it is first needed, and uploads textures while others can still be unloaded to make room.
pub(super) fn prepare(engine: &mut Engine) -> Result<(), Error> {
    let Particles { kinds, dot, .. } = &mut engine.particles;
    for kind in kinds.iter().flatten() {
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
        let inside = (1.0 - ((vec2(x as f32, y as f32) + 0.5) * (2.0 / SIDE as f32) - 1.0).length_squared()).max(0.0);
        PixelFormat::Argb4444.pack([255, 255, 255, (inside * inside * 255.0) as u8])
    });
    cache.add_image(NAME, &Image::from_layout(layout, &texels, &[]).map_err(about)?)
}

struct Look<'a> {
    effect: &'a Prepared,
    texture: Rc<dc_pvr::Texture>,
    uv: [[f32; 2]; 2],
    /// Without the texture, which it could not borrow.
    style: Style<'static>,
}

pub(super) fn draw(stage: &mut Stage<'_>, frame: &mut Frame<'_, Translucent>) -> Result<(), Error> {
    let (particles, view, haze) = (stage.particles, stage.view, Haze::new(stage));
    if particles.is_empty() {
        return Ok(());
    }
    let mut looks = heapless::Vec::<_, MAX_EFFECTS>::new();
    looks.extend(particles.kinds.iter().map(|kind| {
        let effect = &*kind.as_ref()?.effect.0;
        let texture = effect.style.texture.as_ref().or(particles.dot.as_ref())?;
        let style = haze.style(effect.style.is_additive).with_wrap(Wrap::Clamp, Wrap::Clamp);
        Some(Look { effect, texture: texture.uploaded()?, uv: texture.info()?.uv.corners(), style })
    }));

    // The distance ahead takes the place of z, which follows from it in either projection.
    let ahead = view.forward.extend(-view.forward.dot(view.eye));
    let z = Vec4::from(view.matrix.0.map(|column| column[2]));
    let (z_at_eye, z_slope) = (z.dot(view.eye.extend(1.0)), z.truncate().dot(view.forward));
    let mut columns = view.matrix.0;
    columns.iter_mut().zip(ahead.to_array()).for_each(|(column, ahead)| column[2] = ahead);
    load_matrix(&Matrix(columns));

    let now = particles.now - particles.stride * (1.0 - stage.blend);
    let (middle, near, far) = (view.size * 0.5, view.near, view.far);
    let room = frame.vertices_left().saturating_sub(SPARE_VERTICES) / 4;
    for particle in particles.alive.iter().take(room) {
        let Some(Some(look)) = looks.get(usize::from(particle.kind)) else { continue };
        let (style, age) = (&look.effect.style, now - particle.birth);
        let point = particle.position(age, style);
        let [x, y, ahead, w] = transform([point.x, point.y, point.z, 1.0]);
        if !(ahead > near && ahead < far && age >= 0.0) {
            continue;
        }
        let (share, scale) = (particle.share(age), inverse_sqrt(w * w));
        let (x, y, depth) = (x * scale, y * scale, (z_at_eye + z_slope * ahead) * scale);
        let width = style.size[0] + (style.size[1] - style.size[0]) * share;
        let half = 0.5 * width * view.pixels_per_unit(&Vertex::new(x, y, depth));
        // A few that brush the camera would otherwise cost the PowerVR a whole frame.
        let half = if half > middle.y { middle.y } else { half };
        // The margin allows for the corners of one that has turned.
        if !((x - middle.x).abs() < middle.x + half * 1.5
            && (y - middle.y).abs() < middle.y + half * 1.5
            && depth > 0.0)
        {
            continue;
        }
        let (sin, cos) = if style.spin == 0.0 {
            (0.0, half)
        } else {
            let (sin, cos) = sin_cos(f32::from(particle.twist) * (1.0 + style.spin * (1.0 / 128.0) * age));
            (sin * half, cos * half)
        };
        let (plus, minus) = (cos + sin, cos - sin);
        let corners = [[x - minus, y - plus, depth], [x + plus, y - minus, depth], [x + minus, y + plus, depth]];

        let color = look.effect.shades[((share * SHADES as f32) as usize).min(SHADES - 1)];
        let color = if style.is_additive { haze.dim(color, ahead) } else { color };
        let header = look.style.with_texture(&*look.texture).with_color(color);
        frame.sprites(&header).sprite(&Sprite::from_corners(corners).with_uv(look.uv[0], look.uv[1]));
    }
    Ok(())
}
