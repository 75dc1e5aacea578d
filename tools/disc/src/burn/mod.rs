//! Burns an image to a CD-R, one session at a time, through the user's own burning program.

mod program;
mod session;
#[cfg(all(test, unix))]
mod tests;

use std::env;
use std::path::Path;

pub use program::Burner;
use program::Drive;
use session::Session;

use crate::error::{Error, IoContext, Result};
use crate::image::Image;
use crate::track::{CD_CAPACITY, mebibytes};

/// How to burn.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BurnOptions {
    /// The drive, as the burning program names it, like `/dev/sr0` or `1,0,0`. By default that program picks one.
    pub device: Option<String>,
    /// The writing speed. By default the burning program picks it.
    pub speed: Option<u32>,
    /// Check the image and report the commands, without touching the drive.
    pub dry_run: bool,
}

impl Burner {
    /// Burns a CDI to a blank CD-R, telling `report` of each step.
    /// The burning program's own output goes to standard error.
    ///
    /// Nothing is written if the image fails [`Image::check`], has no licence block or does not fit the blank.
    pub fn burn(&self, image: impl AsRef<Path>, options: &BurnOptions, report: &mut dyn FnMut(&str)) -> Result<()> {
        let image = Image::open(image)?;
        refuse_if_larger(&image, CD_CAPACITY, "an 80-minute CD-R")?;
        let (warnings, faults): (Vec<_>, Vec<_>) = image.check()?.into_iter().partition(|it| it.rule.is_warning());
        if !faults.is_empty() {
            return Err(Error::new(format!(
                "nothing was burnt, because a console would refuse the disc:\n{}",
                Vec::from_iter(faults.into_iter().map(|fault| fault.message)).join("\n")
            )));
        }
        warnings.iter().for_each(|warning| report(&format!("warning: {}", warning.message)));
        self.record(&image, options, report)
    }

    fn record(&self, image: &Image, options: &BurnOptions, report: &mut dyn FnMut(&str)) -> Result<()> {
        let [first, second] = Session::both(image)?;
        let drive = Drive::new(self, options)?;
        if !drive.writes_mode2() {
            report(
                "warning: cdrskin writes Mode 1 sectors, not the Mode 2 that consoles are known to boot; \
                 prefer cdrecord or wodim",
            );
        }
        if options.dry_run {
            report(&format!(
                "Dry run: the blank must hold {} sectors. These commands would run:",
                session::sectors_needed(image)
            ));
            drive.commands(&first, &second).iter().for_each(|command| report(command));
            return Ok(());
        }

        let blank = drive.blank()?;
        refuse_if_larger(image, blank.capacity, "the blank in the drive")?;
        if blank.is_rewritable {
            report("warning: this is a CD-RW, which most consoles cannot read");
        }
        // Both sessions are extracted first, so that a full temporary folder costs no blank.
        let folder = tempfile::Builder::new().prefix("dc-burn-").tempdir().writing(&env::temp_dir())?;
        let folder = folder.path();
        first.extract(folder, 0)?;
        second.extract(folder, 0)?;

        report("Burning session 1 of 2");
        drive.write(&first, folder)?;
        let start = drive.next_session_start()?.ok_or_else(|| {
            Error::new(
                "the drive does not say where the second session can start; \
                 it may not support multi-session discs, or the desktop may have mounted the first",
            )
        })?;
        let gap = second.gap_when_started_at(start)?;
        if gap > 0 {
            second.extract(folder, gap)?;
        }
        report("Burning session 2 of 2");
        drive.write(&second, folder)
    }
}

fn refuse_if_larger(image: &Image, capacity: u32, blank: &str) -> Result<()> {
    let needed = session::sectors_needed(image);
    if needed <= capacity {
        return Ok(());
    }
    let excess = mebibytes(u64::from(needed - capacity));
    Err(image.error(format!(
        "needs {needed} sectors, and {blank} holds {capacity}; nothing was burnt. \
         Remove {excess} MiB of files, or use a larger blank"
    )))
}
