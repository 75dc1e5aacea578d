//! Builds that are killed, run out of room, or meet another.

use crate::project::{Project, assert_has, expect, is_soaking};
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const MODELS: usize = 40;

/// A package with two editions, which differ in their code and in every asset, and a target folder of its own.
struct Editions {
    project: Project,
    target: PathBuf,
    /// Each edition's ELF and disc, from builds that nothing disturbed.
    known: Vec<[Vec<u8>; 2]>,
}

impl Editions {
    fn new(name: &str) -> Self {
        let project = Project::new(name);
        project.configure("[package.metadata.dreamcast]", "date = 2031-02-03\npack = { mode = 'balanced' }");
        Self { target: project.folder.join("target"), project, known: Vec::new() }
    }

    fn learn(&mut self) {
        for edition in 0..2 {
            self.switch_to(edition);
            expect(0, &mut self.build());
            self.known.push(self.outputs().map(Option::unwrap));
        }
        assert!(self.known[0][0] != self.known[1][0]);
    }

    fn switch_to(&self, edition: usize) {
        let source = include_str!("../../templates/bare/main.rs").replace("1, 2, 3", &format!("{edition}, 2, 3"));
        self.project.write("src/main.rs", &source);
        for model in 0..MODELS {
            let vertices = (0..600).map(|at| format!("v {} {} {}\n", at % 17 + model, at * at % 31, at % 7 + edition));
            let faces = (1..599).map(|at| format!("f {at} {} {}\n", at + 1, at + 2));
            self.project.write(&format!("assets/{model}.obj"), &vertices.chain(faces).collect::<String>());
        }
    }

    fn build(&self) -> Command {
        let mut command = self.project.command("build");
        command.env("CARGO_TARGET_DIR", &self.target).env("DC_CACHE_DIR", self.target.join("cache"));
        command
    }

    fn start(&self) -> Child {
        self.build().stderr(Stdio::null()).process_group(0).spawn().unwrap()
    }

    fn outputs(&self) -> [Option<Vec<u8>>; 2] {
        let name = self.project.folder.file_name().unwrap();
        ["elf", "cdi"]
            .map(|extension| fs::read(self.target.join("dreamcast").join(name).with_extension(extension)).ok())
    }

    /// Whatever is there is whole, and the next build gives exactly the edition's files.
    #[track_caller]
    fn assert_recovers(&self, edition: usize, mend: impl Fn(), trouble: &str) {
        for (index, output) in self.outputs().into_iter().enumerate() {
            let is_whole = output.is_none_or(|bytes| self.known.iter().any(|known| known[index] == bytes));
            assert!(is_whole, "output {index} is corrupt after {trouble}");
        }
        mend();
        expect(0, &mut self.build());
        assert!(self.outputs().map(Option::unwrap) == self.known[edition], "the build differs after {trouble}");
        assert_eq!(leftovers(&self.target.join("dreamcast")), [] as [PathBuf; 0], "after {trouble}");
    }

    /// Kills the tool alone, so that cargo outlives it, or everything that it started too.
    fn kill_after(&self, wait: Duration, is_all: bool) {
        let mut build = self.start();
        std::thread::sleep(wait);
        let target = format!("{}{}", if is_all { "-" } else { "" }, build.id());
        Command::new("kill").args(["-KILL", "--", &target]).stderr(Stdio::null()).status().unwrap();
        build.wait().unwrap();
    }
}

fn leftovers(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match path.is_dir() {
        true => leftovers(&path),
        false => Vec::from_iter(path.extension().is_some_and(|end| end == "partial").then_some(path)),
    };
    paths.flat_map(within).collect()
}

