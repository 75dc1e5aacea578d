//! Parses the records that say where source variables are.

use super::{Instruction, Location, NodeId, Operation, Parser};
use crate::error::Result;

/// One step on the way from a value to a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hop {
    Follow,
    Add(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its `DILocalVariable`.
    pub node: NodeId,
    /// Tells which inlined copy of its function it belongs to.
    pub location: Location,
    /// The record's value is the variable itself, rather than an address.
    pub by_value: bool,
    pub hops: Vec<Hop>,
    /// The offset and size in bits of the part that this is, if it is not the whole.
    pub fragment: Option<(u32, u32)>,
}

impl Parser<'_> {
    /// A record in a form that we do not follow only costs the debugger a variable, so it is skipped.
    pub(super) fn debug_record(&mut self) -> Option<Instruction> {
        let start = self.cursor;
        let operation = self.description().ok();
        self.cursor = start;
        Some(Instruction { result: None, operation: operation?, location: Location::NONE })
    }

    fn description(&mut self) -> Result<Operation> {
        let by_value = self.cursor.eat("#dbg_value(");
        if !by_value {
            self.cursor.expect("#dbg_declare(")?;
        }
        let value = self.operand()?;
        self.cursor.expect(", !")?;
        let node = self.cursor.number()?;
        self.cursor.expect(", !DIExpression(")?;
        let (mut hops, mut fragment) = (Vec::new(), None);
        self.list(")", |parser| {
            let operator = parser.cursor.word();
            let mut number = || parser.cursor.expect(",").and_then(|()| parser.cursor.number());
            match operator {
                "DW_OP_deref" if !by_value => hops.push(Hop::Follow),
                "DW_OP_plus_uconst" if !by_value => hops.push(Hop::Add(number()?)),
                "DW_OP_LLVM_fragment" => fragment = Some((number()?, number()?)),
                _ => return Err(parser.cursor.unexpected("a known operator")),
            }
            Ok(())
        })?;
        self.cursor.expect(", !")?;
        let location = Location(self.cursor.number()?);
        Ok(Operation::Describe(value, Variable { node, location, by_value, hops, fragment }))
    }
}
