//! Entries for functions and variables, and the line table.

use super::scopes::{Description, Scope};
use super::{Span, Writer};
use crate::llvm::{Hop, NodeId, Variable};
use gimli::write::{Address, AttributeValue, Expression, UnitEntryId};

impl Writer<'_> {
    pub(super) fn function(&mut self, function: &Description) {
        self.lines(function);
        let outermost = self.subprogram(function.own.subprogram);
        let mut frame_base = Expression::new();
        frame_base.op(gimli::DW_OP_call_frame_cfa);
        self.set(outermost, gimli::DW_AT_frame_base, AttributeValue::Exprloc(frame_base));
        let mut entries: Vec<UnitEntryId> = Vec::new();
        for scope in &function.scopes {
            let entry = match (entries.get(scope.parent), scope.inlined) {
                (None, _) => outermost,
                (Some(&parent), _)
                    if scope.spans.is_empty() || (scope.inlined.is_none() && scope.variables.is_empty()) =>
                {
                    entries.push(parent);
                    continue;
                }
                (Some(&parent), None) => self.dwarf.unit.add(parent, gimli::DW_TAG_lexical_block),
                (Some(&parent), Some((callee, call))) => {
                    let entry = self.dwarf.unit.add(parent, gimli::DW_TAG_inlined_subroutine);
                    let (origin, file) = (self.origin(callee), self.file(call.file));
                    self.set(entry, gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
                    self.set(entry, gimli::DW_AT_call_file, AttributeValue::FileIndex(Some(file)));
                    self.set(entry, gimli::DW_AT_call_line, AttributeValue::Udata(call.line.into()));
                    self.set(entry, gimli::DW_AT_call_column, AttributeValue::Udata(call.column.into()));
                    entry
                }
            };
            self.set_spans(entry, &scope.spans);
            self.variables(entry, scope);
            entries.push(entry);
        }
    }

    fn lines(&mut self, function: &Description) {
        self.dwarf.unit.line_program.begin_sequence(Some(Address::Constant(function.span.start)));
        for &(offset, position) in &function.rows {
            let file = self.file(position.file);
            let row = self.dwarf.unit.line_program.row();
            (row.address_offset, row.file, row.line, row.column) =
                (offset, file, position.line.into(), position.column.into());
            self.dwarf.unit.line_program.generate_row();
        }
        self.dwarf.unit.line_program.end_sequence(function.span.end - function.span.start);
    }

    fn set_spans(&mut self, entry: UnitEntryId, spans: &[Span]) {
        let [only] = spans else { return self.set_ranges(entry, spans.iter()) };
        self.set(entry, gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(only.start)));
        self.set(entry, gimli::DW_AT_high_pc, AttributeValue::Udata(only.end - only.start));
    }

    /// An entry with the names, place in the source and type of a function or variable.
    fn declaration(&mut self, parent: UnitEntryId, tag: gimli::DwTag, id: NodeId) -> UnitEntryId {
        let (entry, node) = (self.dwarf.unit.add(parent, tag), self.module().node(id));
        self.set_text(entry, gimli::DW_AT_name, node.string("name:").as_deref());
        self.set_text(entry, gimli::DW_AT_linkage_name, node.string("linkageName:").as_deref());
        if let (Some(file), Some(line)) = (node.reference("file:"), node.number("line:")) {
            let file = self.file(file);
            self.set(entry, gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
            self.set(entry, gimli::DW_AT_decl_line, AttributeValue::Udata(line));
        }
        let ty = node.reference("type:");
        self.set_type(
            entry,
            if tag == gimli::DW_TAG_subprogram { ty.and_then(|ty| self.signature(ty).next()?) } else { ty },
        );
        entry
    }

    fn subprogram(&mut self, id: NodeId) -> UnitEntryId {
        let parent = self.namespace_around(id);
        self.declaration(parent, gimli::DW_TAG_subprogram, id)
    }

    /// The entry that the inlined copies of a function refer to.
    fn origin(&mut self, id: NodeId) -> UnitEntryId {
        if let Some(&entry) = self.entries.get(&(self.unit, id)) {
            return entry;
        }
        let entry = self.subprogram(id);
        self.set(entry, gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
        self.entries.insert((self.unit, id), entry);
        entry
    }

    fn variables(&mut self, parent: UnitEntryId, scope: &Scope) {
        let module = self.module();
        let argument = |id| module.node(id).number::<u32>("arg:");
        let mut records = scope.variables.clone();
        records.sort_by_cached_key(|(it, _)| (argument(it.node).unwrap_or(u32::MAX), it.node, it.fragment));
        records.dedup_by_key(|(it, _)| (it.node, it.fragment));
        for pieces in records.chunk_by(|a, b| a.0.node == b.0.node) {
            let id = pieces[0].0.node;
            let tag = if argument(id).is_some() { gimli::DW_TAG_formal_parameter } else { gimli::DW_TAG_variable };
            let entry = self.declaration(parent, tag, id);
            self.set(entry, gimli::DW_AT_location, AttributeValue::Exprloc(whereabouts(pieces)));
        }
    }

    pub(super) fn global(&mut self, description: NodeId, address: u64) {
        let Some(id) = self.module().node(description).reference("var:") else { return };
        let parent = self.namespace_around(id);
        let entry = self.declaration(parent, gimli::DW_TAG_variable, id);
        let mut location = Expression::new();
        location.op_addr(Address::Constant(address));
        self.set(entry, gimli::DW_AT_location, AttributeValue::Exprloc(location));
    }
}

/// How to find a variable, from the records of its parts in order.
fn whereabouts(pieces: &[&(Variable, i32)]) -> Expression {
    let (mut expression, mut done) = (Expression::new(), 0);
    for (piece, offset) in pieces {
        let (start, bits) = piece.fragment.map_or((0, 0), |(start, bits)| (u64::from(start), u64::from(bits)));
        if start < done {
            continue;
        } else if start > done {
            expression.op_piece((start - done) / 8);
        }
        expression.op_fbreg((*offset).into());
        for hop in &piece.hops {
            match *hop {
                Hop::Follow => expression.op_deref(),
                Hop::Add(bytes) => expression.op_plus_uconst(bytes.into()),
            }
        }
        if piece.fragment.is_none() {
            break;
        }
        expression.op_piece(bits.div_ceil(8));
        done = start + bits.next_multiple_of(8);
    }
    expression
}
