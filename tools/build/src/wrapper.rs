//! Stands between cargo and rustc, and changes what no profile or flag can change for one kind of crate alone.

use crate::TARGET;
use crate::cures::{self, Subject};
use crate::toolchain::program;
use anyhow::{Context, Result};
use std::env;
use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

/// Set for the wrapper. It holds the user's own wrapper, if they have one, which still sees the host's crates.
const MARKER: &str = "DC_WRAPS_RUSTC";

/// Set for rustc, so that this program knows when it is started as the linker.
const LINKER_MARKER: &str = "DC_IS_LINKER";

/// Set where cargo is to start this program as rustdoc too. It holds the real rustdoc.
const RUSTDOC_MARKER: &str = "DC_WRAPS_RUSTDOC";

/// The wrapper unlocks rustc's unstable options for us. This keeps it from unlocking unstable features for crates.
pub(crate) const NO_UNSTABLE_FEATURES: &str = "-Zallow-features=";

/// Code generation options whose value is ours to choose, or that mean nothing without a linker.
const OVERRIDDEN: [&str; 7] =
    ["linker", "lto", "embed-bitcode", "linker-plugin-lto", "incremental", "strip", "split-debuginfo"];

/// Makes `cargo` start this program in place of rustc.
pub(crate) fn install(cargo: &mut Command) -> Result<()> {
    let users = env::var_os(MARKER).or_else(|| env::var_os("RUSTC_WRAPPER"));
    cargo.env("RUSTC_WRAPPER", this_program()?).env(MARKER, users.unwrap_or_default());
    Ok(())
}

/// The same for rustdoc, which takes a target of ours only with its unstable options unlocked.
pub(crate) fn install_for_rustdoc(cargo: &mut Command) -> Result<()> {
    let real = env::var_os(RUSTDOC_MARKER).unwrap_or_else(|| program("rustdoc"));
    cargo.env("RUSTDOC", this_program()?).env(RUSTDOC_MARKER, real);
    Ok(())
}

fn this_program() -> Result<PathBuf> {
    env::current_exe().context("cannot find this program's own file")
}

/// Runs rustc and gives its exit code, if cargo started this process for that. Otherwise does nothing.
pub fn run_as_rustc_wrapper() -> Option<ExitCode> {
    let users_wrapper = env::var_os(MARKER)?;
    // rustc merges the crates' IR only on its way to a linker, so we stand in as one that has nothing to do.
    if env::var_os(LINKER_MARKER).is_some() {
        return Some(ExitCode::SUCCESS);
    }
    let mut arguments = env::args_os().skip(1);
    // A build script may itself run `cargo dc`.
    let compiler = arguments.next().filter(|first| first != "dc")?;
    let arguments: Vec<OsString> = arguments.collect();
    let text: Vec<String> = arguments.iter().map(|argument| argument.to_string_lossy().into()).collect();

    let mut command = Command::new(&compiler);
    let mut subject = None;
    if let Some(rustdoc) = env::var_os(RUSTDOC_MARKER).filter(|_| compiler.to_string_lossy().starts_with('-')) {
        // Cargo names the compiler to a wrapper, but gives rustdoc only options.
        command = Command::new(rustdoc);
        command.arg(compiler).args(with_test_harness(text.clone())).env("RUSTC_BOOTSTRAP", "1");
        if value_of(&text, "--cap-lints").is_some() {
            return Some(document_dependency(&mut command));
        }
    } else if value_of(&text, "--target") == Some(TARGET) {
        subject = (value_of(&text, "--error-format") == Some("json")).then(|| Subject {
            package: env::var("CARGO_PKG_NAME").unwrap_or_default(),
            is_own: env::var_os("CARGO_PRIMARY_PACKAGE").is_some(),
            is_binary: value_of(&text, "--crate-type") == Some("bin"),
        });
        let mut linker = OsString::from("-Clinker=");
        linker.push(env::current_exe().unwrap_or_else(|_| "cargo-dc".into()));
        command.args(rewrite(&with_test_harness(text))).arg(linker).env("RUSTC_BOOTSTRAP", "1").env(LINKER_MARKER, "1");
    } else if users_wrapper.is_empty() {
        command.args(arguments);
    } else {
        command = Command::new(users_wrapper);
        command.arg(compiler).args(arguments);
    }
    Some(match run(&mut command, subject) {
        Ok(status) => ExitCode::from(status.code().map_or(1, |code| code as u8)),
        Err(error) => {
            eprintln!("error: cannot start {}: {error}", command.get_program().display());
            ExitCode::FAILURE
        }
    })
}

/// Some crates use `std` only in their documentation, which must not cost the user everyone else's.
fn document_dependency(rustdoc: &mut Command) -> ExitCode {
    if !rustdoc.output().is_ok_and(|output| output.status.success()) {
        let name = env::var("CARGO_PKG_NAME").unwrap_or_default();
        eprintln!("note: `{name}` gets no pages, as its documentation does not build for the console");
    }
    ExitCode::SUCCESS
}

