//! `cargo dc pack` and `cargo dc unpack`.

use crate::status;
use anyhow::Result;
use clap::Args;
use dc_assets::PackSettings;
use serde_json::json;
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// The folder whose files go in as they are; `cargo dc convert` makes one of console formats
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The pack to write
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
    /// LZ4 HC, Zstandard, or no compression
    #[arg(long, value_parser = ["fast", "balanced", "raw"], default_value = "balanced", ignore_case = true)]
    mode: String,
    /// Store a file as it is unless compression saves this fraction of it
    #[arg(long, value_name = "FRACTION", default_value_t = PackSettings::default().threshold)]
    threshold: f32,
    /// A number by which a game can refuse a stale pack
    #[arg(long, value_name = "N", default_value_t = 0)]
    data_version: u32,
}

#[derive(Args)]
pub struct UnpackArguments {
    /// A pack of ours, a cfnptr pack, or an AGS library (its first part, or the program that it is appended to)
    archive: PathBuf,
    /// The folder to write its files in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    let Arguments { folder, output, mode, threshold, data_version } = arguments;
    let table = json!({ "mode": mode, "threshold": threshold, "data-version": data_version });
    let summary = dc_assets::pack(folder, output, &PackSettings::default().with_table(&table, output)?)?;
    status::progress("Packed", &format!("{}: {summary}", output.display()));
    Ok(())
}

pub fn unpack(arguments: &UnpackArguments) -> Result<()> {
    let count = dc_assets::unpack(&arguments.archive, &arguments.output)?;
    status::progress("Unpacked", &format!("{count} files in {}", arguments.output.display()));
    Ok(())
}
