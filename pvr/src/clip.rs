//! Clipping by whole tiles, which the accelerator does for nothing.

const USER_TILE_CLIP: u32 = 1 << 29;
/// The greatest column and row that a record can name.
const LAST_TILE: [u32; 2] = [63, 15];

/// A rectangle of 32×32-pixel tiles. Each corner is a column and a row, and both are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles {
    /// The top left tile.
    pub first: [u32; 2],
    /// The bottom right tile.
    pub last: [u32; 2],
}

/// Where polygons may appear, from [`Frame::set_clip`](crate::Frame::set_clip) on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clip {
    /// Anywhere.
    None,
    /// Only in these tiles.
    Inside(Tiles),
    /// Only in the others.
    Outside(Tiles),
}

impl Clip {
    /// The mode for headers, and the record that sets the rectangle.
    pub(crate) fn encode(self) -> (u32, Option<[u32; 8]>) {
        let (mode, tiles) = match self {
            Self::None => return (0, None),
            Self::Inside(tiles) => (2, tiles),
            Self::Outside(tiles) => (3, tiles),
        };
        let [[left, top], [right, bottom]] =
            [tiles.first, tiles.last].map(|[column, row]| [column.min(LAST_TILE[0]), row.min(LAST_TILE[1])]);
        (mode, Some([USER_TILE_CLIP, 0, 0, 0, left, top, right, bottom]))
    }
}
