//! Reads BLEND by having the installed Blender export it as glTF.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use crate::model::material::Picture;
use crate::model::scene::Scene;
use crate::{Job, Result};

const SCRIPT: &str = include_str!("blend.py");
const TIME_LIMIT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(20);
const HEADER_BYTES: usize = 17;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Report {
    /// Of the Blender that ran, as in 304 for 3.4.
    version: u32,
    error: Option<String>,
    objects: usize,
    meshes: Vec<[usize; 2]>,
    libraries: Vec<String>,
    missing: Vec<String>,
    pictures: Vec<String>,
}

pub(super) fn read(job: &Job) -> Result<Scene> {
    let (version, compression) =
        identify(&job.bytes()?).ok_or_else(|| job.error("not a Blender file, or cut short"))?;
    let (report, exported) = export(job.path(), version).map_err(|cause| job.error(cause))?;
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
    scene.facts.extend([
        ("blender_bounds", json!([[min[0], 0.0 - max[2], min[1]], [max[0], 0.0 - min[2], max[1]]])),
        ("blender", version.into()),
        ("compression", compression.into()),
        ("objects", report.objects.into()),
        ("vertices_and_faces", json!(report.meshes)),
    ]);
    Ok(scene)
}

/// Blender starts a path from the file's own folder with two slashes.
fn relative(path: &str) -> &str {
    path.trim_start_matches("//")
}

/// The release that saved a file, and how the file is compressed.
fn identify(file: &[u8]) -> Option<(u32, &'static str)> {
    let mut header = [0; HEADER_BYTES];
    let compression = match file {
        [0x1F, 0x8B, ..] => flate2::read::GzDecoder::new(file).read_exact(&mut header).ok().map(|()| "gzip")?,
        [0x28, 0xB5, 0x2F, 0xFD, ..] => {
            let (mut input, mut output) =
                (zstd_safe::InBuffer::around(file), zstd_safe::OutBuffer::around(&mut header[..]));
            zstd_safe::DCtx::create().decompress_stream(&mut output, &mut input).ok().map(|_| "zstd")?
        }
        _ => (&file[..]).read_exact(&mut header).ok().map(|()| "none")?,
    };
    // `BLENDER-v304`, and from 5.0 on `BLENDER17-01v0500`.
    let digits = if header[7].is_ascii_digit() { &header[13..] } else { &header[9..12] };
    Some((str::from_utf8(digits).ok()?.parse().ok()?, compression)).filter(|_| header.starts_with(b"BLENDER"))
}

fn export(source: &Path, version: u32) -> Result<(Report, Vec<u8>), String> {
    let folder = tempfile::tempdir().map_err(|error| format!("cannot make a folder for Blender's output: {error}"))?;
    let (program, log) = (program(), folder.path().join("log"));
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
        return Err(format!(
            "Blender {newer} saved it, which is newer than the installed {installed}; install {newer}, or export glTF"
        ));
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
    Ok((report, exported))
}

fn program() -> OsString {
    const MACOS: &str = "/Applications/Blender.app/Contents/MacOS/Blender";
    let usual = || if Path::new(MACOS).is_file() { MACOS } else { "blender" }.into();
    std::env::var_os("DC_BLENDER").filter(|path| !path.is_empty()).unwrap_or_else(usual)
}

fn run(program: &OsString, source: &Path, folder: &Path, version: u32, log: &Path) -> io::Result<()> {
    let (log, script) = (File::create(log)?, folder.join("export.py"));
    fs::write(&script, SCRIPT)?;
    let mut command = Command::new(program);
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
