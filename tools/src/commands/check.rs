//! `cargo dc check` and `cargo dc clippy`.

use anyhow::{Context, Result};
use clap::Args;
use std::ffi::OsString;
use std::process::ExitCode;

#[derive(Args)]
pub struct Arguments {
    /// Passed to cargo as they stand, such as `-p NAME`, `--message-format=json` or `-- -D warnings`
    #[arg(value_name = "CARGO OPTIONS", trailing_var_arg = true, allow_hyphen_values = true)]
    _passed_on: Vec<OsString>,
}

pub fn execute(subcommand: &str) -> Result<ExitCode> {
    // The parser swallows a leading `--`, which cargo needs to see.
    let passed_on = crate::words().into_iter().skip(2);
    let status = crate::workspace::sysroot()?.cargo(subcommand)?.args(passed_on).status();
    Ok(ExitCode::from(status.context("cannot start cargo")?.code().map_or(1, |code| code as u8)))
}
