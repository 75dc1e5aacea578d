//! Statements and control flow.

use super::{
    scope::Writer,
    types::{Scalar, Type, U8, list},
};

/// Blocks deeper than this hold no more blocks.
const DEEPEST_INDENT: usize = 5;

impl Writer<'_> {
    /// Writes statements until the budget is spent.
    pub fn statements(&mut self) {
        while self.budget > 0 {
            self.statement();
        }
    }

    fn statement(&mut self) {
        self.budget = self.budget.saturating_sub(1);
        let may_nest = self.indent < DEEPEST_INDENT && self.budget > 1;
        match self.dice.below(24) {
            0..=2 if may_nest => self.branch(),
            3 | 4 if may_nest && self.loops < 2 => self.repeat(),
            5 if may_nest => self.match_integer(),
            6 | 7 if may_nest => self.match_enum(),
            8 if self.loops < 2 && !self.callees.is_empty() => {
                let callee = self.dice.below(self.callees.len());
                self.call(callee);
            }
            9 | 10 if self.loops > 0 => {
                let (condition, jump) = (self.scalar(Scalar::Bool, 1), self.dice.word("break continue"));
                let target = self.dice.below(self.loops);
                self.line(&format!("if {condition} {{ {jump} 'loop{target}; }}"));
            }
            11 => self.swap(),
            12..=16 => self.bind(),
            _ => self.assign(),
        }
    }

    fn bind(&mut self) {
        let kind = self.palette.any(self.dice);
        let value = self.value(&kind, 2);
        let name = self.declare(kind.clone(), true);
        self.line(&format!("let mut {name}: {kind} = {value};"));
    }

    fn assign(&mut self) {
        let kind = self.palette.any(self.dice);
        let Some(index) = self.find(|variable| variable.mutable && variable.kind.holds(&kind)) else {
            return self.bind();
        };
        let operator = match kind {
            Type::Scalar(Scalar::Integer { .. }) => self.dice.word("+= -= ^= ="),
            Type::Scalar(Scalar::Float { .. }) => self.dice.word("+= -= ="),
            Type::Scalar(Scalar::Bool) => self.dice.word("^= ="),
            _ => "=",
        };
        let depth = self.dice.between(1, 3);
        let mut value = self.value(&kind, depth);
        while value == self.variables[index].name {
            self.variables[index].unread = true;
            value = self.value(&kind, depth);
        }
        if operator == "=" && self.variables[index].kind == kind {
            self.settle(index);
        }
        let place = self.part(index, &kind);
        self.line(&format!("{place} {operator} {value};"));
        self.variables[index].unread = true;
    }

    /// In a loop, this makes cycles among the moves between blocks.
    fn swap(&mut self) {
        let Some(first) = self.find(|variable| variable.mutable) else { return };
        let (a, kind) = (self.variables[first].name.clone(), self.variables[first].kind.clone());
        let Some(second) = self.find(|other| other.mutable && other.kind == kind && other.name != a) else {
            return self.assign();
        };
        let b = self.variables[second].name.clone();
        self.line(&format!("({a}, {b}) = ({b}, {a});"));
        self.variables[first].unread = true;
        self.variables[second].unread = true;
    }

    pub fn call(&mut self, callee: usize) {
        let callee = &self.callees[callee];
        let mut arguments: Vec<String> = callee.parameters.iter().map(|kind| self.value(kind, 0)).collect();
        if let Some(kind) = &callee.borrowed {
            let index = self.find(|variable| variable.mutable && variable.kind == *kind).unwrap_or_else(|| {
                let value = self.value(kind, 0);
                let name = self.declare(kind.clone(), true);
                self.line(&format!("let mut {name}: {kind} = {value};"));
                self.variables.len() - 1
            });
            arguments.push(format!("&mut {}", self.variables[index].name));
            self.variables[index].unread = true;
        }
        let name = self.declare(callee.result.clone(), true);
        self.line(&format!("let (inner, mut {name}) = {}({});", callee.callee, list(arguments)));
        self.line("sum = mix::<u32>(sum, inner);");
    }

    /// Writes up to `most` statements and the closing brace. Variables after the first `kept` end with it.
    fn block(&mut self, most: usize, kept: usize) {
        let unread_before: Vec<bool> = self.variables[..kept].iter().map(|variable| variable.unread).collect();
        self.indent += 1;
        for _ in 0..self.dice.between(1, most.min(self.budget.max(1))) {
            self.statement();
        }
        self.close(kept);
        self.indent -= 1;
        self.line("}");
        // The block may not run, so what it read still counts as unread.
        for (variable, unread) in self.variables.iter_mut().zip(unread_before) {
            variable.unread |= unread;
        }
    }

    fn branch(&mut self) {
        let depth = self.dice.between(1, 2);
        let condition = self.scalar(Scalar::Bool, depth);
        self.line(&format!("if {condition} {{"));
        self.block(3, self.variables.len());
        if self.dice.one_in(2) {
            self.line("else {");
            self.block(2, self.variables.len());
        }
    }

    /// A loop of at most 31 rounds, whose body cannot change its counter.
    fn repeat(&mut self) {
        let kind = Scalar::random_integer(self.dice);
        let rounds = format!("({} & {}{kind})", self.plain(kind), self.dice.pick(&[3, 15, 31]));
        let counter = self.declare(Type::Scalar(kind), false);
        let label = self.loops;
        if self.dice.one_in(2) {
            self.line(&format!("let mut {counter}: {kind} = {rounds};"));
            self.line(&format!("'loop{label}: while {counter} != 0{kind} {{ {counter} -= 1{kind};"));
        } else {
            self.line(&format!("let (mut {counter}, end_{counter}): ({kind}, {kind}) = (0, {rounds});"));
            self.line(&format!("'loop{label}: while {counter} < end_{counter} {{ {counter} += 1{kind};"));
        }
        self.loops += 1;
        self.block(5, self.variables.len());
        self.loops -= 1;
    }

    /// Mostly dense, so that it may become a jump table.
    fn match_integer(&mut self) {
        let kind = Scalar::random_integer(self.dice);
        let lowest = if matches!(kind, Scalar::Integer { signed: true, .. }) { -4 } else { 0 };
        let mut key: i32 = self.dice.pick(&[0, lowest, 100]);
        let selector = match self.dice.one_in(4) {
            true => self.plain(kind),
            false => format!("({} & 7u8) as {kind} + ({key}{kind})", self.scalar(U8, 1)),
        };
        self.line(&format!("match {selector} {{"));
        self.indent += 1;
        for _ in 0..self.dice.between(3, 6) {
            let last = key + self.dice.pick(&[0, 0, 0, 1]);
            self.line(&format!("{key}..={last} => {{"));
            self.block(1, self.variables.len());
            key = last + self.dice.pick(&[1, 1, 1, 2]);
        }
        self.line("_ => {}");
        self.indent -= 1;
        self.line("}");
    }

    fn match_enum(&mut self) {
        let Some(kind @ Type::Enum(name, variants)) =
            self.palette.aggregates.iter().find(|kind| matches!(kind, Type::Enum(..)))
        else {
            return self.assign();
        };
        let value = self.value(kind, 0);
        self.line(&format!("match {value} {{"));
        self.indent += 1;
        for (index, fields) in variants.iter().enumerate() {
            let kept = self.variables.len();
            let bindings = list(fields.iter().map(|&field| self.declare(Type::Scalar(field), false)));
            self.line(&format!("{name}::V{index}({bindings}) => {{"));
            self.block(1, kept);
        }
        self.indent -= 1;
        self.line("}");
    }
}
