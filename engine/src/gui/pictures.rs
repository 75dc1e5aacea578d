//! Textures and sprites on the canvas.

use dc_formats::sprites::{Frame, Loop, Sheet};
use dc_pvr::Color;

use super::canvas::{Paint, Quad, Shape};
use super::{Canvas, Rect};
use crate::cache::{Handle, Region};
use crate::{Error, asset};

const WHOLE: [[f32; 2]; 2] = [[0.0; 2], [1.0; 2]];

impl Canvas {
    /// Stretches a texture, or a [`Region`] of one, over a rectangle. `tint` multiplies it, so white leaves it as it is.
    ///
    /// A texture that is still loading is left out.
    pub fn image(&mut self, rect: Rect, image: impl Into<Region>, tint: Color) {
        self.quad(rect, &image.into(), WHOLE, tint);
    }

    /// The same for the part between two corners, each from 0 to 1 across the image. Swapping them mirrors it.
    pub fn image_part(&mut self, rect: Rect, image: impl Into<Region>, corners: [[f32; 2]; 2], tint: Color) {
        self.quad(rect, &image.into(), corners, tint);
    }

    /// Draws from a sprite sheet, as it looks `seconds` after its animation began. Animations repeat.
    ///
    /// `name` is that of a sprite, a view, or a view and its loop as in `walk/left`. An empty one takes the first view,
    /// or else the first sprite. Any other is an error of the next [`draw`](crate::Engine::draw).
    pub fn sprite(&mut self, rect: Rect, sprites: &Handle<asset::Sprites>, name: &str, seconds: f32, tint: Color) {
        let Some(data) = sprites.get() else { return };
        let sheet = data.sheet();
        let found = frames(sheet, name, (seconds * 1000.0) as u32);
        let Some((frame, sprite, first)) =
            found.and_then(|[first, frame]| Some((frame, sheet.get(frame.sprite)?, sheet.get(first.sprite)?)))
        else {
            let cause = format_args!("it has no sprite or view called `{name}`; `cargo dc inspect` lists them");
            self.error.get_or_insert_with(|| Error::other(sprites.path(), cause));
            return;
        };
        // The first frame fills the rectangle, and the others keep its scale.
        let (across, down) = (rect.width / f32::from(first.size[0]), rect.height / f32::from(first.size[1]));
        let ([mut left, top], [width, height]) =
            (sprite.region.offset.map(f32::from), sprite.region.size.map(f32::from));
        let mut corners = WHOLE;
        if frame.is_flipped() {
            (left, corners) = (f32::from(sprite.size[0]) - left - width, [[1.0, 0.0], [0.0, 1.0]]);
        }
        let [x, y] = [left + f32::from(frame.offset[0]), top + f32::from(frame.offset[1])];
        let rect = Rect::new(rect.x + x * across, rect.y + y * down, width * across, height * down);
        self.quad(rect, &data.region(&sprite), corners, tint);
    }

    fn quad(&mut self, rect: Rect, region: &Region, corners: [[f32; 2]; 2], color: Color) {
        if rect.is_drawable() && !self.is_full() {
            let (start, area) = (self.quads.len(), region.uv());
            self.quads.push(Quad { rect, uv: corners.map(|corner| area.map(corner)) });
            let paint = Paint::Texture(region.texture().clone());
            self.add(Shape::Quads { quads: start..start + 1, paint, color, offset: 0.0 });
        }
    }
}

/// An animation's first frame, and the one that shows now.
fn frames(sheet: &Sheet<'_>, name: &str, milliseconds: u32) -> Option<[Frame; 2]> {
    let (view, loop_name) = name.split_once('/').unwrap_or((name, ""));
    let Some(view) = (if name.is_empty() { sheet.views().next() } else { sheet.view(view) }) else {
        let sprite = if name.is_empty() { sheet.sprites().next() } else { sheet.named(name) };
        return Some([Frame::new(sprite?.number, 1); 2]);
    };
    let start = view.loops().position(|candidate| loop_name.is_empty() || candidate.name() == loop_name)?;
    let length = 1 + view.loops().skip(start).take_while(Loop::continues).count();
    let chain = || view.loops().skip(start).take(length);
    let mut left = milliseconds % chain().fold(0u32, |total, part| total.saturating_add(part.duration()));
    let current = chain().find(|part| left.checked_sub(part.duration()).map(|after| left = after).is_none())?;
    Some([chain().next()?.frames()[0], *current.frame_at(left)])
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use dc_formats::Buffer;
    use dc_formats::sprites::{Builder, Sprite};

    use super::*;

    #[test]
    fn names_find_sprites_views_and_loops_which_may_run_on() {
        let mut builder = Builder::new(&["page.dctex"]);
        for (number, name) in (1..).zip(["a", "b", "c", "d"]) {
            builder.add_sprite(Sprite { number, name, size: [8, 8], region: Default::default() });
        }
        let [one, two, three, four] = [1, 2, 3, 4].map(|number| Frame::new(number, 100));
        builder.add_view("walk", [("left", true, &[one, two][..]), ("on", false, &[three]), ("right", false, &[four])]);
        let file = Buffer::from(&builder.finish().unwrap()[..]);
        let sheet = Sheet::parse(&file).unwrap();
        let shown = |name, time| frames(&sheet, name, time).map(|[_, frame]| frame.sprite);
        assert_eq!([0, 100, 299, 300].map(|time| shown("walk", time).unwrap()), [1, 2, 3, 1]);
        assert_eq!([shown("walk/right", 250), shown("", 150), shown("c", 0)], [Some(4), Some(2), Some(3)]);
        assert_eq!([shown("run", 0), shown("walk/up", 0)], [None; 2]);
    }
}
