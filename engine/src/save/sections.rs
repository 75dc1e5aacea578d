//! Named values, and the bytes that hold them. `docs/formats/save.md` has the layout.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Problem;
use crate::Error;

const SIGNATURE: [u8; 4] = *b"DCSV";
const FORMAT: u32 = 1;

/// What a section of the engine's own begins with: two letters, and the version of its layout. A game's has none.
pub(crate) type Tag = Option<[u8; 3]>;

/// What a saved game holds: values, each under a name.
///
/// A value is a number, a string, a `Vec`, an `Option`, an array or a tuple of those, a type from
/// [`saved!`](crate::saved), or anything else that has serde's traits. Sections that the game does not know are kept.
///
/// The names `land`, `story` and `adventure` are the engine's, as is any that begins with `dc.`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sections(Vec<(String, Vec<u8>)>);

impl Sections {
    /// Sets a section, whose name has at most 255 bytes.
    pub fn put<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<(), Error> {
        self.put_tagged(name, None, value)
    }

    /// Reads a section, if there is one. It fails if the section's bytes are not those of a `T`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        self.get_tagged(name, None)
    }

    /// Takes a section out.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|section| section.0 != name);
    }

    /// Takes them all out, as for a new game.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Every section's name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|section| section.0.as_str())
    }

    pub(super) fn put_tagged<T: Serialize + ?Sized>(&mut self, name: &str, tag: Tag, value: &T) -> Result<(), Error> {
        self.put_bytes(name, postcard::to_extend(value, tag.as_slice().concat()))
    }

    pub(super) fn get_tagged<T: DeserializeOwned>(&self, name: &str, tag: Tag) -> Result<Option<T>, Error> {
        let Some(bytes) = self.bytes(name) else { return Ok(None) };
        match bytes.strip_prefix(tag.as_slice().as_flattened()).map(postcard::take_from_bytes) {
            Some(Ok((value, []))) => Ok(Some(value)),
            _ if tag.is_some() => Err(error(name, "this section is the engine's, and does not have its layout")),
            _ => Err(error(name, "it was saved as another type; raise the save's version, and add a migration")),
        }
    }

    /// Whether a section has a tag's letters, and a later version.
    pub(super) fn is_newer(&self, name: &str, tag: Tag) -> bool {
        let tags = self.bytes(name).and_then(<[u8]>::first_chunk::<3>).zip(tag);
        tags.is_some_and(|(found, known)| found[..2] == known[..2] && found[2] > known[2])
    }

    fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|section| section.0 == name).map(|section| &*section.1)
    }

    fn put_bytes(&mut self, name: &str, bytes: postcard::Result<Vec<u8>>) -> Result<(), Error> {
        let bytes = bytes.map_err(|_| error(name, "postcard cannot encode this type"))?;
        if name.len() > usize::from(u8::MAX) {
            return Err(error(name, "a section's name has at most 255 bytes"));
        }
        self.remove(name);
        self.0.push((name.into(), bytes));
        Ok(())
    }

    pub(super) fn to_bytes(&self, version: u32) -> Vec<u8> {
        let mut out = [SIGNATURE, FORMAT.to_le_bytes(), version.to_le_bytes()].concat();
        for (name, bytes) in &self.0 {
            out.push(name.len() as u8);
            out.extend_from_slice(name.as_bytes());
            out.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
            out.extend_from_slice(bytes);
        }
        out
    }

    /// Also gives the game's version.
    pub(super) fn parse(mut bytes: &[u8]) -> Result<(u32, Self), Problem> {
        bytes = bytes.strip_prefix(&SIGNATURE).ok_or(Problem::Damaged)?;
        // The word's upper half is reserved.
        match take_word(&mut bytes).map(|word| word & 0xFFFF) {
            Some(FORMAT) => {}
            Some(1..) => return Err(Problem::Newer),
            _ => return Err(Problem::Damaged),
        }
        let (version, mut sections) = (take_word(&mut bytes).ok_or(Problem::Damaged)?, Vec::new());
        while !bytes.is_empty() {
            sections.push(take_section(&mut bytes).ok_or(Problem::Damaged)?);
        }
        Ok((version, Self(sections)))
    }
}

