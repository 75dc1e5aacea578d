//! A package's assets, on their way to its disc.

use crate::settings::Settings;
use crate::status;
use crate::workspace::{Package, Workspace};
use anyhow::Result;
use dc_assets::{Memory, Mode, PackSettings, Progress, Report, Staged, Usage, format_size};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The first assets are each named as they start; after them, one in this time.
const NAMED_AT_ONCE: usize = 10;
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// What an 80-minute CD-R has left for files, after the first session and the gaps, in whole MiB.
const DISC_ROOM: u64 = ((359_849 - 11_702) * 2048) >> 20 << 20;

/// Makes cargo compile `assets!()` again when a file is added, renamed or removed, and only then.
pub fn announce_names(workspace: &Workspace, cargo: &mut Command) {
    let mut hasher = DefaultHasher::new();
    // Every package counts, so that choosing others with `-p` compiles nothing again.
    for package in workspace.packages() {
        if let Ok(Settings { assets: Some(folder), convert, .. }) = Settings::of(package) {
            convert.constants(&folder).map_err(|error| error.to_string()).hash(&mut hasher);
        }
    }
    cargo.env("DC_ASSET_NAMES", format!("{:016x}", hasher.finish()));
}

/// A package's converted assets.
pub struct Assets {
    /// The folder whose contents go in the disc's root.
    pub folder: PathBuf,
    /// The same assets, each in a file of its own.
    pub loose: PathBuf,
    report: Report,
}

impl Assets {
    /// Converts and packs what has changed. Gives nothing for a package without assets.
    pub fn build(package: &Package, output_folder: &Path) -> Result<Option<Self>> {
        let Settings { assets: Some(source), convert, .. } = Settings::of(package)? else { return Ok(None) };
        let converted = output_folder.join(format!("{}.assets", package.name));
        let last_shown = Mutex::new(Instant::now());
        let report =
            dc_assets::convert_folder(&source, &converted, &convert, &|Progress { name, number, total, .. }| {
                if let Ok(mut last) = last_shown.lock()
                    && (number <= NAMED_AT_ONCE || last.elapsed() >= PROGRESS_INTERVAL)
                {
                    status::progress("Converting", &format!("{name} ({number} of {total})"));
                    *last = Instant::now();
                }
            })?;
        report.warnings.iter().for_each(|warning| status::warning(warning));
        if report.converted > 0 {
            status::progress("Converted", &format!("{} of {} assets", report.converted, report.assets.len()));
        }
        let Staged { folder, packs, .. } = dc_assets::stage_disc(&report, &converted, &pack_settings(package)?)?;
        for (name, summary) in packs.iter().filter(|(_, summary)| summary.fresh > 0) {
            status::progress("Packed", &format!("{name}: {summary}"));
        }
        Ok(Some(Self { folder, loose: converted, report }))
    }

    /// Says how much of the console the program and all its assets would take together.
    pub fn report_use(&self, elf: &Path, image: &Path) -> Result<()> {
        let usage: Usage = self.report.assets.iter().map(|asset| asset.usage).sum();
        let (program, _) = dc_assets::program_memory(elf)?;
        let on_disc = dc_disc::Image::open(image)?.files()?.iter().map(|file| u64::from(file.size)).sum();
        let used = |memory| usage.of(memory) + if memory == Memory::Ram { program } else { 0 };
        let share = |name, used, limit| format!("{name} {} of {}", format_size(used), format_size(limit));
        let memories = Memory::ALL.map(|memory| share(memory.name(), used(memory), memory.size()));
        status::progress("Uses", &format!("{}, {}", memories.join(", "), share("disc", on_disc, DISC_ROOM)));
        for memory in Memory::ALL.into_iter().filter(|&memory| used(memory) > memory.size()) {
            if let Some(largest) = self.report.assets.iter().max_by_key(|asset| asset.usage.of(memory)) {
                let (memory, size) = (memory.name(), format_size(largest.usage.of(memory)));
                status::note(&format!(
                    "not all assets fit in {memory} at once; the largest is {} ({size})",
                    largest.name
                ));
            }
        }
        Ok(())
    }
}

/// Only the engine reads packs, so other programs get loose files unless they ask.
pub fn pack_settings(package: &Package) -> Result<PackSettings> {
    let mut settings = PackSettings::default();
    if !package.depends_on("dc-engine") {
        settings.mode = Mode::Raw;
    }
    Ok(settings.with_table(&package.metadata["dreamcast"]["pack"], &package.manifest_path)?)
}
