//! What a converter is handed: its source, its settings, and the only way to other files and to the output.

mod inputs;

use std::cell::RefCell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dc_catalog::{Catalog, Source, text};

use crate::{Error, Memory, Options, Result, Usage, files};
pub(crate) use inputs::Inputs;

/// The conversion of one asset. It notes every file that is looked for or read, so that a change to any of them has
/// the asset converted again.
pub(crate) struct Job<'a> {
    catalog: &'a Catalog,
    source: &'a Source,
    output_name: String,
    options: Options,
    is_build: bool,
    outcome: RefCell<Outcome>,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub inputs: Inputs,
    pub outputs: Vec<(String, Contents)>,
    /// Other assets that the outputs name.
    pub linked: Vec<Source>,
    pub warnings: Vec<String>,
    pub usage: Usage,
    pub is_sound: bool,
    pub is_streamed: bool,
}

pub(crate) enum Contents {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl Contents {
    pub fn store(&self, scratch: &Path, path: &Path) -> Result<()> {
        files::replace_via(scratch, path, |file| {
            let written = match self {
                Self::Bytes(bytes) => file.write_all(bytes),
                Self::CopyOf(from) => {
                    io::copy(&mut File::open(from).map_err(Error::io(from, "read it"))?, file).map(drop)
                }
            };
            written.map_err(Error::io(path, "write it"))
        })
    }
}

impl<'a> Job<'a> {
    pub(crate) fn new(catalog: &'a Catalog, source: &'a Source, output_name: String, options: Options) -> Self {
        Self { catalog, source, output_name, options, is_build: false, outcome: RefCell::default() }
    }

    pub(crate) fn in_build(self) -> Self {
        Self { is_build: true, ..self }
    }

    /// Whether a game's whole assets folder is being converted, and not files that were named by hand.
    pub fn is_build(&self) -> bool {
        self.is_build
    }

    pub(crate) fn finish(self) -> Outcome {
        self.outcome.into_inner()
    }

    /// The file or folder to convert.
    pub fn source(&self) -> &'a Source {
        self.source
    }

    /// Where that is.
    pub fn path(&self) -> &'a Path {
        self.source.path()
    }

    /// Its settings.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Its contents.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.read(self.source)
    }

    /// Its contents as text, from any usual encoding, without a byte-order mark and with `\n` ending each line.
    pub fn text(&self) -> Result<String> {
        self.read_text(self.source)
    }

    /// The files in it and below it, in order of name, if it is a folder.
    pub fn files(&self) -> &'a [Source] {
        self.outcome.borrow_mut().inputs.note_listing(self.catalog, self.source);
        self.catalog.files_in(self.source)
    }

    /// The file that the source calls `reference`, by the forgiving rules of [`Catalog::find`].
    pub fn find(&self, reference: &str) -> Option<Source> {
        self.find_from(self.source, reference)
    }

    /// The same for a reference in another file.
    pub fn find_from(&self, from: &Source, reference: &str) -> Option<Source> {
        self.outcome.borrow_mut().inputs.search(self.catalog, from, reference, true)
    }

    /// The file at a path from the source's folder, in any letter case, with no guessing.
    pub fn find_beside(&self, relative: &str) -> Option<Source> {
        self.find_beside_file(self.source, relative)
    }

    /// The same from another file's folder.
    pub fn find_beside_file(&self, from: &Source, relative: &str) -> Option<Source> {
        self.outcome.borrow_mut().inputs.search(self.catalog, from, relative, false)
    }

    /// Like [`find`](Self::find), with an error that calls the missing file `what`, such as "texture".
    pub fn require(&self, reference: &str, what: &str) -> Result<Source> {
        self.find(reference).ok_or_else(|| {
            self.error(format!("its {what} {reference} is missing; put that file beside {}", self.source.name()))
        })
    }

    /// The contents of a file that was found.
    pub fn read(&self, file: &Source) -> Result<Vec<u8>> {
        self.outcome.borrow_mut().inputs.read(file)
    }

    /// The same as text, decoded as by [`text`](Self::text).
    pub fn read_text(&self, file: &Source) -> Result<String> {
        self.read(file).map(|bytes| text::decode(&bytes))
    }

    /// Notes that another program, or a reader of the converter's own, is about to read a file, and gives its path.
    pub fn track<'s>(&self, file: &'s Source) -> Result<&'s Path> {
        self.outcome.borrow_mut().inputs.track(file).map(|()| file.path())
    }

    /// The path by which the console opens another asset, to be stored in this one; nothing if it stays off the disc.
    pub fn link(&self, other: &Source) -> Option<String> {
        let name = other.output_name()?;
        self.outcome.borrow_mut().linked.push(other.clone());
        // A file named by hand may refer upwards, and outputs never go there.
        Some(name.trim_start_matches("../").to_owned())
    }

    /// Gives the output.
    pub fn write(&self, bytes: impl Into<Vec<u8>>) {
        self.outcome.borrow_mut().outputs.push((self.output_name.clone(), Contents::Bytes(bytes.into())));
    }

    /// Gives an output that takes as much RAM as its size while it is loaded.
    pub fn write_resident(&self, bytes: Vec<u8>) {
        self.uses(Memory::Ram, bytes.len());
        self.write(bytes);
    }

    /// Makes the output a copy of the source, of any size.
    pub fn copy(&self) -> Result<()> {
        let contents = Contents::CopyOf(self.track(self.source)?.to_owned());
        self.outcome.borrow_mut().outputs.push((self.output_name.clone(), contents));
        Ok(())
    }

    /// Gives a further output, and returns the path by which the console opens it: for `ship.glb` and the suffix
    /// `0.dctex`, that is `ship.0.dctex`.
    pub fn write_extra(&self, suffix: &str, bytes: impl Into<Vec<u8>>) -> String {
        let stem = self.output_name.rsplit_once('.').map_or(&*self.output_name, |(stem, _)| stem);
        let name = format!("{stem}.{}", suffix.replace(|c: char| !c.is_alphanumeric() && c != '.' && c != '-', "_"));
        self.outcome.borrow_mut().outputs.push((name.clone(), Contents::Bytes(bytes.into())));
        name
    }

    /// Adds to the memory that the asset takes while it is loaded.
    pub fn uses(&self, memory: Memory, bytes: usize) {
        self.outcome.borrow_mut().usage.add(memory, bytes as u64);
    }

    /// Sends the outputs to the sound pack, where the game has one.
    pub fn mark_as_sound(&self) {
        self.outcome.borrow_mut().is_sound = true;
    }

    /// Keeps the outputs uncompressed in packs, because they are read while the game plays.
    pub fn mark_as_streamed(&self) {
        self.outcome.borrow_mut().is_streamed = true;
    }

    /// An error about the source. Say what is wrong, then `;` and the likely cure.
    pub fn error(&self, message: impl Display) -> Error {
        Error::new(self.path(), message)
    }

    /// An error at a line of the source, counted from one.
    pub fn error_at(&self, line: usize, message: impl Display) -> Error {
        Error::at_line(self.path(), line, message)
    }

    /// Warns about the source.
    pub fn warn(&self, message: impl Display) {
        self.warn_of(&self.error(message));
    }

    /// Warns about any file or line. A warning that is given twice is shown once.
    pub fn warn_of(&self, problem: &Error) {
        const MAX_WARNINGS: usize = 100;
        let (warnings, warning) = (&mut self.outcome.borrow_mut().warnings, problem.to_string());
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}
