//! What sprite sheets and fonts share: textures, called pages, with many pictures on each.

use alloc::{string::String, vec::Vec};

use bytemuck::{Pod, Zeroable};

use crate::{Error, error::require};

/// The most bytes in a name or a path.
const MAX_NAME: u32 = 1024;

/// Where a picture is on a page, and where to draw it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    /// The texture coordinates of its top left and bottom right corners.
    pub uv: [[f32; 2]; 2],
    /// Pixels right and down from the sprite's top left corner, or from the pen at the top of the line.
    pub offset: [i16; 2],
    /// The width and height to draw, in pixels. They are 0 if nothing is visible.
    pub size: [u16; 2],
    /// The page's position in the file's list.
    pub page: u32,
}

impl Region {
    /// Whether there is nothing to draw, as for a space.
    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// Turns texture coordinates that run from 0 to 1 across this region into those of its page.
    pub fn map_uv(&self, uv: [f32; 2]) -> [f32; 2] {
        let [min, max] = self.uv;
        [min[0] + uv[0] * (max[0] - min[0]), min[1] + uv[1] * (max[1] - min[1])]
    }

    pub(crate) fn check(&self, pages: usize) -> Result<(), Error> {
        require((self.page as usize) < pages, "a picture's page does not exist")?;
        require(self.uv.as_flattened().iter().all(|value| (0.0..=1.0).contains(value)), "a picture is off its page")
    }
}

/// Consecutive items of a table, or bytes of the names.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    fn range(self) -> core::ops::Range<usize> {
        self.start as usize..self.start.saturating_add(self.len) as usize
    }

    pub fn of<T>(self, table: &[T]) -> &[T] {
        table.get(self.range()).unwrap_or_default()
    }

    pub fn name(self, names: &str) -> &str {
        names.get(self.range()).unwrap_or_default()
    }

    pub fn check<T>(self, table: &[T]) -> Result<(), Error> {
        require(table.get(self.range()).is_some(), "a record names items beyond the end of a table")
    }

    pub fn check_name(self, names: &str) -> Result<(), Error> {
        require(self.len <= MAX_NAME && names.get(self.range()).is_some(), "a name is too long or out of place")
    }

    pub fn add_name(names: &mut String, name: &str) -> Self {
        names.push_str(name);
        Self { start: (names.len() - name.len()) as u32, len: name.len() as u32 }
    }

    pub fn add<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = table.len();
        table.extend(items);
        Self { start: start as u32, len: (table.len() - start) as u32 }
    }
}

/// The tables that follow a header, each straight after the one before.
pub(crate) struct Tables<'a>(pub &'a [u8]);

impl<'a> Tables<'a> {
    pub fn next<T: Pod>(&mut self, count: u32) -> Result<&'a [T], Error> {
        let len = (count as usize).checked_mul(size_of::<T>());
        let bytes = len.and_then(|len| self.0.split_off(..len)).ok_or(Error::Truncated)?;
        bytemuck::try_cast_slice(bytes).map_err(|_| Error::Misaligned)
    }

    pub fn names(&mut self, len: u32) -> Result<&'a str, Error> {
        str::from_utf8(self.next(len)?).map_err(|_| Error::Invalid("a name is not UTF-8"))
    }
}

/// Finds an item in a table that is sorted by `key`: at once where the keys have no gaps, and else by halving.
pub(crate) fn position<T>(table: &[T], wanted: u32, key: impl Fn(&T) -> u32) -> Option<usize> {
    let guess = wanted.checked_sub(key(table.first()?))? as usize;
    if table.get(guess).is_some_and(|item| key(item) == wanted) {
        return Some(guess);
    }
    table.binary_search_by_key(&wanted, key).ok()
}
