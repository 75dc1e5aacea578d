//! Sprites: flat parallelograms of one colour, which take half the sending of a strip of four.

use dc_hal::store_queue::Writer;

use crate::Color;
use crate::batch::{Allowance, Control};
use crate::vertex::{ShortUv, check_position};

/// A parallelogram on the screen, in [its style's colour](crate::Style::with_color).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    corners: [[f32; 3]; 3],
    fourth: [f32; 2],
    uvs: [ShortUv; 3],
}

impl Sprite {
    /// An upright rectangle that shows the whole texture. `depth` is as for a [`Vertex`](crate::Vertex).
    #[inline]
    pub const fn new([left, top]: [f32; 2], [width, height]: [f32; 2], depth: f32) -> Self {
        let (right, bottom) = (left + width, top + height);
        let corners = [[left, top, depth], [right, top, depth], [right, bottom, depth]];
        Self { corners, fourth: [left, bottom], uvs: [ShortUv(0); 3] }.with_uv([0.0; 2], [1.0; 2])
    }

    /// From the x, y and depth of the corners that show the texture's top left, top right and bottom right.
    #[inline]
    pub const fn from_corners(corners: [[f32; 3]; 3]) -> Self {
        let [a, b, c] = corners;
        Self { corners, fourth: [a[0] + c[0] - b[0], a[1] + c[1] - b[1]], ..Self::new([0.0; 2], [0.0; 2], 1.0) }
    }

    /// Shows the part of the texture between two corners, which have the precision of a [`ShortUv`].
    #[inline]
    pub const fn with_uv(self, top_left: [f32; 2], bottom_right: [f32; 2]) -> Self {
        let top_right = [bottom_right[0], top_left[1]];
        Self { uvs: [ShortUv::new(top_left), ShortUv::new(top_right), ShortUv::new(bottom_right)], ..self }
    }
}

/// Takes sprites that share a [`Style`](crate::Style). It comes from [`Frame::sprites`](crate::Frame::sprites).
#[derive(Debug)]
pub struct Sprites<'f> {
    pub(crate) input: Writer<'f>,
    pub(crate) allowance: &'f mut Allowance,
    /// The words of its header, but for the colour.
    pub(crate) header: [u32; 5],
}

impl Sprites<'_> {
    /// Changes the colour of the sprites that follow. This is quicker than starting again with another style.
    #[inline(always)]
    pub fn set_color(&mut self, color: Color) {
        let (input, [control, depth, shading, texture, highlight]) = (&mut self.input, self.header);
        input.put(0, control);
        input.put(1, depth);
        input.put(2, shading);
        input.put(3, texture);
        input.put(4, color.0);
        input.put(5, highlight);
        input.send();
    }

    /// Draws a sprite, which counts as four vertices.
    #[inline(always)]
    pub fn sprite(&mut self, sprite: &Sprite) {
        if !self.allowance.take(1, 4) {
            return;
        }
        let input = &mut self.input;
        put_corners(Control::Last, sprite.corners, input);
        input.put(2, sprite.fourth[0]);
        input.put(3, sprite.fourth[1]);
        input.put(5, sprite.uvs[0].0);
        input.put(6, sprite.uvs[1].0);
        input.put(7, sprite.uvs[2].0);
        input.send();
    }
}

/// Sends the first half of a sprite's or a volume's record, and fills two words of the second.
#[inline(always)]
pub(crate) fn put_corners(control: Control, [a, b, c]: [[f32; 3]; 3], input: &mut Writer<'_>) {
    [a, b, c].into_iter().for_each(check_position);
    input.put(0, control as u32);
    input.put(1, a[0]);
    input.put(2, a[1]);
    input.put(3, a[2]);
    input.put(4, b[0]);
    input.put(5, b[1]);
    input.put(6, b[2]);
    input.put(7, c[0]);
    input.send();
    input.put(0, c[1]);
    input.put(1, c[2]);
}
