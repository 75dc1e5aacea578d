//! Compares the screen with reference pictures.

use crate::{Picture, Platform};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::path::PathBuf;

/// Where screenshots are kept, and how closely they must match.
#[derive(Clone)]
pub struct Screenshots {
    /// The folder of reference pictures.
    pub references: PathBuf,
    /// The folder for the pictures of a comparison that failed.
    pub failures: PathBuf,
    /// Whether to replace a reference that is absent or does not match.
    pub bless: bool,
    /// The percentage of pixels that may differ, where the platform's own will not do.
    pub tolerance: Option<f64>,
}

impl Screenshots {
    pub(super) fn check(&self, name: &str, picture: &Picture, platform: Platform) -> Result<()> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        ensure!(is_plain && !name.is_empty(), "{name:?} cannot name a screenshot");
        // The simulator repeats itself exactly. Emulators draw with whatever OpenGL the host has, and a console dithers.
        let (suffix, step, tolerance) = match platform {
            Platform::Simulator => ("", 0, 0.0),
            Platform::Flycast => (".flycast", 24, 1.0),
            Platform::Lxdream => (".lxdream", 24, 1.0),
            Platform::Console => (".console", 24, 1.0),
        };
        let tolerance = self.tolerance.unwrap_or(tolerance);
        let total = picture.pixels.len();
        let allowed = (tolerance * total as f64 / 100.0) as usize;
        let own = self.references.join(format!("{name}{suffix}.png"));
        let reference = if own.exists() { own.clone() } else { self.references.join(format!("{name}.png")) };
        let [actual, difference] = ["actual", "diff"].map(|kind| self.failures.join(format!("{name}.{kind}.png")));
        for stale in [&actual, &difference] {
            let _ = fs::remove_file(stale);
        }

        let mismatch = match reference.exists().then(|| Picture::load(&reference)) {
            None => Mismatch::Other("does not exist".into()),
            Some(Err(error)) => Mismatch::Other(format!("is unreadable ({})", error.root_cause())),
            Some(Ok(expected)) => match compare(&expected, picture, step) {
                Mismatch::Pixels { count, .. } if count <= allowed => return Ok(()),
                mismatch => mismatch,
            },
        };
        let (folder, path) = if self.bless { (&self.references, &own) } else { (&self.failures, &actual) };
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        picture.save(path)?;
        if self.bless {
            return Ok(());
        }
        let (problem, marked) = match mismatch {
            Mismatch::Other(problem) => (problem, String::new()),
            Mismatch::Pixels { count, marked } => {
                marked.save(&difference)?;
                let plural = if count == 1 { "" } else { "s" };
                let limit = if allowed == 0 { "none".into() } else { format!("{allowed} ({tolerance}%)") };
                let problem = format!("differs in {count} pixel{plural} of {total}, where {limit} may");
                (problem, format!("\n  difference: {}", difference.display()))
            }
        };
        bail!(
            "the screenshot {} {problem}; if the screen is right, run again with --bless\n  screen:     {}{marked}",
            reference.display(),
            actual.display()
        )
    }
}

enum Mismatch {
    Pixels { count: usize, marked: Picture },
    Other(String),
}

/// A pixel differs when a channel is more than `step` out. Those are marked red, over a faded copy of the rest.
fn compare(expected: &Picture, actual: &Picture, step: u8) -> Mismatch {
    const RED: [u8; 3] = [255, 0, 0];
    let Picture { width, height, .. } = *actual;
    if (expected.width, expected.height) != (width, height) {
        return Mismatch::Other(format!(
            "is {}x{}, but the screen is {width}x{height}",
            expected.width, expected.height
        ));
    }
    let mark = |(a, b): (&[u8; 3], &[u8; 3])| {
        let differs = a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > step);
        if differs { RED } else { [a.iter().map(|channel| channel / 9).sum(); 3] }
    };
    let pixels: Vec<[u8; 3]> = expected.pixels.iter().zip(&actual.pixels).map(mark).collect();
    let count = pixels.iter().filter(|&&pixel| pixel == RED).count();
    Mismatch::Pixels { count, marked: Picture { width, height, pixels } }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(level: u8) -> Picture {
        Picture { width: 20, height: 10, pixels: vec![[level; 3]; 200] }
    }

    #[test]
    fn one_pixel_fails_in_the_simulator_and_rounding_passes_in_flycast() {
        let folder = tempfile::tempdir().unwrap();
        let [references, failures] = ["references", "failures"].map(|name| folder.path().join(name));
        let strict = Screenshots { references, failures, bless: false, tolerance: None };
        let problem = |picture: &Picture, platform| strict.check("title", picture, platform).unwrap_err().to_string();
        assert!(problem(&grey(90), Platform::Simulator).contains("does not exist"));
        Screenshots { bless: true, ..strict.clone() }.check("title", &grey(90), Platform::Simulator).unwrap();

        let mut spotted = grey(90);
        spotted.pixels[7][2] = 98;
        assert!(problem(&spotted, Platform::Simulator).contains("differs in 1 pixel of 200, where none may"));
        let marked = Picture::load(&strict.failures.join("title.diff.png")).unwrap();
        assert_eq!(marked.pixels[6..9], [[30; 3], [255, 0, 0], [30; 3]]);

        strict.check("title", &grey(98), Platform::Flycast).unwrap();
        assert!(!strict.failures.join("title.diff.png").exists());
        assert!(problem(&grey(120), Platform::Flycast).contains("200 pixels of 200, where 2 (1%) may"));
        assert!(strict.check("../title", &grey(90), Platform::Simulator).is_err());
    }
}
