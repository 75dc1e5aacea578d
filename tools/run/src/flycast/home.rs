//! The folder that one run of Flycast takes for its own, so that the user's settings and cards are left alone.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

const SCRIPT: &str = include_str!("lockstep.lua");

/// Flycast looks for its files in another place on each.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum System {
    /// In the XDG folders.
    Unix,
    /// In `~/.flycast`, if that exists.
    MacOs,
    /// Beside the program.
    Windows,
}

impl System {
    pub(super) const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Unix
    };

    /// The folders for settings and for data.
    fn folders(self) -> [&'static str; 2] {
        match self {
            Self::Unix => ["config/flycast", "data/flycast"],
            Self::MacOs => [".flycast", ".flycast/data"],
            Self::Windows => ["", "data"],
        }
    }
}

pub(super) struct Home {
    folder: TempDir,
    system: System,
}

impl Home {
    pub(super) fn new(system: System) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("cargo-dc-flycast").tempdir()?;
        let [settings, data] = system.folders().map(|name| folder.path().join(name));
        fs::create_dir_all(&settings)?;
        fs::create_dir_all(data)?;
        fs::write(settings.join("flycast.lua"), SCRIPT)?;
        Ok(Self { folder, system })
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The file of the VMU in slot A1.
    pub(super) fn card(&self) -> PathBuf {
        self.path().join(self.system.folders()[1]).join("vmu_save_A1.bin")
    }

    pub(super) fn log(&self) -> PathBuf {
        self.path().join("flycast.log")
    }

    /// Runs `program` so that it finds its files here.
    pub(super) fn command(&self, program: &Path) -> Result<Command> {
        let home = self.path();
        let copy = home.join("flycast.exe");
        let mut command = Command::new(if self.system == System::Windows { &copy } else { program });
        match self.system {
            System::Unix => command.env("XDG_CONFIG_HOME", home.join("config")).env("XDG_DATA_HOME", home.join("data")),
            System::MacOs => command.env("HOME", home),
            System::Windows => {
                fs::copy(program, &copy).with_context(|| format!("cannot copy {}", program.display()))?;
                // The copy needs any libraries that are beside the original.
                let path = env::var_os("PATH").unwrap_or_default();
                let folders = program.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&path));
                command.env("PATH", env::join_paths(folders)?)
            }
        };
        command.current_dir(home);
        Ok(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_finds_the_script_and_the_card_where_flycast_looks() {
        let installed = TempDir::with_prefix("Émulateurs et jeux").unwrap();
        let bundle = installed.path().join("Flycast.app");
        fs::create_dir_all(bundle.join("Contents/MacOS")).unwrap();
        let program = crate::process::inside_bundle(&bundle);
        assert!(program.ends_with("Flycast.app/Contents/MacOS/Flycast"));
        fs::write(&program, "").unwrap();

        for system in [System::Unix, System::MacOs, System::Windows] {
            let home = Home::new(system).unwrap();
            let command = home.command(&program).unwrap();
            let variable = |name: &str| Path::new(command.get_envs().find(|(key, _)| *key == name).unwrap().1.unwrap());
            let run = Path::new(command.get_program());
            let [settings, data] = match system {
                System::Unix => ["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| variable(name).join("flycast")),
                System::MacOs => [".flycast", ".flycast/data"].map(|name| variable("HOME").join(name)),
                System::Windows => [run.with_file_name(""), run.with_file_name("data")],
            };
            assert!(run.is_file() && settings.join("flycast.lua").is_file() && data.is_dir());
            assert_eq!(home.card(), data.join("vmu_save_A1.bin"));
        }
    }
}
