//! `cargo dc check`, `clippy` and `doc`.

use crate::workspace::{self, Workspace};
use anyhow::{Context, Result};
use clap::Args;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

#[derive(Args)]
pub struct Arguments {
    /// Passed to cargo as they stand, such as `-p NAME`, `--message-format=json` or `-- -D warnings`;
    /// `--workspace` means the packages for the console, and the libraries that they use
    #[arg(value_name = "CARGO OPTIONS", trailing_var_arg = true, allow_hyphen_values = true)]
    _passed_on: Vec<OsString>,
}

pub fn execute(subcommand: &str) -> Result<ExitCode> {
    // The parser swallows a leading `--`, which cargo needs to see.
    let passed_on: Vec<OsString> = crate::words().into_iter().skip(2).collect();
    let mut cargo = workspace::sysroot()?.cargo(subcommand)?;
    let for_cargo = passed_on.split(|word| word == "--").next().unwrap_or_default();
    let workspace = Workspace::read(manifest_path(for_cargo))?;
    crate::assets::announce_names(&workspace, &mut cargo);
    if for_cargo.iter().any(|word| word == "--workspace") {
        for package in workspace.other_packages() {
            cargo.args(["--exclude", &package.name]);
        }
    }
    let status = cargo.args(passed_on).status();
    Ok(ExitCode::from(status.context("cannot start cargo")?.code().map_or(1, |code| code as u8)))
}

fn manifest_path(words: &[OsString]) -> Option<&Path> {
    words.iter().enumerate().find_map(|(index, word)| match word.to_str()?.strip_prefix("--manifest-path")? {
        "" => words.get(index + 1).map(Path::new),
        rest => rest.strip_prefix('=').map(Path::new),
    })
}
