//! Sega's licence block, which a console demands and which users supply from a file of their own.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use sha2::{Digest, Sha256};

use crate::error::{Error, IoContext, Result};
use crate::image::Image;
use crate::{files, ip_bin};

const SIZE: usize = ip_bin::LICENCE.end - ip_bin::LICENCE.start;
const SHA_256: &str = "9f3ef07ef0f2d5f5715fd072b1d112d8b70d4cf19d697e43bad1f6f9dfcc4088";
const OFFSET_IN_BOOT_ROM: usize = 0x8000;

/// The 13,312 bytes that draw the licence screen. The boot ROM compares them with its own copy.
#[derive(Clone)]
pub struct Licence {
    bytes: Vec<u8>,
}

impl Licence {
    /// Takes the block from an IP.BIN or its template, a bootable CDI or a boot ROM dump, and checks its hash.
    pub fn extract(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut front = Vec::new();
        let (file, _) = files::open(path)?;
        file.take((OFFSET_IN_BOOT_ROM + SIZE) as u64).read_to_end(&mut front).reading(path)?;

        let offsets = [0, ip_bin::LICENCE.start, OFFSET_IN_BOOT_ROM];
        if let Some(licence) = offsets.into_iter().find_map(|offset| Self::at(&front, offset)) {
            return Ok(licence);
        }
        let cause = match Image::open(path) {
            Ok(image) => match Self::at(&image.ip_bin()?, ip_bin::LICENCE.start) {
                Some(licence) => return Ok(licence),
                None => "this disc's IP.BIN has no intact licence block",
            },
            Err(damage) if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("cdi")) => {
                return Err(damage);
            }
            Err(_) => "holds no intact licence block",
        };
        let cure = "give an IP.BIN, makeip's ip.tmpl, a CDI that boots on a console, or a dump of your boot ROM";
        Err(Error::at(path, format!("{cause}; {cure}")))
    }

    /// The block at `offset`, if that is the true one.
    pub(crate) fn at(bytes: &[u8], offset: usize) -> Option<Self> {
        let block = bytes.get(offset..offset + SIZE)?;
        let hash: String = Sha256::digest(block).iter().map(|byte| format!("{byte:02x}")).collect();
        (hash == SHA_256).then(|| Self { bytes: block.to_vec() })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for Licence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Licence").finish_non_exhaustive()
    }
}

/// Where a user's copy of the licence block is kept between builds.
#[derive(Clone, Debug)]
pub struct LicenceStore {
    path: PathBuf,
}

impl LicenceStore {
    /// The store in `DC_CONFIG_DIR` if that is set, or else in `reverie` in the user's configuration folder.
    pub fn for_user() -> Result<Self> {
        let chosen = env::var_os("DC_CONFIG_DIR").filter(|folder| !folder.is_empty());
        let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::config_dir()?.join("reverie")));
        folder
            .map(Self::in_folder)
            .ok_or_else(|| Error::new("cannot find your configuration folder; set DC_CONFIG_DIR"))
    }

    /// The store in a given folder.
    pub fn in_folder(folder: impl AsRef<Path>) -> Self {
        Self { path: folder.as_ref().join("licence.bin") }
    }

    /// The file that holds the block, or would.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Keeps the block, making the folder if need be.
    pub fn save(&self, licence: &Licence) -> Result<()> {
        files::write_atomically(&self.path, |output| output.write_all(&licence.bytes).writing(&self.path))
    }

    /// The block, or `None` if none was saved. A damaged one is an error.
    pub fn load(&self) -> Result<Option<Licence>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let cause = "the saved licence block is damaged; run `cargo dc licence FILE` again, or delete this file";
        Licence::at(&files::read(&self.path, 1)?, 0).map(Some).ok_or_else(|| Error::at(&self.path, cause))
    }
}
