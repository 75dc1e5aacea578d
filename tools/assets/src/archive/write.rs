//! Writes our packs.

use std::collections::{HashMap, HashSet};
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use dc_formats::pack::{self, ALIGNMENT, BLOCK_SIZE, Block, Builder, Entry, compare_paths};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Input, Item, PackSettings, check_sizes, codec, ours};
use crate::{Error, Result, files, parallel};

const SECTOR: u64 = 2048;
/// A file that takes this much starts on a sector, so that the drive can write straight to its buffer. Smaller ones
/// would lose too much to the padding.
const LARGE_FILE: usize = 8 * SECTOR as usize;
/// Files are loaded and compressed in batches of about this size.
const BATCH_SIZE: u64 = 64 << 20;

/// What went into a pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackSummary {
    /// How many files it holds.
    pub files: usize,
    /// How many of them were packed anew: neither shared with another, nor taken from the pack's last version.
    pub fresh: usize,
    /// The size of all the files.
    pub original_size: u64,
    /// The pack's size.
    pub size: u64,
}

impl std::fmt::Display for PackSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [original, packed] = [self.original_size, self.size].map(crate::format_size);
        write!(f, "{} {}, {original} in {packed}", self.files, if self.files == 1 { "file" } else { "files" })
    }
}

/// Replaces the pack at `path`, reusing what is already compressed in it.
pub(super) fn write_file(
    items: Vec<Item>,
    settings: &PackSettings,
    scratch: &Path,
    path: &Path,
) -> Result<PackSummary> {
    let previous = Previous::open(path);
    files::replace_via(scratch, path, |file| write(items, settings, previous, BufWriter::new(file), path))
}

/// Errors name `path`.
pub(super) fn write(
    mut items: Vec<Item>,
    settings: &PackSettings,
    previous: Option<Previous>,
    mut output: impl Write + Seek,
    path: &Path,
) -> Result<PackSummary> {
    check_sizes(&items, path)?;
    items.sort_by(|a, b| compare_paths(&a.name, &b.name));
    if let Some([a, b]) = items.array_windows().find(|[a, b]| compare_paths(&a.name, &b.name).is_eq()) {
        return Err(b.error(format!("the console cannot tell this name from {:?}; rename one", a.name)));
    }
    // Room is left for the directory as if no file were shared, since that is not known yet.
    let sum = |of: fn(&Item) -> u64| items.iter().map(of).sum();
    let blocks = sum(|item| item.size.div_ceil(BLOCK_SIZE as u64));
    let room = pack::directory_size(items.len() as u64, blocks, sum(|item| item.name.len() as u64));
    let room =
        room.map_err(|_| Error::new(path, "too many files for one pack's directory; divide them among packs"))?;
    let unwritable = Error::io(path, "write it");
    output.write_all(&vec![0; room]).map_err(&unwritable)?;

    let summary = PackSummary { files: items.len(), fresh: 0, original_size: sum(|item| item.size), size: room as u64 };
    let mut writer =
        Writer { output, path, settings, previous, summary, builder: Builder::default(), written: HashMap::new() };
    let mut rest = &items[..];
    while !rest.is_empty() {
        let mut taken = 0;
        let fits = |item: &&Item| {
            taken += item.size;
            taken - item.size < BATCH_SIZE
        };
        let batch;
        (batch, rest) = rest.split_at(rest.iter().take_while(fits).count());
        writer.add_batch(batch)?;
    }
    let Writer { mut output, builder, summary, .. } = writer;
    let directory = builder.finish(settings.mode.codec(), settings.data_version).map_err(|e| Error::new(path, e))?;
    output.seek(SeekFrom::Start(0)).and_then(|_| output.write_all(&directory)).map_err(&unwritable)?;
    output.flush().map_err(unwritable).map(|()| summary)
}

struct Writer<'a, W> {
    output: W,
    path: &'a Path,
    settings: &'a PackSettings,
    previous: Option<Previous>,
    summary: PackSummary,
    builder: Builder,
    /// The blocks of each fingerprint.
    written: HashMap<u64, Range<u32>>,
}

