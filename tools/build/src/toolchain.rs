//! The Rust installation that builds the project.

use anyhow::{Context, Result, bail};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The Rust release that new packages pin.
pub const PINNED_RUST: &str = "1.95.0";

/// The releases whose IR the code generator has been tried with, each with its patch releases.
const TRIED_RUST: [&str; 2] = ["1.95", "1.96"];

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

    /// What to tell the user, if the code generator has not been tried with this release.
    pub fn warning(&self) -> Option<String> {
        let is_tried = |(series, patch): (&str, &str)| TRIED_RUST.contains(&series) && patch.parse::<u32>().is_ok();
        (!self.release.rsplit_once('.').is_some_and(is_tried)).then(|| {
            format!(
                "Reverie has not been tried with Rust {}, only with {}; if the build fails, put \
                 `channel = \"{PINNED_RUST}\"` under `[toolchain]` in rust-toolchain.toml",
                self.release,
                TRIED_RUST.join(" and ")
            )
        })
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

pub(crate) fn program(name: &str) -> OsString {
    env::var_os(name.to_uppercase()).unwrap_or_else(|| name.into())
}

fn ask_rustc(question: &str) -> Result<String> {
    let output = Command::new(program("rustc"))
        .arg(question)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start rustc; install Rust with rustup, and put it on PATH")?;
    if !output.status.success() {
        bail!("`rustc {question}` failed; is Rust {PINNED_RUST} installed?");
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