fn run(rustc: &mut Command, subject: Option<Subject>) -> io::Result<ExitStatus> {
    let Some(subject) = subject else { return rustc.status() };
    let mut child = rustc.stderr(Stdio::piped()).spawn()?;
    if let Some(messages) = child.stderr.take() {
        // This fails only when cargo has gone, and there is nobody to tell.
        let _ = cures::relay(&subject, BufReader::new(messages), &mut io::stderr());
    }
    child.wait()
}

fn value_of<'a>(arguments: &'a [String], option: &str) -> Option<&'a str> {
    arguments.iter().enumerate().find_map(|(index, argument)| match argument.strip_prefix(option)? {
        "" => arguments.get(index + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    })
}

/// Joins rustc's test harness to the console's start-up code.
fn with_test_harness(mut arguments: Vec<String>) -> Vec<String> {
    if value_of(&arguments, "--check-cfg").is_some() {
        arguments.push("--check-cfg=cfg(dc_test_harness)".into());
    }
    if arguments.iter().any(|argument| argument == "--test") {
        // A library's tests need start-up code and a panic handler, though they never name the crate that has them.
        let has_them =
            |argument: &&mut String| ["dc_boot=", "dc_engine="].iter().any(|name| argument.starts_with(name));
        for argument in arguments.iter_mut().filter(has_them) {
            argument.insert_str(0, "force:");
        }
        // Under `#![no_main]` rustc leaves the harness uncalled, so `#[dc_boot::entry]` calls it by this name.
        arguments.push("--cfg=dc_test_harness".into());
        arguments.push("-Zcrate-attr=reexport_test_harness_main=\"__dc_test_main\"".into());
        // From Rust 1.96, that attribute is part of an unstable feature.
        arguments.push("-Zcrate-attr=feature(custom_test_frameworks)".into());
        if let Some(allowed) = arguments.iter_mut().find(|argument| *argument == NO_UNSTABLE_FEATURES) {
            *allowed += "custom_test_frameworks";
        }
    }
    arguments
}

/// Gives rustc's arguments for a console crate.
fn rewrite(arguments: &[String]) -> Vec<String> {
    // `cargo check`, queries and build scripts' probes make no code.
    if value_of(arguments, "--emit").is_none_or(|kinds| !kinds.split(',').any(|kind| kind == "link")) {
        return arguments.to_vec();
    }
    // Cargo names no crate type for a test or a benchmark.
    let is_program = value_of(arguments, "--crate-type").is_none_or(|kind| kind == "bin");
    let mut rewritten = Vec::new();
    let mut has_lines = false;
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        if let Some(attached) = argument.strip_prefix("-C") {
            let option = if attached.is_empty() { rest.next().map_or("", String::as_str) } else { attached };
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            if name == "debuginfo" {
                has_lines = !matches!(value, "0" | "none" | "line-directives-only");
            }
            if !OVERRIDDEN.contains(&name) {
                rewritten.push(format!("-C{option}"));
            }
        } else if is_program && argument.starts_with("--emit=") {
            // The IR takes the executable's name, so the linker's unwritten file needs another.
            let folder = value_of(arguments, "--out-dir").unwrap_or(".");
            rewritten.push(argument.replace("link", "llvm-ir"));
            rewritten.push(format!("--emit=link={folder}/unlinked"));
        } else {
            rewritten.push(argument.clone());
        }
    }
    if !has_lines {
        rewritten.push("-Cdebuginfo=line-tables-only".into());
    }
    rewritten.push(
        if is_program {
            "-Clto=fat"
        } else if value_of(arguments, "--crate-name") == Some("compiler_builtins") {
            // LTO leaves this crate out, so the code generator needs it apart.
            "--emit=llvm-ir"
        } else {
            // Leaves the late optimisations until the whole program is in view.
            "-Clinker-plugin-lto"
        }
        .into(),
    );
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(line: &str) -> String {
        rewrite(&line.split(' ').map(String::from).collect::<Vec<_>>()).join(" ")
    }

    #[test]
    fn a_program_becomes_ir_whatever_its_profile() {
        assert_eq!(
            rewritten(
                "--crate-type bin --emit=dep-info,link -C lto=off -C embed-bitcode=no -C strip=debuginfo -C opt-level=s"
            ),
            "--crate-type bin --emit=dep-info,llvm-ir --emit=link=./unlinked -Copt-level=s -Cdebuginfo=line-tables-only -Clto=fat"
        );
    }

    #[test]
    fn a_library_emits_no_ir_and_keeps_fuller_debug_information() {
        assert_eq!(
            rewritten("--crate-type lib --emit=dep-info,metadata,link -C debuginfo=2 -C incremental=x"),
            "--crate-type lib --emit=dep-info,metadata,link -Cdebuginfo=2 -Clinker-plugin-lto"
        );
    }

    #[test]
    fn checks_and_queries_pass_untouched() {
        for line in ["--crate-type bin --emit=dep-info,metadata -C embed-bitcode=no", "- --print=cfg"] {
            assert_eq!(rewritten(line), line);
        }
    }
}
