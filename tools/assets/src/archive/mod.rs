//! Archives: other people's in, and our packs out.

mod cfnptr;
mod clib;
mod codec;
mod commands;
mod disc;
mod input;
mod ours;
mod settings;
mod write;

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dc_catalog::classes::archive::ARCHIVE;
use dc_formats::pack::{Codec, Entry};
use serde_json::json;

use crate::facts::sha;
use crate::kind::Kind;
use crate::{Error, Facts, Job, Result, format_size};
pub use commands::{pack, unpack};
pub use disc::{Staged, stage_disc};
use input::Input;
pub use settings::{Mode, PackSettings};
pub use write::PackSummary;

/// A file is held in memory while it is packed, and a CD holds no more than this.
const MAX_FILE_SIZE: u64 = 700 << 20;
/// Of all an archive's files, so that a small one cannot fill the user's disk.
const MAX_TOTAL_SIZE: u64 = 4 << 30;

pub(crate) static KIND: Kind =
    Kind { class: &ARCHIVE, options: &["mode", "threshold", "data-version"], convert, inspect, exports: &[] };

/// A file in an archive, or on its way into one.
struct Item {
    name: String,
    size: u64,
    may_compress: bool,
    /// The file that holds its bytes.
    path: PathBuf,
    place: Place,
}

enum Place {
    Stretch { offset: u64, stored_len: u64, codec: Codec },
    Ours(Arc<ours::Directory>, Entry),
}

impl Item {
    fn from_file(name: String, path: PathBuf, may_compress: bool) -> Result<Self> {
        let size = path.metadata().map_err(Error::io(&path, "read it"))?.len();
        let place = Place::Stretch { offset: 0, stored_len: size, codec: Codec::None };
        Ok(Self { name, size, may_compress, path, place })
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.path, format!("{:?}: {cause}", self.name))
    }

    fn stored_len(&self) -> u64 {
        match &self.place {
            Place::Stretch { stored_len, .. } => *stored_len,
            Place::Ours(directory, entry) => ours::blocks(directory, entry).map(|b| u64::from(b.stored_len)).sum(),
        }
    }

    /// The same for items that share their bytes. An empty one has none to share.
    fn address(&self) -> Option<(&Path, [u64; 3])> {
        let offset = match &self.place {
            Place::Stretch { offset, .. } => *offset,
            Place::Ours(directory, entry) => directory.block(entry, 0)?.offset.into(),
        };
        (self.size > 0).then(|| (&*self.path, [offset, self.stored_len(), self.size]))
    }

    fn load(&self) -> Result<Vec<u8>> {
        let mut input = Input::open(&self.path)?;
        match self.place {
            Place::Stretch { offset, stored_len, codec } => {
                let stored = input.bytes_at(offset, stored_len)?;
                codec::decompress(codec, stored, self.size as usize).map_err(|cause| self.error(cause))
            }
            Place::Ours(ref directory, ref entry) => ours::load(&mut input, directory, entry),
        }
    }
}

struct Archive {
    format: &'static str,
    version: String,
    data_version: Option<u32>,
    /// Where it starts, in a program that it was appended to.
    base: Option<u64>,
    items: Vec<Item>,
}

impl Archive {
    /// Goes by the contents. A split archive's other parts are found through the job.
    fn open(job: &Job) -> Result<Self> {
        let mut input = Input::open(job.path())?;
        let mut archive = match &input.bytes_at(0, input.len.min(4))?[..] {
            b"DCPK" => ours::read(input),
            b"PACK" => cfnptr::read(input),
            _ => clib::read(input, job),
        }?;
        for item in &mut archive.items {
            item.name = safe_name(&item.name).ok_or_else(|| item.error("the name is not a path inside the archive"))?;
        }
        check_sizes(&archive.items, job.path()).map(|()| archive)
    }
}

/// Whether the file has the trailer of an AGS library. No extension or first bytes show one that follows a program.
pub(crate) fn is_appended(path: &Path) -> bool {
    Input::open(path).and_then(|mut input| clib::base_from_trailer(&mut input)).is_ok_and(|base| base.is_some())
}

/// The name with forward slashes, unless unpacking it would write outside the chosen folder.
fn safe_name(name: &str) -> Option<String> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let is_safe = |part: &&str| *part != ".." && !part.contains(|c: char| c == ':' || c.is_control());
    (!parts.is_empty() && parts.iter().all(is_safe)).then(|| dc_catalog::text::compose(&parts.join("/")))
}

fn check_sizes(items: &[Item], whole: &Path) -> Result<()> {
    if let Some(item) = items.iter().find(|item| item.size > MAX_FILE_SIZE) {
        let [size, limit] = [item.size, MAX_FILE_SIZE].map(format_size);
        return Err(item.error(format!("it is said to be {size}, and the limit for one file is {limit}")));
    }
    if items.iter().map(|item| item.size).sum::<u64>() > MAX_TOTAL_SIZE {
        return Err(Error::new(whole, format!("its files add up to more than {}", format_size(MAX_TOTAL_SIZE))));
    }
    Ok(())
}

fn convert(job: &Job) -> Result<()> {
    job.track(job.source())?;
    let archive = Archive::open(job)?;
    let mut settings = PackSettings { data_version: archive.data_version.unwrap_or(0), ..PackSettings::default() };
    settings.apply(job.options())?;
    let mut pack = Cursor::new(Vec::new());
    write::write(archive.items, &settings, None, &mut pack, job.path())?;
    job.write(pack.into_inner());
    Ok(())
}

fn inspect(job: &Job) -> Result<Facts> {
    let archive = Archive::open(job)?;
    let (mut files, mut owners) = (Vec::new(), HashMap::new());
    for item in &archive.items {
        let hash = sha([item.load()?]);
        let mut file = json!({ "name": item.name, "size": item.size, "stored": item.stored_len(), "sha": hash });
        let owner = item.address().map(|address| *owners.entry(address).or_insert(item));
        if let Some(owner) = owner.filter(|owner| !std::ptr::eq(*owner, item)) {
            file["shares"] = owner.name.as_str().into();
        }
        files.push(file);
    }
    Ok(Facts::new("archive", archive.format)
        .with("version", archive.version)
        .with("data_version", archive.data_version)
        .with("base", archive.base)
        .with("items", archive.items.len())
        .with("files", files))
}
