//! The Rust installation that builds the project.

use anyhow::{Context, Result, bail};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The Rust release whose IR the code generator is tested against.
pub const TESTED_RUST: &str = "1.95.0";

/// The compiler that cargo would use in the current folder.
#[derive(Debug)]
pub struct Toolchain {
    /// All of `rustc -vV`, which tells one compiler from another.
    pub(crate) identity: String,
    release: String,
    pub(crate) root: PathBuf,
}

impl Toolchain {
    /// Asks `rustc` (or `$RUSTC`) what it is.
    pub fn find() -> Result<Self> {
        let identity = ask_rustc("-vV")?;
        let release = identity
            .lines()
            .find_map(|line| line.strip_prefix("release: "))
            .context("`rustc -vV` names no release")?
            .to_owned();
        let root = ask_rustc("--print=sysroot")?.trim_end().into();
        Ok(Self { identity, release, root })
    }

    /// The version, such as `1.95.0`.
    pub fn release(&self) -> &str {
        &self.release
    }

    /// The folder that it is installed in.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether this is [`TESTED_RUST`] or a patch release of it.
    pub fn is_tested(&self) -> bool {
        self.release.split('.').take(2).eq(TESTED_RUST.split('.').take(2))
    }

    /// A command for the cargo that started us, or else the one on `PATH`.
    pub fn cargo() -> Command {
        Command::new(program("cargo"))
    }

    /// One of this toolchain's programs, by a path that means the same in any folder.
    pub(crate) fn own(&self, name: &str) -> OsString {
        let path = self.root.join("bin").join(format!("{name}{}", env::consts::EXE_SUFFIX));
        if path.is_file() { path.into() } else { program(name) }
    }
}

fn program(name: &str) -> OsString {
    env::var_os(name.to_uppercase()).unwrap_or_else(|| name.into())
}

fn ask_rustc(question: &str) -> Result<String> {
    let output = Command::new(program("rustc"))
        .arg(question)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start rustc; install Rust with rustup, and put it on PATH")?;
    if !output.status.success() {
        bail!("`rustc {question}` failed; is Rust {TESTED_RUST} installed?");
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
