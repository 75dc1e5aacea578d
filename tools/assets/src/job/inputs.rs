//! All that one conversion depended on.

use std::collections::{BTreeMap, BTreeSet};

use dc_catalog::{Catalog, Source};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::files::{Stamp, hash_file};
use crate::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inputs {
    /// By name.
    files: BTreeMap<String, Contents>,
    searches: BTreeSet<Search>,
    /// Of the names in a folder that is converted as a whole.
    listing: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Contents {
    /// Spares reading the file again while it stays the same.
    stamp: Option<Stamp>,
    hash: u64,
}

/// Failed searches count too: the file may turn up.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Search {
    from: String,
    reference: String,
    may_guess: bool,
    answer: Option<String>,
}

impl Search {
    fn run(&self, catalog: &Catalog) -> Option<Source> {
        let find = if self.may_guess { Catalog::find } else { Catalog::find_beside };
        find(catalog, &self.from, &self.reference)
    }
}

fn describe(source: &Source) -> String {
    format!("{}\n{}\n{}", source.name(), source.class().name, source.output_name().unwrap_or_default())
}

fn hash_listing(catalog: &Catalog, folder: &Source) -> u64 {
    xxh3_64(catalog.files_in(folder).iter().map(describe).collect::<String>().as_bytes())
}

impl Inputs {
    pub fn search(&mut self, catalog: &Catalog, from: &Source, reference: &str, may_guess: bool) -> Option<Source> {
        let search = Search { from: from.name().into(), reference: reference.into(), may_guess, answer: None };
        let found = search.run(catalog);
        self.searches.insert(Search { answer: found.as_ref().map(describe), ..search });
        found
    }

    pub fn note_listing(&mut self, catalog: &Catalog, folder: &Source) {
        self.listing = Some(hash_listing(catalog, folder));
    }

    pub fn read(&mut self, file: &Source) -> Result<Vec<u8>> {
        // The stamp is taken first, so that a change made during the read is noticed next time.
        let stamp = settled_stamp(file);
        let bytes = file.read()?;
        self.files.entry(file.name().into()).or_insert_with(|| Contents { stamp, hash: xxh3_64(&bytes) });
        Ok(bytes)
    }

    pub fn track(&mut self, file: &Source) -> Result<()> {
        let stamp = settled_stamp(file);
        let hash = hash_file(file.path()).map_err(Error::io(file.path(), "read it"))?;
        self.files.entry(file.name().into()).or_insert(Contents { stamp, hash });
        Ok(())
    }

    /// Whether converting `source` again would read the same. Files that were only touched get new stamps.
    pub fn refresh(&mut self, catalog: &Catalog, source: &Source) -> bool {
        let is_unchanged = |(name, contents): (&String, &mut Contents)| {
            let Some(file) = catalog.find_beside("", name) else { return false };
            let stamp = settled_stamp(&file);
            let old_stamp = std::mem::replace(&mut contents.stamp, stamp);
            (stamp.is_some() && stamp == old_stamp) || hash_file(file.path()).is_ok_and(|hash| hash == contents.hash)
        };
        self.searches.iter().all(|search| search.run(catalog).as_ref().map(describe) == search.answer)
            && self.listing.is_none_or(|listing| listing == hash_listing(catalog, source))
            && self.files.iter_mut().all(is_unchanged)
    }
}

fn settled_stamp(file: &Source) -> Option<Stamp> {
    Stamp::of(file.path()).ok()?.settled()
}
