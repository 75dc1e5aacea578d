//! Installs the tool as a stranger would, and makes a game with it. Each takes some minutes.

use crate::project::{assert_has, expect, is_soaking, repository};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

/// A computer that has a clone of what is committed, in a folder with a space and accents.
struct Stranger {
    home: TempDir,
}

impl Stranger {
    fn new() -> Self {
        let stranger = Self { home: tempfile::Builder::new().prefix("Zoë à l'école ").tempdir().unwrap() };
        expect(0, Command::new("git").args(["clone", "--quiet"]).arg(repository()).arg(stranger.path("clone")));
        stranger
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>, words: &str, folder: &str) -> Command {
        let programs = env::var_os("PATH").unwrap();
        let programs = [self.path("installed/bin")].into_iter().chain(env::split_paths(&programs));
        let mut command = Command::new(program.as_ref());
        command
            .args(words.split_whitespace())
            .current_dir(self.path(folder))
            .env("PATH", env::join_paths(programs).unwrap())
            .env("CARGO_INSTALL_ROOT", self.path("installed"))
            .env("DC_CACHE_DIR", self.path("cache"))
            .env("DC_CONFIG_DIR", self.path("configuration"))
            .env_remove("CARGO_TARGET_DIR");
        command
    }

    fn install(&self, how: &str, source: impl AsRef<std::ffi::OsStr>) {
        let mut cargo = self.command("cargo", &format!("install {how}"), "");
        // Others' crates are compiled once for all installs.
        expect(0, cargo.arg(source).arg("--target-dir").arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("install")));
    }

    fn makes_a_game_without_the_clone(&self) {
        fs::rename(self.path("clone"), self.path("moved")).unwrap();
        let tool = self.path("installed/bin/cargo-dc");
        expect(0, self.command(&tool, "new", "").arg("Mon été"));
        assert_has(&expect(0, &mut self.command(&tool, "doctor", "Mon été")).output, "ok       Runtime");
        let in_game = |words| expect(0, &mut self.command("cargo", words, "Mon été"));
        let errors = in_game("dc build").errors;
        assert!(errors.contains("Mon-ete.cdi") && !errors.contains("warning"), "{errors}");
        assert_has(&in_game("dc test --release").output, "1 passed");
        in_game("dc run --on sim --headless --frames 120 --screenshot game.png");
        let picture = dc_run::Picture::load(&self.path("Mon été/game.png")).unwrap();
        assert_ne!(picture.pixel(320, 10), picture.pixel(320, 300));
    }
}

#[test]
fn from_git() {
    if !is_soaking() {
        return;
    }
    let stranger = Stranger::new();
    stranger.install("cargo-dc --locked --git", format!("file://{}", stranger.path("clone").display()));
    expect(0, &mut stranger.command("cargo", "dc new early --template bare", ""));
    assert_has(&fs::read_to_string(stranger.path("early/Cargo.toml")).unwrap(), "dc-boot = { git = \"file://");
    assert_eq!(expect(0, &mut stranger.command("cargo", "dc run --on sim --headless", "early")).output, "[1, 2, 3]\n");
    stranger.makes_a_game_without_the_clone();
}

#[cfg(unix)]
#[test]
fn from_packages() {
    if !is_soaking() {
        return;
    }
    let stranger = Stranger::new();
    expect(0, &mut stranger.command(stranger.path("clone/scripts/package"), "packages", ""));
    stranger.install("--path", stranger.path(concat!("packages/cargo-dc-", env!("CARGO_PKG_VERSION"))));
    stranger.makes_a_game_without_the_clone();
}
