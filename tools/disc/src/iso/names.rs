//! The rules for names on a disc.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Naming;
use super::tree::{Folder, Node};
use crate::error::{Error, Result};
use crate::header::{BOOT_FILE_NAME, Header};

/// Joliet asks for 64, but its readers take what fits in a directory record.
const LONGEST_NAME: usize = 103;
/// ISO 9660 level 2, without the dot.
const LONGEST_SHORT_NAME: usize = 30;
const LONGEST_EXTENSION: usize = 8;

/// The name of the host's file or folder, if Joliet can hold it.
pub(super) fn long_name(path: &Path) -> Result<&str> {
    let refuse = |cause: String| Err(Error::at(path, format!("{cause}; rename it")));
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else {
        return refuse("its name is not Unicode".into());
    };
    if let Some(odd) = name.chars().find(|&character| character.is_control() || "*:;?\\".contains(character)) {
        return refuse(format!("a name on a disc cannot have {odd:?} in it"));
    }
    match name.encode_utf16().count() {
        ..=LONGEST_NAME => Ok(name),
        length => refuse(format!("its name has {length} characters, and a disc allows {LONGEST_NAME}")),
    }
}

/// The start of `text` in the primary tree's alphabet: capitals, digits and the underscore.
fn plain(text: &str, most: usize) -> String {
    let convert = |character: char| {
        if character.is_ascii_alphanumeric() { character.to_ascii_uppercase() } else { '_' }
    };
    text.chars().take(most).map(convert).collect()
}

pub(crate) fn volume_name(header: &Header) -> String {
    plain(&header.title(), 32)
}

pub(super) fn encode(text: &str, naming: Naming) -> Vec<u8> {
    match naming {
        Naming::Primary => text.as_bytes().to_vec(),
        Naming::Joliet => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

/// The folder's entries, by their place in it, under the names that its records give them and in those records' order.
pub(super) fn identifiers(folder: &Folder, naming: Naming) -> Vec<(Vec<u8>, usize)> {
    let mut short_names = ShortNames::default();
    let mut entries: Vec<_> = folder.entries.values().enumerate().collect();
    // The boot file chooses first, or `1st read.bin` would take its short name and be booted.
    entries.sort_by_key(|(_, entry)| entry.name != BOOT_FILE_NAME);
    let mut named: Vec<_> = entries
        .into_iter()
        .map(|(index, entry)| {
            let is_file = matches!(entry.node, Node::File(_));
            let name = match naming {
                Naming::Primary => short_names.choose(&entry.name, is_file),
                Naming::Joliet => entry.name.clone(),
            };
            (name, is_file, index)
        })
        .collect();
    // Sorted before the version is added, so that a name comes before the longer ones that start with it.
    named.sort_by_cached_key(|(name, ..)| encode(name, naming));
    let identify = |(name, is_file, index): (String, bool, usize)| {
        (encode(&if is_file { name + ";1" } else { name }, naming), index)
    };
    named.into_iter().map(identify).collect()
}

/// Gives each entry of one folder a primary name of its own, by numbering those that would clash.
#[derive(Default)]
struct ShortNames {
    taken: HashSet<String>,
    clashes: HashMap<String, u32>,
}

impl ShortNames {
    fn choose(&mut self, name: &str, is_file: bool) -> String {
        let (stem, extension) = name.rsplit_once('.').filter(|_| is_file).unwrap_or((name, ""));
        let extension = plain(extension, LONGEST_EXTENSION);
        let with_suffix = |suffix: &str| {
            let stem = plain(stem, LONGEST_SHORT_NAME - extension.len() - suffix.len());
            format!("{stem}{suffix}{}{extension}", if is_file { "." } else { "" })
        };
        let mut candidate = with_suffix("");
        let clashes = self.clashes.entry(candidate.clone()).or_default();
        // Readers drop the dot from a file without an extension, so it can clash with a folder.
        while !self.taken.insert(candidate.trim_end_matches('.').to_owned()) {
            *clashes += 1;
            candidate = with_suffix(&format!("_{clashes}"));
        }
        candidate
    }
}
