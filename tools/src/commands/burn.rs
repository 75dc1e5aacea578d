//! `cargo dc burn`.

use crate::status;
use anyhow::Result;
use clap::Args;
use dc_disc::{BurnOptions, Burner};
use std::io::Write;
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// The CDI image
    image: PathBuf,
    /// The drive, as the burning program names it, such as /dev/sr0
    #[arg(long)]
    device: Option<String>,
    /// The writing speed; consoles read slow burns best
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    speed: Option<u32>,
    /// The burning program [default: DC_BURNER, else cdrecord, wodim or cdrskin]
    #[arg(long, value_name = "PATH")]
    burner: Option<PathBuf>,
    /// Check the image and print the commands, without touching the drive
    #[arg(long)]
    dry_run: bool,
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    let burner = match &arguments.burner {
        Some(path) => Burner::at(path)?,
        None => match Burner::find() {
            Err(error) if arguments.dry_run => {
                status::warning(&format!("{error}. The commands below are cdrecord's"));
                Burner::default()
            }
            found => found?,
        },
    };
    let mut options = BurnOptions::default();
    options.device = arguments.device.clone();
    options.speed = arguments.speed;
    options.dry_run = arguments.dry_run;
    Ok(burner.burn(&arguments.image, &options, &mut |step: &str| {
        if arguments.dry_run {
            let _ = writeln!(std::io::stdout(), "{step}");
        } else {
            let _ = writeln!(std::io::stderr(), "{step}");
        }
    })?)
}
