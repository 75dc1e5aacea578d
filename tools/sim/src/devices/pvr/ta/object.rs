//! Which tiles an object is listed in. The hardware goes by bounding boxes alone.

use std::ops::Range;

use super::bins::Bins;
use super::format::Stored;
use crate::devices::bus::{Signals, bit};
use crate::devices::pvr::control::TILE;
use crate::devices::pvr::memory::VideoMemory;

/// A rectangle of tiles, both corners included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tiles {
    pub first: [i32; 2],
    pub last: [i32; 2],
}

impl Tiles {
    pub const NONE: Tiles = Tiles { first: [i32::MAX; 2], last: [i32::MIN; 2] };

    /// The tile that holds a position. NaNs count as infinities.
    fn at(position: [u32; 2]) -> Tiles {
        let tile = position.map(|word| match f32::from_bits(word) {
            value if value.is_nan() && !bit(word, 31) => i32::MAX,
            value if value >= 0.0 => (value / TILE as f32) as i32,
            _ => -1,
        });
        Tiles { first: tile, last: tile }
    }

    pub fn around(vertices: &[Stored]) -> Tiles {
        vertices.iter().map(|vertex| Tiles::at([vertex[0], vertex[1]])).fold(Tiles::NONE, Tiles::union)
    }

    pub fn union(self, other: Tiles) -> Tiles {
        Tiles {
            first: [0, 1].map(|i| self.first[i].min(other.first[i])),
            last: [0, 1].map(|i| self.last[i].max(other.last[i])),
        }
    }

    pub fn intersection(self, other: Tiles) -> Tiles {
        Tiles {
            first: [0, 1].map(|i| self.first[i].max(other.first[i])),
            last: [0, 1].map(|i| self.last[i].min(other.last[i])),
        }
    }

    fn contains(self, [x, y]: [i32; 2]) -> bool {
        (self.first[0]..=self.last[0]).contains(&x) && (self.first[1]..=self.last[1]).contains(&y)
    }

    pub fn iter(self) -> impl Iterator<Item = [i32; 2]> {
        (self.first[1]..=self.last[1]).flat_map(move |y| (self.first[0]..=self.last[0]).map(move |x| [x, y]))
    }
}

/// Which side of the program's tile clip is kept.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ClipMode {
    Off,
    /// Objects are stored as for `Inside`, and listed nowhere.
    Reserved,
    Inside,
    Outside,
}

#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub bounds: Tiles,
    pub clip: Tiles,
    pub mode: ClipMode,
}

impl Reach {
    pub fn tiles(self) -> impl Iterator<Item = [i32; 2]> {
        self.bounds.iter().filter(move |&tile| match self.mode {
            ClipMode::Off => true,
            ClipMode::Reserved => false,
            ClipMode::Inside => self.clip.contains(tile),
            ClipMode::Outside => !self.clip.contains(tile),
        })
    }

    pub fn is_out_of_sight(self) -> bool {
        let mode = if self.mode == ClipMode::Reserved { ClipMode::Inside } else { self.mode };
        Reach { mode, ..self }.tiles().next().is_none()
    }
}

pub(super) enum Form {
    /// A lone triangle or a sprite: the kind of its entry, and its place in parameter memory.
    Array(u32, Range<u32>),
    /// The bounds of each triangle.
    Strip([Tiles; 6]),
}

pub(super) struct Object {
    /// The part of its entry that is the same in every tile.
    pub pointer: u32,
    pub form: Form,
    pub reach: Reach,
}

impl Object {
    pub fn enter(&self, bins: &mut Bins, memory: &mut VideoMemory, signals: &mut Signals) {
        for tile in self.reach.tiles() {
            match &self.form {
                Form::Array(kind, extent) => bins.append(tile, kind | self.pointer, Some(extent), memory, signals),
                Form::Strip(triangles) => {
                    let mask = triangles.iter().fold(0, |mask, bounds| mask << 1 | u32::from(bounds.contains(tile)));
                    bins.append(tile, mask << 25 | self.pointer, None, memory, signals);
                }
            }
        }
    }
}
