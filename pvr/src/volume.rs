//! Modifier volumes: closed shapes that are not drawn, but change the polygons that lie in them.

use dc_hal::store_queue::Writer;

use crate::batch::Control;
use crate::header::{POLYGON, Place};
use crate::sprite::put_corners;

const LAST_IN_VOLUME: u32 = 1 << 6;

/// Which pixels a volume changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affects {
    /// Those inside it, like a shadow.
    Inside = 1,
    /// Those outside it, like the dark round a spotlight; but only in the tiles that its bounding box touches.
    Outside = 2,
}

/// The last triangle has a header of its own, which says that the volume is complete and what to do with it.
#[inline(always)]
pub(crate) fn send<T>(
    place: Place,
    affects: Affects,
    items: &[T],
    mut triangle: impl FnMut(&T) -> [[f32; 3]; 3],
    input: &mut Writer<'_>,
) {
    for (index, item) in items.iter().enumerate() {
        if index == items.len() - 1 {
            input.send_words([POLYGON | place.bits() | LAST_IN_VOLUME, (affects as u32) << 29, 0, 0, 0, 0, 0, 0]);
        } else if index == 0 {
            place.send_blank(input);
        }
        put_corners(Control::Last, triangle(item), input);
        input.send();
    }
}
