//! Writes the linked program as an ELF file with DWARF.

mod dwarf;
mod elf;

use crate::Error;
use crate::link::Placement;
use crate::program::Program;

pub fn run(program: &Program, placement: &Placement, entry: u32) -> Result<Vec<u8>, Error> {
    let debug = dwarf::sections(program, placement).map_err(|error| Error(format!("cannot write DWARF: {error}")))?;
    elf::write(program, placement, entry, &debug).map_err(|error| Error(format!("cannot write the ELF file: {error}")))
}
