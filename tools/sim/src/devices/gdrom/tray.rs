//! The lid, the disc under it, and the disc's scratches.

use std::ops::Range;

use dc_disc::Image;

use crate::devices::DiscPlace;
use crate::devices::clock::microseconds;

/// An estimate.
const SPIN_UP: u64 = microseconds(1_500_000);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Absence {
    LidOpen,
    Empty,
    SpinningUp,
}

struct Scratch {
    sectors: Range<u32>,
    once: bool,
}

#[derive(Default)]
pub(super) struct Tray {
    /// The last disc, even while it is out of the drive.
    pub image: Option<Image>,
    pub is_removed: bool,
    is_open: bool,
    ready_at: u64,
    /// No command has yet been told that the lid was opened.
    pub has_changed: bool,
    scratches: Vec<Scratch>,
}

impl Tray {
    pub fn holding(image: Option<Image>) -> Tray {
        Tray { image, ..Tray::default() }
    }

    pub fn disc(&self, now: u64) -> Result<&Image, Absence> {
        match &self.image {
            _ if self.is_open => Err(Absence::LidOpen),
            Some(_) if self.is_removed => Err(Absence::Empty),
            Some(_) if now < self.ready_at => Err(Absence::SpinningUp),
            image => image.as_ref().ok_or(Absence::Empty),
        }
    }

    pub fn set_lid(&mut self, is_open: bool, now: u64) {
        if self.is_open != is_open {
            (self.is_open, self.has_changed, self.ready_at) = (is_open, true, now + SPIN_UP);
        }
    }

    pub fn remove(&mut self) {
        (self.is_removed, self.has_changed) = (true, true);
    }

    /// Puts `image` in, or the last disc back.
    pub fn insert(&mut self, image: Option<Image>, now: u64) {
        if image.is_some() {
            self.image = image;
            self.clean();
        }
        (self.is_removed, self.has_changed, self.ready_at) = (false, true, now + SPIN_UP);
    }

    pub fn scratch(&mut self, place: DiscPlace, once: bool) -> Result<(), String> {
        let sectors = match place {
            DiscPlace::Sectors(sectors) => sectors,
            DiscPlace::File(path) => {
                let files = self.image.as_ref().map(Image::files).transpose().map_err(|error| error.to_string())?;
                let name = path.trim_start_matches('/');
                let file = files.into_iter().flatten().find(|file| file.path.eq_ignore_ascii_case(name));
                let file = file.ok_or_else(|| format!("`disc bad file`: there is no {path:?} on the disc"))?;
                file.start..file.start.saturating_add(file.size.div_ceil(2048))
            }
        };
        self.scratches.push(Scratch { sectors, once });
        Ok(())
    }

    pub fn clean(&mut self) {
        self.scratches.clear();
    }

    /// Whether this try at reading a sector fails.
    pub fn fails_at(&mut self, lba: u32) -> bool {
        let found = self.scratches.iter().position(|scratch| scratch.sectors.contains(&lba));
        if let Some(index) = found.filter(|&index| self.scratches[index].once) {
            self.scratches.remove(index);
        }
        found.is_some()
    }
}
