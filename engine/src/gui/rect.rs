//! Places on the screen, which is 640 by 480 at every resolution. Y runs down.

/// One of nine places in a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The top left corner.
    TopLeft,
    /// The middle of the top.
    Top,
    /// The top right corner.
    TopRight,
    /// The middle of the left side.
    Left,
    /// The middle.
    Center,
    /// The middle of the right side.
    Right,
    /// The bottom left corner.
    BottomLeft,
    /// The middle of the bottom.
    Bottom,
    /// The bottom right corner.
    BottomRight,
}

impl Anchor {
    /// How far across and down it is, from 0 to 1.
    pub const fn shares(self) -> [f32; 2] {
        [(self as u8 % 3) as f32 * 0.5, (self as u8 / 3) as f32 * 0.5]
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// Its left side.
    pub x: f32,
    /// Its top.
    pub y: f32,
    /// Its width.
    pub width: f32,
    /// Its height.
    pub height: f32,
}

impl Rect {
    /// The whole picture. A television hides its edges.
    pub const SCREEN: Self = Self::new(0.0, 0.0, 640.0, 480.0);
    /// The middle nine tenths, which a television shows. Keep text in here.
    pub const SAFE: Self = Self::new(32.0, 24.0, 576.0, 432.0);

    /// From its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// Its right side.
    pub const fn right(self) -> f32 {
        self.x + self.width
    }

    /// Its bottom.
    pub const fn bottom(self) -> f32 {
        self.y + self.height
    }

    /// Where an anchor is.
    pub const fn point(self, anchor: Anchor) -> [f32; 2] {
        self.at(anchor.shares())
    }

    /// A rectangle of this size, set against a corner or a side of this one, or in its middle.
    #[must_use]
    pub const fn place(self, anchor: Anchor, [width, height]: [f32; 2]) -> Self {
        let [across, down] = anchor.shares();
        Self::new(self.x + (self.width - width) * across, self.y + (self.height - height) * down, width, height)
    }

    /// The same less a margin all round, down to nothing. A negative margin makes it larger.
    #[must_use]
    pub const fn inset(self, margin: f32) -> Self {
        self.place(Anchor::Center, [(self.width - 2.0 * margin).max(0.0), (self.height - 2.0 * margin).max(0.0)])
    }

    /// The same, moved right and down.
    #[must_use]
    pub const fn moved(self, right: f32, down: f32) -> Self {
        Self::new(self.x + right, self.y + down, self.width, self.height)
    }

    pub(super) const fn at(self, [across, down]: [f32; 2]) -> [f32; 2] {
        [self.x + self.width * across, self.y + self.height * down]
    }
}
