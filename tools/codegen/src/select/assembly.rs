//! Gives the operands of an `asm!` block their constraints.

use super::Selector;
use crate::abi::register;
use crate::error::{Refusal, Result};
use crate::lir::{Assembly, Class, Value};
use crate::mir::{CellOperands, Kind};
use crate::registers::{Operand, Role, resources};

impl Selector<'_> {
    /// Each cell's fixed register: the one that the source named, or its place in a pair or vector.
    fn pins(&mut self, assembly: &Assembly, inputs: &[Value]) -> Result<Vec<Option<u8>>> {
        let mut pins: Vec<Option<u8>> = assembly.cells.iter().map(|cell| cell.pin).collect();
        let named = assembly.cells.iter().filter_map(|cell| Some((cell.class, cell.pin?)));
        let floats = named.chain(assembly.clobbers.iter().copied()).filter(|&(class, _)| class == Class::Float);
        let mut taken = floats.fold(0, |taken, (_, number)| taken | 1 << number);
        let mut groups: Vec<&Vec<usize>> = assembly.groups.iter().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        for group in groups {
            let leader = assembly.cells[group[0]].input.map(|index| inputs[index]);
            let Some(first) = self.choose_group(group.len() as u8, leader, &mut taken) else {
                return Err(Refusal::assembly("`asm!` needs more vectors and pairs than there are free registers"));
            };
            for (number, &cell) in (first..).zip(group) {
                pins[cell] = Some(number);
            }
        }
        Ok(pins)
    }

    pub(super) fn assembly(&mut self, node: Value, index: usize) -> Result<()> {
        let assembly = &self.source.assembly[index];
        let (inputs, outputs) = (&self.source[node].arguments, self.source.results(node));
        let named = assembly.clobbers.iter().filter(|&&clobber| clobber != (Class::Int, 0));
        let mut clobbers = resources(named.map(|&(class, number)| register(class, number)));
        let (mut operands, mut cells) = (Vec::new(), Vec::new());
        for (cell, pin) in assembly.cells.iter().zip(self.pins(assembly, inputs)?) {
            // The allocator never sees r0: values are copied to and from it around the block.
            let in_r0 = (cell.class, pin) == (Class::Int, Some(0));
            let fixed = pin.filter(|_| !in_r0).map(|number| register(cell.class, number));
            let mut placed = CellOperands { pin, ..CellOperands::default() };
            if let Some(input) = cell.input {
                let source = self.own_register(inputs[input]);
                placed.input = Some(operands.len());
                operands.push(Operand { pin: fixed, ..Operand::input(source) });
            }
            if let Some(value) = cell.output.map(|output| outputs[output]) {
                // A free `inout` starts as a copy of its input, made before the block.
                let early = !in_r0 && if cell.input.is_some() { fixed.is_none() } else { cell.early };
                if !(in_r0 && self.usage[value.index()].count == 0) {
                    let result = fixed.map_or(self.result(value), |fixed| self.fixed_result(value, fixed).register);
                    placed.output = Some(operands.len());
                    let role = if early { Role::EarlyOutput } else { Role::Output };
                    operands.push(Operand { register: result, role, pin: fixed });
                }
                clobbers &= !resources(fixed);
            }
            cells.push(placed);
        }
        self.push_clobbering(Kind::Assembly(index, cells), &operands, clobbers);
        Ok(())
    }
}
