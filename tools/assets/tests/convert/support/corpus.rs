//! Other people's files, and what independent readers found in them.

use std::fs;
use std::path::{Path, PathBuf};

use dc_assets::{Facts, Settings};
use sha2::{Digest, Sha256};

use super::Project;

/// Facts that `inspect` and the table count in the same way, under the same name.
const COUNTS: [&str; 8] = ["triangles", "glyphs", "sprites", "entities", "rate", "channels", "frames", "items"];

/// Where the corpus is, if it is there.
pub fn folder() -> Option<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !corpus.is_dir() {
        eprintln!("skipped: no corpus at {}", corpus.display());
    }
    corpus.is_dir().then_some(corpus)
}

/// One line of `expected.tsv`.
pub struct Row {
    /// The file's path from the corpus.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// All that it says, with `; ` between facts.
    pub facts: String,
}

/// The rows for files with these lower-case extensions: none without the corpus, and else at least one for each.
pub fn rows(extensions: &[&str]) -> Vec<Row> {
    let Some(corpus) = folder() else { return Vec::new() };
    let table = fs::read_to_string(corpus.join("expected.tsv")).unwrap();
    let mut rows = Vec::new();
    for extension in extensions {
        let before = rows.len();
        for line in table.lines() {
            let [name, facts, ..] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
            if name.to_lowercase().ends_with(&format!(".{extension}")) {
                rows.push(Row { name: name.into(), path: corpus.join(name), facts: facts.into() });
            }
        }
        assert!(rows.len() > before, "the corpus has no .{extension}");
    }
    rows
}

/// A hash as the table writes it.
pub fn sha(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))[..16].to_owned()
}

impl Row {
    /// What follows `key=`.
    pub fn fact(&self, key: &str) -> Option<&str> {
        self.facts.split("; ").find_map(|fact| fact.strip_prefix(key)?.strip_prefix('='))
    }

    /// The numbers in a fact such as `size=32x8` or `bbox=[0 0 0]..[1 1 1]`.
    pub fn numbers(&self, key: &str) -> Option<Vec<f64>> {
        let value = self.fact(key)?.replace("..", " ");
        Some(value.split(['[', ']', ' ', 'x', ',']).filter_map(|word| word.parse().ok()).collect())
    }

    /// Checks that `inspect` gives the row's counts, size and box, and that the file converts. Returns the facts and
    /// the outputs, for further checks.
    pub fn check(&self) -> (Facts, Project) {
        let (name, settings) = (&self.name, Settings::default());
        let facts = dc_assets::inspect(&self.path, &settings).unwrap_or_else(|error| panic!("{error}"));
        for key in COUNTS {
            if let Some(&[expected]) = self.numbers(key).as_deref() {
                assert_eq!(facts[key].as_f64(), Some(expected), "{key} of {name}");
            }
        }
        if let Some(&[width, height]) = self.numbers("size").as_deref() {
            assert_eq!([facts["width"].as_f64(), facts["height"].as_f64()], [Some(width), Some(height)], "{name}");
        }
        if let Some(expected) = self.numbers("bbox") {
            // The table has five significant digits.
            let tolerance = expected.iter().fold(0.0, |most, value| value.abs().max(most)) * 2e-4;
            let is_near =
                |n: usize| facts["bounds"][n / 3][n % 3].as_f64().is_some_and(|v| (v - expected[n]).abs() <= tolerance);
            assert!((0..6).all(is_near), "{name}: {} should be {expected:?}", facts["bounds"]);
        }
        let project = Project::new();
        let converted = dc_assets::convert(std::slice::from_ref(&self.path), &project.output(""), &settings);
        assert!(!converted.unwrap_or_else(|error| panic!("{error}")).0.is_empty(), "{name} became nothing");
        (facts, project)
    }
}
