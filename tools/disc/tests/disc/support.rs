//! Sample programs and discs, and the outside tools.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use dc_disc::{BootFile, Disc, Image, Layout, Rule};
use tempfile::TempDir;

pub const LAYOUTS: [Layout; 2] = [Layout::AudioData, Layout::DataData];
pub const LOAD_ADDRESS: u32 = 0x8C01_0000;

pub fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// An SH executable without sections, whose segments hold these bytes at these addresses.
pub fn elf(entry: u32, segments: &[(u32, &[u8])]) -> Vec<u8> {
    let mut file = b"\x7FELF\x01\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\x2A\0".to_vec();
    file.extend([1, entry, 52, 0, 0].map(u32::to_le_bytes).concat());
    file.extend([52, 32, segments.len() as u16, 40, 0, 0].map(u16::to_le_bytes).concat());
    let mut offset = 52 + 32 * segments.len() as u32;
    for &(address, bytes) in segments {
        let size = bytes.len() as u32;
        file.extend([1, offset, address, address, size, size, 7, 1].map(u32::to_le_bytes).concat());
        offset += size;
    }
    file.extend(segments.iter().flat_map(|(_, bytes)| *bytes));
    file
}

/// Names and sizes that strain a file system.
pub fn sample_files() -> BTreeMap<String, Vec<u8>> {
    let mut names = vec![
        "empty".to_owned(),
        ".hidden".into(),
        "two.dots.tar.gz".into(),
        "Mixed Case & spaces.txt".into(),
        "1st read.bin".into(),
        "a-b".into(),
        "a_b/inside".into(),
        "a+b".into(),
        "levels/one/deep/er/map.bin".into(),
        "levels/two/map.bin".into(),
        "Übung/夢.txt".into(),
        "n".repeat(103),
    ];
    names.extend((0..70).map(|number| format!("crowd/a long name that only differs at its end {number}.pvr")));
    let sizes = [0, 1, 2047, 2048, 2049, 70_001].into_iter().cycle();
    names.into_iter().zip(sizes).zip(0..).map(|((name, size), seed)| (name, noise(seed, size))).collect()
}

/// A temporary folder to build discs in.
pub struct Workshop(TempDir);

impl Workshop {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn disc(&self, program: &[u8], layout: Layout) -> Disc {
        let path = self.put("game.elf", elf(LOAD_ADDRESS, &[(LOAD_ADDRESS, program)]));
        let mut disc = Disc::new(BootFile::from_elf(path).unwrap());
        disc.layout = layout;
        disc
    }

    pub fn sample_disc(&self, program: &[u8], layout: Layout) -> Disc {
        for (name, bytes) in sample_files() {
            self.put(&format!("files/{name}"), bytes);
        }
        let mut disc = self.disc(program, layout);
        disc.add_folder(self.path("files")).unwrap();
        disc
    }

    /// Writes `game.cdi` and opens it.
    pub fn image(&self, disc: &Disc) -> Image {
        disc.write_cdi(self.path("game.cdi")).unwrap();
        Image::open(self.path("game.cdi")).unwrap()
    }

    /// Runs a program in the folder, and gives its standard output.
    pub fn run(&self, program: &Path, arguments: &[&str]) -> Vec<u8> {
        let output = Command::new(program).args(arguments).current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{program:?} {arguments:?}: {output:?}");
        output.stdout
    }
}

pub fn broken_rules(image: &Image) -> Vec<Rule> {
    image.check().unwrap().iter().map(|finding| finding.rule).collect()
}

pub fn files_of(image: &Image) -> BTreeMap<String, Vec<u8>> {
    let files = image.files().unwrap().into_iter().filter(|file| file.path != "1ST_READ.BIN");
    files.map(|file| (file.path.clone(), image.read_file(&file).unwrap())).collect()
}

#[track_caller]
pub fn assert_refused<T>(result: dc_disc::Result<T>, words: &[&str]) {
    let Err(error) = result else { panic!("accepted, but should fail with {words:?}") };
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error:?} lacks {words:?}");
}

/// The path in `variable`, or else `name` on PATH. Says so if there is neither.
pub fn outside(variable: &str, name: &str) -> Option<PathBuf> {
    let on_path =
        || env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file());
    let found = env::var_os(variable).map(PathBuf::from).or_else(on_path);
    if found.is_none() {
        eprintln!("skipped: set {variable} to the path of {name}");
    }
    found
}
