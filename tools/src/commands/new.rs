//! `cargo dc new`.

use crate::status;
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use std::fs;
use std::path::{Path, PathBuf};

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
    /// Reverie's folder or repository [default: where this tool was installed from]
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

/// Where the package gets Reverie's crates.
#[derive(Debug, PartialEq)]
enum Runtime {
    Folder(PathBuf),
    Git { url: String, revision: Option<String> },
}

impl Runtime {
    fn named(place: &str) -> Result<Self> {
        if place.contains("://") {
            let (url, revision) = place.split_once('#').map_or((place, None), |(url, rev)| (url, Some(rev.into())));
            return Ok(Self::Git { url: url.into(), revision });
        }
        if let Some((host, path)) = place.strip_prefix("git@").and_then(|rest| rest.split_once(':')) {
            // Cargo takes this short form only as a URL.
            return Self::named(&format!("ssh://git@{host}/{path}"));
        }
        Self::folder(Path::new(place)).context("--runtime must be Reverie's folder, or the URL of its repository")
    }

    fn folder(path: &Path) -> Result<Self> {
        ensure!(path.join("boot/Cargo.toml").is_file(), "{} has no boot/Cargo.toml", path.display());
        Ok(Self::Folder(path.canonicalize()?))
    }

    fn installed_from() -> Result<Self> {
        // `cargo install --git` builds in a checkout that it may delete, but records the repository.
        let executable = std::env::current_exe()?;
        let record = executable.ancestors().nth(2).and_then(|root| fs::read_to_string(root.join(".crates.toml")).ok());
        record.as_deref().and_then(Self::from_install_record).map_or_else(
            || {
                Self::folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
                    .context("the folder that this tool was built in has gone; say where Reverie is with --runtime")
            },
            Ok,
        )
    }

    fn from_install_record(record: &str) -> Option<Self> {
        let line = record.lines().find(|line| line.starts_with("\"cargo-dc "))?;
        let (source, revision) = line.split_once("(git+")?.1.split_once(")\"")?.0.rsplit_once('#')?;
        Some(Self::Git { url: source.split('?').next()?.into(), revision: Some(revision.into()) })
    }

    /// The TOML that depends on the crate in `folder`.
    fn dependency(&self, folder: &str) -> Result<String> {
        Ok(match self {
            Self::Folder(root) => {
                let path = root.join(folder);
                let path = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
                format!("{{ path = {} }}", quoted(path))
            }
            Self::Git { url, revision: None } => format!("{{ git = {} }}", quoted(url)),
            Self::Git { url, revision: Some(rev) } => format!("{{ git = {}, rev = {} }}", quoted(url), quoted(rev)),
        })
    }
}

/// A TOML string. JSON's escapes are all TOML's too, and leave out only DEL.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7F', "\\u007F")
}

/// Replaces each `{key}` once, never looking inside a value.
fn fill(template: &str, values: &[(&str, String)]) -> String {
    let line = |line: &str| {
        let value = values.iter().find(|(key, _)| line.contains(key));
        value.map_or(line.into(), |(key, value)| line.replace(key, value)) + "\n"
    };
    template.lines().map(line).collect()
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
        None => folder.file_name().unwrap_or_default().to_string_lossy().into(),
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
    // The manifest is last, so that a folder is not a package until it is whole.
    let mut files: Vec<(&str, String)> = sources.iter().map(|&(file, text)| (file, text.into())).collect();
    files.extend([
        (".gitignore", "/target\n".into()),
        ("rust-toolchain.toml", format!("[toolchain]\nchannel = \"{}\"\n", dc_build::TESTED_RUST)),
        ("Cargo.toml", fill(manifest, &values)),
    ]);
    if let Some((taken, _)) = files.iter().rev().find(|(file, _)| folder.join(file).symlink_metadata().is_ok()) {
        bail!("{} exists already; choose another folder", folder.join(taken).display());
    }
    let editor_files = [
        (".vscode/extensions.json", VSCODE_EXTENSIONS.into()),
        (".vscode/launch.json", fill(VSCODE_LAUNCH, &values)),
        (".vscode/settings.json", VSCODE_SETTINGS.into()),
        (".vscode/tasks.json", VSCODE_TASKS.into()),
    ];
    // A folder that is open in the editor may have settings already, and keeps them.
    let editor_files = editor_files.into_iter().filter(|(file, _)| folder.join(file).symlink_metadata().is_err());
    let files: Vec<_> = editor_files.chain(files).collect();
    for inner in files.iter().filter_map(|(file, _)| Path::new(file).parent()).map(|inner| folder.join(inner)) {
        fs::create_dir_all(&inner).with_context(|| format!("cannot create {}", inner.display()))?;
    }
    for (file, contents) in files {
        dc_build::write_atomically(&folder.join(file), contents.as_bytes())?;
    }
    status::progress("Created", &format!("package `{name}` in {}; try `cargo dc run` there", folder.display()));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_installed_from_git_pins_its_own_commit() {
        let record = "[v1]\n\"cargo-dc 0.1.0 (git+https://example.org/reverie?branch=main#0a1b)\" = [\"cargo-dc\"]\n";
        let dependency = Runtime::from_install_record(record).unwrap().dependency("boot").unwrap();
        assert_eq!(dependency, r#"{ git = "https://example.org/reverie", rev = "0a1b" }"#);
        assert_eq!(Runtime::from_install_record("\"cargo-dc 0.1.0 (path+file:///src)\" = []"), None);
    }

    #[test]
    fn a_value_is_never_taken_for_a_placeholder() {
        let values = [("{a}", quoted("\"{b}\"\\")), ("{b}", quoted("2"))];
        assert_eq!(fill("a = {a}\nb = {b}\n", &values), "a = \"\\\"{b}\\\"\\\\\"\nb = \"2\"\n");
    }
}