fn take_word(bytes: &mut &[u8]) -> Option<u32> {
    bytes.split_off(..4)?.try_into().ok().map(u32::from_le_bytes)
}

fn take_section(bytes: &mut &[u8]) -> Option<(String, Vec<u8>)> {
    let length = *bytes.split_off_first()?;
    let name = str::from_utf8(bytes.split_off(..length.into())?).ok()?;
    let length = take_word(bytes)?;
    Some((name.into(), bytes.split_off(..length as usize)?.into()))
}

fn error(name: &str, cause: &'static str) -> Error {
    Error::new(name, cause).within("the saved game")
}

#[cfg(all(test, not(target_vendor = "sega")))]
mod tests {
    use alloc::string::ToString;
    use alloc::vec;

    use super::*;

    crate::saved! {
        #[derive(Clone, Copy, Debug, PartialEq)]
        enum Weapon { Fists, Sword, Bow }

        #[derive(Debug, PartialEq)]
        struct Hero { name: String, gold: u32, weapons: Vec<Weapon>, place: Option<[f32; 2]> }
    }

    /// Players' cards hold these bytes, so they must never change.
    const FROZEN: &[u8] = b"DCSV\x01\0\0\0\x07\0\0\0\
        \x04hero\x12\0\0\0\x03Ida\xAC\x02\x02\x02\x01\x01\0\0\x80\x3F\0\0\0\xC0\
        \x04door\x01\0\0\0\x01";

    #[test]
    fn the_frozen_sample_reads_and_is_written_again() {
        let hero =
            Hero { name: "Ida".into(), gold: 300, weapons: vec![Weapon::Bow, Weapon::Sword], place: Some([1.0, -2.0]) };
        let mut sections = Sections::default();
        sections.put("hero", &hero).unwrap();
        sections.put("door", &false).unwrap();
        sections.put("door", &true).unwrap();
        assert_eq!(sections.to_bytes(7), FROZEN);
        assert_eq!(Sections::parse(FROZEN), Ok((7, sections.clone())));
        assert_eq!(sections.get("hero").unwrap(), Some(hero));
        assert_eq!(sections.get::<u8>("chest").unwrap(), None);
    }

    #[test]
    fn another_type_or_a_later_format_is_refused() {
        let (_, mut sections) = Sections::parse(FROZEN).unwrap();
        assert!(sections.get::<String>("hero").unwrap_err().to_string().contains("hero: it was saved as another type"));
        sections.put("weapon", &3_u8).unwrap();
        assert!(sections.get::<Weapon>("weapon").is_err());
        assert!(sections.put(&"n".repeat(256), &0).is_err());
        assert_eq!(Sections::parse(b"DCSV\x02\0\0\0"), Err(Problem::Newer));
        assert_eq!(Sections::parse(&FROZEN[..FROZEN.len() - 1]), Err(Problem::Damaged));
    }

    #[test]
    fn a_tagged_section_is_read_only_at_its_own_version() {
        let (mut sections, tag) = (Sections::default(), Some(*b"Ld\x02"));
        sections.put_tagged("land", tag, &7_u8).unwrap();
        assert_eq!(sections.bytes("land"), Some(&b"Ld\x02\x07"[..]));
        assert_eq!(sections.get_tagged("land", tag).unwrap(), Some(7_u8));
        let others = [*b"Ld\x01", *b"Ld\x03", *b"St\x01"].map(Some);
        assert!(others.iter().all(|&other| sections.get_tagged::<u8>("land", other).is_err()));
        assert_eq!(others.map(|other| sections.is_newer("land", other)), [true, false, false]);
        assert!(!sections.is_newer("land", tag) && !sections.is_newer("land", None));
    }

    #[test]
    fn spoilt_bytes_are_refused_or_kept_exactly() {
        for seed in 0..2000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut bytes = FROZEN.to_vec();
            bytes[random.usize(..FROZEN.len())] = random.u8(..);
            bytes.truncate(random.usize(..3 * FROZEN.len()));
            if let Ok((version, sections)) = Sections::parse(&bytes) {
                _ = sections.get::<Hero>("hero");
                assert_eq!(sections.to_bytes(version)[8..], bytes[8..], "seed {seed}");
            }
        }
    }
}
