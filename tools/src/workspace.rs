//! The user's cargo workspace, and the options that say what to compile in it.

use crate::status;
use anyhow::{Context, Result, bail};
use clap::Args;
use dc_build::{Sysroot, Toolchain};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The options that mean what they mean to cargo.
#[derive(Args, Clone)]
#[command(next_help_heading = "Cargo's options")]
pub struct CargoOptions {
    /// The package, where the workspace has several; may be repeated
    #[arg(short, long, value_name = "NAME")]
    package: Vec<String>,
    /// Every package of the workspace that is for the console
    #[arg(long, conflicts_with = "package")]
    workspace: bool,
    /// With --workspace, leave this package out; may be repeated
    #[arg(long, value_name = "NAME", requires = "workspace")]
    exclude: Vec<String>,
    /// Features to switch on, separated by commas or spaces
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Switch on every feature
    #[arg(long)]
    all_features: bool,
    /// Leave the `default` feature off
    #[arg(long)]
    no_default_features: bool,
    /// The profile to compile with [default: release]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// The same as `--profile release`
    #[arg(short, long, conflicts_with = "profile")]
    release: bool,
    /// The package's Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Where all output goes
    #[arg(long, value_name = "DIR")]
    target_dir: Option<PathBuf>,
    /// How many crates to compile at once
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    jobs: Option<String>,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,
    /// Do not let cargo use the network
    #[arg(long)]
    offline: bool,
    /// Print no progress
    #[arg(short, long)]
    pub quiet: bool,
    /// Print the commands that cargo runs
    #[arg(short, long, conflicts_with = "quiet")]
    verbose: bool,
}

#[derive(Deserialize)]
pub struct Workspace {
    packages: Vec<Package>,
    /// The package in the current folder, or at the root of a workspace the ones that it builds by default.
    workspace_default_members: Vec<String>,
    target_directory: PathBuf,
}

#[derive(Clone, Deserialize)]
pub struct Package {
    id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub metadata: serde_json::Value,
    pub default_run: Option<String>,
    dependencies: Vec<Dependency>,
}

#[derive(Clone, Deserialize)]
struct Dependency {
    name: String,
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(Path::new("."))
    }

    /// The engine brings it too.
    pub fn depends_on_boot(&self) -> bool {
        self.depends_on("dc-boot") || self.depends_on("dc-engine")
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.iter().any(|dependency| dependency.name == name)
    }

    fn is_for_console(&self) -> bool {
        self.metadata.get("dreamcast").map_or(self.depends_on_boot(), |settings| *settings != false)
    }
}

impl Workspace {
    pub fn load(options: &CargoOptions) -> Result<Self> {
        if options.quiet {
            status::be_quiet();
        }
        let mut workspace = Self::read(options.manifest_path.as_deref())?;
        if let Some(folder) = &options.target_dir {
            workspace.target_directory = std::path::absolute(folder)?;
        }
        Ok(workspace)
    }

    /// The workspace around `manifest`, or around the current folder.
    pub fn read(manifest: Option<&Path>) -> Result<Self> {
        let mut cargo = Toolchain::cargo();
        cargo.args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
        if let Some(path) = manifest {
            cargo.arg("--manifest-path").arg(path);
        }
        let output = cargo.output().context("cannot start cargo; install Rust with rustup, and put it on PATH")?;
        if !output.status.success() {
            bail!("cargo cannot read a package here; `cargo dc new DIR` makes one");
        }
        serde_json::from_slice(&output.stdout).context("cannot read cargo's metadata")
    }

