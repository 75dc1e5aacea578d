//! What a file can be taken for. Each class has a converter in `dc-assets`.

pub mod adventure;
pub mod archive;
pub mod font;
pub mod model;
pub mod picture;
pub mod plain;
pub mod scene;
pub mod sound;
pub mod sprites;
pub mod story;
pub mod video;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Catalog, Error, Result, Source, text};

/// Every class. Where two claim an extension or a signature, the earlier wins.
pub static ALL: &[&Class] = &[
    // One to a line, in any order.
    &plain::COPY,
    &plain::SKIP,
    &scene::SCENE,
    &scene::PREFAB,
    &scene::ENVIRONMENT,
    &scene::PROJECT,
    &archive::ARCHIVE,
    &sound::SOUND,
    &model::MODEL,
    &model::MESH,
    &picture::TEXTURE,
    &picture::RAW,
    &sprites::SPRITES,
    &font::FONT,
    &font::BINFNT,
    &video::VIDEO,
    &adventure::ADVENTURE,
    &story::STORY,
];

/// How much of a file's start `has_signature` is shown.
const HEAD_BYTES: u64 = 512;

/// A kind of asset, as far as it can be known without converting anything.
#[derive(Debug)]
#[non_exhaustive]
pub struct Class {
    /// Its name in the `kind` setting.
    pub name: &'static str,
    /// The extensions that it claims, in lower case. They include that of its own output.
    pub extensions: &'static [&'static str],
    /// Whether a folder with one of those extensions, or with this `kind` setting, is converted as a whole.
    pub takes_folders: bool,
    /// Recognises a file that was named by hand, and whose extension no class claims, by its first 512 bytes.
    pub(crate) has_signature: fn(&[u8]) -> bool,
    /// What its output is called.
    pub output: Output,
    /// The type in `dc_formats::asset` that its constants have.
    pub marker: &'static str,
    /// The files that go into this one, and so stay off the disc unless a `kind` setting names them.
    pub(crate) parts: fn(&Catalog, &Source) -> Vec<Source>,
    /// Names and numbers of the things inside it, which become constants in a module of their own.
    pub(crate) members: fn(&Catalog, &Source) -> Vec<(String, u32)>,
}

/// What a class's output is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// The source's name with this extension.
    Extension(&'static str),
    /// The source's name.
    SameName,
    /// There is none.
    Nothing,
}

impl Class {
    /// What a class leaves unsaid.
    const BASE: Self = Self {
        name: "",
        extensions: &[],
        takes_folders: false,
        has_signature: |_| false,
        output: Output::SameName,
        marker: "Data",
        parts: |_, _| Vec::new(),
        members: |_, _| Vec::new(),
    };
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The class that a `kind` setting names, or what is wrong with the name.
pub fn by_name(name: &str) -> Result<&'static Class, String> {
    let class = ALL.iter().copied().find(|class| class.name.eq_ignore_ascii_case(name.trim()));
    class.ok_or_else(|| format!("there is no kind {name:?}; {}", text::suggest(name, ALL.iter().map(|c| c.name))))
}

/// The class that claims an extension, in any letter case. Files that none claims are copied.
pub fn by_extension(extension: &str) -> &'static Class {
    let claims = |class: &&Class| class.extensions.iter().any(|claimed| claimed.eq_ignore_ascii_case(extension));
    ALL.iter().copied().find(claims).unwrap_or(&plain::COPY)
}

pub(crate) fn of_lone_file(path: &Path, extension: &str) -> Result<&'static Class> {
    let class = by_extension(extension);
    if *class != plain::COPY {
        return Ok(class);
    }
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .map_err(Error::io(path, "read it"))?;
    Ok(ALL.iter().copied().find(|class| (class.has_signature)(&head)).unwrap_or(class))
}
