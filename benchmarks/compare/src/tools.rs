//! Finds the folders and programs, and runs the latter.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this package is two folders down")
}

pub fn target_folder() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// A folder in `target/bench`, made if it is absent.
pub fn work_folder(name: &str) -> Result<PathBuf> {
    let folder = target_folder().join("bench").join(name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// The tool that `DC_CARGO_DC` names, or else the last debug build.
pub fn cargo_dc() -> Command {
    let named = env::var_os("DC_CARGO_DC").map(|path| root().join(path));
    let mut command = Command::new(named.unwrap_or_else(|| target_folder().join("debug/cargo-dc")));
    command.current_dir(root());
    command
}

/// Shows what the command printed only if it fails.
pub fn run(command: &mut Command) -> Result<Output> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    let (text, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{program} failed:\n{text}{errors}");
    Ok(output)
}

/// Leaves an equal file alone, so that cargo does not build it again.
pub fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
