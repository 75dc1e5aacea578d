//! The light gun's side of the video chip: the beam's position, latched when the gun sees it pass.

use crate::devices::bus::{Signals, bit, bits};
use crate::devices::pvr::Pvr;

/// Where the program reads the latch.
pub(in crate::devices) const TRIGGER_POSITION: u32 = 0x005F_80C4;
const VBLANK_LINES: u32 = 0x005F_80CC;
const SYNC_CONTROL: u32 = 0x005F_80D0;
const SYNC_TOTALS: u32 = 0x005F_80D8;

/// The horizontal counter when a gun reports the picture's left edge. This is Flycast's figure.
const LEFT_EDGE: u32 = 286;

/// The latch after a gun has seen `pixel`. A hand shakes, so it is never what it was `before`.
pub(super) fn latch([x, y]: [u16; 2], before: u32, pvr: &mut Pvr, signals: &mut Signals) -> u32 {
    let top = bits(pvr.read(VBLANK_LINES, signals), 25, 16);
    let line = top + (u32::from(y) >> u32::from(bit(pvr.read(SYNC_CONTROL, signals), 4)));
    let column = (LEFT_EDGE + u32::from(x)) % (bits(pvr.read(SYNC_TOTALS, signals), 9, 0) + 1);
    let position = line << 16 | column;
    position ^ u32::from(position == before)
}
