//! Takes out of strips the triangles that need clipping, and keeps the rest as strips.

use alloc::vec::Vec;

use dc_formats::model::Batch;

use super::clip::Limits;
use super::loops::Record;

/// What a vertex has of the two bits below, or zero if the hardware can take it as it is.
type Codes = [u8; Batch::MAX_VERTICES];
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

/// The strips of a batch that has been split.
pub(super) struct Pieces {
    /// The stretches that need no clipping.
    pub kept: Vec<u8>,
    /// The other triangles that may show.
    pub cut: Vec<[u8; 3]>,
}

impl Default for Pieces {
    fn default() -> Self {
        Self { kept: Vec::with_capacity(2048), cut: Vec::with_capacity(512) }
    }
}

impl Pieces {
    /// They are filled only if the verdict is to split.
    #[inline(never)]
    pub fn find(&mut self, strips: &[u8], records: &[Record], limits: &Limits) -> Verdict {
        let mut codes = [0; _];
        let verdict = classify(records, limits, &mut codes);
        if verdict == Verdict::Split {
            split(strips, &codes, &mut self.kept, &mut self.cut);
        }
        verdict
    }
}

/// Gives each record its code.
fn classify(records: &[Record], limits: &Limits, codes: &mut Codes) -> Verdict {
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

/// Every triangle goes on facing the way that it did.
fn split(mut strips: &[u8], codes: &Codes, kept: &mut Vec<u8>, cut: &mut Vec<[u8; 3]>) {
    kept.clear();
    cut.clear();
    // Most strips are left as they are, and those are copied many at a time.
    let mut uncopied = strips;
    while let Some(strip) = next(&mut strips) {
        if strip.iter().all(|&index| codes[usize::from(index)] == 0) {
            continue;
        }
        let untouched = &uncopied[..uncopied.len() - strips.len() - strip.len() - 1];
        if !untouched.is_empty() {
            kept.extend_from_slice(untouched);
        }
        uncopied = strips;

        // The codes of the latest three vertices, two bits each.
        let (mut start, mut latest) = (0, 0);
        for (place, &index) in strip.iter().enumerate() {
            latest = (latest << 2 | u32::from(codes[usize::from(index)])) & 0b11_11_11;
            if latest != 0 && place >= 2 {
                if place - start >= 3 {
                    keep(&strip[start..place], start, kept);
                }
                start = place - 1;
                if latest != u32::from(BEHIND) * 0b01_01_01 {
                    cut.push([strip[place - 2 + place % 2], strip[place - 1 - place % 2], index]);
                }
            }
        }
        if strip.len() - start >= 3 {
            keep(&strip[start..], start, kept);
        }
    }
    kept.extend_from_slice(uncopied);
}

/// A stretch from an odd place would face backwards, so its first vertex is sent twice.
#[inline(always)]
fn keep(stretch: &[u8], start: usize, kept: &mut Vec<u8>) {
    kept.push((stretch.len() + start % 2) as u8);
    if start % 2 == 1 {
        kept.push(stretch[0]);
    }
    kept.extend_from_slice(stretch);
}
