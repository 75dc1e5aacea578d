//! `core`, `alloc`, `compiler_builtins` and `test` for the console, built once and shared by all projects.

use crate::files::{cache_folder, fingerprint, read_text};
use crate::{Progress, TARGET, Toolchain, lock_folder, rust_src, wrapper};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const TARGET_FILE: &str = include_str!("../console/sh4-target.json");
const TEST_CRATE: &str = include_str!("../console/test.rs");
const BUILTINS_IR: &str = "compiler_builtins.ll";

/// What every console crate is compiled with. Cargo sees these, so changing one recompiles what it should.
const RUSTFLAGS: [&str; 5] =
    ["-Zunstable-options", "-Cpanic=abort", "-Ccodegen-units=1", "-Cno-vectorize-loops", "-Cno-vectorize-slp"];

/// Our `test` crate, for which cargo builds the other libraries. Like those that Rust ships, all are always optimised.
const MANIFEST: &str = r#"
[package]
name = "dreamcast-sysroot"
edition = "2024"

[lib]
name = "test"
path = "test.rs"

[profile.sysroot]
inherits = "release"
opt-level = 3
debug = "line-tables-only"
debug-assertions = false
overflow-checks = false

[workspace]
"#;

/// The console's standard libraries, in the layout that `rustc --sysroot` expects.
#[derive(Debug)]
pub struct Sysroot {
    root: PathBuf,
}

impl Sysroot {
    /// Where the libraries for `toolchain` are kept, whether or not they are built yet.
    pub fn locate(toolchain: &Toolchain) -> Result<Self> {
        let key = fingerprint((&toolchain.identity, TARGET_FILE, RUSTFLAGS, MANIFEST, TEST_CRATE));
        let name = format!("{}-{key}", toolchain.release());
        Ok(Self { root: cache_folder()?.join("sysroot").join(name) })
    }

    /// The libraries for `toolchain`, which are built first if this is their first use.
    pub fn obtain(toolchain: &Toolchain, progress: Progress) -> Result<Self> {
        let sysroot = Self::locate(toolchain)?;
        if !sysroot.is_built() {
            let _lock = lock_folder(&sysroot.root, progress)?;
            if !sysroot.is_built() {
                sysroot.build(toolchain, progress)?;
            }
        }
        Ok(sysroot)
    }

    /// The folder in the cache.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Whether the libraries are all there.
    pub fn is_built(&self) -> bool {
        self.builtins_ir().is_file()
    }

    /// A command for `cargo SUBCOMMAND` that compiles for the console. Add any other arguments to it.
    pub fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut flags = self.rustflags()?;
        // A user who has unlocked unstable features keeps them.
        if env::var_os("RUSTC_BOOTSTRAP").is_none() {
            flags.push(wrapper::NO_UNSTABLE_FEATURES.into());
        }
        let mut cargo = Toolchain::cargo();
        cargo.args([subcommand, "--target", TARGET]);
        wrapper::install(&mut cargo)?;
        add_flags(&mut cargo, "RUSTFLAGS", flags)?;
        if subcommand == "doc" {
            wrapper::install_for_rustdoc(&mut cargo)?;
            add_flags(&mut cargo, "RUSTDOCFLAGS", self.rustflags()?)?;
        }
        Ok(cargo)
    }

    pub(crate) fn builtins_ir(&self) -> PathBuf {
        self.target_folder().join(BUILTINS_IR)
    }

    fn target_folder(&self) -> PathBuf {
        self.root.join("lib/rustlib").join(TARGET)
    }

    fn rustflags(&self) -> Result<Vec<String>> {
        let root =
            self.root.to_str().context("the cache folder's name is not UTF-8; name another with DC_CACHE_DIR")?;
        Ok(RUSTFLAGS.into_iter().map(String::from).chain([format!("--sysroot={root}")]).collect())
    }

    fn build(&self, toolchain: &Toolchain, progress: Progress) -> Result<()> {
        let library = rust_src::obtain(toolchain, progress)?;
        progress("Preparing", "core and alloc for the Dreamcast (once for each Rust release)");
        let package = self.root.join("build");
        let libraries = self.target_folder().join("lib");
        // A build that was killed may have left some behind.
        if libraries.exists() {
            fs::remove_dir_all(&libraries)?;
        }
        fs::create_dir_all(&libraries)?;
        fs::create_dir_all(&package)?;
        fs::write(self.target_folder().join("target.json"), TARGET_FILE)?;
        fs::write(package.join("Cargo.toml"), MANIFEST)?;
        fs::write(package.join("test.rs"), TEST_CRATE)?;

        let mut flags = self.rustflags()?;
        // Panic messages hold these paths, which should be short and the same on every machine.
        flags.push(format!("--remap-path-prefix={}=/rustc/library", library.display()));
        let mut cargo = Command::new(toolchain.own("cargo"));
        cargo
            .current_dir(&package)
            .args(["build", "--quiet", "--profile=sysroot", "--target-dir=target", "--target", TARGET])
            .args(["-Zbuild-std=core,alloc", "-Zbuild-std-features=compiler-builtins-mem"])
            .env("RUSTC", toolchain.own("rustc"))
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_BUILD_BUILD_DIR", package.join("target"))
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            // Cargo has no other way to take the source from outside the toolchain's folder.
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", &library)
            .env_remove("RUSTC_WORKSPACE_WRAPPER");
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with("CARGO_PROFILE_") {
                cargo.env_remove(name);
            }
        }
        wrapper::install(&mut cargo)?;
        if !cargo.status().context("cannot start cargo")?.success() {
            bail!("cannot build core and alloc from {}", library.display());
        }
        self.install(&package.join("target").join(TARGET).join("sysroot/deps"), &libraries)?;
        Ok(fs::remove_dir_all(package)?)
    }

    fn install(&self, built: &Path, libraries: &Path) -> Result<()> {
        let mut builtins = None;
        for entry in fs::read_dir(built)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".rlib") {
                fs::copy(entry.path(), libraries.join(name))?;
            } else if name.ends_with(".ll") {
                builtins = Some(read_text(&entry.path())?);
            }
        }
        // Last, because it marks the whole as complete.
        let builtins = builtins.context("rustc wrote no IR for compiler_builtins")?;
        crate::write_atomically(&self.builtins_ir(), builtins.as_bytes())
    }
}

/// Cargo takes a `kind` of flags from the first place that has any, so ours must join the user's.
fn add_flags(cargo: &mut Command, kind: &str, flags: Vec<String>) -> Result<()> {
    if let Some(mut all) = flags_from_environment(kind) {
        all.extend(flags);
        cargo.env(format!("CARGO_ENCODED_{kind}"), all.join("\x1f"));
    } else {
        // A JSON array of strings is also a TOML one.
        let flags = serde_json::to_string(&flags)?;
        cargo.arg("--config").arg(format!("target.{TARGET}.{}={flags}", kind.to_lowercase()));
    }
    Ok(())
}

fn flags_from_environment(kind: &str) -> Option<Vec<String>> {
    if let Ok(encoded) = env::var(format!("CARGO_ENCODED_{kind}")) {
        return Some(encoded.split('\x1f').filter(|flag| !flag.is_empty()).map(String::from).collect());
    }
    Some(env::var(kind).ok()?.split_whitespace().map(String::from).collect())
}
