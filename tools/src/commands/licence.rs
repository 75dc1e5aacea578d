//! `cargo dc licence`.

use crate::status;
use anyhow::Result;
use clap::Args;
use dc_disc::{Licence, LicenceStore};
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// An IP.BIN or its template, a bootable CDI image, or a dump of your console's boot ROM
    file: PathBuf,
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    let licence = Licence::extract(&arguments.file)?;
    let store = LicenceStore::for_user()?;
    store.save(&licence)?;
    status::progress("Saved", &format!("the licence block as {}", store.path().display()));
    status::note("discs that you build from now on will hold it");
    Ok(())
}
