//! Finds a place in the frame for each source variable, for the debugger.
//!
//! Optimised code is never changed for the debugger's sake, so there only the variables that live in memory show.

use super::Legaliser;
use crate::error::Result;
use crate::lir::{Op, Words};
use crate::llvm::{self, Access, Goal, Hop, Operand, Variable};

/// A variable, the part of it, and the size of the copy.
pub type CopyKey = (llvm::NodeId, Option<(u32, u32)>, u32);

impl Legaliser<'_> {
    pub(super) fn describe(&mut self, value: &Operand, variable: &Variable) -> Result<Words> {
        let address = match &value.value {
            llvm::Value::Local(local) => match &self.locals[*local] {
                Some(words) => words.first().map(|&word| self.build.function[word].op).filter(|_| !variable.by_value),
                None => return Ok(Words::new()),
            },
            _ => None,
        };
        if let Some(Op::Stack(area, offset)) = address {
            self.build.function.variables.push((variable.clone(), area, offset));
        } else if self.source.goal == Goal::Debugging {
            self.keep_copy(value, variable.clone())?;
        }
        Ok(Words::new())
    }

    /// Stores a variable, or its address, in a local that only the debugger reads.
    fn keep_copy(&mut self, value: &Operand, mut variable: Variable) -> Result<()> {
        if !variable.by_value {
            variable.hops.insert(0, Hop::Follow);
        }
        let key = (variable.node, variable.fragment, value.ty.size());
        let copy = match self.debugger_copies.get(&key) {
            Some(&copy) => copy,
            None => self.alloca(value.ty.size(), 4),
        };
        self.debugger_copies.insert(key, copy);
        if let Op::Stack(area, offset) = self.build.function[copy].op {
            self.build.function.variables.push((variable, area, offset));
        }
        let words = self.words(value)?;
        self.store(&value.ty, &words, copy, Access { align: 4, volatile: true, atomic: false })
    }
}
