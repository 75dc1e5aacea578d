//! Pins arguments and results to their registers.

use super::Selector;
use crate::abi::{self, Convention};
use crate::lir::{Class, Op, Value};
use crate::mir::Kind;
use crate::registers::{Operand, PReg};

fn r0() -> PReg {
    abi::register(Class::Int, 0)
}

impl Selector<'_> {
    fn classes<'v>(&'v self, values: &'v [Value]) -> impl Iterator<Item = Class> + Clone + 'v {
        values.iter().map(|&value| self.source[value].class)
    }

    pub(super) fn fixed_result(&mut self, value: Value, register: PReg) -> Operand {
        if self.source[value].class == Class::Float {
            self.homes.insert(value, register.number);
        }
        Operand::output(self.result(value)).pinned(register)
    }

    pub(super) fn take_arguments(&mut self, node: Value, convention: Convention) {
        let values = self.source.results(node);
        let registers = convention.arguments(self.classes(&values)).into_iter().flatten();
        let operands: Vec<_> = values.iter().zip(registers).map(|(&value, at)| self.fixed_result(value, at)).collect();
        self.push(Kind::Define, &operands);
    }

    pub(super) fn call(&mut self, node: Value, convention: Convention, returns: bool) {
        let (target, arguments) = (self.source[node].arguments[0], &self.source[node].arguments[1..]);
        let mut operands = Vec::new();
        let callee = match self.source[target].op {
            Op::Symbol(symbol, 0) => Some(symbol),
            _ => {
                operands.push(Operand::input(self.register(target)));
                None
            }
        };
        for (&value, register) in
            arguments.iter().zip(convention.arguments(self.classes(arguments)).into_iter().flatten())
        {
            operands.push(Operand::input(self.own_register(value)).pinned(register));
        }
        let (results, mut clobbers, mut result_in_r0) = (self.source.results(node), convention.clobbers(), false);
        for (&value, mut register) in results.iter().zip(abi::results(self.classes(&results)).into_iter().flatten()) {
            if register == r0() {
                (register, result_in_r0) = (abi::register(Class::Int, abi::RESULT_STAND_IN), true);
            }
            clobbers &= !register.resource();
            operands.push(self.fixed_result(value, register));
        }
        self.push_clobbering(Kind::Call { callee, returns, result_in_r0 }, &operands, clobbers);
        self.constants.clear();
    }

    pub(super) fn give_results(&mut self, values: &[Value]) {
        let (mut operands, mut result_in_r0) = (Vec::new(), false);
        for (&value, register) in values.iter().zip(abi::results(self.classes(values)).into_iter().flatten()) {
            let source = self.own_register(value);
            if register == r0() {
                operands.insert(0, Operand::input(source));
                result_in_r0 = true;
            } else {
                operands.push(Operand::input(source).pinned(register));
            }
        }
        self.push(Kind::Return { result_in_r0 }, &operands);
    }
}
