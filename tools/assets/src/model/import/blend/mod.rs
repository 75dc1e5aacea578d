//! Reads BLEND by having the installed Blender export it as glTF.

mod dna;
mod file;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use crate::model::material::Picture;
use crate::model::scene::Scene;
use crate::{Facts, Job, Result};
use file::Header;

const SCRIPT: &str = include_str!("export.py");
const TIME_LIMIT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(20);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Report {
    /// Of the Blender that ran, as in 304 for 3.4.
    version: u32,
    error: Option<String>,
    libraries: Vec<String>,
    missing: Vec<String>,
    pictures: Vec<String>,
}

/// What came of asking Blender for a file.
pub(in crate::model) enum Opened<T> {
    Read(T),
    /// A later Blender than the installed one saved it, as the message says.
    TooNew(String),
}

pub(super) fn read(job: &Job) -> Result<Scene> {
    match open(job)? {
        Opened::Read(scene) => Ok(scene),
        Opened::TooNew(cause) => Err(job.error(cause)),
    }
}

/// Adds what the file tells without Blender.
pub(in crate::model) fn describe(job: &Job, facts: Facts) -> Result<Facts> {
    let file = job.bytes()?;
    let header = Header::read(&file).map_err(|cause| job.error(cause))?;
    let census = header.census(&file).map_err(|cause| job.error(cause))?;
    Ok(facts
        .with("blender", header.version)
        .with("compression", header.compression)
        .with("objects", census.objects)
        .with("vertices_and_faces", json!(census.meshes)))
}

pub(in crate::model) fn open(job: &Job) -> Result<Opened<Scene>> {
    let version = Header::read(&job.bytes()?).map_err(|cause| job.error(cause))?.version;
    let (report, exported) = match export(job.path(), version).map_err(|cause| job.error(cause))? {
        Opened::Read(both) => both,
        Opened::TooNew(cause) => return Ok(Opened::TooNew(cause)),
    };
    for library in report.libraries.iter().filter_map(|path| job.find(relative(path))) {
        job.track(&library)?;
    }
    let (mut scene, names) = super::gltf::read_with_image_names(job, &exported)?;
    for (picture, name) in scene.pictures.iter_mut().zip(names) {
        let number =
            name.strip_prefix("linked-picture-").and_then(|rest| rest.split('-').next()?.parse::<usize>().ok());
        if let Some(path) = number.and_then(|number| report.pictures.get(number)) {
            *picture = Picture::named(job, relative(path));
        }
    }
    scene.check().map_err(|cause| job.error(cause))?;
    let dc_formats::model::Bounds { min, max } = scene.unskinned_bounds();
    scene.facts.push(("blender_bounds", json!([[min[0], 0.0 - max[2], min[1]], [max[0], 0.0 - min[2], max[1]]])));
    Ok(Opened::Read(scene))
}

/// Blender starts a path from the file's own folder with two slashes.
fn relative(path: &str) -> &str {
    path.trim_start_matches("//")
}

fn export(source: &Path, version: u32) -> Result<Opened<(Report, Vec<u8>)>, String> {
    let folder = tempfile::tempdir().map_err(|error| format!("cannot make a folder for Blender's output: {error}"))?;
    let (program, log) = (blender(), folder.path().join("log"));
    run(&program, source, folder.path(), version, &log).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => format!(
            "reading it needs Blender, and `{}` was not found; install it, set DC_BLENDER to its path, or export glTF",
            program.display()
        ),
        _ => format!("cannot run `{}`: {error}", program.display()),
    })?;
    let report = fs::read(folder.path().join("report.json")).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let report: Report = report.ok_or_else(|| {
        let log = dc_catalog::text::decode(&fs::read(&log).unwrap_or_default());
        let last_words = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it said nothing");
        format!("Blender stopped while reading it ({last_words}); check that it opens there")
    })?;
    let release = |version: u32| format!("{}.{}", version / 100, version % 100);
    if version > report.version {
        let (newer, installed) = (release(version), release(report.version));
        return Ok(Opened::TooNew(format!(
            "Blender {newer} saved it, which is newer than the installed {installed}; install {newer}, or export glTF"
        )));
    }
    if let Some(error) = &report.error {
        let cure = if error.contains("numpy") { "install NumPy for its Python" } else { "check that it opens there" };
        return Err(format!("Blender cannot export it ({error}); {cure}"));
    }
    if let Some(library) = report.missing.first() {
        return Err(format!(
            "the file {} that it links to is missing; put it back, or make its data local",
            relative(library)
        ));
    }
    let exported = fs::read(folder.path().join("model.glb")).map_err(|_| "Blender exported nothing from it")?;
    Ok(Opened::Read((report, exported)))
}

/// The program that reads `.blend` files, which may not be installed: `DC_BLENDER`, or else the usual one.
pub fn blender() -> OsString {
    const MACOS: &str = "/Applications/Blender.app/Contents/MacOS/Blender";
    let usual = || if Path::new(MACOS).is_file() { MACOS } else { "blender" }.into();
    std::env::var_os("DC_BLENDER").filter(|path| !path.is_empty()).unwrap_or_else(usual)
}

/// A Linux distribution's Blender uses the libraries of the first Python on the path, which may be a virtual
/// environment's. Its own is beside it.
fn path_for(program: &OsString) -> Option<OsString> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let found = folders.iter().map(|folder| folder.join(program)).find(|file| file.is_file())?;
    std::env::join_paths(found.parent().into_iter().chain(folders.iter().map(|folder| &**folder))).ok()
}

fn run(program: &OsString, source: &Path, folder: &Path, version: u32, log: &Path) -> io::Result<()> {
    let (log, script) = (File::create(log)?, folder.join("export.py"));
    fs::write(&script, SCRIPT)?;
    let mut command = Command::new(program);
    command.envs(path_for(program).map(|path| ("PATH", path)));
    // Scripts in the file, and the user's add-ons, must not run.
    command.args(["--background", "--factory-startup", "--disable-autoexec", "-noaudio", "--python"]).arg(script);
    command.arg("--").arg(std::path::absolute(source)?).arg(folder).arg(version.to_string());
    let mut child = command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > TIME_LIMIT {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::Error::other(format!("it took over {} seconds; simplify the model", TIME_LIMIT.as_secs())));
        }
        std::thread::sleep(POLL);
    }
    Ok(())
}
