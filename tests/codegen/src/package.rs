//! Wraps a program in a package for one machine and opt-level, and builds it.

use std::{
    env::consts::EXE_SUFFIX,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use toml::{Table, toml};

use crate::{Level, Machine, Program, tools};

/// The language cases have frames of over 64 KiB, and unoptimised code copies them.
const CONSOLE_STACK: i64 = 1 << 20;

impl Program {
    /// Builds the program, and gives the path of the executable or disc image.
    pub fn build(&self, machine: Machine, level: Level) -> Result<PathBuf> {
        let name = format!("{}-{machine}-{level}", self.name);
        let family = tools::work_folder().join(&self.family);
        let (folder, target) = (family.join(&name), family.join("target"));

        update(&folder.join("Cargo.toml"), &self.manifest(&name, machine, level).to_string())?;
        update(&folder.join("src/main.rs"), &self.main(machine))?;
        for (path, text) in &self.files {
            update(&folder.join(path), text)?;
        }
        // Cargo keeps the versions that it finds here, and drops the packages that are not needed.
        fs::copy(tools::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;

        let (mut command, options, output): (_, &[_], _) = match machine {
            Machine::Host => (tools::cargo(), &[], format!("release/{name}{EXE_SUFFIX}")),
            Machine::Qemu => (tools::cargo_dc()?, &["--no-disc"], format!("dreamcast/{name}.elf")),
            Machine::Sim | Machine::Flycast => (tools::cargo_dc()?, &[], format!("dreamcast/{name}.cdi")),
        };
        command.args(["build", "--release"]).args(options).current_dir(&folder).env("CARGO_TARGET_DIR", &target);
        if self.unstable {
            command.env("RUSTC_BOOTSTRAP", "1");
        }
        let built = command.output().with_context(|| format!("cannot start {command:?}"))?;
        ensure!(
            built.status.success(),
            "cannot build {}:\n{}",
            folder.display(),
            String::from_utf8_lossy(&built.stderr)
        );
        let output = target.join(output);
        #[cfg(unix)]
        if machine == Machine::Qemu {
            // qemu refuses a file that is not executable, and does not say why.
            fs::set_permissions(&output, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        Ok(output)
    }

    fn manifest(&self, name: &str, machine: Machine, level: Level) -> Table {
        let mut dependencies = self.dependencies.clone();
        let mut depend_on = |name: &str, folder| dependencies.insert(name.into(), local(folder).into());
        depend_on("dc-test-report", "tests/codegen/report");
        let settings = match machine {
            Machine::Host => Table::new(),
            Machine::Qemu => {
                depend_on("dc-test-qemu", "tests/codegen/qemu");
                let script = tools::tests_folder().join("qemu/linker.ld").display().to_string();
                toml! { linker-script = script }
            }
            Machine::Sim | Machine::Flycast => {
                depend_on("dc-boot", "boot");
                depend_on("dc-hal", "hal");
                toml! { stack-size = CONSOLE_STACK }
            }
        };
        let opt_level: toml::Value = match level {
            Level::None => 0.into(),
            Level::Size => "s".into(),
            Level::Speed => 3.into(),
        };
        let like_dev = self.dev_checks && level == Level::None;
        let full_debug = like_dev && machine != Machine::Host;
        toml! {
            [package]
            name = name
            edition = "2024"
            metadata = { dreamcast = settings }

            [workspace]

            [profile.release]
            opt-level = opt_level
            debug = full_debug
            debug-assertions = like_dev
            overflow-checks = like_dev

            [profile.release.build-override]
            debug = false
            debug-assertions = false
            overflow-checks = false
        }
        .into_iter()
        .chain([("dependencies".into(), dependencies.into())])
        .collect()
    }

    fn main(&self, machine: Machine) -> String {
        let Self { items, cases, .. } = self;
        match machine {
            Machine::Host => format!(
                "{items}
fn main() {{
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut options = dc_test_report::Options::default();
    arguments.iter().for_each(|argument| options.accept(argument.as_bytes()));
    dc_test_report::run_all({cases}, options, &mut |text| print!(\"{{}}\", str::from_utf8(text).unwrap()));
}}
"
            ),
            Machine::Qemu => format!("#![no_std]\n#![no_main]\n{items}\ndc_test_qemu::main!({cases});\n"),
            Machine::Sim | Machine::Flycast => format!(
                "#![no_std]\n#![no_main]\n{items}
#[dc_boot::entry]
fn main(_: dc_hal::Peripherals) {{
    let print = &mut |text: &[u8]| dc_hal::print!(\"{{}}\", str::from_utf8(text).unwrap());
    dc_test_report::run_all({cases}, Default::default(), print);
}}
"
            ),
        }
    }
}

/// A dependency on a folder of this repository.
pub fn local(folder: &str) -> Table {
    let path = tools::root().join(folder).display().to_string();
    toml! { path = path }
}

/// Writes a file unless it already holds `text`, which would make cargo rebuild for nothing.
fn update(path: &Path, text: &str) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, text))
        .with_context(|| format!("cannot write {}", path.display()))
}
