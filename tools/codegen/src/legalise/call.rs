//! Arguments and results, on both sides of a call.

use super::integer::top_bits;
use super::{Legaliser, classes, scalars, word_count};
use crate::abi::{self, Convention};
use crate::error::{Result, refuse};
use crate::lir::{Area, Class, Exit, Known, Op, Value, Words};
use crate::llvm::{Attributes, Call, Callee, Extension, Operand, Type};
use crate::registers::PReg;
use crate::symbols::Definition;

fn convention(attributes: Attributes) -> Convention {
    if attributes.fast { Convention::Internal } else { Convention::Standard }
}

/// How a narrow integer's spare bits are filled as it crosses a call: by sign if true.
fn extension(scalar: &Type, attributes: Attributes) -> Option<bool> {
    match attributes.extension {
        _ if scalar.bits().is_multiple_of(32) => None,
        _ if scalar.bits() == 1 => Some(false),
        Extension::None => None,
        extension => Some(extension == Extension::Sign),
    }
}

impl Legaliser<'_> {
    fn passed(&mut self, operand: &Operand, attributes: Attributes) -> Result<Words> {
        let words = self.words(operand)?;
        Ok(match extension(&operand.ty, attributes) {
            Some(signed) => self.extend(&words, operand.ty.bits(), signed),
            None => words,
        })
    }

    /// Notes the extensions that the other side of a call has done.
    fn note_extensions(&mut self, ty: &Type, attributes: Attributes, words: &[Value]) -> Result<()> {
        let mut end = 0;
        for (_, scalar) in scalars(ty)? {
            end += word_count(scalar.bits());
            if let Some(signed) = extension(scalar, attributes) {
                self.build.assume(words[end - 1], Known::extended(top_bits(scalar.bits()), signed));
            }
        }
        Ok(())
    }

    /// Stores the words that got no register in `area`, and gives the others.
    fn send(&mut self, words: &[Value], registers: &[Option<PReg>], area: Area) -> Vec<Value> {
        let base = self.build.leaf(Op::Stack(area, 0));
        let on_stack = words.iter().zip(registers).filter(|(_, register)| register.is_none());
        for (index, (&word, _)) in (0..).zip(on_stack) {
            self.store_piece(base, 4 * index, 4, word, false);
        }
        words.iter().zip(registers).filter_map(|(&word, register)| register.map(|_| word)).collect()
    }

    /// Makes the node `op`, whose results are the words that have a register, and loads the others from `area`.
    fn receive(&mut self, op: Op, arguments: &[Value], places: &[(Class, Option<PReg>)], area: Area) -> Words {
        let classes: Vec<Class> = places.iter().filter_map(|&(class, register)| register.map(|_| class)).collect();
        let mut in_registers = self.build.effect_with_results(op, arguments, &classes).into_iter();
        let (base, mut offset) = (self.build.leaf(Op::Stack(area, 0)), 0);
        let fetch = |&(class, register): &(Class, Option<PReg>)| {
            register.and_then(|_| in_registers.next()).unwrap_or_else(|| {
                offset += 4;
                self.load_piece(base, offset - 4, 4, class, false)
            })
        };
        places.iter().map(fetch).collect()
    }

    fn classes_of(&self, words: &[Value]) -> Vec<Class> {
        words.iter().map(|&word| self.build.function[word].class).collect()
    }

    pub(super) fn receive_arguments(&mut self) -> Result<()> {
        let parameters = &self.source.parameters;
        let each = parameters.iter().map(|(_, ty, _)| classes(ty)).collect::<Result<Vec<_>>>()?;
        let (all, convention) = (each.concat(), convention(self.source.result_attributes));
        let places: Vec<_> = all.iter().copied().zip(convention.arguments(all.iter().copied())).collect();
        let mut received = self.receive(Op::Arguments(convention), &[], &places, Area::Incoming).into_iter();
        for ((local, ty, attributes), classes) in parameters.iter().zip(each) {
            let words: Words = received.by_ref().take(classes.len()).collect();
            self.note_extensions(ty, *attributes, &words)?;
            self.locals[*local] = Some(words);
        }
        Ok(())
    }

    pub(super) fn give_result(&mut self, result: Option<&Operand>) -> Result<()> {
        let words = result.map_or(Ok(Words::new()), |result| self.passed(result, self.source.result_attributes))?;
        let registers = abi::results(self.classes_of(&words).into_iter());
        let in_registers = self.send(&words, &registers, Area::Incoming);
        self.build.exit(Exit::Return(in_registers));
        Ok(())
    }

    pub(super) fn call_words(
        &mut self,
        callee: Value,
        convention: Convention,
        words: &[Value],
        results: &[Class],
    ) -> Words {
        let registers = convention.arguments(self.classes_of(words).into_iter());
        let result_registers = abi::results(results.iter().copied());
        for registers in [&registers, &result_registers] {
            let bytes = 4 * registers.iter().filter(|register| register.is_none()).count() as u32;
            self.build.function.outgoing_bytes = self.build.function.outgoing_bytes.max(bytes);
        }
        let mut arguments = self.send(words, &registers, Area::Outgoing);
        arguments.insert(0, callee);
        let places: Vec<_> = results.iter().copied().zip(result_registers).collect();
        self.receive(Op::Call { convention, returns: true }, &arguments, &places, Area::Outgoing)
    }

    /// The address of a routine in `compiler_builtins` or in our own assembly.
    pub(super) fn routine(&mut self, name: &str) -> Result<Value> {
        let symbols = self.scope.symbols;
        match symbols.global(name).filter(|&symbol| symbols.definition(symbol) != Definition::Undefined) {
            Some(symbol) => Ok(self.build.leaf(Op::Symbol(symbol, 0))),
            None => refuse!("this needs the routine `{name}`, which is not in the program or its libraries"),
        }
    }

    pub(super) fn library_call(&mut self, name: &str, arguments: &[Value], result: &Type) -> Result<Words> {
        let routine = self.routine(name)?;
        Ok(self.call_words(routine, Convention::Standard, arguments, &classes(result)?))
    }

    pub(super) fn call(&mut self, call: &Call) -> Result<Words> {
        let callee = match &call.callee {
            Callee::Function(callee) => self.typed(&Type::WORD, callee)?[0],
            Callee::Intrinsic(name) => return self.intrinsic(name, call),
            Callee::Assembly { template, constraints, volatile } => {
                return self.assembly(template, constraints, *volatile, call);
            }
        };
        let mut words = Vec::new();
        for (argument, attributes) in &call.arguments {
            words.extend(self.passed(argument, *attributes)?);
        }
        let results = self.call_words(callee, convention(call.attributes), &words, &classes(&call.result)?);
        self.note_extensions(&call.result, call.attributes, &results)?;
        Ok(results)
    }

    /// Marks the call that ends the current block, if one does, as never coming back.
    pub(super) fn end_without_return(&mut self) {
        let block = self.build.block();
        let function = &mut self.build.function;
        if let Some(last) = function.blocks[block].nodes.last()
            && let Op::Call { returns, .. } = &mut function.nodes[last.index()].op
        {
            *returns = false;
        }
        self.build.exit(Exit::Unreachable);
    }
}
