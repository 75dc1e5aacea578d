//! `cargo dc build`.

use crate::assets::{self, Assets};
use crate::settings::Settings;
use crate::workspace::{self, CargoOptions, Package, Workspace};
use crate::{outputs, status};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use dc_build::{Program, Sysroot};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The options of `build` itself.
#[derive(Args)]
pub struct OwnArguments {
    /// Also write the disc here: a GDI or a CUE if it ends in .gdi or .cue, and otherwise a CDI
    #[arg(short, long, value_name = "IMAGE", conflicts_with = "no_disc")]
    output: Option<PathBuf>,
    /// Fill that image with empty sectors, so that its files are at a CD's rim, where they are read fastest
    #[arg(long, requires = "output")]
    pad: bool,
    #[command(flatten)]
    shared: Arguments,
}

/// The options of every command that builds a program.
#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// Stop at the ELF: convert no assets and make no disc
    #[arg(long)]
    pub no_disc: bool,
    /// Only this binary; may be repeated
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// Every binary
    #[arg(long)]
    bins: bool,
    /// Only this example; may be repeated
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    #[command(flatten)]
    pub cargo: CargoOptions,
}

/// Programs that have been compiled as far as IR. No other build touches the output while this lives.
pub struct Build {
    pub programs: Vec<Program>,
    pub workspace: Workspace,
    sysroot: Sysroot,
    _lock: File,
}

/// A program's finished files.
pub struct Output {
    pub elf: PathBuf,
    pub disc: Option<PathBuf>,
    /// What the disc was made from.
    contents: Option<super::disc::DiscOptions>,
}

impl Build {
    /// Runs `cargo SUBCOMMAND`, with whatever `choose_targets` adds to it.
    pub fn compile(options: &CargoOptions, subcommand: &str, choose_targets: impl Fn(&mut Command)) -> Result<Self> {
        let workspace = Workspace::load(options)?;
        let packages = workspace.select(options)?;
        for package in &packages {
            Settings::of(package)?;
            assets::pack_settings(package)?;
        }
        let sysroot = workspace::sysroot()?;
        let mut cargo = options.command(&sysroot, subcommand, &packages)?;
        choose_targets(&mut cargo);
        assets::announce_names(&workspace, &mut cargo);
        let _lock = dc_build::lock_folder(&workspace.output_folder(), &status::progress)?;
        dc_output::remove_leftovers(&workspace.output_folder());
        Ok(Self { programs: dc_build::compile(cargo)?, workspace, sysroot, _lock })
    }

    pub fn package_of(&self, program: &Program) -> Result<&Package> {
        self.workspace
            .package_at(&program.manifest)
            .with_context(|| format!("`{}` is not in this workspace", program.name))
    }

    /// Generates the program's code, and gives the ELF's place among cargo's files.
    pub fn link(&self, program: &Program) -> Result<PathBuf> {
        let settings = Settings::of(self.package_of(program)?)?;
        dc_build::link(program, &self.sysroot, &settings.link, &status::progress)
    }

    /// The settings for the program's disc, with its assets converted and counted among its files.
    pub fn disc_options(&self, program: &Program) -> Result<super::disc::DiscOptions> {
        Ok(self.disc_and_assets(program)?.0)
    }

    fn disc_and_assets(&self, program: &Program) -> Result<(super::disc::DiscOptions, Option<Assets>)> {
        let package = self.package_of(program)?;
        let (mut disc, assets) =
            (Settings::of(package)?.disc, Assets::build(package, &self.workspace.output_folder())?);
        disc.files.extend(assets.as_ref().map(|assets| assets.folder.clone()));
        Ok((disc, assets))
    }

    /// Puts the program's ELF, and its disc if wanted, in the output folder.
    pub fn finish(&self, program: &Program, with_disc: bool) -> Result<Output> {
        let path = |extension: &str| self.workspace.output_folder().join(format!("{}.{extension}", program.name));
        let (elf, disc) = (path("elf"), path("cdi"));
        let linked = self.link(program)?;
        let code = fs::read(&linked)?;
        outputs::check(&[&elf, &disc], &[])?;
        // The disc is what can still fail, so it comes first, and a failure leaves the last good pair.
        let (mut made, mut contents) = (None, None);
        if with_disc {
            let (options, assets) = self.disc_and_assets(program)?;
            made = Some((options.write(&linked, &disc, false)?, assets));
            contents = Some(options);
        }
        if !fs::read(&elf).is_ok_and(|old| old == code) {
            if !with_disc {
                // The disc of an older program must not be taken for this one's.
                remove_if_present(&disc)?;
            }
            dc_build::write_atomically(&elf, &code)?;
        }
        let size = dc_disc::BootFile::from_elf(&elf).map(|boot| format!(" ({} bytes to load)", boot.bytes().len()));
        status::progress("Wrote", &format!("{}{}", elf.display(), size.unwrap_or_default()));
        if let Some((written, assets)) = made {
            written.announce();
            assets.map_or(Ok(()), |assets| assets.report_use(&elf, &disc))?;
        }
        Ok(Output { elf, disc: with_disc.then_some(disc), contents })
    }
}

fn remove_if_present(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    Ok(())
}

impl Arguments {
    /// Compiles with `features` besides the user's.
    pub fn compile_with(&self, features: &[&str]) -> Result<Build> {
        let mut options = self.cargo.clone();
        features.iter().for_each(|feature| options.add_feature(feature));
        let build = Build::compile(&options, "build", |cargo| {
            cargo.args(self.bin.iter().flat_map(|name| ["--bin", name]));
            cargo.args(self.bins.then_some("--bins"));
            cargo.args(self.example.iter().flat_map(|name| ["--example", name]));
        })?;
        for (index, program) in build.programs.iter().enumerate() {
            if let Some(other) = build.programs[..index].iter().find(|other| other.name == program.name) {
                bail!(
                    "{} and {} would both be {}.elf; rename one, or build them one at a time",
                    other.source.display(),
                    program.source.display(),
                    program.name
                );
            }
        }
        Ok(build)
    }
}

pub fn execute(arguments: &OwnArguments) -> Result<()> {
    let OwnArguments { output, pad, shared } = arguments;
    let build = shared.compile_with(&[])?;
    let count = build.programs.len();
    ensure!(output.is_none() || count == 1, "--output takes one program, not {count}; choose it with -p or --bin");
    if count == 0 {
        status::note("there is no binary here, so no ELF or disc was made");
    }
    for program in &build.programs {
        let Output { elf, contents, .. } = build.finish(program, !shared.no_disc)?;
        if let (Some(output), Some(contents)) = (output, contents) {
            super::disc::write_where_asked(&contents, &elf, output, *pad)?;
        }
    }
    Ok(())
}
