//! The flat program that the console loads, made from an ELF.

use std::fmt;
use std::path::Path;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader32, ProgramHeader32};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};

use crate::error::{Error, Result};
use crate::files;

const LOAD_ADDRESS: u32 = 0x8C01_0000;
/// From the load address to the end of the 16 MiB of RAM.
pub(crate) const MAX_BYTES: u32 = 0xFF_0000;
const LARGEST_ELF_MIB: u64 = 512;

type Parsed<T> = std::result::Result<T, String>;

/// A program as it lies in memory from 0x8C010000, where the console loads and enters it.
#[derive(Clone)]
pub struct BootFile {
    bytes: Vec<u8>,
}

impl BootFile {
    /// Flattens a little-endian SH executable from any toolchain, as `objcopy -R .stack -O binary` would.
    pub fn from_elf(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = flatten(&files::read(path, LARGEST_ELF_MIB)?).map_err(|cause| Error::at(path, cause))?;
        Ok(Self { bytes })
    }

    #[cfg(all(test, unix))]
    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { bytes }
    }

    /// The program, unscrambled.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for BootFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BootFile({} bytes)", self.bytes.len())
    }
}

/// Bytes to load, and their address.
type Piece<'a> = (u32, &'a [u8]);

fn damaged(cause: impl fmt::Display) -> String {
    format!("is a damaged or incomplete ELF ({cause}); build it again")
}

/// How far past the load address `address` is. RAM shows in every 512 MiB window below the control area.
fn offset_in_ram(address: u32) -> Option<usize> {
    let offset = (address & 0x1FFF_FFFF).checked_sub(LOAD_ADDRESS & 0x1FFF_FFFF)?;
    (address < 0xE000_0000 && offset < MAX_BYTES).then_some(offset as usize)
}

fn flatten(file: &[u8]) -> Parsed<Vec<u8>> {
    let header = executable_header(file)?;
    let segments = header.program_headers(LE, file).map_err(damaged)?;
    if segments.iter().any(|segment| segment.p_type(LE) == elf::PT_INTERP) {
        return Err("is dynamically linked, for Linux; link it statically, for the Dreamcast".into());
    }
    let loaded: Vec<_> = segments.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD).collect();

    let relink = format!("link it to start at {LOAD_ADDRESS:#010X}");
    let mut placed = Vec::new();
    for (address, bytes) in pieces(file, header, &loaded)? {
        let offset = offset_in_ram(address)
            .ok_or_else(|| format!("loads at {address:#010X}, outside the RAM that a disc's program gets; {relink}"))?;
        placed.push((offset, address, bytes));
    }
    placed.sort_by_key(|&(offset, ..)| offset);
    match placed.first() {
        None => {
            return Err("has no code to load; check that the linker script keeps the entry point".into());
        }
        Some((0, ..)) => {}
        Some((_, address, _)) => return Err(format!("loads at {address:#010X}; {relink}")),
    }
    let entry = header.e_entry(LE);
    if offset_in_ram(entry) != Some(0) {
        return Err(format!(
            "has its entry point at {entry:#010X}, but the console enters at {LOAD_ADDRESS:#010X}; \
             put the start-up code first in the linker script"
        ));
    }

    let zeroed_ends = loaded
        .iter()
        .filter_map(|segment| Some(offset_in_ram(segment.p_paddr(LE))? as u64 + u64::from(segment.p_memsz(LE))));
    let ends = placed.iter().map(|(offset, _, bytes)| (offset + bytes.len()) as u64).chain(zeroed_ends);
    if let Some(needed) = ends.max().filter(|&end| end > u64::from(MAX_BYTES)) {
        return Err(format!("needs {needed} bytes of RAM, and a program gets {MAX_BYTES}; load large data from files"));
    }

    let mut flat = Vec::new();
    for (offset, address, bytes) in placed {
        if offset < flat.len() {
            return Err(format!("loads two things at {address:#010X}; check the linker script"));
        }
        flat.resize(offset, 0);
        flat.extend_from_slice(bytes);
    }
    Ok(flat)
}

fn executable_header(file: &[u8]) -> Parsed<&FileHeader32<LE>> {
    // These fields are read by hand, since they lie at the same offsets in every kind of ELF.
    const SUPER_H: u16 = 42;
    let Some(&[0x7F, b'E', b'L', b'F', _, byte_order, .., first, second]) = file.get(..20) else {
        return Err("is not an ELF file; give the linker's output, not a flat binary or a disc image".into());
    };
    let big_endian = byte_order == 2;
    let machine = u16::from_le_bytes(if big_endian { [second, first] } else { [first, second] });
    if machine != SUPER_H {
        let name = match machine {
            3 | 62 => "x86".into(),
            40 | 183 => "ARM".into(),
            243 => "RISC-V".into(),
            other => format!("machine type {other}"),
        };
        return Err(format!("is built for {name}, not SuperH; build it with `cargo dc build` or an SH-4 toolchain"));
    }
    if big_endian {
        return Err("is big-endian, and the Dreamcast is little-endian; build it with -ml".into());
    }
    let header = FileHeader32::<LE>::parse(file).map_err(damaged)?;
    if header.e_type(LE) != elf::ET_EXEC {
        return Err("is an object file or a shared library; link it into an executable first".into());
    }
    Ok(header)
}

/// What the ELF loads. Sections are preferred, because GNU ld's first segment often begins with the
/// ELF's own headers, below the program. Segments give the load addresses, and serve if sections were stripped.
fn pieces<'a>(file: &'a [u8], header: &FileHeader32<LE>, loaded: &[&ProgramHeader32<LE>]) -> Parsed<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    let sections = header.section_headers(LE, file).map_err(damaged)?;
    let names = header.section_strings(LE, file, sections).unwrap_or_default();
    for section in sections {
        // GNU ld's default scripts put a stack marker or a build ID far from any RAM.
        let is_marker = section.name(LE, names) == Ok(b".stack") || section.sh_type(LE) == elf::SHT_NOTE;
        if is_marker && offset_in_ram(section.sh_addr(LE)).is_none() {
            continue;
        }
        let address = loaded.iter().find_map(|segment| {
            let within = section.sh_offset(LE).checked_sub(segment.p_offset(LE))?;
            (within < segment.p_filesz(LE)).then(|| segment.p_paddr(LE).wrapping_add(within))
        });
        if let Some(address) = address.filter(|_| section.sh_flags(LE).contains(elf::SHF_ALLOC)) {
            pieces.push((address, section.data(LE, file).map_err(damaged)?));
        }
    }
    if pieces.is_empty() {
        for segment in loaded {
            let bytes = segment.data(LE, file).map_err(|_| damaged("a segment runs past its end"))?;
            pieces.push((segment.p_paddr(LE), bytes));
        }
    }
    pieces.retain(|(_, bytes)| !bytes.is_empty());
    Ok(pieces)
}
