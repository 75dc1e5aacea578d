//! Reads images that `dc-disc` and genisoimage made, on the host.

#![cfg(not(target_vendor = "sega"))]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use dc_disc::{BootFile, Disc, Image, Layout};
use dc_gdrom::{Buffer, Drive, Error, ErrorKind, FileSystem, SECTOR_SIZE, Sector, SectorSource, SeekFrom};
use fastrand::Rng;
use tempfile::TempDir;

type Files = BTreeMap<String, Vec<u8>>;

const PAST_THE_END: ErrorKind = ErrorKind::Refused { key: 5, code: 0x21 };

/// A disc in memory, whose reads can be made to fail.
#[derive(Clone, Default)]
struct MemoryDisc {
    sectors: Rc<RefCell<BTreeMap<u32, Sector>>>,
    volume: u32,
    failure: Rc<Cell<Option<ErrorKind>>>,
    reads: Rc<Cell<usize>>,
}

impl MemoryDisc {
    fn new(sectors: BTreeMap<u32, Sector>, volume: u32) -> Self {
        Self { sectors: Rc::new(sectors.into()), volume, ..Self::default() }
    }

    fn mount(&self) -> Result<FileSystem, Error> {
        FileSystem::mount(Drive::from_source(self.clone())?)
    }
}

impl SectorSource for MemoryDisc {
    fn open_volume(&mut self) -> Result<u32, Error> {
        Ok(self.volume)
    }

    fn read_sectors(&mut self, first: u32, sectors: &mut [Sector]) -> Result<(), Error> {
        self.reads.set(self.reads.get() + 1);
        if let Some(kind) = self.failure.get() {
            sectors.fill([0xBA; SECTOR_SIZE]);
            return Err(kind.into());
        }
        for (number, sector) in (first..).zip(sectors) {
            *sector = *self.sectors.borrow().get(&number).ok_or(PAST_THE_END)?;
        }
        Ok(())
    }
}

fn sample_files() -> Files {
    let mut rng = Rng::with_seed(1);
    let sized = [0, 1, 2047, 2048, 2049, 40_000].map(|size| (format!("sizes/{size}.bin"), size));
    let named = ["noext", "a/b/c/d/deep.txt", "A Long Name, with Spaces.and.dots.dcmesh", "größe/日本語.txt"];
    // Enough to spread a folder over more sectors than the cache holds.
    let crowd = (0..300).map(|index| (format!("crowd/member number {index}.dat"), 3));
    let all = sized.into_iter().chain(named.map(|name| (name.to_owned(), 100))).chain(crowd);
    all.map(|(path, size)| (path, (0..size).map(|_| rng.u8(..)).collect())).collect()
}

