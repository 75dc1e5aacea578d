//! What an adventure starts with: its options, rooms, characters, items, cursors, views, clip types and properties.
//!
//! It is laid out as [scenes](crate::scene) are, behind a size and a checksum. One record names another by its place in
//! a list. `docs/assets/adventure.md` says how to write the source.
//!
//! ```
//! use dc_formats::adventure::{Sort, Table, Thing};
//!
//! let mut hero = Thing::default();
//! (hero.name, hero.sort) = ("hero", Sort::Character);
//! let (things, mut table) = ([hero], Table::default());
//! table.things = things[..].into();
//! assert_eq!(Table::parse(&table.to_bytes())?, table);
//! # Ok::<(), dc_formats::Error>(())
//! ```

mod records;

use alloc::vec::Vec;

pub use records::*;
use xxhash_rust::xxh32::xxh32;

use crate::Error;
use crate::error::require;
use crate::scene::Value;
use crate::scene::codec::{self, records};
use crate::signature::Signature;

/// The extension of adventure tables.
pub const EXTENSION: &str = "dcadv";
/// The most things, views, cursors or properties that a table may have, of each.
pub const MAX_RECORDS: usize = 1024;

const SIGNATURE: Signature = Signature::new(*b"DCAD", 1);
/// The signature, the size and the checksum.
const HEADER: usize = 16;

mod file {
    use super::{Table, records};

    records! {
        /// All that follows the signature.
        pub struct Sealed<'a> {
            /// The size and the checksum of the table's bytes.
            seal: [u32; 2],
            /// The table.
            table: Table<'a>,
        }
    }
}

impl<'a> Table<'a> {
    /// Checks a `.dcadv` file. Afterwards every index leads to a record of the right sort, and every property's value
    /// has the type of its default.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let [_, _, size, checksum] = SIGNATURE.read_header::<[u32; 4]>(EXTENSION, file)?;
        let body = file[HEADER..].get(..size as usize).ok_or(Error::Truncated)?;
        require(xxh32(body, 0) == checksum, "the checksum is wrong, so the file is damaged; convert it again")?;
        let table = codec::read_file::<file::Sealed>(SIGNATURE, EXTENSION, &file[..HEADER + body.len()])?.table;
        table.check().map(|()| table)
    }

    /// Makes the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = codec::write_file(SIGNATURE, &file::Sealed { seal: [0; 2], table: *self });
        let seal = [(file.len() - HEADER) as u32, xxh32(&file[HEADER..], 0)];
        file[size_of::<Signature>()..HEADER].copy_from_slice(bytemuck::bytes_of(&seal));
        file
    }

    fn check(&self) -> Result<(), Error> {
        let lengths = [self.things.len(), self.views.len(), self.cursors.len(), self.properties.len()];
        require(lengths.iter().all(|&length| length <= MAX_RECORDS), "a list has more than 1024 records")?;
        let sorts: Vec<Sort> = self.things.iter().map(|thing| thing.sort).collect();
        let defaults: Vec<Value<'_>> = self.properties.iter().map(|property| property.default).collect();
        let is = |index: Option<u32>, sort| index.is_none_or(|index| sorts.get(index as usize) == Some(&sort));
        let is_below = |index: Option<u32>, length| index.is_none_or(|index| (index as usize) < length);
        let is_plain = |value: &Value<'_>| match *value {
            Value::Integer(number) => i32::try_from(number).is_ok(),
            other => matches!(other, Value::Bool(_) | Value::Float(_) | Value::Text(_)),
        };

        require(is(Some(self.options.player), Sort::Character), "the player is no character")?;
        require(is(self.options.start_room, Sort::Room), "the start is no room")?;
        require(defaults.iter().all(is_plain), "a property is no flag, 32-bit number or text")?;
        require(self.clip_types.iter().all(|rules| rules.clip_type < 4), "a clip type is unknown")?;
        for thing in self.things {
            require(is(thing.room, Sort::Room), "a thing is in what is no room")?;
            require(thing.scene.is_some() == (thing.sort == Sort::Room), "rooms, and only rooms, have scenes")?;
            require(thing.views.iter().all(|&view| is_below(view, self.views.len())), "a view is missing")?;
            require(is_below(thing.cursor, self.cursors.len()), "a cursor is missing")?;
            let items = thing.inventory.iter().map(|held| Some(held.item));
            let mut items = items.chain(thing.handlers.iter().map(|handler| handler.item));
            require(items.all(|item| is(item, Sort::Item)), "an inventory or an event names what is no item")?;
            for Setting { property, value } in thing.settings {
                let sort = defaults.get(property as usize).map(core::mem::discriminant);
                let fits = sort == Some(core::mem::discriminant(&value)) && is_plain(&value);
                require(fits, "a value does not fit its property")?;
            }
        }
        Ok(())
    }
}