#[test]
fn a_build_may_be_killed_at_any_moment() {
    if !is_soaking() {
        return;
    }
    let mut editions = Editions::new("killed");
    let start = Instant::now();
    editions.learn();
    let first_build = start.elapsed();

    let start = Instant::now();
    editions.switch_to(0);
    expect(0, &mut editions.build());
    let rebuild = start.elapsed();
    const ROUNDS: u32 = 80;
    for round in 1..=ROUNDS {
        let (edition, wait) = (round as usize % 2, rebuild * round / ROUNDS);
        editions.switch_to(edition);
        editions.kill_after(wait, round % 4 < 2);
        // Going back is what finds a cache that believes in work that was not finished.
        let edition = if round % 3 == 0 { 1 - edition } else { edition };
        editions.assert_recovers(edition, || editions.switch_to(edition), &format!("a kill at {wait:?}"));
        if round % 3 == 0 {
            editions.switch_to(1 - edition);
            expect(0, &mut editions.build());
        }
    }

    // From nothing, each try goes on from what the last left, through `core` and `alloc` too.
    fs::remove_dir_all(&editions.target).unwrap();
    editions.switch_to(0);
    for step in 1..=8 {
        editions.kill_after(first_build * step / 20, step % 4 != 1);
    }
    editions.assert_recovers(0, || {}, "kills of a first build");
}

#[test]
fn two_first_builds_may_meet() {
    if !is_soaking() {
        return;
    }
    let mut editions = Editions::new("met");
    editions.learn();
    fs::remove_dir_all(&editions.target).unwrap();
    for mut build in [editions.start(), editions.start()] {
        assert!(build.wait().unwrap().success());
    }
    assert!(editions.outputs().map(Option::unwrap) == editions.known[1]);
}

/// A small file system in memory, for as long as this lives.
struct SmallDisk(PathBuf);

impl SmallDisk {
    fn mount(folder: &Path) -> Option<Self> {
        fs::create_dir_all(folder).unwrap();
        let mount = Command::new("mount").args(["-t", "tmpfs", "-o", "size=600m", "none"]).arg(folder).output();
        mount.is_ok_and(|mount| mount.status.success()).then(|| Self(folder.into()))
    }

    fn leave(&self, bytes: u64) {
        let mut ballast = fs::File::create(self.0.join("ballast")).unwrap();
        std::io::copy(&mut std::io::repeat(1), &mut ballast).unwrap_err();
        ballast.set_len(ballast.metadata().unwrap().len().saturating_sub(bytes)).unwrap();
    }

    fn empty(&self) {
        fs::remove_file(self.0.join("ballast")).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg(&self.0).status();
    }
}

#[test]
fn a_disk_may_fill_at_any_moment() {
    if !is_soaking() {
        return;
    }
    let mut editions = Editions::new("cramped");
    let Some(disk) = SmallDisk::mount(&editions.target) else {
        return eprintln!("skipped: this user may not mount a small file system");
    };
    editions.learn();
    let fails_with = |room: u64| {
        disk.leave(room);
        let result = editions.build().output().unwrap();
        let errors = String::from_utf8_lossy(&result.stderr);
        if !result.status.success() {
            assert_eq!(result.status.code(), Some(1), "{errors}");
            assert_has(&errors, "No space left");
        }
        !result.status.success()
    };
    let mut failures = 0;
    for round in 0..32 {
        let (edition, room) = (round % 2, (4096.0 * 1.27_f64.powi(round as i32)) as u64 - 4096);
        editions.switch_to(edition);
        // Without the old files, each step needs room of its own.
        if round % 3 == 0 {
            fs::remove_dir_all(editions.target.join("dreamcast")).unwrap();
        }
        failures += usize::from(fails_with(room));
        editions.assert_recovers(edition, || disk.empty(), &format!("a disk with {room} bytes free"));
    }
    assert!(failures > 16, "only {failures} builds ran out of room");

    fs::remove_dir_all(editions.target.join("cache")).unwrap();
    assert!(fails_with(0) && fails_with(20 << 20));
    editions.assert_recovers(1, || disk.empty(), "a disk too full for `core` and `alloc`");
}
