//! Line tables, and the functions that each address is in, inlined ones included.

use crate::link::Placement;
use crate::llvm::{Location, Module, Position};
use crate::program::{Part, Program};
use crate::symbols::readable;
use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Range, RangeList, Sections,
    UnitEntryId,
};
use gimli::{Encoding, Format, LittleEndian};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub type DebugSection = (&'static str, Vec<u8>);
type Span = std::ops::Range<u64>;

/// One call that was replaced by its callee's body.
struct Inlining {
    callee: Location,
    call: Position,
    /// Indexes the function's inlinings, at an earlier one.
    parent: Option<usize>,
    spans: Vec<Span>,
}

/// What the metadata says of one function's code.
struct Description {
    unit: usize,
    span: Span,
    own: Position,
    rows: Vec<(u64, Position)>,
    inlinings: Vec<Inlining>,
}

pub fn sections(program: &Program, placement: &Placement) -> gimli::write::Result<Vec<DebugSection>> {
    let parts = program.parts.par_iter().zip(&placement.addresses);
    let mut functions: Vec<Description> =
        parts.filter_map(|(part, &address)| describe(&program.units[part.id.unit()].module, part, address)).collect();
    functions.sort_by_key(|function| function.span.start);

    let mut writer = Writer::new(program, &functions);
    functions.iter().for_each(|function| writer.function(function));
    let mut sections = Sections::new(EndianVec::new(LittleEndian));
    writer.dwarf.write(&mut sections)?;
    super::unwind::table(program, placement).write_debug_frame(&mut sections.debug_frame)?;
    let mut written = Vec::new();
    sections.for_each_mut(|id, data| {
        written.extend(Some((id.name(), data.take())).filter(|(_, bytes)| !bytes.is_empty()));
        gimli::write::Result::Ok(())
    })?;
    Ok(written)
}

fn describe(module: &Module, part: &Part, address: u64) -> Option<Description> {
    let span = address..address + u64::from(part.atom.size);
    let own = module.position(part.location)?;
    let mut function = Description { unit: part.id.unit(), span, own, rows: Vec::new(), inlinings: Vec::new() };
    let mut known: FxHashMap<Location, (Position, Option<usize>)> = FxHashMap::default();
    let mut by_call: FxHashMap<Location, usize> = FxHashMap::default();
    let ends = part.atom.lines.iter().skip(1).map(|line| line.0).chain([part.atom.size]);
    for (&(start, location), end) in part.atom.lines.iter().zip(ends).filter(|(line, end)| line.0 < *end) {
        let (position, mut inlining) = *known.entry(location).or_insert_with(|| {
            let position = module.position(location).unwrap_or(own);
            (position, function.inlining_of(module, location, &mut by_call))
        });
        // Line 0 marks code that the optimiser merged from several lines; the line before is the best guess.
        if position.line != 0 || function.rows.is_empty() {
            function.rows.push((start.into(), position));
        }
        let span = address + u64::from(start)..address + u64::from(end);
        while let Some(Inlining { spans, parent, .. }) = inlining.map(|index| &mut function.inlinings[index]) {
            match spans.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => spans.push(span.clone()),
            }
            inlining = *parent;
        }
    }
    Some(function)
}

impl Description {
    /// The innermost inlining that `location` is in, adding it and those around it if they are new.
    fn inlining_of(
        &mut self,
        module: &Module,
        location: Location,
        by_call: &mut FxHashMap<Location, usize>,
    ) -> Option<usize> {
        let mut chain = Vec::new();
        let mut parent = None;
        for position in module.inlined_positions(location) {
            chain.push(position);
            parent = by_call.get(&position.inlined_at).copied();
            if parent.is_some() {
                break;
            }
        }
        for pair in chain.windows(2).rev() {
            self.inlinings.push(Inlining { callee: pair[0].subprogram, call: pair[1], parent, spans: Vec::new() });
            parent = Some(self.inlinings.len() - 1);
            by_call.insert(pair[0].inlined_at, self.inlinings.len() - 1);
        }
        parent
    }
}

