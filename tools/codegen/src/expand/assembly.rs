//! Fills in the registers of an `asm!` block and assembles it.

use super::Expander;
use crate::abi::{self, STACK_POINTER};
use crate::atom::Relocation;
use crate::code::{Blob, Code, Effect};
use crate::error::{Refusal, Result};
use crate::lir::{Assembly, Class, Fragment};
use crate::mir::{self, CellOperands};
use crate::registers::{PReg, resources};
use dc_sh4::resources::{ALL_FLOAT, ALL_GENERAL, BACK_BANK, FPUL, MACH, MACL, MQ, T, general};
use dc_sh4::{Inst, Mode, Object};

/// What every block may overwrite without saying so.
pub const SCRATCH: u64 = general(0) | T | MACH | MACL | FPUL | MQ;

/// The instructions of `text`, if the scheduler can be trusted with them.
fn plain_instructions(text: &str) -> Option<Vec<Inst>> {
    const ORDINARY: u64 = (ALL_GENERAL | ALL_FLOAT | BACK_BANK | SCRATCH) & !general(STACK_POINTER);
    let code = text.lines().filter_map(|line| line.split('!').next());
    let statements = code.flat_map(|line| line.split(';')).map(str::trim).filter(|statement| !statement.is_empty());
    let plain = |statement: &str| {
        let inst = dc_sh4::parse_instruction(statement).ok()?;
        let stays_put = inst.op.is_branch() || inst.op.is_pc_relative() || inst.op == dc_sh4::Op::Nop;
        (!stays_put && inst.writes(Mode::SINGLE) & !ORDINARY == 0).then_some(inst)
    };
    statements.map(plain).collect()
}

impl Expander<'_> {
    pub(super) fn assembly(
        &mut self,
        inst: &mir::Inst,
        block: &Assembly,
        cells: &[CellOperands],
        registers: &[PReg],
    ) -> Result<()> {
        let operand = |index: Option<usize>| index.map(|index| registers[index]);
        let seen: Vec<PReg> = (cells.iter().zip(&block.cells))
            .filter_map(|(placed, cell)| {
                placed
                    .pin
                    .map(|pin| abi::register(cell.class, pin))
                    .or(operand(placed.output))
                    .or(operand(placed.input))
            })
            .collect();
        let copies = |side: fn(&CellOperands) -> Option<usize>| {
            let pairs = cells.iter().zip(&seen).filter_map(move |(cell, &seen)| Some((operand(side(cell))?, seen)));
            pairs.collect::<Vec<_>>()
        };
        let (inputs, outputs) = (copies(|cell| cell.input), copies(|cell| cell.output));
        for &(given, seen) in inputs.iter().filter(|(given, seen)| given != seen) {
            self.copy(given, seen);
        }

        let text = fill_in(block, &seen);
        match plain_instructions(&text).filter(|insts| !insts.is_empty()) {
            Some(insts) => {
                for inst in insts {
                    self.push(Code::Inst(inst, Mode::SINGLE));
                    let item = self.last();
                    if block.touches_memory || (block.volatile && item.effect == Effect::Loads) {
                        item.effect = Effect::Ordered;
                    } else if block.volatile && item.effect == Effect::None {
                        item.effect = Effect::Kept;
                    }
                }
            }
            None => {
                let blob = self.blob(&text)?;
                let results = inst.operands.iter().zip(registers).filter(|(it, _)| !it.is_input());
                let scratch = if blob.bytes.is_empty() { 0 } else { SCRATCH | BACK_BANK };
                self.push(Code::Blob(Box::new(blob)));
                self.last().reads = resources(inputs.iter().map(|&(_, seen)| seen)) | general(STACK_POINTER);
                self.last().writes = resources(results.map(|(_, &register)| register)) | inst.clobbers | scratch;
            }
        }

        for &(wanted, seen) in outputs.iter().filter(|(wanted, seen)| wanted != seen) {
            self.copy(seen, wanted);
        }
        Ok(())
    }

    fn blob(&self, text: &str) -> Result<Blob> {
        if text.trim().is_empty() {
            return Ok(Blob::default());
        }
        let Object { mut sections, symbols, .. } = dc_sh4::assemble(text).map_err(|error| {
            Refusal::assembly(format!(
                "`asm!` has `{}`, which is not SH-4 assembly: {}",
                error.text.trim(),
                error.message
            ))
        })?;
        let home = sections.iter().position(|section| !section.bytes.is_empty());
        let Some(section) = home.map(|home| sections.swap_remove(home)) else { return Ok(Blob::default()) };
        if section.name != ".text"
            || sections.iter().any(|other| !other.bytes.is_empty())
            || section.bytes.len() % 2 != 0
        {
            return Err(Refusal::assembly(
                "`asm!` must stay in its section and fill whole instructions; use `global_asm!`",
            ));
        }
        let resolve = |found: &dc_sh4::Relocation| {
            let (target, start) =
                match symbols.iter().find(|symbol| symbol.name == found.symbol && symbol.section == home) {
                    Some(label) => (None, label.offset),
                    None => match self.scope.find(&found.symbol) {
                        Some(symbol) => (Some(symbol), 0),
                        None => {
                            return Err(Refusal::assembly(format!(
                                "`asm!` refers to the undefined symbol `{}`",
                                found.symbol
                            )));
                        }
                    },
                };
            Ok(Relocation {
                offset: found.offset,
                kind: found.kind,
                target,
                addend: found.addend.wrapping_add_unsigned(start),
            })
        };
        let relocations = section.relocations.iter().map(resolve).collect::<Result<_>>()?;
        // It was assembled for an address that is a multiple of four, which its loads of constants rely on.
        let mut insts =
            section.bytes.chunks(2).filter_map(|pair| dc_sh4::decode(u16::from_le_bytes([pair[0], pair[1]])));
        let loads_constants = insts.any(|inst| matches!(inst.op, dc_sh4::Op::Mova | dc_sh4::Op::LoadLPc));
        Ok(Blob {
            align: section.alignment.max(if loads_constants { 4 } else { 2 }),
            bytes: section.bytes,
            relocations,
        })
    }
}

fn fill_in(block: &Assembly, registers: &[PReg]) -> String {
    let piece = |fragment: &Fragment| match *fragment {
        Fragment::Text(ref text) => text.clone(),
        Fragment::Cell(cell) => {
            format!("{}{}", if block.cells[cell].class == Class::Int { "r" } else { "fr" }, registers[cell].number)
        }
        Fragment::Group(group) => {
            let cells = &block.groups[group];
            format!("{}{}", if cells.len() == 4 { "fv" } else { "dr" }, registers[cells[0]].number)
        }
    };
    let text: String = block.text.iter().map(piece).collect();
    // Crates that only want an optimisation barrier write a comment in whichever syntax their authors know.
    text.lines()
        .filter(|line| !line.trim_start().starts_with('#') && !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n")
}
