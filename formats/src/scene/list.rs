//! Lists that stay in the file until they are walked.

use alloc::vec::Vec;
use core::fmt;

use super::codec::{Field, Reader};
use crate::{Error, error::require};

/// Bounds the stack that a damaged file can make the check use.
const MAX_DEPTH: u32 = 32;

/// Items in a file, each decoded when it is reached; or a slice of them, to be written to one.
#[derive(Clone, Copy)]
pub struct List<'a, T>(Items<'a, T>);

#[derive(Clone, Copy)]
enum Items<'a, T> {
    Slice(&'a [T]),
    Encoded { count: usize, bytes: &'a [u8] },
}

/// Walks a [`List`]. It can be kept, so as to spread the making of a scene over several frames.
#[derive(Clone)]
pub struct Iter<'a, T>(Items<'a, T>);

impl<'a, T: Field<'a>> List<'a, T> {
    /// The items, in order.
    pub fn iter(&self) -> Iter<'a, T> {
        Iter(self.0)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a, T: Field<'a>> Iterator for Iter<'a, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match &mut self.0 {
            Items::Slice(items) => items.split_off_first().copied(),
            Items::Encoded { count, bytes } => {
                *count = count.checked_sub(1)?;
                let mut reader = Reader { bytes, depth: None };
                let item = T::read(&mut reader).expect("parse checked every item");
                *bytes = reader.bytes;
                Some(item)
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = match self.0 {
            Items::Slice(items) => items.len(),
            Items::Encoded { count, .. } => count,
        };
        (count, Some(count))
    }
}

impl<'a, T: Field<'a>> ExactSizeIterator for Iter<'a, T> {}

impl<'a, T: Field<'a>> IntoIterator for List<'a, T> {
    type Item = T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T: Field<'a>> Field<'a> for List<'a, T> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let [count, size] = <[u32; 2]>::read(reader)?.map(|number| number as usize);
        let bytes = reader.take(size)?;
        if let Some(depth) = reader.depth {
            require(depth < MAX_DEPTH, "lists are nested too deeply")?;
            let mut items = Reader { bytes, depth: Some(depth + 1) };
            (0..count).try_for_each(|_| T::read(&mut items).map(drop))?;
            require(items.bytes.is_empty(), "a list is larger than its items")?;
        }
        Ok(Self(Items::Encoded { count, bytes }))
    }

    fn write(&self, out: &mut Vec<u8>) {
        [self.len() as u32, 0].write(out);
        let start = out.len();
        self.iter().for_each(|item| item.write(out));
        let size = (out.len() - start) as u32;
        out[start - size_of::<u32>()..start].copy_from_slice(&size.to_le_bytes());
    }
}

impl<'a, T> From<&'a [T]> for List<'a, T> {
    fn from(items: &'a [T]) -> Self {
        Self(Items::Slice(items))
    }
}

impl<T> Default for List<'_, T> {
    fn default() -> Self {
        Self(Items::Slice(&[]))
    }
}

impl<'a, T: Field<'a> + PartialEq> PartialEq for List<'a, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<'a, T: Field<'a> + fmt::Debug> fmt::Debug for List<'a, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl<'a, T: Field<'a> + fmt::Debug> fmt::Debug for Iter<'a, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        List(self.0).fmt(f)
    }
}