struct Writer<'a> {
    program: &'a Program<'a>,
    dwarf: DwarfUnit,
    files: FxHashMap<(usize, u32), FileId>,
    /// The entry that the inlined copies of each function refer to.
    origins: FxHashMap<(usize, Location), UnitEntryId>,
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
        let mut this = Self { program, dwarf, files: FxHashMap::default(), origins: FxHashMap::default() };
        let root = this.dwarf.unit.root();
        this.set(
            root,
            gimli::DW_AT_producer,
            AttributeValue::String(text(concat!("dc-codegen ", env!("CARGO_PKG_VERSION")))),
        );
        this.set(root, gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_Rust));
        this.set(root, gimli::DW_AT_name, AttributeValue::String(text("program")));
        this.set(root, gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
        this.set_ranges(root, functions.iter().map(|function| &function.span));
        this
    }

    fn set(&mut self, entry: UnitEntryId, attribute: gimli::DwAt, value: AttributeValue) {
        self.dwarf.unit.get_mut(entry).set(attribute, value);
    }

    fn set_ranges<'s>(&mut self, entry: UnitEntryId, spans: impl Iterator<Item = &'s Span>) {
        let ranges = spans
            .map(|span| Range::StartEnd { begin: Address::Constant(span.start), end: Address::Constant(span.end) });
        let list = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
        self.set(entry, gimli::DW_AT_ranges, AttributeValue::RangeListRef(list));
    }

    fn set_spans(&mut self, entry: UnitEntryId, spans: &[Span]) {
        let [only] = spans else { return self.set_ranges(entry, spans.iter()) };
        self.set(entry, gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(only.start)));
        self.set(entry, gimli::DW_AT_high_pc, AttributeValue::Udata(only.end - only.start));
    }

    fn file(&mut self, unit: usize, file: u32) -> FileId {
        *self.files.entry((unit, file)).or_insert_with(|| {
            let (directory, name) = self.program.units[unit].module.file(file);
            let lines = &mut self.dwarf.unit.line_program;
            let directory = lines.add_directory(LineString::String(text(&directory)));
            lines.add_file(LineString::String(text(&name)), directory, None)
        })
    }

    fn subprogram(&mut self, unit: usize, subprogram: Location) -> UnitEntryId {
        let module = &self.program.units[unit].module;
        let entry = self.dwarf.unit.add(self.dwarf.unit.root(), gimli::DW_TAG_subprogram);
        let (name, symbol) = module.subprogram_names(subprogram);
        let name = symbol.as_deref().map(readable).or(name.map(Into::into));
        for (attribute, value) in [(gimli::DW_AT_name, name.as_deref()), (gimli::DW_AT_linkage_name, symbol.as_deref())]
        {
            if let Some(value) = value.map(|value| self.dwarf.strings.add(text(value))) {
                self.set(entry, attribute, AttributeValue::StringRef(value));
            }
        }
        if let Some(position) = module.position(subprogram) {
            let file = self.file(unit, position.file);
            self.set(entry, gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
            self.set(entry, gimli::DW_AT_decl_line, AttributeValue::Udata(position.line.into()));
        }
        entry
    }

    fn origin(&mut self, unit: usize, subprogram: Location) -> UnitEntryId {
        if let Some(&entry) = self.origins.get(&(unit, subprogram)) {
            return entry;
        }
        let entry = self.subprogram(unit, subprogram);
        self.set(entry, gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
        self.origins.insert((unit, subprogram), entry);
        entry
    }

    fn function(&mut self, function: &Description) {
        let unit = function.unit;
        self.dwarf.unit.line_program.begin_sequence(Some(Address::Constant(function.span.start)));
        for &(offset, position) in &function.rows {
            let file = self.file(unit, position.file);
            let row = self.dwarf.unit.line_program.row();
            (row.address_offset, row.file, row.line, row.column) =
                (offset, file, position.line.into(), position.column.into());
            self.dwarf.unit.line_program.generate_row();
        }
        self.dwarf.unit.line_program.end_sequence(function.span.end - function.span.start);

        let outermost = self.subprogram(unit, function.own.subprogram);
        self.set_spans(outermost, std::slice::from_ref(&function.span));
        let mut entries = Vec::new();
        for Inlining { callee, call, parent, spans } in &function.inlinings {
            let (origin, file) = (self.origin(unit, *callee), self.file(unit, call.file));
            let entry = self
                .dwarf
                .unit
                .add(parent.map_or(outermost, |parent| entries[parent]), gimli::DW_TAG_inlined_subroutine);
            self.set(entry, gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
            self.set_spans(entry, spans);
            self.set(entry, gimli::DW_AT_call_file, AttributeValue::FileIndex(Some(file)));
            self.set(entry, gimli::DW_AT_call_line, AttributeValue::Udata(call.line.into()));
            self.set(entry, gimli::DW_AT_call_column, AttributeValue::Udata(call.column.into()));
            entries.push(entry);
        }
    }
}
