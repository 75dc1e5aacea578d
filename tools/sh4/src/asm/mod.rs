//! The assembler: one pass emits the bytes, and a second fills in the expressions.

mod directive;
mod expand;
mod expression;
mod instruction;
mod object;
mod source;
mod symbols;

use std::collections::HashMap;

use expression::{Expression, Scope, Value};
use instruction::{match_instruction, with_immediate};
pub use object::{Binding, Error, Object, Relocation, RelocationKind, Section, Symbol};
use source::Statement;
use symbols::Symbols;

use crate::{Inst, Op, decode};

/// Twice a Dreamcast's RAM.
const MAX_OUTPUT: usize = 32 << 20;

/// A result whose message still lacks its line.
type Outcome<T> = Result<T, String>;

/// Assembles `text`, which starts in section `.text`.
pub fn assemble(text: &str) -> Result<Object, Error> {
    let mut assembler = Assembler::read(text, 0)?;
    assembler.apply_fixups()?;
    Ok(assembler.into_object())
}

/// Assembles `text` into the bytes that belong at `address`.
///
/// Sections follow each other in the order of their first use, `.text` first. Every symbol must be
/// defined, and a plain number as a branch target or load address is an absolute address.
pub fn assemble_at(text: &str, address: u32) -> Result<Vec<u8>, Error> {
    let mut assembler = Assembler::read(text, address)?;
    let mut offsets = Vec::new();
    let mut length = 0_u32;
    for (index, section) in assembler.sections.iter().enumerate() {
        if index > 0 {
            length += address.wrapping_add(length).wrapping_neg() & (section.alignment - 1);
        }
        offsets.push(length);
        length += section.bytes.len() as u32;
        if length as usize > MAX_OUTPUT {
            let statement = Statement { line: 1, text: section.name.as_str().into() };
            return Err(statement.error("with this section the output is over 32 MiB"));
        }
    }
    assembler.symbols.lay_out(offsets.iter().map(|&offset| address.wrapping_add(offset)).collect());
    assembler.apply_fixups()?;
    let mut image = Vec::new();
    for (section, offset) in assembler.sections.iter().zip(offsets) {
        image.resize(offset as usize, 0);
        image.extend(&section.bytes);
    }
    Ok(image)
}

/// Reads one instruction that needs no label. `.` is taken to be a multiple of 4.
pub fn parse_instruction(line: &str) -> Result<Inst, Error> {
    let error = |message: &str| Statement { line: 1, text: line.trim().into() }.error(message);
    match &source::statements(line)?[..] {
        [only] if !only.text.starts_with('.') && !only.text.ends_with(':') => {}
        _ => return Err(error("exactly one instruction is needed")),
    }
    let object = assemble(line)?;
    let section = object.sections.first().filter(|section| section.relocations.is_empty());
    section
        .and_then(|section| decode(u16::from_le_bytes(*section.bytes.first_chunk()?)))
        .ok_or_else(|| error("an instruction without symbols is needed"))
}

enum Patch {
    Instruction(Inst),
    Data(usize),
    Size(String),
}

/// A place that waits for the value of an expression.
struct Fixup {
    section: usize,
    offset: u32,
    patch: Patch,
    expression: Expression,
    statement: Statement,
}

#[derive(Default)]
struct Assembler {
    sections: Vec<Section>,
    section_numbers: HashMap<String, usize>,
    current: usize,
    previous: usize,
    section_stack: Vec<usize>,
    /// The address of the first section, as far as alignment is concerned.
    origin: u32,
    /// For each section, where its last delayed branch has its slot.
    slots: HashMap<usize, u32>,
    output_size: usize,
    symbols: Symbols,
    fixups: Vec<Fixup>,
    expansion: expand::Expansion,
}