fn write_folder(files: &Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// An SH-4 executable of one segment, which loops at 0x8C010000.
fn write_program(path: &Path) {
    let header = [0x464C_457F, 0x0001_0101, 0, 0, 0x002A_0002, 1, 0x8C01_0000, 52, 0, 0, 0x0020_0034, 0x0028_0001, 0];
    let segment = [1, 84, 0x8C01_0000, 0x8C01_0000, 4, 4, 5, 4];
    let words = header.into_iter().chain(segment).chain([0x0009_AFFE]);
    fs::write(path, words.flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
}

fn our_disc(files: &Files, layout: Layout) -> MemoryDisc {
    let (folder, output) = (write_folder(files), TempDir::new().unwrap());
    let (program, cdi) = (output.path().join("loop.elf"), output.path().join("disc.cdi"));
    write_program(&program);
    let mut disc = Disc::new(BootFile::from_elf(&program).unwrap());
    disc.layout = layout;
    disc.add_folder(folder.path()).unwrap();
    disc.write_cdi(&cdi).unwrap();
    let image = Image::open(&cdi).unwrap();
    let numbers = image.tracks().iter().flat_map(|track| track.start..track.start + track.sectors);
    let sectors = numbers.filter_map(|number| Some((number, image.read_sector(number).ok()?))).collect();
    MemoryDisc::new(sectors, image.boot_track().unwrap().start)
}

fn genisoimage_disc(files: &Files, options: &[&str]) -> Option<MemoryDisc> {
    let folder = write_folder(files);
    let mut command = Command::new("genisoimage");
    command.args(["-quiet", "-input-charset", "utf-8", "-C", "0,11702"]).args(options).arg(folder.path());
    let Ok(output) = command.output() else {
        eprintln!("skipped: genisoimage is not installed");
        return None;
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let sectors = (11702..).zip(output.stdout.as_chunks().0.iter().copied()).collect();
    Some(MemoryDisc::new(sectors, 11702))
}

fn read_tree(volume: &FileSystem, folder: &str, files: &mut Files) {
    for entry in volume.read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let path = format!("{folder}{}", entry.name());
        if entry.is_dir() {
            read_tree(volume, &format!("{path}/"), files);
        } else if path != "1ST_READ.BIN" {
            let bytes = volume.read(&path).unwrap();
            assert_eq!(bytes.len() as u64, entry.len());
            files.insert(path, bytes);
        }
    }
}

fn assert_holds(disc: &MemoryDisc, expected: &Files) {
    let mut found = Files::new();
    read_tree(&disc.mount().unwrap(), "", &mut found);
    assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(expected.keys()));
    assert!(found == *expected, "the contents differ");
}

#[test]
fn both_of_our_layouts_read_back() {
    let files = sample_files();
    for layout in [Layout::AudioData, Layout::DataData] {
        assert_holds(&our_disc(&files, layout), &files);
    }
}

#[test]
fn genisoimages_joliet_tree_reads_back() {
    let files = sample_files();
    if let Some(disc) = genisoimage_disc(&files, &["-J", "-r"]) {
        assert_holds(&disc, &files);
    }
}

#[test]
fn genisoimages_plain_tree_reads_back_in_capitals() {
    let mut files = sample_files();
    files.retain(|path, _| path.is_ascii() && !path.contains(' '));
    if let Some(disc) = genisoimage_disc(&files, &[]) {
        assert_holds(&disc, &files.into_iter().map(|(path, bytes)| (path.to_uppercase(), bytes)).collect());
    }
}

#[test]
fn random_seeks_and_reads_match_the_file_and_stay_inside_the_buffer() {
    let files = sample_files();
    let disc = our_disc(&files, Layout::AudioData);
    let volume = disc.mount().unwrap();
    let (mut file, expected) = (volume.open("sizes/40000.bin").unwrap(), &files["sizes/40000.bin"]);
    let mut rng = Rng::with_seed(2);
    let near_a_boundary =
        |rng: &mut Rng, sectors| (rng.usize(..sectors) * SECTOR_SIZE + rng.usize(..7)).saturating_sub(3);
    let mut position = 0;
    for _ in 0..3000 {
        if rng.bool() {
            position = if rng.bool() { near_a_boundary(&mut rng, 22) } else { rng.usize(..41_000) };
            let to = [
                SeekFrom::Start(position as u64),
                SeekFrom::End(position as i64 - 40_000),
                SeekFrom::Current(position as i64 - file.position() as i64),
            ];
            assert_eq!(file.seek(to[rng.usize(..3)]), Ok(position as u64));
        }
        let length = if rng.bool() { near_a_boundary(&mut rng, 4) } else { rng.usize(..5000) };
        let rest = expected.get(position..).unwrap_or_default();
        let mut wanted = rest[..length.min(rest.len())].to_vec();
        let mut buffer = vec![0xEE; length];
        assert_eq!(file.read(&mut buffer), Ok(wanted.len()));
        position += wanted.len();
        wanted.resize(length, 0xEE);
        assert!(buffer == wanted, "{length} bytes up to {position}");
    }
}

#[test]
fn paths_ignore_case_and_mistakes_name_the_path() {
    let files = sample_files();
    let disc = our_disc(&files, Layout::AudioData);
    let volume = disc.mount().unwrap();
    assert_eq!(volume.read("/A//./b/../B/c/d/DEEP.txt").unwrap(), files["a/b/c/d/deep.txt"]);
    for (path, kind) in [
        ("a/missing", ErrorKind::NotFound),
        ("noext/x", ErrorKind::NotAFolder),
        ("a/b", ErrorKind::NotAFile),
        ("", ErrorKind::NotAFile),
    ] {
        let error = volume.read(path).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, Some(path)));
    }
    assert_eq!(volume.read_dir("noext").unwrap_err().to_string(), "noext: a file is used as a folder");
    let mut file = volume.open("sizes/1.bin").unwrap();
    assert_eq!(file.read_exact(&mut [0; 2]).unwrap_err().kind(), ErrorKind::UnexpectedEnd);
    assert_eq!(file.seek(SeekFrom::End(-2)).unwrap_err().kind(), ErrorKind::InvalidSeek);
    assert_eq!(file.seek(SeekFrom::Start(u64::MAX)), Ok(u64::MAX));
    assert_eq!(file.read(&mut [0; 2]), Ok(0));
}

