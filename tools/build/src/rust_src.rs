//! Finds the source of Rust's standard library, fetching it if need be.

use crate::files::cache_folder;
use crate::{Progress, Toolchain, lock_folder};
use anyhow::{Context, Result, bail};
use std::fs;
use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const LIBRARY: &str = "lib/rustlib/src/rust/library";
const RUSTUP_LIMIT: Duration = Duration::from_secs(90);
const CONDA_LIMIT: Duration = Duration::from_secs(600);

/// The standard library's source folder for `toolchain`, if it is on this machine already.
pub fn find_rust_src(toolchain: &Toolchain) -> Option<PathBuf> {
    [Some(toolchain.root.clone()), cached_prefix(toolchain).ok()]
        .into_iter()
        .flatten()
        .map(|prefix| prefix.join(LIBRARY))
        .find(|library| library.join("core/Cargo.toml").is_file())
}

/// Like [`find_rust_src`], but falls back on rustup and then on conda-forge.
pub(crate) fn obtain(toolchain: &Toolchain, progress: Progress) -> Result<PathBuf> {
    if let Some(library) = find_rust_src(toolchain) {
        return Ok(library);
    }
    let _lock = lock_folder(&cache_folder()?.join("rust-src"), progress)?;
    let release = toolchain.release();
    let mut failures = String::new();
    for installer in ["rustup", "micromamba", "mamba", "conda"] {
        if let Some(library) = find_rust_src(toolchain) {
            return Ok(library);
        }
        let announce = || progress("Fetching", &format!("rust-src {release} with {installer}"));
        let outcome = match installer {
            "rustup" => run(Command::new(installer).args(["component", "add", "rust-src"]), RUSTUP_LIMIT, announce),
            _ => install_from_conda_forge(installer, toolchain, announce),
        };
        if let Err(error) = outcome {
            failures += &format!("\n  {installer}: {error:#}");
        }
    }
    find_rust_src(toolchain).with_context(|| {
        format!(
            "the source of Rust {release}'s standard library is missing, and could not be fetched:{failures}\n\
             Run `rustup component add rust-src`, or install your system's rust-src package, so that {} exists",
            toolchain.root.join(LIBRARY).display()
        )
    })
}

fn cached_prefix(toolchain: &Toolchain) -> Result<PathBuf> {
    Ok(cache_folder()?.join("rust-src").join(toolchain.release()))
}

fn install_from_conda_forge(installer: &str, toolchain: &Toolchain, announce: impl Fn()) -> Result<()> {
    let prefix = cached_prefix(toolchain)?;
    let scratch = tempfile::tempdir_in(prefix.parent().unwrap_or(Path::new(".")))?;
    let partial = scratch.path().join("prefix");
    let mut command = Command::new(installer);
    command
        .args(["create", "--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"])
        .arg("--prefix")
        .arg(&partial)
        .arg(format!("rust-src=={}", toolchain.release()));
    run(&mut command, CONDA_LIMIT, announce)?;
    if prefix.exists() {
        fs::remove_dir_all(&prefix)?;
    }
    Ok(fs::rename(partial, prefix)?)
}

/// Runs an installer quietly. The error is its own complaint.
fn run(command: &mut Command, limit: Duration, announce: impl Fn()) -> Result<()> {
    let mut log = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut child = match command.spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("not installed"),
        other => other?,
    };
    announce();
    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if start.elapsed() > limit {
            child.kill()?;
            child.wait()?;
            bail!("no answer in {} seconds", limit.as_secs());
        }
        std::thread::sleep(Duration::from_millis(50));
    };
    if status.success() {
        return Ok(());
    }
    let mut printed = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut printed)?;
    let printed = String::from_utf8_lossy(&printed);
    let mut lines = printed.lines().map(str::trim).filter(|line| !line.is_empty());
    let complaint = lines.clone().find(|line| line.starts_with("error")).or_else(|| lines.next_back());
    bail!("{}", complaint.unwrap_or("failed"))
}