impl Assembler {
    fn read(text: &str, origin: u32) -> Result<Assembler, Error> {
        let mut assembler = Assembler { origin, ..Assembler::default() };
        assembler.enter(".text", None);
        assembler.run(&source::statements(text)?)?;
        Ok(assembler)
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<()> {
        if let Some((name, rest)) = source::take_name(&statement.text) {
            let rest = rest.trim_start();
            match rest.strip_prefix('=') {
                Some(offset) if name == "." => return self.advance_to(offset, 0),
                Some(value) => return self.symbols.assign(name, value),
                None if rest == ":" => return self.symbols.define_label(name),
                None => {}
            }
        }
        let (keyword, arguments) = source::keyword(&statement.text);
        let keyword = keyword.to_ascii_lowercase();
        match keyword.as_bytes().first() {
            None => Err("a label, instruction or directive was expected".into()),
            Some(b'.') => self.directive(&keyword, arguments, statement),
            Some(_) => self.instruction(&keyword, arguments, statement),
        }
    }

    fn instruction(&mut self, mnemonic: &str, arguments: &str, at: &Statement) -> Outcome<()> {
        let matched = match_instruction(mnemonic, arguments)?;
        let (op, offset) = (matched.inst.op, self.symbols.here.1);
        if op.is_illegal_in_slot() && self.slots.get(&self.current) == Some(&offset) {
            return Err("this is illegal in a delay slot; put a `nop` after the branch".into());
        }
        if op.has_delay_slot() {
            self.slots.insert(self.current, offset + 2);
        }
        self.require_alignment(2)?;
        self.raise_alignment(if matches!(op, Op::LoadLPc | Op::Mova) { 4 } else { 2 });
        self.sections[self.current].executable = true;
        if let Some(text) = &matched.expression {
            self.defer(Patch::Instruction(matched.inst), text, at)?;
        }
        self.emit(&matched.inst.encode().map_err(|error| error.to_string())?.to_le_bytes(), 1)
    }

    fn enter(&mut self, name: &str, executable: Option<bool>) {
        let number = *self.section_numbers.entry(name.to_owned()).or_insert(self.sections.len());
        if number == self.sections.len() {
            self.sections.push(Section {
                name: name.to_owned(),
                alignment: 1,
                executable: executable.unwrap_or(name == ".text" || name.starts_with(".text.")),
                bytes: Vec::new(),
                relocations: Vec::new(),
            });
        }
        self.switch_to(number);
    }

    fn switch_to(&mut self, section: usize) {
        self.previous = std::mem::replace(&mut self.current, section);
        self.symbols.here = (section, self.sections[section].bytes.len() as u32);
    }

    /// A number with the same alignment as the current address.
    fn phase(&self) -> u32 {
        self.symbols.here.1.wrapping_add(if self.current == 0 { self.origin } else { 0 })
    }

    fn raise_alignment(&mut self, alignment: u32) {
        let section = &mut self.sections[self.current];
        section.alignment = section.alignment.max(alignment);
    }

    fn require_alignment(&mut self, alignment: u32) -> Outcome<()> {
        if !self.phase().is_multiple_of(alignment) {
            return Err(format!("this is misaligned; put `.balign {alignment}` before it"));
        }
        self.raise_alignment(alignment);
        Ok(())
    }

    fn emit(&mut self, bytes: &[u8], count: i64) -> Outcome<()> {
        let count = usize::try_from(count).map_err(|_| "the count is negative")?;
        let length = bytes.len().saturating_mul(count);
        self.output_size = self.output_size.saturating_add(length);
        if self.output_size > MAX_OUTPUT {
            return Err("the output is over 32 MiB".into());
        }
        self.sections[self.current].bytes.extend(bytes.iter().cycle().take(length));
        self.symbols.here.1 += length as u32;
        Ok(())
    }

    fn constant(&mut self, text: &str) -> Outcome<i64> {
        self.symbols.value(text)?.constant()
    }

    fn defer(&mut self, patch: Patch, text: &str, statement: &Statement) -> Outcome<()> {
        let expression = Expression::parse(text, &mut self.symbols)?;
        let (section, offset) = self.symbols.here;
        self.fixups.push(Fixup { section, offset, patch, expression, statement: statement.clone() });
        Ok(())
    }

    fn apply_fixups(&mut self) -> Result<(), Error> {
        for fixup in std::mem::take(&mut self.fixups) {
            self.apply(&fixup).map_err(|message| fixup.statement.error(message))?;
        }
        Ok(())
    }

    fn apply(&mut self, fixup: &Fixup) -> Outcome<()> {
        let value = fixup.expression.evaluate(&self.symbols, 0)?;
        if let Some(name) = &value.symbol {
            self.symbols.check_local(name)?;
            if self.symbols.address(fixup.section).is_some() {
                return Err(format!("`{name}` is not defined"));
            }
        }
        let (number, size) = match fixup.patch {
            Patch::Size(ref name) => {
                self.symbols.sizes.insert(name.clone(), value.constant()? as u32);
                return Ok(());
            }
            Patch::Data(4) if value.symbol.is_some() => {
                return self.relocate(fixup, RelocationKind::Absolute32, value);
            }
            Patch::Data(size) => (value.constant()?, size),
            Patch::Instruction(inst) => {
                let imm = if !inst.op.is_pc_relative() {
                    value.constant()?
                } else if let Some(displacement) = self.displacement(fixup, inst.op, &value) {
                    displacement
                } else if matches!(inst.op, Op::Bra | Op::Bsr) && value.symbol.is_some() {
                    return self.relocate(fixup, RelocationKind::Branch12, value);
                } else {
                    return Err("the target must be a label in the same section".into());
                };
                (with_immediate(inst, imm)?.encode().map_err(|error| error.to_string())?.into(), 2)
            }
        };
        check_fits(number, size)?;
        let bytes = &mut self.sections[fixup.section].bytes[fixup.offset as usize..][..size];
        bytes.copy_from_slice(&number.to_le_bytes()[..size]);
        Ok(())
    }

    /// The distance to `target`, if linking cannot change it.
    fn displacement(&self, fixup: &Fixup, op: Op, target: &Value) -> Option<i64> {
        let Some(name) = &target.symbol else {
            let address = self.symbols.address(fixup.section)?.wrapping_add(fixup.offset);
            return Some(((target.number as u32).wrapping_sub(op.origin(address)) as i32).into());
        };
        let (section, offset) = self.symbols.place(name)?;
        let is_weak = self.symbols.bindings.get(name) == Some(&Binding::Weak);
        let may_move = section != fixup.section || is_weak && matches!(op, Op::Bra | Op::Bsr);
        let distance = i64::from(offset) - i64::from(op.origin(fixup.offset));
        (!may_move).then(|| distance.wrapping_add(target.number))
    }

    fn relocate(&mut self, fixup: &Fixup, kind: RelocationKind, value: Value) -> Outcome<()> {
        check_fits(value.number, 4)?;
        self.sections[fixup.section].relocations.push(Relocation {
            offset: fixup.offset,
            kind,
            symbol: value.symbol.unwrap_or_default(),
            addend: value.number as i32,
        });
        Ok(())
    }

    fn into_object(self) -> Object {
        let mut object = Object { sections: self.sections, symbols: self.symbols.list() };
        // The text starts in `.text` without asking for it.
        let is_used = object.symbols.iter().any(|symbol| symbol.section == Some(0));
        if !is_used && object.sections[0].bytes.is_empty() {
            object.sections.remove(0);
            object.symbols.iter_mut().flat_map(|symbol| &mut symbol.section).for_each(|n| *n -= 1);
        }
        object
    }
}

fn check_fits(number: i64, size: usize) -> Outcome<()> {
    let bits = 8 * size;
    if (-(1_i128 << (bits - 1))..1 << bits).contains(&number.into()) {
        Ok(())
    } else {
        Err(format!("{number} does not fit in {bits} bits"))
    }
}
