//! Finds the folders and programs that the tests use.

use std::{
    env,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};

use anyhow::{Context, Result, anyhow, ensure};

use crate::Machine;

pub const QEMU: &str = "qemu-sh4";

/// The folder `tests/codegen`.
pub fn tests_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The root of the repository.
pub fn root() -> &'static Path {
    tests_folder().ancestors().nth(2).expect("the tests are two folders down")
}

/// Where packages are written and built.
pub fn work_folder() -> PathBuf {
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    root().join(target).join("conformance")
}

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The tool that `DC_CARGO_DC` names, or else one built from this source tree.
pub fn cargo_dc() -> Result<Command> {
    static PATH: OnceLock<Result<PathBuf>> = OnceLock::new();
    let path = PATH.get_or_init(|| match env::var_os("DC_CARGO_DC") {
        Some(path) => Ok(root().join(path)),
        None => build_cargo_dc(),
    });
    let mut command = Command::new(path.as_ref().map_err(|error| anyhow!("{error:#}"))?);
    command.env("RUST_BACKTRACE", "0");
    Ok(command)
}

fn build_cargo_dc() -> Result<PathBuf> {
    let output = cargo()
        .current_dir(root())
        .args(["build", "--quiet", "-p", "cargo-dc", "--message-format=json-render-diagnostics"])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "cannot build cargo-dc");
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .find_map(|message| Some(message.ok()?["executable"].as_str()?.into()))
        .context("cargo built no cargo-dc")
}

/// Whether `machine` is installed. If it is not, says that `test` is skipped.
pub fn available(machine: Machine, test: &str) -> bool {
    let cure = match machine {
        Machine::Qemu if Command::new(QEMU).arg("--version").output().is_err() => {
            "qemu-sh4 is not on PATH (Debian has it in qemu-user)"
        }
        Machine::Flycast if env::var_os("DC_FLYCAST").is_none() => "DC_FLYCAST does not name Flycast",
        _ => return true,
    };
    skip(test, cure);
    false
}

/// Whether the long tests are wanted. If they are not, says that `test` is skipped.
pub fn soaking(test: &str) -> bool {
    let wanted = env::var_os("DC_SOAK").is_some_and(|value| value == "1");
    if !wanted {
        skip(test, "it runs only with DC_SOAK=1");
    }
    wanted
}

pub fn skip(test: &str, reason: &str) {
    say(&format!("skipped {test}: {reason}"));
}

/// Prints a line even from a passing test, whose `eprintln!` would be hidden.
pub fn say(line: &str) {
    // Nothing can be done about a closed standard error.
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}
