//! The file that a run boots.

use anyhow::{Context, Result};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Something that boots.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Image {
    /// A program, loaded straight into memory, with no disc in the drive.
    Elf(PathBuf),
    /// A disc image, booted through its IP.BIN. Only Flycast takes a GDI or a CUE.
    Disc {
        /// The image.
        path: PathBuf,
        /// The ELF that its boot file was made from, which gives backtraces and profiles their names.
        symbols: Option<PathBuf>,
    },
}

impl Image {
    /// The file that boots.
    pub fn path(&self) -> &Path {
        let (Self::Elf(path) | Self::Disc { path, .. }) = self;
        path
    }

    /// The file that has its symbols, if there is one.
    pub fn elf(&self) -> Option<&Path> {
        match self {
            Self::Elf(path) => Some(path),
            Self::Disc { symbols, .. } => symbols.as_deref(),
        }
    }

    /// Tells an ELF from a disc image by its contents, and checks that it can boot.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut magic = Vec::new();
        File::open(path)
            .and_then(|file| file.take(4).read_to_end(&mut magic))
            .with_context(|| format!("cannot read {}", path.display()))?;
        if magic == b"\x7FELF" {
            dc_disc::BootFile::from_elf(path)?;
            return Ok(Self::Elf(path.into()));
        }
        if is_sheet(path) {
            return Ok(Self::Disc { path: path.into(), symbols: None });
        }
        let boot_file = dc_disc::Image::open(path)
            .and_then(|disc| disc.boot_file())
            .with_context(|| format!("{} is neither an ELF file nor a bootable CDI image", path.display()))?;
        // A build leaves the two side by side, but either may be older than the other.
        let symbols = Some(path.with_extension("elf"))
            .filter(|elf| dc_disc::BootFile::from_elf(elf).is_ok_and(|program| program.bytes() == boot_file));
        Ok(Self::Disc { path: path.into(), symbols })
    }
}

/// Whether this is a GDI or a CUE, whose tracks are in the files beside it.
pub(crate) fn is_sheet(path: &Path) -> bool {
    dc_disc::Format::of(path).is_some_and(|format| format != dc_disc::Format::Cdi)
}
