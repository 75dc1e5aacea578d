//! `cargo dc new`.

use crate::runtime::{COPY_FOLDER, Runtime};
use crate::status;
use crate::text::{fill, quoted};
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use std::fs;
use std::path::PathBuf;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const BARE_MANIFEST: &str = include_str!("../../templates/bare/manifest.toml");
const BARE_FILES: &[(&str, &str)] = &[("src/main.rs", include_str!("../../templates/bare/main.rs"))];
const GAME_MANIFEST: &str = include_str!("../../templates/game/manifest.toml");
const GAME_FILES: &[(&str, &str)] = &[
    ("src/main.rs", include_str!("../../templates/game/main.rs")),
    ("assets/colors.mtl", include_str!("../../templates/game/assets/colors.mtl")),
    ("assets/gem.obj", include_str!("../../templates/game/assets/gem.obj")),
    ("assets/island.obj", include_str!("../../templates/game/assets/island.obj")),
    ("assets/ship.obj", include_str!("../../templates/game/assets/ship.obj")),
];
const VSCODE_EXTENSIONS: &str = include_str!("../../templates/vscode/extensions.json");
const VSCODE_LAUNCH: &str = include_str!("../../templates/vscode/launch.json");
const VSCODE_SETTINGS: &str = include_str!("../../templates/vscode/settings.json");
const VSCODE_TASKS: &str = include_str!("../../templates/vscode/tasks.json");

/// Names that cargo refuses for a binary, or that would hide a crate that the program needs.
const RESERVED_NAMES: [&str; 11] =
    ["alloc", "build", "core", "dc-boot", "dc-engine", "dc-hal", "deps", "examples", "incremental", "std", "test"];

#[derive(Args)]
pub struct Arguments {
    /// The folder to create
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to start from
    #[arg(long, value_enum, default_value = "game")]
    template: Template,
    /// The package's name [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// Reverie's folder, repository or unpacked packages [default: where this tool was installed from]
    #[arg(long, value_name = "PATH|GIT-URL")]
    runtime: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Template {
    /// A small game on the engine: models, a camera, input, text and a test
    Game,
    /// Start-up, a heap and `println!`; add the drivers that you need
    Bare,
}

/// `Été indien` becomes `Ete-indien`.
fn name_from(folder: &str) -> String {
    let plain: String = folder.nfd().filter(|&c| !is_combining_mark(c) && c != '\'').collect();
    plain.split_whitespace().collect::<Vec<_>>().join("-")
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if !is_plain || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        bail!("`{name}` cannot name a package: use a letter and then letters, digits, - and _, or give --name");
    }
    ensure!(
        !RESERVED_NAMES.contains(&name.replace('_', "-").as_str()),
        "the name `{name}` is taken; give another with --name"
    );
    Ok(())
}

/// Without its folder, which would be wrong on the next computer.
fn gdb_name() -> String {
    let found = dc_run::find_gdb().ok().flatten();
    found.and_then(|path| Some(path.file_name()?.to_str()?.into())).unwrap_or_else(|| "gdb-multiarch".into())
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    let folder = std::path::absolute(&arguments.folder)?;
    let name = match &arguments.name {
        Some(name) => name.clone(),
        None => name_from(&folder.file_name().unwrap_or_default().to_string_lossy()),
    };
    check_name(&name)?;
    let runtime = arguments.runtime.as_deref().map_or_else(Runtime::installed_from, Runtime::named)?;
    let (manifest, sources) = match arguments.template {
        Template::Game => (GAME_MANIFEST, GAME_FILES),
        Template::Bare => (BARE_MANIFEST, BARE_FILES),
    };
    let values = [
        ("{name}", quoted(&name)),
        ("{title}", quoted(&name.replace(['-', '_'], " ").to_uppercase().chars().take(128).collect::<String>())),
        ("{dc-boot}", runtime.dependency("boot")?),
        ("{dc-engine}", runtime.dependency("engine")?),
        ("{dc-hal}", runtime.dependency("hal")?),
        ("{elf}", quoted(&format!("target/dreamcast/{name}.elf"))),
        ("{gdb}", quoted(&gdb_name())),
    ];
    let mut manifest = fill(manifest, &values);
    let mut files = runtime.files()?;
    if !files.is_empty() {
        manifest += &format!("exclude = [\"{COPY_FOLDER}\"] # Reverie's crates, which the package carries with it.\n");
    }
    let toolchain = format!("[toolchain]\nchannel = \"{}\"\n", dc_build::PINNED_RUST);
    // The manifest is last, so that a folder is not a package until it is whole.
    let last = [(".gitignore", "/target\n"), ("rust-toolchain.toml", &toolchain), ("Cargo.toml", &manifest)];
    files.extend(sources.iter().chain(&last).map(|&(file, text)| (file.into(), text.into())));
    let exists = |file: &PathBuf| folder.join(file).symlink_metadata().is_ok();
    if let Some((taken, _)) = files.iter().rev().find(|(file, _)| exists(file)) {
        bail!("{} exists already; choose another folder", folder.join(taken).display());
    }
    let editor_files = [
        (".vscode/extensions.json", VSCODE_EXTENSIONS),
        (".vscode/launch.json", &fill(VSCODE_LAUNCH, &values)),
        (".vscode/settings.json", VSCODE_SETTINGS),
        (".vscode/tasks.json", VSCODE_TASKS),
    ];
    // A folder that is open in the editor may have settings already, and keeps them.
    let editor_files = editor_files.into_iter().map(|(file, text)| (file.into(), text.into()));
    let files: Vec<_> = editor_files.filter(|(file, _)| !exists(file)).chain(files).collect();
    for inner in files.iter().filter_map(|(file, _)| file.parent()).map(|inner| folder.join(inner)) {
        fs::create_dir_all(&inner).with_context(|| format!("cannot create {}", inner.display()))?;
    }
    for (index, (file, contents)) in files.iter().enumerate() {
        if let Err(error) = dc_build::write_atomically(&folder.join(file), contents) {
            // They would be in the way of a second try.
            files[..index].iter().for_each(|(written, _)| drop(fs::remove_file(folder.join(written))));
            return Err(error);
        }
    }
    status::progress("Created", &format!("package `{name}` in {}; try `cargo dc run` there", folder.display()));
    Ok(())
}
