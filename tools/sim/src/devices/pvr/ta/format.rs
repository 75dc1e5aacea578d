//! What a header says of the vertices after it, and how those become the words of parameter memory.

use super::object::ClipMode;
use crate::devices::bus::{bit, bits};
use crate::devices::pvr::control::Isp;

/// A whole record. Short ones fill the first half.
pub(super) type Record = [u32; 16];

/// A vertex as it is stored: its position, then up to four words for each of two volumes.
pub(super) type Stored = [u32; 11];

/// The first word of every record.
#[derive(Clone, Copy)]
pub(super) struct Command(pub u32);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    EndOfList,
    TileClip,
    ObjectListSet,
    Header,
    SpriteHeader,
    Vertex,
    Reserved,
}

#[derive(Clone, Copy, PartialEq)]
enum Colours {
    Packed,
    Floats,
    /// Intensities of the face colours that this header brings.
    Intensity,
    /// Intensities of the face colours of an earlier header.
    SameIntensity,
}

impl Command {
    pub fn kind(self) -> Kind {
        use Kind::*;
        [EndOfList, TileClip, ObjectListSet, Reserved, Header, SpriteHeader, Reserved, Vertex]
            [bits(self.0, 31, 29) as usize]
    }

    pub fn ends_strip(self) -> bool {
        bit(self.0, 28)
    }

    pub fn list_number(self) -> usize {
        bits(self.0, 26, 24) as usize
    }

    /// The most vertices in one stored strip, if this header changes that.
    pub fn strip_vertices(self) -> Option<usize> {
        bit(self.0, 23).then(|| [3, 4, 6, 8][bits(self.0, 19, 18) as usize])
    }

    pub fn clip_mode(self) -> ClipMode {
        [ClipMode::Off, ClipMode::Reserved, ClipMode::Inside, ClipMode::Outside][bits(self.0, 17, 16) as usize]
    }

    pub fn shadowed(self) -> bool {
        bit(self.0, 7)
    }

    pub fn two_volumes(self) -> bool {
        self.shadowed() && bit(self.0, 6)
    }

    /// For a modifier volume.
    pub fn ends_volume(self) -> bool {
        bit(self.0, 6)
    }

    fn colours(self) -> Colours {
        match bits(self.0, 5, 4) {
            0 => Colours::Packed,
            // There is no room for two volumes' floats.
            1 if !self.two_volumes() => Colours::Floats,
            2 => Colours::Intensity,
            _ => Colours::SameIntensity,
        }
    }

    /// The polygon's first control word, in which the TA overrides some bits with this word's.
    pub fn isp(self, given: u32) -> Isp {
        let flags = if bit(self.0, 3) { self.0 & 0xF } else { self.0 & 0xB };
        Isp(given & 0xFC1F_FFFF | flags << 22)
    }

    /// The words of a polygon header at which its face colours begin.
    pub fn face_colours(self) -> &'static [usize] {
        match self.colours() {
            Colours::Intensity if self.two_volumes() || self.isp(0).has_offset() => &[8, 12],
            Colours::Intensity => &[4],
            _ => &[],
        }
    }
}

/// Packs four floats, alpha first. NaNs count as infinities.
pub(super) fn pack_floats(words: &[u32]) -> u32 {
    words[..4].iter().fold(0, |packed, &word| packed << 8 | in_256ths(word).saturating_sub(1))
}

fn in_256ths(word: u32) -> u32 {
    if bit(word, 31) { 0 } else { (f32::from_bits(word).min(1.0) * 256.0) as u32 }
}

/// Where one stored word comes from.
#[derive(Clone, Copy)]
enum Source {
    Word(usize),
    Floats(usize),
    Intensity { word: usize, face: usize },
}

/// One of the fifteen kinds of polygon vertex.
pub(super) struct VertexFormat {
    sources: Vec<Source>,
    /// A bit for each word of the record that matters.
    pub used: u16,
}

impl VertexFormat {
    pub fn of(header: Command) -> VertexFormat {
        let isp = header.isp(0);
        let mut sources = vec![Source::Word(1), Source::Word(2), Source::Word(3)];
        for volume in 0..=usize::from(header.two_volumes()) {
            let group = 4 + 4 * volume;
            if isp.textured() {
                sources.extend((group..=group + usize::from(!isp.short_uv())).map(Source::Word));
            }
            for colour in 0..=usize::from(isp.has_offset()) {
                let word = if header.two_volumes() && !isp.textured() { 4 + volume } else { group + 2 + colour };
                sources.push(match header.colours() {
                    Colours::Packed => Source::Word(word),
                    Colours::Floats => Source::Floats(if isp.textured() { 8 + 4 * colour } else { 4 }),
                    _ => Source::Intensity { word, face: if header.two_volumes() { volume } else { colour } },
                });
            }
        }
        let used = sources.iter().fold(0, |used, source| match *source {
            Source::Word(word) | Source::Intensity { word, .. } => used | 1 << word,
            Source::Floats(word) => used | 0xF << word,
        });
        VertexFormat { sources, used }
    }

    pub fn convert(&self, record: &Record, faces: &[u32; 2]) -> Stored {
        let mut stored = Stored::default();
        for (slot, source) in stored.iter_mut().zip(&self.sources) {
            *slot = match *source {
                Source::Word(word) => record[word],
                Source::Floats(word) => pack_floats(&record[word..]),
                Source::Intensity { word, face } => {
                    let ([alpha, red, green, blue], scale) = (faces[face].to_be_bytes(), in_256ths(record[word]));
                    let [red, green, blue] = [red, green, blue].map(|channel| (u32::from(channel) * scale / 256) as u8);
                    u32::from_be_bytes([alpha, red, green, blue])
                }
            };
        }
        stored
    }
}

/// The three corners of a modifier triangle, or the first three of a sprite.
pub(super) fn corners(record: &Record) -> [Stored; 3] {
    [1, 4, 7].map(|first| std::array::from_fn(|index| if index < 3 { record[first + index] } else { 0 }))
}

/// A sprite's four corners. Its colours go with the third, and the fourth has only a position.
pub(super) fn sprite_corners(record: &Record, isp: Isp, colours: [u32; 2]) -> [Stored; 4] {
    let [mut a, mut b, mut c] = corners(record);
    let mut d = Stored::default();
    d[..2].copy_from_slice(&record[10..12]);
    if isp.textured() {
        [a[3], b[3], c[3], c[4], c[5]] = [record[13], record[14], record[15], colours[0], colours[1]];
    } else {
        c[3] = colours[0];
    }
    [a, b, c, d]
}
