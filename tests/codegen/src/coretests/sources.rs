//! Turns test crates of `rust-src` into libraries that depend on our stand-in for `std`.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use toml::{Table, toml};

use super::{Exclusion, Suite};
use crate::{Level, Program, package::local};

/// The originals seed it from the operating system.
const TEST_RNG: &str = "fn test_rng() -> rand_xorshift::XorShiftRng { rand::SeedableRng::seed_from_u64(1) }\n";

/// Gives the exhaustive tests the sizes that they have under Miri. Unoptimised, they would take hours.
const SHORTEN: [(&str, &str); 3] = [
    ("#[cfg(not(miri))]", "#[cfg(false)]"),
    ("#[cfg(miri)]", "#[cfg(true)]"),
    ("#[cfg_attr(miri, ignore)]", "#[ignore = \"slow\"]"),
];

/// Has the tests' helpers make denormals from bits. Arithmetic would give zero, and end the printing tests half way.
const DENORMALS: [(&str, &str); 2] = [
    (
        "fn ldexp_f32(a: f32, b: i32) -> f32 {",
        "if b < -126 && let bits @ ..0x80_0000 = ldexp_f64(a.into(), b + 149) as u32 { return f32::from_bits(bits) }",
    ),
    (
        "fn ldexp_f64(a: f64, b: i32) -> f64 {",
        "if b < -1022 && let bits = ldexp_f64(a, b + 1074) as u64 && bits < 1 << 52 { return f64::from_bits(bits) }",
    ),
];

/// A program that runs `suites` at `level`, less what is `excluded`.
pub fn program(suites: &[Suite], excluded: &[Exclusion], level: Level) -> Result<Program> {
    let library = dc_build::find_rust_src(&dc_build::Toolchain::find()?)
        .context("rust-src is missing; any `cargo dc build` fetches it")?;
    let (qemu, report) = (local("tests/codegen/qemu"), local("tests/codegen/report"));
    let std_manifest = toml! {
        package = { name = "std", edition = "2024" }
        dependencies = { libm = "0.2", dc-test-qemu = qemu, dc-test-report = report }
    };
    let mut program = Program {
        name: "standard-tests".into(),
        family: "coretests".into(),
        dependencies: toml! { runner = { package = "std", path = "std" } },
        cases: "dc_test_report::cases![runner::run_tests]".into(),
        files: vec![
            ("std/Cargo.toml".into(), std_manifest.to_string()),
            ("std/src/lib.rs".into(), include_str!("../../coretests/std.rs").into()),
        ],
        dev_checks: true,
        unstable: true,
        ..Program::default()
    };

    let mut sources = Vec::new();
    for Suite { name, modules } in suites {
        let folder = library.join(name).join("tests");
        sources.push((format!("{name}/src/lib.rs"), crate_root(&read(&folder.join("lib.rs"))?, modules)));
        for module in *modules {
            let entry = if folder.join(module).is_dir() { module.to_string() } else { format!("{module}.rs") };
            gather(&folder.join(&entry), &format!("{name}/src/{entry}"), &mut sources)?;
        }
        program.files.push((format!("{name}/Cargo.toml"), suite_manifest(name).to_string()));
        program.dependencies.insert(name.to_string(), toml! { path = (*name) }.into());
        program.items += &format!("extern crate {name};\n");
    }

    // A condition comes last in its brackets, and its name may also be part of a feature's.
    let conditions = excluded.iter().flat_map(|entry| &entry.conditions);
    let conditions = conditions.map(|name| (format!("{name})"), "false)".into()));
    let functions = excluded.iter().flat_map(|entry| &entry.functions);
    let functions = functions.map(|name| (format!("fn {name}("), format!("#[cfg(false)] fn {name}(")));
    let shortened = SHORTEN.iter().filter(|_| level == Level::None).map(|&(old, new)| (old.into(), new.into()));
    let helpers = DENORMALS.iter().map(|&(head, start)| (head.into(), format!("{head} {start}")));
    for (old, new) in conditions.chain(functions).chain(shortened).chain(helpers) {
        ensure!(sources.iter().any(|(_, text)| text.contains(&old)), "explained.toml is stale: no test has `{old}`");
        sources.iter_mut().for_each(|(_, text)| *text = text.replace(&old, &new));
    }
    program.files.extend(sources.into_iter().map(|(path, text)| (path, text.replace("#[test]", "#[std::test]"))));
    Ok(program)
}

fn suite_manifest(name: &str) -> Table {
    toml! {
        package = { name = name, edition = "2024" }

        [dependencies]
        std = { path = "../std" }
        rand = { version = "0.9", default-features = false, features = ["alloc"] }
        rand_xorshift = "0.4"
    }
}

/// Keeps what comes before the list of modules, which is features and macros, and lists ours.
fn crate_root(original: &str, modules: &[&str]) -> String {
    let mut root = String::from("#![allow(warnings)]\n#![feature(macro_attr)]\n");
    let head = original.lines().take_while(|line| !line.starts_with("mod "));
    // Only the real `std` has these imports and this feature.
    let unwanted = |line: &str| line.starts_with("use ") || line.contains("feature(float_gamma)");
    head.filter(|line| !unwanted(line)).for_each(|line| root += &format!("{line}\n"));
    modules.iter().for_each(|module| root += &format!("mod {module};\n"));
    root + TEST_RNG
}

fn gather(from: &Path, to: &str, files: &mut Vec<(String, String)>) -> Result<()> {
    if !from.is_dir() {
        files.push((to.into(), read(from)?));
        return Ok(());
    }
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        gather(&entry.path(), &format!("{to}/{}", entry.file_name().display()), files)?;
    }
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
