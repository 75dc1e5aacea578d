//! What an ELF says about its addresses: functions, source lines and stack frames.

mod backtrace;
mod control;
mod unwind;

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use object::read::elf::ElfFile32;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SectionKind};

pub use backtrace::{Backtrace, Frame};
pub(crate) use control::Debugger;

use crate::Error;
use crate::boot::{parse_elf, read_elf};
use crate::memory::PHYSICAL;

type Reader = gimli::EndianRcSlice<gimli::LittleEndian>;

/// A place in the source, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// The function's demangled name.
    pub function: Option<String>,
    /// The source file's path.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<u32>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.function.as_deref().unwrap_or("?"))?;
        self.file.iter().try_for_each(|file| write!(f, " at {file}"))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))
    }
}

struct Symbol {
    name: String,
    address: u32,
    /// For code: where it ends, or failing that its section.
    code_end: Option<u32>,
}

/// A program's symbols and debug information. What is missing or damaged is left out.
#[derive(Default)]
pub struct Symbols {
    /// In the order of their addresses.
    symbols: Vec<Symbol>,
    lines: Option<addr2line::Context<Reader>>,
    frames: unwind::FrameTable,
    /// The top three bits of the program's addresses. Code also runs through the other areas.
    area: u32,
    build: Option<u32>,
}

impl fmt::Debug for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symbols").field("build", &self.build()).finish_non_exhaustive()
    }
}

impl Symbols {
    /// Reads them from an ELF.
    pub fn load(path: impl AsRef<Path>) -> Result<Symbols, Error> {
        Ok(Symbols::of(&parse_elf(path.as_ref(), &read_elf(path.as_ref())?)?))
    }

    pub(crate) fn of(file: &ElfFile32<'_, LittleEndian>) -> Symbols {
        let section = |name: &str| {
            let data = file.section_by_name(name).and_then(|section| section.data().ok());
            Reader::new(Rc::from(data.unwrap_or_default()), gimli::LittleEndian)
        };
        let symbols = file.symbols().filter_map(|symbol| {
            let name = symbol.name().ok().filter(|name| !name.is_empty() && !name.starts_with(".L"))?;
            let home = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
            let code = home.filter(|section| section.kind() == SectionKind::Text);
            let end = |section: object::read::elf::ElfSection32<'_, '_, _>| match symbol.size() {
                0 => section.address() + section.size(),
                size => symbol.address() + size,
            };
            Some((
                symbol.size() != 0,
                Symbol {
                    name: name.to_owned(),
                    address: symbol.address() as u32,
                    code_end: code.map(|section| end(section) as u32),
                },
            ))
        });
        // At one address a function comes after mere labels, and so is found first.
        let mut symbols: Vec<_> = symbols.collect();
        symbols.sort_by_key(|(has_size, symbol)| (symbol.address, *has_size));
        let dwarf = gimli::Dwarf::load(|id| Ok::<_, gimli::Error>(section(id.name())));
        Symbols {
            symbols: symbols.into_iter().map(|(_, symbol)| symbol).collect(),
            lines: dwarf.and_then(addr2line::Context::from_dwarf).ok(),
            frames: unwind::FrameTable::new(section(".debug_frame")),
            area: file.entry() as u32 & !PHYSICAL,
            build: build_number(file),
        }
    }

    /// The number by which the program's crash reports name this build.
    pub fn build(&self) -> Option<u32> {
        self.build
    }

    /// The address of the symbol with this name, mangled or not.
    pub fn address_of(&self, name: &str) -> Option<u32> {
        let exact = self.symbols.iter().find(|symbol| symbol.name == name);
        exact.or_else(|| self.symbols.iter().find(|symbol| demangle(&symbol.name) == name)).map(|symbol| symbol.address)
    }

    /// Where the code at `address` comes from: the innermost inlined function first, then those that
    /// it was inlined into. Empty if nothing is known.
    pub fn locate(&self, address: u32) -> Vec<Location> {
        let address = self.as_linked(address);
        let mut locations = Vec::new();
        let mut frames = self.lines.as_ref().and_then(|lines| lines.find_frames(address.into()).skip_all_loads().ok());
        while let Some(frame) = frames.as_mut().and_then(|frames| frames.next().ok()?) {
            locations.push(Location {
                function: frame.function.and_then(|function| Some(demangle(&function.raw_name().ok()?))),
                file: frame.location.as_ref().and_then(|location| location.file).map(str::to_owned),
                line: frame.location.and_then(|location| location.line),
            });
        }
        if let Some(function) = self.function(address) {
            if locations.is_empty() {
                locations.push(Location::default());
            }
            locations.last_mut().into_iter().for_each(|outermost| outermost.function = Some(function.clone()));
        }
        locations
    }

    /// The function whose machine code is at `address`.
    pub(crate) fn function(&self, address: u32) -> Option<String> {
        let address = self.as_linked(address);
        let before = &self.symbols[..self.symbols.partition_point(|symbol| symbol.address <= address)];
        let symbol = before.iter().rev().find(|symbol| symbol.code_end.is_some())?;
        (symbol.code_end > Some(address)).then(|| demangle(&symbol.name))
    }

    fn as_linked(&self, address: u32) -> u32 {
        address & PHYSICAL | self.area
    }
}

fn build_number(file: &ElfFile32<'_, LittleEndian>) -> Option<u32> {
    let table = file.symbol_by_name("__dc_unwind_table")?;
    let bytes = file.section_by_index(table.section_index()?).ok()?.data_range(table.address(), 4).ok()??;
    bytes.try_into().ok().map(u32::from_le_bytes)
}

fn demangle(name: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(name))
}
