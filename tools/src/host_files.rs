//! Keeps the files that a real console reads from this computer in step with the package, while its program runs.

use crate::assets::Assets;
use crate::settings::Settings;
use crate::status;
use crate::workspace::Package;
use anyhow::Result;
use dc_run::{Dcload, FolderState};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(500);

/// Watches until it is dropped.
pub struct Watcher {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

struct Sources {
    link: Arc<Dcload>,
    package: Package,
    output_folder: PathBuf,
    /// The package's `files` and `assets`.
    watched: Vec<PathBuf>,
}

impl Watcher {
    /// Serves the files of the package's disc. The caller holds the lock on `output_folder`.
    pub fn start(link: Arc<Dcload>, package: Package, output_folder: PathBuf) -> Result<Self> {
        let Settings { disc, assets, .. } = Settings::of(&package)?;
        let sources = Sources { link, package, output_folder, watched: disc.files.into_iter().chain(assets).collect() };
        let mut seen = sources.look();
        sources.serve()?;
        let (stop, stopped) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let now = sources.look();
                if now != seen {
                    seen = now;
                    sources.serve_again();
                }
            }
        });
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        // A conversion is not left half done.
        self.thread.take().map(JoinHandle::join);
    }
}

impl Sources {
    fn look(&self) -> Vec<Option<FolderState>> {
        self.watched.chunks(1).map(|folder| FolderState::of(folder).ok()).collect()
    }

    fn serve(&self) -> Result<()> {
        let mut folders = Settings::of(&self.package)?.disc.files;
        // A program keeps its packs open, and would not see an edit in one.
        folders.extend(Assets::build(&self.package, &self.output_folder)?.map(|assets| assets.loose));
        self.link.serve(&folders)
    }

    fn serve_again(&self) {
        match dc_build::lock_folder(&self.output_folder, &status::progress).and_then(|_lock| self.serve()) {
            Ok(()) => status::progress("Serving", "the edited files"),
            Err(error) => status::warning(&format!("{error:#}; the console keeps the files that it had")),
        }
    }
}
