//! DWARF: line tables, functions with their inlined calls and variables, statics, types, and call frames.

mod functions;
mod scopes;
mod types;
mod unwind;

use crate::link::Placement;
use crate::llvm::{Module, NodeId};
use crate::program::Program;
use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Range, RangeList, Sections,
    UnitEntryId,
};
use gimli::{Encoding, Format, LittleEndian};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scopes::Description;

pub type DebugSection = (&'static str, Vec<u8>);
type Span = std::ops::Range<u64>;

pub fn sections(program: &Program, placement: &Placement) -> gimli::write::Result<Vec<DebugSection>> {
    let parts = program.parts.par_iter().zip(&placement.addresses);
    let mut functions: Vec<Description> = parts
        .filter_map(|(part, &address)| Description::new(&program.units[part.id.unit()].module, part, address))
        .collect();
    functions.sort_by_key(|function| function.span.start);

    let mut writer = Writer::new(program, &functions);
    for function in &functions {
        writer.unit = function.unit;
        writer.function(function);
    }
    for (part, &address) in program.parts.iter().zip(&placement.addresses) {
        writer.unit = part.id.unit();
        part.description.into_iter().for_each(|description| writer.global(description, address));
    }
    writer.finish_types();

    let mut sections = Sections::new(EndianVec::new(LittleEndian));
    writer.dwarf.write(&mut sections)?;
    unwind::table(program, placement).write_debug_frame(&mut sections.debug_frame)?;
    let mut written = Vec::new();
    sections.for_each_mut(|id, data| {
        written.extend(Some((id.name(), data.take())).filter(|(_, bytes)| !bytes.is_empty()));
        gimli::write::Result::Ok(())
    })?;
    Ok(written)
}

/// Builds one compilation unit for the whole program.
struct Writer<'a> {
    program: &'a Program<'a>,
    /// The input whose metadata node numbers now refer to.
    unit: usize,
    dwarf: DwarfUnit,
    files: FxHashMap<(usize, NodeId), FileId>,
    /// The entries of namespaces and types, and those that the inlined copies of a function refer to.
    entries: FxHashMap<(usize, NodeId), UnitEntryId>,
    /// Types that have an entry with nothing in it yet. They refer to each other in circles.
    empty_types: Vec<(usize, NodeId, UnitEntryId)>,
}

/// DWARF's strings end at a zero byte, and an empty one ends a list.
fn text(name: &str) -> Vec<u8> {
    if name.is_empty() { b".".into() } else { name.replace('\0', "?").into() }
}

impl<'a> Writer<'a> {
    fn new(program: &'a Program<'a>, functions: &[Description]) -> Self {
        let encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 4 };
        let mut dwarf = DwarfUnit::new(encoding);
        let line_encoding = gimli::LineEncoding { minimum_instruction_length: 2, ..Default::default() };
        let [directory, name] = [".", "program"].map(|name| LineString::String(text(name)));
        dwarf.unit.line_program = LineProgram::new(encoding, line_encoding, directory, None, name, None);
        let mut this = Self {
            program,
            unit: 0,
            dwarf,
            files: FxHashMap::default(),
            entries: FxHashMap::default(),
            empty_types: Vec::new(),
        };
        let root = this.dwarf.unit.root();
        this.set_text(root, gimli::DW_AT_producer, Some(concat!("dc-codegen ", env!("CARGO_PKG_VERSION"))));
        this.set_text(root, gimli::DW_AT_name, Some("program"));
        this.set(root, gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Rust));
        this.set(root, gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
        this.set_ranges(root, functions.iter().map(|function| &function.span));
        this
    }

    fn module(&self) -> &'a Module<'a> {
        &self.program.units[self.unit].module
    }

    fn set(&mut self, entry: UnitEntryId, attribute: gimli::DwAt, value: AttributeValue) {
        self.dwarf.unit.get_mut(entry).set(attribute, value);
    }

    fn set_text(&mut self, entry: UnitEntryId, attribute: gimli::DwAt, value: Option<&str>) {
        if let Some(value) = value.map(|value| self.dwarf.strings.add(text(value))) {
            self.set(entry, attribute, AttributeValue::StringRef(value));
        }
    }

    fn set_ranges<'s>(&mut self, entry: UnitEntryId, spans: impl Iterator<Item = &'s Span>) {
        let ranges = spans
            .map(|span| Range::StartEnd { begin: Address::Constant(span.start), end: Address::Constant(span.end) });
        let list = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
        self.set(entry, gimli::DW_AT_ranges, AttributeValue::RangeListRef(list));
    }

    fn file(&mut self, file: NodeId) -> FileId {
        let module = self.module();
        *self.files.entry((self.unit, file)).or_insert_with(|| {
            let (directory, name) = module.file(file);
            let lines = &mut self.dwarf.unit.line_program;
            let directory = lines.add_directory(LineString::String(text(&directory)));
            lines.add_file(LineString::String(text(&name)), directory, None)
        })
    }
}
