//! Runs cargo and collects the programs that it made.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A binary, example, test or benchmark, compiled as far as IR.
#[derive(Debug)]
#[non_exhaustive]
pub struct Program {
    /// The cargo target's name.
    pub name: String,
    /// The kind of cargo target: `bin`, `example`, `lib`, `test`, `bench`.
    pub kind: String,
    /// Whether it was built to run tests or benchmarks.
    pub is_test: bool,
    /// Its root source file.
    pub source: PathBuf,
    /// Its package's `Cargo.toml`.
    pub manifest: PathBuf,
    /// The `.ll` file that holds the whole program.
    pub ir: PathBuf,
}

#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    target: Target,
    profile: Profile,
    executable: PathBuf,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

/// Runs a command from [`Sysroot::cargo`](crate::Sysroot::cargo), with its diagnostics on standard error.
pub fn compile(mut cargo: Command) -> Result<Vec<Program>> {
    let mut child = cargo
        .arg("--message-format=json-render-diagnostics")
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot start cargo")?;
    let messages = BufReader::new(child.stdout.take().context("cargo has no output")?);
    let mut programs: Vec<Program> = messages
        .split(b'\n')
        .map_while(Result::ok)
        // Every other message lacks one of these fields.
        .filter_map(|line| serde_json::from_slice::<Artifact>(&line).ok())
        .map(|artifact| Program {
            name: artifact.target.name,
            kind: artifact.target.kind.into_iter().next().unwrap_or_default(),
            is_test: artifact.profile.test,
            source: artifact.target.src_path,
            manifest: artifact.manifest_path,
            ir: artifact.executable,
        })
        .collect();
    if !child.wait()?.success() {
        bail!("the Rust code did not compile");
    }
    programs.sort_by(|a, b| (&a.manifest, &a.source).cmp(&(&b.manifest, &b.source)));
    Ok(programs)
}
