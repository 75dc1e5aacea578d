//! Which parts of video memory one render uses, and for what.

use std::fmt;
use std::ops::Range;

use super::vram::SIZE;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    RegionArray,
    ObjectLists,
    Parameters,
    Background,
    Framebuffer,
    /// A texture, with its offset in the 64-bit view.
    Texture(u32),
}

impl Purpose {
    pub fn is_texture(self) -> bool {
        matches!(self, Purpose::Texture(_))
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Purpose::RegionArray => f.write_str("the region array"),
            Purpose::ObjectLists => f.write_str("the object lists"),
            Purpose::Parameters => f.write_str("the polygon parameters"),
            Purpose::Background => f.write_str("the background"),
            Purpose::Framebuffer => f.write_str("the framebuffer"),
            Purpose::Texture(offset) => write!(f, "the texture at {:#010x}", 0x0400_0000 + offset),
        }
    }
}

/// Gaps up to the size of an object pointer block count as used, which keeps the spans few.
const SLACK: u32 = 128;

#[derive(Clone, Default)]
pub(super) struct Footprint {
    spans: Vec<(Purpose, Range<u32>)>,
}

pub(super) fn overlaps(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

impl Footprint {
    pub fn add(&mut self, purpose: Purpose, span: Range<u32>) {
        let start = span.start % SIZE;
        let end = start + span.end.saturating_sub(span.start).min(SIZE);
        self.spans.push((purpose, start..end.min(SIZE)));
        if end > SIZE {
            self.spans.push((purpose, 0..end - SIZE));
        }
    }

    /// Joins neighbours, and puts the spans in order of address.
    pub fn tidy(&mut self) {
        self.spans.retain(|(_, span)| !span.is_empty());
        self.spans.sort_unstable_by_key(|(purpose, span)| (*purpose, span.start));
        self.spans.dedup_by(|(purpose, span), (last_purpose, last)| {
            let joins = purpose == last_purpose && span.start <= last.end + SLACK;
            if joins {
                last.end = last.end.max(span.end);
            }
            joins
        });
        self.spans.sort_by_key(|(_, span)| span.start);
    }

    pub fn spans(&self) -> &[(Purpose, Range<u32>)] {
        &self.spans
    }

    /// The purposes that `range` serves.
    pub fn within(&self, range: &Range<u32>) -> impl Iterator<Item = Purpose> {
        self.spans.iter().filter(|(_, span)| overlaps(span, range)).map(|&(purpose, _)| purpose)
    }

    /// Two purposes that share memory, and where. Textures may share with each other, as they are only read.
    pub fn collision(&self) -> Option<(Purpose, Purpose, u32)> {
        self.spans.iter().enumerate().find_map(|(index, (first, span))| {
            let mut overlapping = self.spans[index + 1..].iter().take_while(|(_, other)| other.start < span.end);
            let (second, other) = overlapping.find(|(second, _)| !(first.is_texture() && second.is_texture()))?;
            Some((*first, *second, other.start))
        })
    }
}