impl<W: Write> Writer<'_, W> {
    fn add_batch(&mut self, items: &[Item]) -> Result<()> {
        let (codec, threshold) = (self.settings.mode.codec(), self.settings.threshold);
        let load = |item: &Item| {
            let recipe = u64::from(threshold.to_bits()) << 8 | (codec as u64) << 1 | u64::from(item.may_compress);
            item.load().map(|bytes| (xxh3_64_with_seed(&bytes, recipe), bytes))
        };
        let loaded = parallel::map(items, load).into_iter().collect::<Result<Vec<_>>>()?;

        let (mut seen, mut reused, mut raw_blocks) = (HashSet::new(), HashMap::new(), Vec::new());
        for (item, (fingerprint, bytes)) in items.iter().zip(&loaded) {
            if !self.written.contains_key(fingerprint) && seen.insert(fingerprint) {
                match self.previous.as_mut().and_then(|previous| previous.blocks(*fingerprint)) {
                    Some(blocks) => _ = reused.insert(fingerprint, blocks),
                    None => raw_blocks.extend(bytes.chunks(BLOCK_SIZE).map(|block| (block, item.may_compress))),
                }
            }
        }
        let compress = |&(block, may): &(&[u8], bool)| may.then(|| codec::compress(codec, block)).flatten();
        let mut compressed = parallel::map(&raw_blocks, compress).into_iter();

        for (item, (fingerprint, bytes)) in items.iter().zip(&loaded) {
            if let Some(blocks) = reused.remove(fingerprint) {
                self.add_blocks(*fingerprint, blocks.iter().map(Vec::as_slice).collect())?;
            } else if !self.written.contains_key(fingerprint) {
                let packed: Vec<_> = compressed.by_ref().take(bytes.len().div_ceil(BLOCK_SIZE)).collect();
                self.add_blocks(*fingerprint, choose_blocks(bytes, &packed, threshold))?;
                self.summary.fresh += 1;
            }
            self.builder.add_entry(&item.name, bytes.len() as u32, self.written[fingerprint].clone(), *fingerprint);
        }
        Ok(())
    }

    fn add_blocks(&mut self, fingerprint: u64, stored: Vec<&[u8]>) -> Result<()> {
        let is_large = stored.iter().map(|block| block.len()).sum::<usize>() >= LARGE_FILE;
        let mut blocks = Vec::new();
        for bytes in stored {
            let alignment = if is_large && blocks.is_empty() { SECTOR } else { ALIGNMENT as u64 };
            let start = self.summary.size.next_multiple_of(alignment);
            let padding = &[0; SECTOR as usize][..(start - self.summary.size) as usize];
            let written = self.output.write_all(padding).and_then(|()| self.output.write_all(bytes));
            written.map_err(Error::io(self.path, "write it"))?;
            self.summary.size = start + bytes.len() as u64;
            let offset = u32::try_from(start).map_err(|_| Error::new(self.path, "a pack cannot pass 4 GiB"))?;
            blocks.push(Block::new(offset, bytes));
        }
        self.written.insert(fingerprint, self.builder.add_blocks(&blocks));
        Ok(())
    }
}

/// The compressed blocks where there are any, unless together they save less than the threshold.
fn choose_blocks<'a>(bytes: &'a [u8], packed: &'a [Option<Vec<u8>>], threshold: f32) -> Vec<&'a [u8]> {
    let raw = bytes.chunks(BLOCK_SIZE);
    let best: Vec<_> = raw.clone().zip(packed).map(|(raw, packed)| packed.as_deref().unwrap_or(raw)).collect();
    let saved = bytes.len() - best.iter().map(|block| block.len()).sum::<usize>();
    if saved as f32 >= threshold * bytes.len() as f32 { best } else { raw.collect() }
}

/// The pack that is being replaced.
pub(super) struct Previous {
    input: Input,
    directory: ours::Directory,
    entries: HashMap<u64, Entry>,
}

impl Previous {
    fn open(path: &Path) -> Option<Self> {
        let mut input = Input::open(path).ok()?;
        let directory = ours::directory(&mut input).ok()?;
        let entries = directory.entries().map(|entry| (entry.fingerprint(), entry)).collect();
        Some(Self { input, directory, entries })
    }

    fn blocks(&mut self, fingerprint: u64) -> Option<Vec<Vec<u8>>> {
        ours::stored_blocks(&mut self.input, &self.directory, self.entries.get(&fingerprint)?).ok()
    }
}
