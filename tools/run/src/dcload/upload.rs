//! The file that `dc-tool` is given.
//!
//! A test program is started many times, and a serial link is slow. After a run that ended well its code and constants are
//! still in RAM, so only the variables need to go again.

use crate::Image;
use anyhow::Result;
use object::read::elf::{ElfFile32, SectionHeader};
use object::{LittleEndian, elf};

const PROGRAM_START: u32 = 0x8C01_0000;
const PHYSICAL: u32 = 0x1FFF_FFFF;

pub(super) struct Program {
    /// As it lies in RAM.
    pub(super) bytes: Vec<u8>,
    /// How many of those the program never writes.
    constant: usize,
}

impl Program {
    pub(super) fn of(image: &Image) -> Result<Self> {
        let path = match image {
            Image::Elf(path) => path,
            Image::Disc { path, .. } => {
                return Ok(Self { bytes: dc_disc::Image::open(path)?.boot_file()?, constant: 0 });
            }
        };
        let bytes = dc_disc::BootFile::from_elf(path)?.bytes().to_vec();
        let file = std::fs::read(path)?;
        let file = ElfFile32::<LittleEndian>::parse(&*file)?;
        let variables = file.elf_section_table().iter().filter(|section| {
            [elf::SHF_WRITE, elf::SHF_ALLOC].iter().all(|flag| section.sh_flags(LittleEndian).contains(*flag))
        });
        let offsets = variables.map(|section| section.sh_addr(LittleEndian).wrapping_sub(PROGRAM_START) & PHYSICAL);
        // dc-tool cannot send nothing.
        let constant = offsets.min().map_or(0, |first| (first as usize).min(bytes.len().saturating_sub(4)) & !3);
        Ok(Self { bytes, constant })
    }

    pub(super) fn constant_part(&self) -> &[u8] {
        &self.bytes[..self.constant]
    }

    /// The ELF that makes RAM hold the program when it holds `resident` already, and how many bytes that loads.
    pub(super) fn upload(&self, resident: &[u8]) -> (Vec<u8>, usize) {
        let skipped = if resident == self.constant_part() { self.constant } else { 0 };
        (one_section_elf(PROGRAM_START + skipped as u32, &self.bytes[skipped..]), self.bytes.len() - skipped)
    }
}

/// A flat file will not do, as `dc-tool` would enter it at its first byte.
fn one_section_elf(address: u32, bytes: &[u8]) -> Vec<u8> {
    const NAMES: &[u8; 20] = b"\0.data\0.shstrtab\0\0\0\0";
    const HEADER_SIZE: u32 = 52;
    const SECTION_SIZE: u32 = 40;
    const EXECUTABLE_FOR_SH: u32 = 2 | 42 << 16;
    let names_at = HEADER_SIZE + 3 * SECTION_SIZE;
    let bytes_at = names_at + NAMES.len() as u32;
    // The last three words are pairs of halves: the sizes and counts of the tables, and which section has the names.
    let header = [EXECUTABLE_FOR_SH, 1, PROGRAM_START, 0, HEADER_SIZE, 0, HEADER_SIZE, SECTION_SIZE << 16, 3 | 2 << 16];
    // Name, type, flags, address, offset, size, two links, alignment and the size of an entry.
    let data = [1, 1, 3, address, bytes_at, bytes.len() as u32, 0, 0, 1, 0];
    let names = [7, 3, 0, 0, names_at, NAMES.len() as u32, 0, 0, 1, 0];
    let words = header.into_iter().chain([[0; 10], data, names].into_iter().flatten());
    let mut file = b"\x7FELF\x01\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    file.extend(words.flat_map(u32::to_le_bytes));
    file.extend(NAMES);
    file.extend(bytes);
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use object::{Object, ObjectSection};

    #[test]
    fn only_the_same_code_is_left_out() {
        let program = Program { bytes: b"codedata".to_vec(), constant: 4 };
        for (resident, offset) in [(&b"code"[..], 4), (b"", 0), (b"coda", 0), (b"code and more", 0)] {
            let (file, count) = program.upload(resident);
            let file = ElfFile32::<LittleEndian>::parse(&*file).unwrap();
            let section = file.section_by_name(".data").unwrap();
            assert_eq!((file.entry(), section.address()), (0x8C01_0000, 0x8C01_0000 + offset as u64));
            assert_eq!((section.data().unwrap(), count), (&program.bytes[offset..], 8 - offset));
        }
    }
}
