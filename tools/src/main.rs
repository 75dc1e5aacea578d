//! The `cargo dc` command.

use anyhow::{Context, Result, bail};
use dc_build::{LinkOptions, Sysroot, Toolchain};
use std::path::Path;
use std::process::ExitCode;

fn main() -> Result<ExitCode> {
    if let Some(code) = dc_build::run_as_rustc_wrapper() {
        return Ok(code);
    }
    let progress = |verb: &str, rest: &str| eprintln!("{verb:>12} {rest}");
    let mut arguments = std::env::args().skip(1).skip_while(|first| first == "dc");
    let subcommand = arguments.next().unwrap_or_default();
    if !["build", "check", "clippy"].contains(&subcommand.as_str()) {
        bail!("usage: cargo dc build|check|clippy [CARGO OPTIONS]");
    }
    let arguments: Vec<String> = arguments.filter(|argument| argument != "--no-disc").collect();
    let sysroot = Sysroot::obtain(&Toolchain::find()?, &progress)?;
    let mut cargo = sysroot.cargo(&subcommand)?;
    cargo.args(&arguments);
    if subcommand != "build" {
        return Ok(ExitCode::from(u8::from(!cargo.status()?.success())));
    }
    if !arguments.iter().any(|argument| argument.starts_with("--profile") || argument == "--release") {
        cargo.arg("--release");
    }
    for program in dc_build::compile(cargo)? {
        let metadata = Toolchain::cargo()
            .args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"])
            .arg(&program.manifest)
            .output()?;
        let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout)?;
        let mut options = LinkOptions::default();
        for package in metadata["packages"].as_array().into_iter().flatten() {
            if package["manifest_path"].as_str().map(Path::new) == Some(&program.manifest) {
                let script = package["metadata"]["dreamcast"]["linker-script"].as_str();
                options.linker_script = script.map(|script| program.manifest.with_file_name(script));
            }
        }
        let elf = dc_build::link(&program, &sysroot, &options, &progress)?;
        let target = program.ir.ancestors().find(|folder| folder.ends_with(dc_build::TARGET));
        let folder = target.context("cargo's output is outside its target folder")?.with_file_name("dreamcast");
        std::fs::create_dir_all(&folder)?;
        let output = folder.join(format!("{}.elf", program.name));
        dc_build::write_atomically(&output, &std::fs::read(elf)?)?;
        progress("Wrote", &output.display().to_string());
    }
    Ok(ExitCode::SUCCESS)
}
