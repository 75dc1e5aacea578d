//! The standard library's own tests, taken from `rust-src` when they are run.

mod sources;
mod verdict;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::{Level, Machine, tools};

/// One of the test crates in `rust-src`, and the modules of it that are run.
struct Suite {
    name: &'static str,
    modules: &'static [&'static str],
}

const SUITES: [Suite; 2] = [
    Suite {
        name: "coretests",
        modules: &[
            "ascii",
            "atomic",
            "char",
            "floats",
            "fmt",
            "nonzero",
            "num",
            "pattern",
            "slice",
            "str",
            "str_lossy",
            "time",
        ],
    },
    Suite { name: "alloctests", modules: &["cow_str", "fmt", "num", "slice", "str", "string"] },
];

/// The contents of `coretests/explained.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explanations {
    excluded: Vec<Exclusion>,
    #[serde(default)]
    failing: Vec<Failure>,
}

/// Tests that are not built.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exclusion {
    /// Names that are made false in `cfg`.
    conditions: Vec<String>,
    /// Names of test functions.
    functions: Vec<String>,
    reason: String,
}

/// Tests that run and fail.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Failure {
    /// The opt-levels at which they fail: LLVM computes many tests itself when it optimises.
    levels: Vec<String>,
    tests: Vec<String>,
    reason: String,
}

/// Runs the tests under qemu. Fails unless the failures are exactly those that are explained.
pub fn check(level: Level) -> Result<()> {
    let explained: Explanations =
        toml::from_str(include_str!("../../coretests/explained.toml")).context("explained.toml is not valid")?;
    let reasons = explained.excluded.iter().map(|entry| &entry.reason);
    let mut reasons = reasons.chain(explained.failing.iter().map(|entry| &entry.reason));
    ensure!(reasons.all(|reason| !reason.is_empty()), "an entry of explained.toml has no reason");

    let log = sources::program(&SUITES, &explained.excluded, level)?.run(Machine::Qemu, level, &[])?;
    std::fs::write(tools::work_folder().join(format!("coretests-{level}.log")), &log)?;
    let failing = explained.failing.iter().filter(|entry| entry.levels.contains(&level.to_string()));
    let failing: Vec<&str> = failing.flat_map(|entry| &entry.tests).map(String::as_str).collect();
    let summary = verdict::judge(&log, &failing).with_context(|| format!("coretests at opt-level {level}"))?;
    tools::say(&format!("coretests at opt-level {level}: {summary}"));
    Ok(())
}
