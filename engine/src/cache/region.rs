//! Parts of textures.

use core::array::from_fn;

use dc_formats::model::Grid;

use super::Handle;
use crate::asset::Texture;

/// A rectangle of texture coordinates. A negative size mirrors it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvRect {
    /// Where the picture's top left corner is.
    pub origin: [f32; 2],
    /// From there to its bottom right corner.
    pub size: [f32; 2],
}

impl UvRect {
    /// All of a texture.
    pub const FULL: Self = Self { origin: [0.0; 2], size: [1.0; 2] };

    /// From the top left and bottom right corners.
    #[inline]
    pub fn from_corners([first, last]: [[f32; 2]; 2]) -> Self {
        Self { origin: first, size: from_fn(|axis| last[axis] - first[axis]) }
    }

    /// The top left and bottom right corners.
    #[inline]
    pub fn corners(&self) -> [[f32; 2]; 2] {
        [self.origin, self.map([1.0; 2])]
    }

    /// Turns coordinates that run from 0 to 1 across the rectangle into the texture's.
    #[inline]
    pub fn map(&self, uv: [f32; 2]) -> [f32; 2] {
        from_fn(|axis| self.origin[axis] + uv[axis] * self.size[axis])
    }

    /// Takes this as a part of `outer`, and gives it in the coordinates that `outer` is in.
    #[inline]
    #[must_use]
    pub fn within(&self, outer: Self) -> Self {
        Self { origin: outer.map(self.origin), size: from_fn(|axis| self.size[axis] * outer.size[axis]) }
    }

    /// [Maps](Self::map) all of a batch's coordinates at once.
    #[inline]
    pub fn grid(&self, grid: Grid<2>) -> Grid<2> {
        Grid { origin: self.map(grid.origin), step: from_fn(|axis| grid.step[axis] * self.size[axis]) }
    }
}

/// A picture: all of a texture, or a part of an atlas.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    texture: Handle<Texture>,
    /// Of the picture that the texture holds, whatever its padding.
    part: UvRect,
}

impl Region {
    /// The texture that it is on.
    #[inline]
    pub fn texture(&self) -> &Handle<Texture> {
        &self.texture
    }

    /// Where it is on the texture, once that has been filled.
    #[inline]
    pub fn uv(&self) -> UvRect {
        self.texture.info().map_or(self.part, |info| self.part.within(info.uv))
    }

    /// Its width and height in the artist's pixels, which are zero until the texture has been filled.
    pub fn size(&self) -> [f32; 2] {
        let whole = self.texture.info().map_or([0; 2], |info| info.size);
        from_fn(|axis| whole[axis] as f32 * self.part.size[axis].abs())
    }

    /// A part of it, in coordinates that run from 0 to 1 across it.
    #[must_use]
    pub fn part(&self, part: UvRect) -> Self {
        Self { texture: self.texture.clone(), part: part.within(self.part) }
    }

    /// One cell of a grid, counted in reading order. The count starts again after the last.
    #[must_use]
    pub fn cell(&self, columns: u32, rows: u32, index: u32) -> Self {
        let (columns, rows) = (columns.max(1), rows.max(1));
        let size = [1.0 / columns as f32, 1.0 / rows as f32];
        let origin = [(index % columns) as f32 * size[0], (index / columns % rows) as f32 * size[1]];
        self.part(UvRect { origin, size })
    }
}

impl Handle<Texture> {
    /// All of its picture.
    pub fn region(&self) -> Region {
        self.clone().into()
    }
}

impl From<Handle<Texture>> for Region {
    fn from(texture: Handle<Texture>) -> Self {
        Self { texture, part: UvRect::FULL }
    }
}

impl From<&Handle<Texture>> for Region {
    fn from(texture: &Handle<Texture>) -> Self {
        texture.region()
    }
}

impl From<&Self> for Region {
    fn from(region: &Self) -> Self {
        region.clone()
    }
}
