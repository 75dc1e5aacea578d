//! The disc, and the manual's cures for its errors.

use dc_gdrom::{Drive, Error, ErrorKind, File, FileSystem, SeekFrom, Status};
use dc_hal::token;

use crate::signs::{Sign, Signs};

pub struct Disc {
    pub files: FileSystem,
    is_mounted: bool,
}

impl Disc {
    pub fn new(token: token::Gdrom) -> Self {
        Self { files: Drive::new(token).and_then(FileSystem::mount).unwrap(), is_mounted: true }
    }

    pub fn is_mounted(&self) -> bool {
        self.is_mounted
    }

    /// The value, unless a fault explains the error.
    #[track_caller]
    pub fn check<T>(&mut self, result: Result<T, Error>, signs: &mut Signs) -> Option<T> {
        if let Err(error) = &result {
            signs.note(match error.kind() {
                ErrorKind::NoDisc => Sign::NoDisc,
                ErrorKind::DiscChanged => Sign::DiscChanged,
                ErrorKind::Unreadable => Sign::Unreadable,
                ErrorKind::DriveFault => Sign::DriveFault,
                _ => panic!("{error}"),
            });
            // After a time-out the game cannot know what has happened to the lid.
            self.is_mounted &= error.kind() == ErrorKind::Unreadable;
        }
        result.ok()
    }

    pub fn recover(&mut self, open: &mut File, signs: &mut Signs) {
        if self.is_mounted || self.files.drive().status() != Status::Ready {
            return;
        }
        if self.check(self.files.remount(), signs).is_some() {
            // If the disc was changed, a file of the old one must say so until it is reopened.
            self.check(open.seek(SeekFrom::Start(0)).and_then(|_| open.read(&mut [0])), signs);
            self.is_mounted = self.check(open.reopen(), signs).inspect(|()| signs.note(Sign::Remounted)).is_some();
        }
    }
}
