//! Decodes the constraints and template of an `asm!` block.

use super::{Legaliser, class_of, scalars, word_count};
use crate::error::{Refusal, Result};
use crate::lir::{Assembly, Cell, Class, Fragment, Op, Value, Words};
use crate::llvm::{self, Call, Type};

/// What `core::hint::spin_loop` emits for the stand-in.
const SPIN_HINT: &str = ".option push\n.option arch, +zihintpause\npause\n.option pop";

/// What a numbered operand of the template stands for.
#[derive(Clone)]
enum Slot {
    /// An `f64` has two cells: its low word, then its high word.
    Cells(Vec<usize>),
    Text(String),
    /// An output in a register that exists only on the stand-in.
    Foreign,
}

/// A constraint's register, in SH-4 terms.
enum Register {
    Any(Class),
    Pinned(Class, u8),
    ReturnAddress,
    /// RISC-V's temporaries `ft0` to `ft11`, which `clobber_abi` lists.
    FloatTemporary,
    Other,
}

fn register(constraint: &str) -> Register {
    let name = constraint.trim_matches(['{', '}']);
    let numbered = |prefix| name.strip_prefix(prefix).and_then(|digits| digits.parse::<u8>().ok());
    match (constraint, numbered('x'), numbered('f')) {
        ("r", ..) => Register::Any(Class::Int),
        ("f", ..) => Register::Any(Class::Float),
        (_, Some(1), _) => Register::ReturnAddress,
        (_, Some(number @ 10..=24), _) => Register::Pinned(Class::Int, number - 10),
        (.., Some(number @ 10..=25)) => Register::Pinned(Class::Float, number - 10),
        (.., Some(0..=7 | 28..=31)) => Register::FloatTemporary,
        _ => Register::Other,
    }
}

fn unusable(constraint: &str) -> Refusal {
    Refusal::assembly(format!(
        "`asm!` has an operand in `{}`, which is no SH-4 register; x10 to x24 name r0 to r14, and f10 to f25 name fr0 to fr15",
        constraint.trim_matches(['{', '}'])
    ))
}

#[derive(Default)]
struct Decoder {
    assembly: Assembly,
    slots: Vec<Slot>,
    inputs: Vec<Value>,
    output_classes: Vec<Class>,
}

impl Decoder {
    fn clobber(&mut self, register: Register) {
        match register {
            Register::Pinned(class, number) => self.assembly.clobbers.push((class, number)),
            Register::ReturnAddress => self.assembly.calls = true,
            Register::FloatTemporary => self.assembly.clobbers.extend((8..12).map(|number| (Class::Float, number))),
            Register::Any(_) | Register::Other => {}
        }
    }

    /// Makes the cells of one operand, if `constraint` names a register that we have.
    fn cells(&mut self, constraint: &str, ty: &Type, early: bool) -> Result<Option<Vec<usize>>> {
        let (class, pin) = match register(constraint) {
            Register::Any(class) => (class, None),
            Register::Pinned(class, number) => (class, Some(number)),
            _ => return Ok(None),
        };
        let first = self.assembly.cells.len();
        let cell = |pin| Cell { class, pin, input: None, output: None, early };
        match (word_count(ty.bits()), class) {
            (1, _) => self.assembly.cells.push(cell(pin)),
            (2, Class::Float) if pin.is_none_or(|number| number % 2 == 0) => {
                self.assembly.cells.extend([cell(pin.map(|number| number + 1)), cell(pin)]);
            }
            _ => return Err(Refusal::assembly("an operand of `asm!` is too wide for its register")),
        }
        Ok(Some((first..self.assembly.cells.len()).collect()))
    }

    fn output(&mut self, constraint: &str, ty: &Type) -> Result<()> {
        let name = constraint.trim_start_matches('&');
        let Some(cells) = self.cells(name, ty, name != constraint)? else {
            self.clobber(register(name));
            self.slots.push(Slot::Foreign);
            return Ok(());
        };
        for &cell in &cells {
            self.assembly.cells[cell].output = Some(self.output_classes.len());
            self.output_classes.push(self.assembly.cells[cell].class);
        }
        self.slots.push(Slot::Cells(cells));
        Ok(())
    }

    fn group(&mut self, cells: Vec<usize>) -> Result<Fragment> {
        let groups = &mut self.assembly.groups;
        let index = groups.iter().position(|group| *group == cells).unwrap_or(groups.len());
        if index == groups.len() {
            let members: Vec<usize> = groups.iter().flatten().chain(&cells).copied().collect();
            if cells.iter().any(|cell| members.iter().filter(|&member| member == cell).count() > 1) {
                return Err(Refusal::assembly("an operand of `asm!` is in two places among its vectors and pairs"));
            }
            groups.push(cells);
        }
        Ok(Fragment::Group(index))
    }

