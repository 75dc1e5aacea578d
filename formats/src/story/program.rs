//! A story's file.

use alloc::string::String;
use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh32::xxh32;

use super::{Code, MAX_OPERAND, Op, Operator};
use crate::Error;
use crate::error::require;
use crate::signature::Signature;

const SIGNATURE: Signature = Signature::new(*b"DCST", 1);

/// Stands for an index or an address that is absent.
pub const NONE: u32 = u32::MAX;

/// What stands for a name in a saved state.
pub fn key(name: &str) -> u32 {
    xxh32(name.as_bytes(), 0)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    signature: Signature,
    fingerprint: u32,
    setup: u32,
    lengths: [u32; 10],
}

/// Counts the visits to a knot, a choice, a sequence or the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Counter {
    /// The [`key`] of its path.
    pub key: u32,
    /// 1 if the story may ask for the turn of the latest visit, and else 0.
    pub keeps_turn: u32,
}

/// Somewhere that a variable can divert to, or that the game can start at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    /// The [`key`] of its path.
    pub key: u32,
    /// The string of a knot's or a stitch's path, or [`NONE`].
    pub name: u32,
    /// Where a divert through a variable goes.
    pub address: u32,
    /// Where the game starts it, or [`NONE`].
    pub entry: u32,
    /// How many arguments it takes there.
    pub parameters: u32,
    /// Its counter, or [`NONE`].
    pub counter: u32,
}

/// An item of a `LIST`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Item {
    /// The string of its own name.
    pub name: u32,
    /// Its list.
    pub list: u32,
    /// Its number.
    pub value: i32,
}

/// A function that the game provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct External {
    /// The string of its name.
    pub name: u32,
    /// How many arguments it takes.
    pub parameters: u32,
    /// The address of the ink function that stands in for it, or [`NONE`].
    pub fallback: u32,
}

/// A compiled story. It begins at address 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// Tells this story from any other, and from itself after an edit. [`to_bytes`](Self::to_bytes) works it out.
    #[doc(hidden)]
    pub fingerprint: u32,
    /// The address of the code that gives the globals their first values.
    #[doc(hidden)]
    pub setup: u32,
    /// The instructions.
    #[doc(hidden)]
    pub ops: Vec<Op>,
    /// The bits of the integers and floats that they push.
    #[doc(hidden)]
    pub numbers: Vec<u32>,
    /// The string of each global variable's name.
    #[doc(hidden)]
    pub globals: Vec<u32>,
    /// The counters.
    #[doc(hidden)]
    pub counters: Vec<Counter>,
    /// The places.
    #[doc(hidden)]
    pub places: Vec<Place>,
    /// The string of each list's name.
    #[doc(hidden)]
    pub lists: Vec<u32>,
    /// The lists' items, in order of value and then of their lists' names.
    #[doc(hidden)]
    pub items: Vec<Item>,
    /// The game's functions.
    #[doc(hidden)]
    pub externals: Vec<External>,
    /// Where each string ends in `text`. The next begins there.
    #[doc(hidden)]
    pub string_ends: Vec<u32>,
    /// All the strings.
    #[doc(hidden)]
    pub text: String,
}

