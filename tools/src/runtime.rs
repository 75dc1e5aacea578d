//! Where a new package gets Reverie's crates.

mod copies;

use crate::text::quoted;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

pub use copies::COPY_FOLDER;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const CRATES_IO: [&str; 2] = ["https://github.com/rust-lang/crates.io-index", "sparse+https://index.crates.io/"];

#[derive(Debug, PartialEq)]
pub enum Runtime {
    /// A clone of the repository.
    Checkout(PathBuf),
    /// Cargo's own clone of a repository that has gone. Cargo may delete it at any time.
    CargosCheckout(PathBuf),
    /// A folder of unpacked `.crate` files.
    Packages(PathBuf),
    Git {
        url: String,
        revision: Option<String>,
    },
    /// The registry with this index, or else crates.io.
    Registry(Option<String>),
}

/// The folder around the one that this tool was compiled in. It may be gone.
pub fn built_in() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn local_path(url: &str) -> Option<PathBuf> {
    let path = url.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" })?;
    Some(percent_encoding::percent_decode_str(path).decode_utf8().ok()?.as_ref().into())
}

impl Runtime {
    pub fn named(place: &str) -> Result<Self> {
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
        if copies::find_package(path, "dc-boot").is_some() {
            return Ok(Self::Packages(path.into()));
        }
        ensure!(path.join("boot/Cargo.toml").is_file(), "{} has no boot/Cargo.toml", path.display());
        Ok(Self::Checkout(dunce::canonicalize(path)?))
    }

    pub fn installed_from() -> Result<Self> {
        // Cargo builds from a repository or a registry in a folder that it may delete, but records the source.
        let executable = std::env::current_exe()?;
        let record = executable.ancestors().nth(2).and_then(|root| fs::read_to_string(root.join(".crates.toml")).ok());
        match record.as_deref().and_then(Self::from_install_record) {
            Some(Self::Git { url, .. }) if local_path(&url).is_some_and(|path| !path.exists()) => {
                ensure!(built_in().is_dir(), "{url} has gone; say where Reverie is with --runtime");
                Ok(Self::CargosCheckout(dunce::canonicalize(built_in())?))
            }
            Some(runtime) => Ok(runtime),
            None => Self::folder(&built_in())
                .context("the folder that this tool was built in has gone; say where Reverie is with --runtime"),
        }
    }

    fn from_install_record(record: &str) -> Option<Self> {
        let line = record.lines().find(|line| line.starts_with("\"cargo-dc "))?;
        let source = line.split_once('(')?.1.rsplit_once(")\"")?.0;
        let index = match source.split_once('+')? {
            ("git", place) => {
                let (url, revision) = place.rsplit_once('#')?;
                return Some(Self::Git { url: url.split('?').next()?.into(), revision: Some(revision.into()) });
            }
            ("registry", index) => index,
            ("sparse", _) => source,
            _ => return None,
        };
        Some(Self::Registry((!CRATES_IO.contains(&index)).then(|| index.into())))
    }

    /// The TOML that depends on the crate `dc-{short_name}`.
    pub fn dependency(&self, short_name: &str) -> Result<String> {
        Ok(match self {
            Self::Checkout(root) => {
                let path = root.join(short_name);
                let path = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?;
                format!("{{ path = {} }}", quoted(path))
            }
            Self::CargosCheckout(_) => format!("{{ path = \"{COPY_FOLDER}/{short_name}\" }}"),
            Self::Packages(_) => format!("{{ path = \"{COPY_FOLDER}/dc-{short_name}\" }}"),
            Self::Git { url, revision: None } => format!("{{ git = {} }}", quoted(url)),
            Self::Git { url, revision: Some(rev) } => format!("{{ git = {}, rev = {} }}", quoted(url), quoted(rev)),
            Self::Registry(None) => quoted(VERSION),
            Self::Registry(Some(index)) => format!("{{ version = \"{VERSION}\", registry-index = {} }}", quoted(index)),
        })
    }

    /// The files that a new package must hold for those dependencies to be found.
    pub fn files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        match self {
            Self::Packages(folder) => copies::of_packages(folder),
            Self::CargosCheckout(root) => copies::of_checkout(root),
            _ => Ok(Vec::new()),
        }
    }
}

impl std::fmt::Display for Runtime {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Checkout(folder) | Self::CargosCheckout(folder) | Self::Packages(folder) => {
                folder.display().fmt(formatter)
            }
            Self::Git { url, .. } | Self::Registry(Some(url)) => url.fmt(formatter),
            Self::Registry(None) => "crates.io".fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependency(source: &str) -> Option<String> {
        let record = format!("[v1]\n\"cargo-dc 0.1.0 ({source})\" = [\"cargo-dc\"]\n");
        Some(Runtime::from_install_record(&record)?.dependency("boot").unwrap())
    }

    #[test]
    fn a_tool_installed_from_git_pins_its_own_commit() {
        let expected = r#"{ git = "https://example.org/reverie(2)", rev = "0a1b" }"#;
        assert_eq!(dependency("git+https://example.org/reverie(2)?branch=main#0a1b").unwrap(), expected);
        assert_eq!(dependency("path+file:///src"), None);
    }

    #[test]
    fn a_tool_installed_from_a_registry_uses_that_registry() {
        assert_eq!(dependency(&format!("registry+{}", CRATES_IO[0])).unwrap(), quoted(VERSION));
        assert!(
            dependency("sparse+https://example.org/").unwrap().ends_with(r#"index = "sparse+https://example.org/" }"#)
        );
    }
}
