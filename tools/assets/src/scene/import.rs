//! What one conversion keeps as it goes: the files that it opened, the assets that they name, and what it dropped.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use bumpalo::Bump;
use dc_catalog::Source;
use dc_catalog::classes::{self, Output};
use dc_catalog::text::{compose, decode};
use dc_formats::scene::List;

use super::ending;
use super::yaml::{self, Body, Document, MAX_WEIGHT, Node, Place, TOO_HEAVY, brief};
use crate::{Error, Job, Result};

/// The newest layout of scenes, prefabs, environments and projects. A file that names none has the first.
const VERSION: u32 = 1;
const VERSION_KEY: &str = "FormatVersion";
const MAX_SOURCE_MIB: u64 = 16;
const MAX_WARNINGS: usize = 50;

/// What a path may lead to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Wanted {
    what: &'static str,
    /// Those of the classes that will do; any if empty.
    markers: &'static [&'static str],
    /// What a file that is not at hand would become.
    extension: &'static str,
}

impl Wanted {
    pub const ANY: Self = Self { what: "asset", markers: &[], extension: "" };
    pub const ENVIRONMENT: Self = Self { what: "environment", markers: &["Environment"], extension: "dcenv" };
    pub const FONT: Self = Self { what: "font", markers: &["Font", "BinFont"], extension: "dcfont" };
    pub const MODEL: Self = Self { what: "model", markers: &["Model", "Mesh"], extension: "dcmesh" };
    pub const PICTURE: Self =
        Self { what: "texture or atlas", markers: &["Texture", "Raw", "Sprites"], extension: "dctex" };
    pub const PREFAB: Self = Self { what: "prefab", markers: &["Prefab"], extension: "dcprefab" };
    pub const SCENE: Self = Self { what: "scene", markers: &["Scene"], extension: "dcscene" };
    pub const SOUND: Self = Self { what: "sound", markers: &["Sound"], extension: "dcsnd" };
    pub const SPRITES: Self = Self { what: "sprite sheet", markers: &["Sprites"], extension: "dcspr" };
    pub const STORY: Self = Self { what: "story", markers: &["Story"], extension: "dcstory" };
    pub const TEXTURE: Self = Self { what: "texture", markers: &["Texture", "Raw"], extension: "dctex" };

    /// The name that a build would give the result of the file at `path`, were it there.
    fn likely_name(self, path: &str) -> String {
        let path = path.trim_start_matches(['.', '/']);
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        match (self.extension, classes::by_extension(extension).output) {
            ("", Output::Extension(extension)) => format!("{stem}.{extension}"),
            ("", _) => path.to_owned(),
            (extension, _) => format!("{stem}.{extension}"),
        }
    }
}