#[test]
fn small_reads_share_a_sector_and_a_failed_one_can_be_repeated() {
    let files = sample_files();
    let disc = our_disc(&files, Layout::AudioData);
    let volume = disc.mount().unwrap();
    let mut file = volume.open("sizes/2048.bin").unwrap();
    disc.failure.set(Some(ErrorKind::Unreadable));
    assert_eq!(file.read(&mut [0; 8]).unwrap_err().kind(), ErrorKind::Unreadable);
    disc.failure.set(None);
    disc.reads.set(0);
    for expected in files["sizes/2048.bin"].chunks(8) {
        let mut bytes = [0; 8];
        file.read_exact(&mut bytes).unwrap();
        assert_eq!(bytes, expected);
    }
    assert_eq!(disc.reads.get(), 1);
}

#[test]
fn remounting_forgets_the_old_disc() {
    let disc = our_disc(&sample_files(), Layout::AudioData);
    let volume = disc.mount().unwrap();
    let mut file = volume.open("sizes/2049.bin").unwrap();
    file.read_exact(&mut [0; 2048]).unwrap();
    disc.failure.set(Some(ErrorKind::NoDisc));
    assert_eq!(volume.remount().unwrap_err().kind(), ErrorKind::NoDisc);
    assert_eq!(volume.read("noext").unwrap_err().kind(), ErrorKind::DiscChanged);
    disc.failure.set(None);
    volume.remount().unwrap();
    assert_eq!(volume.read("noext").unwrap().len(), 100);
    assert_eq!(file.read(&mut [0; 9]).unwrap_err().kind(), ErrorKind::DiscChanged);
    file.reopen().unwrap();
    assert_eq!(file.read(&mut [0; 9]), Ok(1));
}

#[test]
fn background_reads_give_the_same_bytes_and_errors() {
    let files = sample_files();
    let volume = our_disc(&files, Layout::AudioData).mount().unwrap();
    let mut loads = Vec::from_iter(files.keys().step_by(7).map(|path| (path, volume.start_load(path))));
    while !loads.iter_mut().all(|(_, load)| load.is_done()) {}
    for (path, load) in loads {
        assert!(*load.wait().unwrap() == files[path], "{path}");
    }
    assert!(volume.start_load("sizes/0.bin").wait().unwrap().is_empty());
    assert_eq!(volume.start_load("a/b/absent").wait().unwrap_err().path(), Some("a/b/absent"));

    let mut file = volume.start_open("sizes/40000.bin").wait().unwrap();
    let reads = [(); 4].map(|()| file.start_read(Buffer::new(15_001).unwrap()));
    let pieces = reads.map(|read| read.wait()).map(|(buffer, count)| buffer[..count.unwrap()].to_vec());
    assert!(pieces.concat() == files["sizes/40000.bin"]);
}

#[test]
fn damaged_folders_give_errors_and_never_panic() {
    let mut files = sample_files();
    files.retain(|path, _| !path.starts_with("crowd"));
    let disc = our_disc(&files, Layout::AudioData);
    let mut rng = Rng::with_seed(3);
    let mut kinds = Vec::new();
    for _ in 0..4000 {
        let number = disc.volume + rng.u32(16..40);
        let original = disc.sectors.borrow()[&number];
        for _ in 0..rng.usize(1..12) {
            disc.sectors.borrow_mut().get_mut(&number).unwrap()[rng.usize(..300)] =
                [0, 1, 0xFF, rng.u8(..)][rng.usize(..4)];
        }
        match disc.mount() {
            Err(error) => kinds.push(error.kind()),
            Ok(volume) => {
                let reads = files.keys().map(|path| volume.open(path)?.read(&mut [0; 3000]));
                kinds.extend(reads.filter_map(Result::err).map(|error| error.kind()));
            }
        }
        disc.sectors.borrow_mut().insert(number, original);
    }
    for kind in [ErrorKind::Damaged, ErrorKind::NoFileSystem, ErrorKind::Unsupported, PAST_THE_END] {
        assert!(kinds.contains(&kind), "the damage never caused {kind:?}");
    }
}