impl Program {
    /// Checks a file, and copies it.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let header: Header = SIGNATURE.read_header("story", file)?;
        let mut rest = &file[size_of::<Header>()..];
        let [ops, numbers, globals, counters, places, lists, items, externals, strings, text] = header.lengths;
        let program = Self {
            fingerprint: header.fingerprint,
            setup: header.setup,
            ops: take(&mut rest, ops)?,
            numbers: take(&mut rest, numbers)?,
            globals: take(&mut rest, globals)?,
            counters: take(&mut rest, counters)?,
            places: take(&mut rest, places)?,
            lists: take(&mut rest, lists)?,
            items: take(&mut rest, items)?,
            externals: take(&mut rest, externals)?,
            string_ends: take(&mut rest, strings)?,
            text: String::from_utf8(take(&mut rest, text)?).map_err(|_| Error::Invalid("a story's text is UTF-8"))?,
        };
        program.check().map(|()| program)
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        fn table<T: Pod>(rows: &[T]) -> (u32, &[u8]) {
            (rows.len() as u32, bytemuck::cast_slice(rows))
        }
        let tables = [
            table(&self.ops),
            table(&self.numbers),
            table(&self.globals),
            table(&self.counters),
            table(&self.places),
            table(&self.lists),
            table(&self.items),
            table(&self.externals),
            table(&self.string_ends),
            table(self.text.as_bytes()),
        ];
        let body = tables.map(|table| table.1).concat();
        let (fingerprint, lengths) = (xxh32(&body, 0), tables.map(|table| table.0));
        [bytemuck::bytes_of(&Header { signature: SIGNATURE, fingerprint, setup: self.setup, lengths }), &body].concat()
    }

    /// One of the strings.
    ///
    /// # Panics
    ///
    /// If there is none of that number.
    #[doc(hidden)]
    pub fn string(&self, index: u32) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.string_ends[before as usize]);
        &self.text[start as usize..self.string_ends[index as usize] as usize]
    }

    /// The knots and stitches that a game can start at, as `knot` and `knot.stitch`.
    pub fn knots(&self) -> impl Iterator<Item = &str> {
        self.entries().map(|(name, _)| name)
    }

    /// The name of each `EXTERNAL` function, and how many arguments it takes. A [`Runner`](super::Runner) counts them in
    /// this order.
    pub fn externals(&self) -> impl ExactSizeIterator<Item = (&str, usize)> {
        self.externals.iter().map(|external| (self.string(external.name), external.parameters as usize))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Place)> {
        let knots = self.places.iter().filter(|place| place.name != NONE && place.entry != NONE);
        knots.map(|place| (self.string(place.name), place))
    }

    /// The names of the global variables.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.globals.iter().map(|&name| self.string(name))
    }

    /// The index of a place that has a name.
    pub(super) fn place(&self, name: &str) -> Option<usize> {
        self.places.iter().position(|place| place.name != NONE && self.string(place.name) == name)
    }

    /// Whether every index and address leads somewhere.
    pub(super) fn check(&self) -> Result<(), Error> {
        let below = |index: u32, len: usize| (index as usize) < len;
        let is_string = |index: u32| below(index, self.string_ends.len());
        let is_address = |address: u32| below(address, self.ops.len());
        require(
            self.string_ends.is_sorted()
                && self.string_ends.iter().all(|&end| self.text.is_char_boundary(end as usize)),
            "a story's strings lie in order in its text",
        )?;
        let is_sound = |op: &Op| {
            let operand = op.operand();
            op.code().is_some_and(|code| match code {
                Code::Text | Code::String => is_string(operand),
                Code::Int | Code::Float => below(operand, self.numbers.len()),
                Code::Target => below(operand, self.places.len()),
                Code::Item => below(operand, self.items.len()),
                Code::Empty => operand == MAX_OPERAND || below(operand, self.lists.len()),
                Code::Apply => below(operand, Operator::ALL.len()),
                Code::Global | Code::SetGlobal | Code::GlobalReference => below(operand, self.globals.len()),
                Code::Jump | Code::JumpUnless | Code::Function | Code::Tunnel | Code::Thread => is_address(operand),
                Code::External => below(operand, self.externals.len()),
                Code::Visit | Code::Visits | Code::Shuffle => below(operand, self.counters.len()),
                _ => true,
            })
        };
        require(is_address(self.setup) && self.ops.iter().all(is_sound), "a story's instructions name what it has")?;
        let is_place = |place: &Place| {
            (place.name == NONE || is_string(place.name))
                && is_address(place.address)
                && (place.entry == NONE || is_address(place.entry))
                && (place.counter == NONE || below(place.counter, self.counters.len()))
        };
        let is_external = |it: &External| is_string(it.name) && (it.fallback == NONE || is_address(it.fallback));
        require(
            self.globals.iter().chain(&self.lists).all(|&name| is_string(name))
                && self.places.iter().all(is_place)
                && self.items.iter().all(|item| is_string(item.name) && below(item.list, self.lists.len()))
                && self.externals.iter().all(is_external),
            "a story's tables name what it has",
        )
    }
}

fn take<T: Pod>(rest: &mut &[u8], count: u32) -> Result<Vec<T>, Error> {
    let bytes = (count as usize).checked_mul(size_of::<T>()).and_then(|len| rest.split_off(..len));
    let bytes = bytes.ok_or(Error::Truncated)?;
    let mut rows = alloc::vec![T::zeroed(); count as usize];
    bytemuck::cast_slice_mut(&mut rows).copy_from_slice(bytes);
    Ok(rows)
}
