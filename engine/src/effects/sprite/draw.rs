//! Sends sprites. They go as strips, because the hardware's own have too few bits of texture coordinate for an atlas.

use dc_pvr::{Filter, Frame, PixelFormat, Vertex, Wrap, list::Polygons};

use super::{Facing, Picture, Sprite};
use crate::effects::{Haze, SPARE_VERTICES};
use crate::math::{Affine3, Vec2, Vec3, length, normalize, vec2};
use crate::render::{Corner, Stage, View};
use crate::world::Placement;
use crate::{Engine, Error};

/// How far forward each step of `z_order` brings a sprite.
const LAYER: f32 = 0.001;

/// Looks up the names that were given since the last step.
pub(super) fn prepare(engine: &mut Engine) -> Result<(), Error> {
    let sprites = engine.world.routine_mut::<&mut Sprite>();
    sprites.filter(|sprite| sprite.is_pending()).try_for_each(|sprite| sprite.advance(0.0))
}

/// A sprite in the world.
struct Quad {
    top_left: Vec3,
    across: Vec3,
    down: Vec3,
}

impl Quad {
    #[inline(never)]
    fn new(sprite: &Sprite, picture: &Picture, matrix: &Affine3, view: &View) -> Self {
        let (x_axis, y_axis) = (matrix.matrix3.x_axis, matrix.matrix3.y_axis);
        let (right, up) = match sprite.facing {
            Facing::Fixed => (x_axis, y_axis),
            Facing::Camera => (view.right * length(x_axis), view.up * length(y_axis)),
            Facing::Upright => (normalize(view.right.with_y(0.0)) * length(x_axis), Vec3::Y * length(y_axis)),
        };
        let (right, down) = (right * sprite.size.x, up * -sprite.size.y);
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let signs = vec2(sign(sprite.flip_x != picture.is_flipped), sign(sprite.flip_y));
        let [start, end] = picture.corners.map(|corner| (corner - 0.5) * signs + 0.5 - sprite.pivot);
        let origin = matrix.translation - view.forward * (sprite.z_order as f32 * LAYER);
        let top_left = origin + right * start.x + down * start.y;
        Self { top_left, across: right * (end.x - start.x), down: down * (end.y - start.y) }
    }

    fn at(&self, share: Vec2) -> Vec3 {
        self.top_left + self.across * share.x + self.down * share.y
    }
}

/// Draws the sprites that are blended, or else those that are cut out.
pub(super) fn draw<L: Polygons>(stage: &mut Stage<'_>, frame: &mut Frame<'_, L>, blends: bool) -> Result<(), Error> {
    const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let (view, haze) = (stage.view, Haze::new(stage));
    for (sprite, placement) in stage.world.routine::<(&Sprite, &Placement)>().query().iter() {
        let Some(picture) = sprite.picture.as_ref().filter(|_| sprite.is_visible) else { continue };
        let handle = picture.region.texture();
        let Some(info) = handle.info() else { continue };
        let is_solid = matches!(info.format, PixelFormat::Rgb565 | PixelFormat::Yuv422 | PixelFormat::Argb1555);
        if blends == (is_solid && !sprite.is_additive && sprite.tint.to_rgba()[3] == 255) {
            continue;
        }
        let quad = Quad::new(sprite, picture, &placement.drawn(stage.blend), view);
        let center = quad.at(Vec2::splat(0.5));
        let radius = 0.5 * (length(quad.across) + length(quad.down));
        if !view.sees_sphere(center, radius) || frame.vertices_left() < SPARE_VERTICES {
            continue;
        }
        let Some(texture) = handle.prepare_in(frame) else { continue };

        let filter = if sprite.is_pixelated { Filter::Nearest } else { Filter::Bilinear };
        let style = haze.style(sprite.is_additive).with_texture(&*texture).with_filter(filter);
        let mut batch = frame.draw(&style.with_wrap(Wrap::Clamp, Wrap::Clamp));
        let ahead = (center - view.eye).dot(view.forward);
        let color = if sprite.is_additive { haze.dim(sprite.tint, ahead) } else { sprite.tint };
        let uv = picture.region.uv();
        // One that is square to the camera is a rectangle on the screen, which two corners give.
        if sprite.facing == Facing::Camera
            && let (Some(first), Some(last)) = (view.project(quad.top_left), view.project(quad.at(Vec2::ONE)))
        {
            let [[left, top], [right, bottom]] = uv.corners();
            let vertex = |x, y, uv| Vertex::new(x, y, first.depth).with_uv(uv).with_color(color);
            batch.strip(&[
                vertex(first.x, first.y, [left, top]),
                vertex(last.x, first.y, [right, top]),
                vertex(first.x, last.y, [left, bottom]),
                vertex(last.x, last.y, [right, bottom]),
            ]);
        } else {
            view.polygon(&mut batch, &CORNERS.map(|at| Corner { position: quad.at(at), uv: uv.map(at.into()), color }));
        }
    }
    Ok(())
}