pub struct Import<'a> {
    job: &'a Job<'a>,
    pub arena: &'a Bump,
    files: RefCell<Vec<Source>>,
    /// By the file's name.
    documents: RefCell<HashMap<String, Document<'a>>>,
    /// By the file that asks, and the path as it is written there.
    found: RefCell<HashMap<(usize, &'a str), Option<Source>>>,
    links: RefCell<HashMap<(usize, &'a str, Wanted), &'a str>>,
    assets: RefCell<BTreeSet<&'a str>>,
    dropped: RefCell<Vec<(String, Place)>>,
    weight: Cell<usize>,
    warnings: Cell<usize>,
    warned_of: RefCell<BTreeSet<&'static str>>,
}

impl<'a> Import<'a> {
    pub fn new(job: &'a Job<'a>, arena: &'a Bump) -> Self {
        Self {
            job,
            arena,
            files: RefCell::default(),
            documents: RefCell::default(),
            found: RefCell::default(),
            links: RefCell::default(),
            assets: RefCell::default(),
            dropped: RefCell::default(),
            weight: Cell::new(0),
            warnings: Cell::new(0),
            warned_of: RefCell::default(),
        }
    }

    /// Reads a source, or gives it again.
    pub fn open(&self, source: &Source) -> Result<Node<'a>> {
        let known = self.documents.borrow().get(source.name()).copied();
        let document = known.map_or_else(|| self.parse(source), Ok)?;
        self.weight.set(self.weight.get() + document.weight);
        if self.weight.get() > MAX_WEIGHT { Err(self.job.error(TOO_HEAVY)) } else { Ok(document.root) }
    }

    fn parse(&self, source: &Source) -> Result<Document<'a>> {
        let path = source.path();
        if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_SOURCE_MIB << 20) {
            return Err(Error::new(path, format!("larger than the limit of {MAX_SOURCE_MIB} MiB; split it")));
        }
        let bytes = self.job.read(source)?;
        if bytes.starts_with(b"CHSC") {
            let cause = "a binary CHSC scene, whose layout is unpublished and which its own editor no longer reads";
            return Err(Error::new(path, format!("{cause}; use a scene saved as YAML")));
        }
        let file = self.files.borrow().len();
        self.files.borrow_mut().push(source.clone());
        // Fonts have accented letters whole, and ids are made from names.
        let text = compose(&decode(&bytes));
        let mut document = yaml::parse(self.arena, &text, path, file)?;
        // An adventure's first key is its version.
        let is_adventure = *source.class() == classes::adventure::ADVENTURE;
        let root = if is_adventure { document.root } else { self.without_version(document.root)? };
        self.check_ending(document.root, &text)?;
        document.root = root;
        self.documents.borrow_mut().insert(source.name().to_owned(), document);
        Ok(document)
    }

    /// Refuses a newer layout before anything in it is misread.
    fn without_version(&self, root: Node<'a>) -> Result<Node<'a>> {
        let Some(node) = root.get(VERSION_KEY) else { return Ok(root) };
        match node.scalar().and_then(|text| text.parse::<u32>().ok()) {
            Some(1..=VERSION) => {
                Ok(root
                    .with(self.map(&Vec::from_iter(root.entries().iter().filter(|it| !it.is(VERSION_KEY)).copied()))))
            }
            Some(version @ 1..) => {
                let cure = format!("this tool reads up to {VERSION}, so update cargo-dc");
                Err(self.error(node, format!("version {version} is unknown here; {cure}")))
            }
            _ => Err(self.wrong(node, format!("the version of the file's layout, such as {VERSION}"))),
        }
    }

    fn check_ending(&self, root: Node<'a>, text: &str) -> Result<()> {
        let (line, last) = (text.rsplit(['\n', '\r']).next().unwrap_or_default(), ending::last(root));
        let Some(sign) = ending::unfinished(root, line).map(String::from).or_else(|| ending::lacking(root)) else {
            return Ok(());
        };
        if !line.is_empty() {
            let cure = "copy it again, or if it is whole, end it with a line break";
            return Err(self.error(last, format!("the file is cut short: {sign}; {cure}")));
        }
        self.warn(last, || format!("the file may be cut short: {sign}, which the editor always writes"));
        Ok(())
    }

    pub fn list<T: Copy>(&self, items: &[T]) -> List<'a, T> {
        List::from(&*self.arena.alloc_slice_copy(items))
    }

    pub fn map(&self, entries: &[Node<'a>]) -> Body<'a> {
        Body::Map(self.arena.alloc_slice_copy(entries))
    }

    pub fn error(&self, node: Node, message: impl Display) -> Error {
        Error::at_line(self.files.borrow()[node.place.file].path(), node.place.line, message)
    }

    /// `expected` completes "must be".
    pub fn wrong(&self, node: Node, expected: impl Display) -> Error {
        let given = match node.body {
            Body::Null => "is empty".to_owned(),
            Body::Plain(text) | Body::Quoted(text) => format!("is `{}`", brief(text)),
            Body::List(items) => format!("is a list of {}", items.len()),
            Body::Map(_) => "has keys".to_owned(),
        };
        let subject = if node.key.is_empty() { "this".to_owned() } else { format!("`{}`", brief(node.key)) };
        self.error(node, format!("{subject} {given}, but must be {expected}"))
    }

    /// The message is made only if it will be shown, as finding a suggestion takes time.
    pub fn warn(&self, node: Node, message: impl FnOnce() -> String) {
        if self.warnings.replace(self.warnings.get() + 1) < MAX_WARNINGS {
            self.job.warn_of(&self.error(node, message()));
        }
    }

    pub fn warn_once(&self, node: Node, subject: &'static str, message: impl FnOnce() -> String) {
        if self.warned_of.borrow_mut().insert(subject) {
            self.warn(node, message);
        }
    }

    /// Notes something that has no place in the output.
    pub fn drop(&self, node: Node, what: &str) {
        let mut dropped = self.dropped.borrow_mut();
        if dropped.iter().all(|(other, _)| other != what) {
            dropped.push((what.to_owned(), node.place));
        }
    }

    /// Gives the one warning for all that was dropped.
    pub fn finish(&self) {
        let mut dropped = self.dropped.take();
        dropped.sort_by_key(|(_, place)| (place.file, place.line));
        let describe = |(what, place): &(String, Place)| match place.file {
            0 => format!("{what} (line {})", place.line),
            file => format!("{what} ({}:{})", self.files.borrow()[file].name(), place.line),
        };
        if !dropped.is_empty() {
            let all: Vec<_> = dropped.iter().map(describe).collect();
            self.job.warn(format!("dropped what the console has no use for: {}", all.join(", ")));
        }
    }

    /// The path that a value gives, unless it is empty.
    pub fn path(&self, node: Node<'a>) -> Result<Option<&'a str>> {
        match node.body {
            Body::List(_) | Body::Map(_) => Err(self.wrong(node, "the path of a file")),
            _ => Ok(node.scalar().map(str::trim).filter(|path| !path.is_empty())),
        }
    }

    /// The file that a value names. Outside a build, one that is missing is only warned of.
    pub fn find(&self, node: Node<'a>, wanted: Wanted) -> Result<Option<Source>> {
        let Some(path) = self.path(node)? else { return Ok(None) };
        let (what, key) = (wanted.what, (node.place.file, path));
        let is_new = !self.found.borrow().contains_key(&key);
        let found = self.found.borrow_mut().entry(key).or_insert_with(|| self.search(key.0, path)).clone();
        let Some(source) = found else {
            let message = || format!("the {what} {} is missing; paths start inside assets/", brief(path));
            if self.job.is_build() {
                return Err(self.error(node, message()));
            } else if is_new {
                self.warn(node, message);
            }
            return Ok(None);
        };
        if !(wanted.markers.is_empty() || wanted.markers.contains(&source.class().marker)) {
            let (name, kind) = (source.name(), source.class().name);
            return Err(self.error(node, format!("{name} is no {what}: its kind is `{kind}`")));
        }
        Ok(Some(source))
    }

    fn search(&self, file: usize, path: &str) -> Option<Source> {
        let (from, path) = (&self.files.borrow()[file], from_assets(path));
        // By hand there is no assets folder, but scenes are usually one folder below it.
        let above = || (!self.job.is_build()).then(|| self.job.find_beside(&format!("../{path}"))).flatten();
        self.job.find_from(from, &path).or_else(above)
    }

    /// The path by which the console opens the asset that a value names.
    pub fn link(&self, node: Node<'a>, wanted: Wanted) -> Result<Option<&'a str>> {
        let Some(path) = self.path(node)? else { return Ok(None) };
        let key = (node.place.file, path, wanted);
        if let Some(&name) = self.links.borrow().get(&key) {
            return Ok(Some(name));
        }
        let name = match self.find(node, wanted)? {
            Some(source) => self.job.link(&source).ok_or_else(|| {
                self.error(node, format!("{} stays off the disc; give it a `kind` setting", source.name()))
            })?,
            None => wanted.likely_name(&from_assets(path)),
        };
        let name = &*self.arena.alloc_str(&name);
        self.links.borrow_mut().insert(key, name);
        if !name.ends_with(".dcscene") {
            self.assets.borrow_mut().insert(name);
        }
        Ok(Some(name))
    }

    /// All that was linked, but for scenes.
    pub fn assets(&self) -> List<'a, &'a str> {
        self.list(&Vec::from_iter(self.assets.borrow().iter().copied()))
    }
}

/// Editors write paths from the project's folder, or from the root of the artist's drive.
fn from_assets(path: &str) -> String {
    const FOLDER: &str = "/assets/";
    let path = format!("/{}", compose(path).replace('\\', "/"));
    let start = path.to_ascii_lowercase().find(FOLDER).map_or(1, |at| at + FOLDER.len());
    path[start..].to_owned()
}
