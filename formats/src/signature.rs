//! The eight bytes that start every file of ours.

use bytemuck::{Pod, Zeroable};

use crate::Error;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Signature {
    magic: [u8; 4],
    version: u16,
    reserved: u16,
}

impl Signature {
    pub(crate) const fn new(magic: [u8; 4], version: u16) -> Self {
        Self { magic, version, reserved: 0 }
    }

    /// Reads the header of a file that must start with this signature.
    pub(crate) fn read_header<H: Pod>(self, format: &'static str, file: &[u8]) -> Result<H, Error> {
        if !file.starts_with(&self.magic) {
            return Err(Error::WrongFormat(format));
        }
        // The version comes first because another version may have a shorter header.
        let version = read::<Self>(file)?.version;
        if version != self.version {
            return Err(Error::UnknownVersion(version));
        }
        read(file)
    }
}

fn read<T: Pod>(file: &[u8]) -> Result<T, Error> {
    let bytes = file.get(..size_of::<T>()).ok_or(Error::Truncated)?;
    Ok(bytemuck::pod_read_unaligned(bytes))
}