    /// Reads `${N}` or `${N:modifier}` from the start of `text`.
    fn slot<'t>(&self, text: &'t str) -> Option<(Slot, &'t str)> {
        let (reference, rest) = text.trim_start().strip_prefix("${")?.split_once('}')?;
        Some((self.slots.get(reference.split(':').next()?.parse::<usize>().ok()?)?.clone(), rest))
    }

    /// Reads the operands of `fv(` or `dr(`, and the closing parenthesis.
    fn members<'t>(&self, mut text: &'t str, count: usize) -> Option<(Vec<usize>, &'t str)> {
        let mut members = Vec::new();
        for index in 1..=count {
            let (Slot::Cells(cells), rest) = self.slot(text)? else { return None };
            let &[cell] = &cells[..] else { return None };
            members.push(Some(cell).filter(|&cell| self.assembly.cells[cell].class == Class::Float)?);
            text = rest.trim_start().strip_prefix(if index == count { ')' } else { ',' })?;
        }
        Some((members, text))
    }

    fn template(&mut self, mut text: &str) -> Result<()> {
        while let Some((before, after)) = text.split_once('$') {
            let operand = &text[before.len()..];
            let opening = [("fv(", 4), ("dr(", 2)].into_iter().find(|(open, _)| before.trim_end().ends_with(open));
            let (before, fragment, rest) = if let Some(rest) = after.strip_prefix('$') {
                (before, Fragment::Text("$".into()), rest)
            } else if let Some((open, count)) = opening {
                let wrong =
                    || Refusal::assembly(format!("`{open}…)` in `asm!` takes {count} `freg` operands of type f32"));
                let (cells, rest) = self.members(operand, count).ok_or_else(wrong)?;
                (before.trim_end().trim_end_matches(open), self.group(cells)?, rest)
            } else {
                match self.slot(operand) {
                    Some((Slot::Text(text), rest)) => (before, Fragment::Text(text), rest),
                    Some((Slot::Cells(cells), rest)) if cells.len() == 1 => (before, Fragment::Cell(cells[0]), rest),
                    Some((Slot::Cells(cells), rest)) => (before, self.group(vec![cells[1], cells[0]])?, rest),
                    _ => return Err(Refusal::assembly("`asm!` refers to an operand that has no SH-4 register")),
                }
            };
            self.assembly.text.extend([Fragment::Text(before.into()), fragment]);
            text = rest;
        }
        self.assembly.text.push(Fragment::Text(text.into()));
        Ok(())
    }
}

impl Legaliser<'_> {
    pub(super) fn assembly(&mut self, template: &str, constraints: &str, volatile: bool, call: &Call) -> Result<Words> {
        let mut decoder = Decoder::default();
        decoder.assembly.volatile = volatile;
        let outputs = scalars(&call.result)?;
        let (mut pending_outputs, mut arguments) = (outputs.iter(), call.arguments.iter());
        let missing = || Refusal::new("the IR has more `asm!` constraints than operands");
        for constraint in constraints.split(',').filter(|constraint| !constraint.is_empty()) {
            if let Some(clobbered) = constraint.strip_prefix('~') {
                decoder.assembly.touches_memory |= clobbered == "{memory}";
                decoder.clobber(register(clobbered));
            } else if let Some(output) = constraint.strip_prefix('=') {
                decoder.output(output, pending_outputs.next().ok_or_else(missing)?.1)?;
            } else {
                self.assembly_input(&mut decoder, constraint, &arguments.next().ok_or_else(missing)?.0)?;
            }
        }
        decoder.template(if template == SPIN_HINT { "" } else { template })?;

        let op = Op::Assembly(self.build.function.assembly.len());
        self.build.function.assembly.push(decoder.assembly);
        let mut results = self.build.effect_with_results(op, &decoder.inputs, &decoder.output_classes).into_iter();
        let zero = self.build.int(0);
        let mut words = Words::new();
        for ((_, ty), slot) in outputs.iter().zip(&decoder.slots) {
            for _ in 0..word_count(ty.bits()) {
                let word = if matches!(slot, Slot::Foreign) { None } else { results.next() };
                words.push(self.build.transfer(word.unwrap_or(zero), class_of(ty)));
            }
        }
        Ok(words)
    }

    fn assembly_input(&mut self, decoder: &mut Decoder, constraint: &str, operand: &llvm::Operand) -> Result<()> {
        let slot = match (constraint, &operand.value, constraint.parse::<usize>()) {
            ("s" | "i", llvm::Value::Address(symbol, offset), _) => {
                let name = self.scope.symbols.name(*symbol);
                Slot::Text(if *offset == 0 { format!("\"{name}\"") } else { format!("(\"{name}\"{offset:+})") })
            }
            (.., Ok(tied)) => decoder.slots.get(tied).cloned().unwrap_or(Slot::Foreign),
            _ => decoder.cells(constraint, &operand.ty, false)?.map_or(Slot::Foreign, Slot::Cells),
        };
        match &slot {
            Slot::Cells(cells) => {
                for (&cell, word) in cells.iter().zip(self.words(operand)?) {
                    let cell = &mut decoder.assembly.cells[cell];
                    cell.input = Some(decoder.inputs.len());
                    decoder.inputs.push(self.build.transfer(word, cell.class));
                }
            }
            Slot::Foreign => return Err(unusable(constraint)),
            Slot::Text(_) => {}
        }
        decoder.slots.push(slot);
        Ok(())
    }
}
