//! Takes out of strips the triangles that need clipping, and keeps the rest as strips.

use alloc::vec::Vec;

use dc_formats::model::Batch;

use super::clip::Limits;
use super::loops::Record;

/// What a vertex has of the two bits below, or zero if the hardware can take it as it is.
pub(super) type Codes = [u8; Batch::MAX_VERTICES];
/// It is nearer than the near plane, or behind the camera.
const BEHIND: u8 = 1;
/// It is too far off the screen or away.
const HUGE: u8 = 2;

/// Takes the first strip off [`Batch::strip_bytes`].
#[inline(always)]
pub(super) fn next<'a>(strips: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = *strips.split_off_first()?;
    strips.split_off(..usize::from(len))
}

/// What has to be done with a batch that may reach past the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Send,
    Split,
    Drop,
}

/// Gives each record its code.
#[inline(never)]
pub(super) fn classify(records: &[Record], limits: &Limits, codes: &mut Codes) -> Verdict {
    let (mut any, mut all) = (0, BEHIND);
    for (record, code) in records.iter().zip(codes) {
        *code = if limits.hold(&record.position) {
            0
        } else if limits.is_behind(record.position[2]) {
            BEHIND
        } else {
            HUGE
        };
        (any, all) = (any | *code, all & *code);
    }
    match (any, all) {
        (0, _) => Verdict::Send,
        (_, 0) => Verdict::Split,
        _ => Verdict::Drop,
    }
}

/// Fills `kept` with the stretches of the strips that need no clipping, and `cut` with the other triangles that may
/// show. All face the way that they did.
#[inline(never)]
pub(super) fn split(mut strips: &[u8], codes: &Codes, kept: &mut Vec<u8>, cut: &mut Vec<[u8; 3]>) {
    kept.clear();
    cut.clear();
    let code = |index: u8| codes[usize::from(index)];
    while let Some(strip) = next(&mut strips) {
        let (any, all) = strip.iter().fold((0, BEHIND), |(any, all), &index| (any | code(index), all & code(index)));
        if any == 0 {
            keep(strip, 0, kept);
        } else if all == 0 {
            let mut start = 0;
            for (place, &[a, b, c]) in strip.array_windows().enumerate() {
                if code(a) | code(b) | code(c) != 0 {
                    keep(&strip[start..place + 2], start, kept);
                    start = place + 1;
                    if code(a) & code(b) & code(c) != BEHIND {
                        cut.push(if place % 2 == 0 { [a, b, c] } else { [b, a, c] });
                    }
                }
            }
            keep(&strip[start..], start, kept);
        }
    }
}

/// A stretch from an odd place would face backwards, so its first vertex is sent twice.
#[inline(always)]
fn keep(stretch: &[u8], start: usize, kept: &mut Vec<u8>) {
    if stretch.len() >= 3 {
        kept.push((stretch.len() + start % 2) as u8);
        if start % 2 == 1 {
            kept.push(stretch[0]);
        }
        // These are too short for `memcpy` to pay.
        kept.extend(stretch.iter().copied());
    }
}
