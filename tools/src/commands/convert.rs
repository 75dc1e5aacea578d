//! `cargo dc convert` and `cargo dc inspect`.

use crate::status;
use anyhow::{Context, Result, anyhow};
use clap::Args;
use dc_assets::{Converted, Settings};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

/// More files than this are counted, and not named.
const MOST_NAMED: usize = 10;

#[derive(Args)]
pub struct Arguments {
    /// Files or folders to convert
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A file, whose extension picks the format; or a folder, which gets the console's formats
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    settings: SettingWords,
}

#[derive(Args)]
pub struct InspectArguments {
    /// A model, image, font, sound, scene, archive, ELF file or disc image
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingWords,
}

#[derive(Args)]
struct SettingWords {
    /// A setting, as under [package.metadata.dreamcast.convert]; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SettingWords {
    fn parse(&self) -> Result<Settings> {
        Settings::from_words(&self.set).map_err(|cause| anyhow!("--set: {cause}"))
    }
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    let Converted { files: written, warnings, .. } =
        dc_assets::convert(&arguments.inputs, &arguments.output, &arguments.settings.parse()?)?;
    warnings.iter().for_each(|warning| status::warning(warning));
    if (1..=MOST_NAMED).contains(&written.len()) {
        written.iter().for_each(|path| status::progress("Wrote", &path.display().to_string()));
    } else {
        let output = &arguments.output;
        let folder = if output.is_file() { dc_output::folder_of(output) } else { output };
        status::progress("Wrote", &format!("{} files in {}", written.len(), folder.display()));
    }
    Ok(())
}

pub fn inspect(arguments: &InspectArguments) -> Result<()> {
    let facts = dc_assets::inspect(&arguments.file, &arguments.settings.parse()?)?;
    let text = if arguments.json { facts.to_json() + "\n" } else { facts.to_string() };
    match std::io::stdout().write_all(text.as_bytes()) {
        // The reader, such as `head`, has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print the facts"),
    }
}
