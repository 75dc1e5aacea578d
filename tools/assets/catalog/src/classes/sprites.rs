//! Folders of pictures, and Adventure Game Studio's sprite files.

use super::picture::{RAW, TEXTURE};
use super::{Class, Output};
use crate::Source;

/// The index that Adventure Game Studio keeps beside a sprite file.
#[doc(hidden)]
pub const AGS_INDEX: &str = "sprindex.dat";

/// Becomes a sprite sheet and its pages.
pub static SPRITES: Class = Class {
    name: "sprites",
    extensions: &["sprites", "spr", "dcspr"],
    takes_folders: true,
    has_signature: |head| head.starts_with(b"SPRINDEX") || head.get(2..15) == Some(b" Sprite File "),
    output: Output::Extension("dcspr"),
    marker: "Sprites",
    parts: |catalog, source| match source.is_folder() {
        true => Vec::new(),
        false => catalog.find_beside(source.name(), AGS_INDEX).into_iter().collect(),
    },
    members: |catalog, source| {
        members(source, catalog.files_in(source)).into_iter().map(|member| (member.name, member.number)).collect()
    },
};

/// A picture in a folder of sprites.
#[derive(Debug)]
#[doc(hidden)]
pub struct Member<'a> {
    /// Its path from the folder, without the extension.
    pub name: String,
    /// Its number in the sheet.
    pub number: u32,
    /// Its file.
    pub file: &'a Source,
}

/// The pictures among a folder's `files`, in natural order.
///
/// One that is named by a number alone has that number. The others take the free numbers from 0 upwards.
#[doc(hidden)]
pub fn members<'a>(folder: &Source, files: &'a [Source]) -> Vec<Member<'a>> {
    let name = |file: &Source| {
        let path = &file.name()[folder.name().len() + 1..];
        path.rsplit_once('.').map_or(path, |(name, _)| name).to_owned()
    };
    let pictures = files.iter().filter(|file| *file.class() == TEXTURE || *file.class() == RAW);
    let mut named: Vec<_> = pictures.map(|file| (name(file), file)).collect();
    named.sort_by_cached_key(|(name, _)| natural_key(name));
    let taken: std::collections::HashSet<u32> = named.iter().filter_map(|(name, _)| name.parse().ok()).collect();
    let mut free = (0..).filter(|number| !taken.contains(number));
    let number = |(name, file): (String, &'a Source)| Member {
        number: name.parse().ok().or_else(|| free.next()).unwrap_or_default(),
        name,
        file,
    };
    named.into_iter().map(number).collect()
}

/// Sorts `walk 2` before `walk 10`, in any letter case.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let name = name.to_lowercase();
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |piece: &[u8]| {
        if !piece[0].is_ascii_digit() {
            return (usize::MAX, piece.to_vec());
        }
        let digits: Vec<u8> = piece.iter().copied().skip_while(|&digit| digit == b'0').collect();
        (digits.len(), digits)
    };
    pieces.map(key).collect()
}