    /// The packages that are neither programs nor tests for the console. They may be libraries of those that are.
    pub fn other_packages(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| !package.is_for_console())
    }

    /// Where finished programs and discs go.
    pub fn output_folder(&self) -> PathBuf {
        self.target_directory.join("dreamcast")
    }

    /// The packages that `-p` names. Without it, all or cargo's choice, less any that are only for the host.
    pub fn select(&self, options: &CargoOptions) -> Result<Vec<&Package>> {
        if !options.package.is_empty() {
            return options.package.iter().map(|name| self.named(name)).collect();
        }
        options.exclude.iter().try_for_each(|name| self.named(name).map(drop))?;
        let is_wanted = |package: &&Package| match options.workspace {
            true => !options.exclude.contains(&package.name),
            false => self.workspace_default_members.contains(&package.id),
        };
        let mut chosen: Vec<&Package> = self.packages.iter().filter(is_wanted).collect();
        if options.workspace || chosen.len() != 1 {
            chosen.retain(|package| package.is_for_console());
        }
        if chosen.is_empty() {
            bail!("no package in this workspace depends on dc-engine or dc-boot; name one with `-p NAME`");
        }
        Ok(chosen)
    }

    pub fn packages(&self) -> &[Package] {
        &self.packages
    }

    pub fn package_at(&self, manifest: &Path) -> Option<&Package> {
        self.packages.iter().find(|package| package.manifest_path == manifest)
    }

    fn named(&self, name: &str) -> Result<&Package> {
        self.packages.iter().find(|package| package.name == name).with_context(|| {
            let for_console = self.packages.iter().filter(|package| package.is_for_console());
            let names: Vec<&str> = for_console.map(|package| package.name.as_str()).collect();
            format!("this workspace has no package `{name}`; those for the console are: {}", names.join(", "))
        })
    }
}

impl CargoOptions {
    /// Chooses a workspace and packages of it, unless the user has.
    pub fn default_to(&mut self, manifest: PathBuf, packages: Vec<String>) {
        self.manifest_path.get_or_insert(manifest);
        if self.package.is_empty() && !self.workspace {
            self.package = packages;
        }
    }

    /// Chooses a profile, unless the user has.
    pub fn prefer_profile(&mut self, name: &str) {
        if !self.release {
            self.profile.get_or_insert(name.into());
        }
    }

    /// Whether a profile has been chosen.
    pub fn has_profile(&self) -> bool {
        self.release || self.profile.is_some()
    }

    /// Switches on one more feature.
    pub fn add_feature(&mut self, name: &str) {
        self.features.push(name.into());
    }

    /// The command for `cargo SUBCOMMAND` on `packages`.
    pub fn command(&self, sysroot: &Sysroot, subcommand: &str, packages: &[&Package]) -> Result<Command> {
        let mut cargo = sysroot.cargo(subcommand)?;
        cargo.args(["--profile", self.profile.as_deref().unwrap_or("release")]);
        cargo.args(packages.iter().flat_map(|package| ["--package", &package.id]));
        // Cargo sets the features of direct dependencies only, so the engine passes on dc-boot's.
        let is_through_engine =
            packages.iter().all(|package| package.depends_on("dc-engine") && !package.depends_on("dc-boot"));
        let boot = if is_through_engine { "dc-engine/" } else { "dc-boot/" };
        cargo.args(self.features.iter().map(|features| format!("--features={}", features.replace("dc-boot/", boot))));
        cargo.args(self.jobs.iter().map(|jobs| format!("--jobs={jobs}")));
        for (flag, path) in [("--manifest-path", &self.manifest_path), ("--target-dir", &self.target_dir)] {
            if let Some(path) = path {
                cargo.arg(flag).arg(path);
            }
        }
        let switches = [
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--locked", self.locked),
            ("--offline", self.offline),
            ("--quiet", self.quiet),
            ("--verbose", self.verbose),
        ];
        cargo.args(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag));
        Ok(cargo)
    }
}

/// The console's standard libraries, for the Rust that this folder uses.
pub fn sysroot() -> Result<Sysroot> {
    let toolchain = Toolchain::find()?;
    if let Some(warning) = toolchain.warning() {
        status::warning(&warning);
    }
    Sysroot::obtain(&toolchain, &status::progress)
}
