//! Where a widget is.

use core::sync::atomic::{AtomicU32, Ordering};

use crate::gui::{Anchor, Rect};

const ROW_GAP: f32 = 8.0;

/// A component: a rectangle in the parent's control, or in the screen. Each corner is an anchor plus an offset.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Control {
    /// For the top left corner, from 0 to 1 across the parent.
    pub anchor_min: [f32; 2],
    /// For the bottom right corner.
    pub anchor_max: [f32; 2],
    /// For the top left corner.
    pub offset_min: [f32; 2],
    /// For the bottom right corner.
    pub offset_max: [f32; 2],
    /// What it turns and scales about, from 0 to 1 across itself.
    pub pivot: [f32; 2],
    /// Its clockwise turn, in radians. Its children turn with it.
    pub rotation: f32,
    /// Its scale, and its children's.
    pub scale: [f32; 2],
    /// Among siblings, higher is in front. Of equals, the later is.
    pub z_order: i32,
    /// Whether it and its children are shown.
    pub is_active: bool,
    /// Whether it keeps the focus among its children, unless another such control is in front.
    pub is_modal: bool,
    /// Whether, without a parent, it is placed in [`Rect::SAFE`] instead of the screen. A scene's controls are not.
    pub uses_safe_area: bool,
    /// Without a parent, the screen's units for each of its own.
    pub(super) zoom: f32,
    /// Orders controls without a parent.
    pub(super) age: u32,
}

impl Control {
    /// From the anchors and the offsets of its top left and bottom right corners.
    pub fn new([anchor_min, anchor_max]: [[f32; 2]; 2], [offset_min, offset_max]: [[f32; 2]; 2]) -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        Self {
            anchor_min,
            anchor_max,
            offset_min,
            offset_max,
            pivot: [0.5; 2],
            rotation: 0.0,
            scale: [1.0; 2],
            z_order: 0,
            is_active: true,
            is_modal: false,
            uses_safe_area: true,
            zoom: 1.0,
            age: MADE.fetch_add(1, Ordering::Relaxed),
        }
    }

    /// Of this size, against a corner or a side of its parent, or in its middle.
    pub fn anchored(anchor: Anchor, size: [f32; 2]) -> Self {
        let rect = Rect::default().place(anchor, size);
        let offsets = [[rect.x, rect.y], [rect.right(), rect.bottom()]];
        Self { pivot: anchor.shares(), ..Self::new([anchor.shares(); 2], offsets) }
    }

    /// All of its parent but a margin.
    pub fn filling(margin: f32) -> Self {
        Self::new([[0.0; 2], [1.0; 2]], [[margin; 2], [-margin; 2]])
    }

    /// One of the equal rows across its parent, counted from 0 at the top, with a gap of 8 round each.
    pub fn row(index: usize, height: f32) -> Self {
        let top = ROW_GAP + index as f32 * (height + ROW_GAP);
        Self::new([[0.0; 2], [1.0, 0.0]], [[ROW_GAP, top], [-ROW_GAP, top + height]])
    }

    /// The same, moved right and down.
    pub fn moved(self, right: f32, down: f32) -> Self {
        let [offset_min, offset_max] = [self.offset_min, self.offset_max].map(|[x, y]| [x + right, y + down]);
        Self { offset_min, offset_max, ..self }
    }

    /// The height of a parent that holds so many [rows](Self::row).
    pub(super) fn rows_height(count: usize, height: f32) -> f32 {
        ROW_GAP + count as f32 * (height + ROW_GAP)
    }

    pub(super) fn rect_in(&self, parent: Rect) -> Rect {
        let ([left, top], [right, bottom]) = (parent.at(self.anchor_min), parent.at(self.anchor_max));
        let (x, y) = (left + self.offset_min[0], top + self.offset_min[1]);
        Rect::new(x, y, (right + self.offset_max[0] - x).max(0.0), (bottom + self.offset_max[1] - y).max(0.0))
    }
}
