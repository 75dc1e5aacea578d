//! The state of the function that is being written: its text, and the variables in scope.

use super::{
    dice::Dice,
    types::{Palette, Type, U32, list},
};

#[derive(Clone)]
pub struct Variable {
    /// A place expression.
    pub name: String,
    pub kind: Type,
    pub mutable: bool,
    /// Whether its value has yet to reach the checksum or another variable.
    pub unread: bool,
}

pub struct Signature {
    /// An expression for the function: its name, or a pointer that LLVM cannot see through.
    pub callee: String,
    pub parameters: Vec<Type>,
    /// The type behind a last parameter that is a `&mut`.
    pub borrowed: Option<Type>,
    /// What is returned beside the checksum.
    pub result: Type,
}

/// Writes one function's body, in which `sum` is the running checksum.
pub struct Writer<'a> {
    pub dice: &'a mut Dice,
    pub palette: &'a Palette,
    pub callees: &'a [Signature],
    pub variables: Vec<Variable>,
    pub text: String,
    pub indent: usize,
    /// How many loops surround the next statement.
    pub loops: usize,
    /// How many more statements to write.
    pub budget: usize,
    pub names: usize,
}

impl Writer<'_> {
    pub fn line(&mut self, line: &str) {
        self.text += &format!("{:width$}{line}\n", "", width = 4 * self.indent);
    }

    /// Brings a new variable into scope, and gives its name.
    pub fn declare(&mut self, kind: Type, mutable: bool) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.variables.push(Variable { name: name.clone(), kind, mutable, unread: true });
        name
    }

    /// The index of a variable that passes `test`, if there is one. Unread ones are favoured.
    pub fn find(&mut self, test: impl Fn(&Variable) -> bool) -> Option<usize> {
        let mut candidates = Vec::new();
        for (index, variable) in self.variables.iter().enumerate().filter(|(_, variable)| test(variable)) {
            candidates.extend(std::iter::repeat_n(index, if variable.unread { 4 } else { 1 }));
        }
        (!candidates.is_empty()).then(|| self.dice.pick(&candidates))
    }

    /// A place of type `wanted` to read from, if any variable has one.
    pub fn read(&mut self, wanted: &Type) -> Option<String> {
        let index = self.find(|variable| variable.kind.holds(wanted))?;
        let variable = &mut self.variables[index];
        variable.unread &= variable.kind != *wanted;
        Some(self.part(index, wanted))
    }

    /// A place of type `wanted` inside a variable that holds one.
    pub fn part(&mut self, index: usize, wanted: &Type) -> String {
        let Variable { name: mut place, mut kind, .. } = self.variables[index].clone();
        while kind != *wanted {
            kind = match kind {
                Type::Array(item, length) => {
                    place += &match self.dice.one_in(3) {
                        true => format!("[{}]", self.dice.below(length)),
                        false => format!("[({} % {length}u32) as usize]", self.plain(U32)),
                    };
                    *item
                }
                Type::Record(_, mut fields) => {
                    let holders: Vec<usize> = (0..fields.len()).filter(|&at| fields[at].holds(wanted)).collect();
                    let field = self.dice.pick(&holders);
                    place += &format!(".{field}");
                    fields.swap_remove(field)
                }
                Type::Scalar(_) | Type::Enum(..) => unreachable!("the variable holds the type"),
            };
        }
        place
    }

    /// Adds a variable to the checksum, unless it has been read since it last changed.
    pub fn settle(&mut self, index: usize) {
        let Variable { name, kind, unread, .. } = self.variables[index].clone();
        if unread {
            self.line(&format!("sum = {};", mixed("sum", &name, &kind)));
            self.variables[index].unread = false;
        }
    }

    /// Ends the lives of all but the first `kept` variables.
    pub fn close(&mut self, kept: usize) {
        (kept..self.variables.len()).for_each(|index| self.settle(index));
        self.variables.truncate(kept);
    }
}

/// An expression for the checksum `sum` with every scalar of `place` added.
pub fn mixed(sum: &str, place: &str, kind: &Type) -> String {
    match kind {
        Type::Scalar(scalar) => format!("mix::<{scalar}>({sum}, {place})"),
        Type::Array(item, length) => {
            (0..*length).fold(sum.into(), |sum, index| mixed(&sum, &format!("{place}[{index}]"), item))
        }
        Type::Record(_, fields) => fields
            .iter()
            .enumerate()
            .fold(sum.into(), |sum, (index, field)| mixed(&sum, &format!("{place}.{index}"), field)),
        Type::Enum(name, variants) => {
            let arms = variants.iter().enumerate().map(|(index, fields)| {
                let bindings = list((0..fields.len()).map(|field| format!("x{field}")));
                let fields = fields.iter().enumerate();
                let sum =
                    fields.fold(format!("{index}u32"), |sum, (at, field)| format!("mix::<{field}>({sum}, x{at})"));
                format!("{name}::V{index}({bindings}) => {sum}")
            });
            format!("mix::<u32>({sum}, match {place} {{ {} }})", list(arms))
        }
    }
}
