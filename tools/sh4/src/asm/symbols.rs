//! Labels, numeric labels and assigned values.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::Outcome;
use super::expression::{Expression, Scope, Value, numeric_reference};
use super::object::{Binding, Symbol};

enum Definition {
    Label {
        section: usize,
        offset: u32,
    },
    Known(Value),
    /// An assignment that uses symbols defined after it.
    Deferred(Expression),
}

#[derive(Default)]
pub(super) struct Symbols {
    definitions: BTreeMap<String, Definition>,
    /// How often each numeric label has been defined.
    numeric: HashMap<u32, usize>,
    /// Deferred assignments already worked out; without it a chain of them takes exponential time.
    memo: RefCell<HashMap<String, Value>>,
    pub(super) bindings: HashMap<String, Binding>,
    pub(super) sizes: HashMap<String, u32>,
    /// The section and offset that `.` stands for.
    pub(super) here: (usize, u32),
    /// Each section's address, once a flat image has been laid out.
    addresses: Option<Vec<u32>>,
}

fn numeric_name(number: u32, occurrence: usize) -> String {
    format!(".L{number}^{occurrence}")
}

impl Symbols {
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    pub(super) fn define_label(&mut self, mut name: String) -> Outcome<()> {
        if let Ok(number) = name.parse() {
            let count = self.numeric.entry(number).or_default();
            *count += 1;
            name = numeric_name(number, *count);
        }
        if self.is_defined(&name) {
            return Err(format!("`{name}` is already defined; use a numeric label if code repeats"));
        }
        let (section, offset) = self.here;
        self.define(name, Definition::Label { section, offset });
        Ok(())
    }

    pub(super) fn assign(&mut self, name: String, text: &str) -> Outcome<()> {
        if self.place(&name).is_some() {
            return Err(format!("`{name}` is already a label"));
        }
        let expression = Expression::parse(text, self)?;
        let definition = match expression.evaluate(self, 0) {
            Ok(value) if value.symbol.as_ref().is_none_or(|name| self.place(name).is_some()) => {
                Definition::Known(value)
            }
            _ => Definition::Deferred(expression),
        };
        self.define(name, definition);
        Ok(())
    }

    fn define(&mut self, name: String, definition: Definition) {
        self.memo.get_mut().clear();
        self.definitions.insert(name, definition);
    }

    pub(super) fn lay_out(&mut self, addresses: Vec<u32>) {
        self.memo.get_mut().clear();
        self.addresses = Some(addresses);
    }

    pub(super) fn address(&self, section: usize) -> Option<u32> {
        Some(self.addresses.as_ref()?[section])
    }

    /// The value of `text`, from the symbols defined so far.
    pub(super) fn value(&mut self, text: &str) -> Outcome<Value> {
        Expression::parse(text, self)?.evaluate(self, 0)
    }

    /// Refuses a reference such as `1f` that no label has followed.
    pub(super) fn check_local(&self, name: &str) -> Outcome<()> {
        match name.strip_prefix(".L").and_then(|name| name.split_once('^')) {
            Some((number, _)) if !self.is_defined(name) => Err(format!("no label `{number}:` follows")),
            _ => Ok(()),
        }
    }

    pub(super) fn list(&self) -> Vec<Symbol> {
        let describe = |name: &String| {
            let value = self.resolve(name, 0).ok()?;
            let (section, offset) = match &value.symbol {
                Some(label) => self.place(label).map(|(section, offset)| (Some(section), offset))?,
                None => (None, 0),
            };
            Some(Symbol {
                name: name.clone(),
                section,
                offset: offset.wrapping_add(value.number as u32),
                size: self.sizes.get(name).copied().unwrap_or(0),
                binding: self.bindings.get(name).copied().unwrap_or_default(),
            })
        };
        self.definitions.keys().filter_map(describe).collect()
    }
}

impl Scope for Symbols {
    fn capture(&mut self, name: String) -> Outcome<Value> {
        if name == "." {
            let (section, offset) = self.here;
            let name = format!(".L{section}+{offset}");
            self.definitions.insert(name.clone(), Definition::Label { section, offset });
            return Ok(Value::symbol(name));
        }
        if let Some((number, forward)) = numeric_reference(&name) {
            return match self.numeric.get(&number).copied().unwrap_or(0) + usize::from(forward) {
                0 => Err(format!("no label `{number}:` comes before")),
                occurrence => Ok(Value::symbol(numeric_name(number, occurrence))),
            };
        }
        // `.set` may change the symbol later, so take the value that it has now.
        Ok(match self.definitions.get(&name) {
            Some(Definition::Known(value)) => value.clone(),
            _ => Value::symbol(name),
        })
    }

    fn resolve(&self, name: &str, depth: usize) -> Outcome<Value> {
        match self.definitions.get(name) {
            Some(&Definition::Label { section, offset }) if self.addresses.is_some() => {
                Ok(Value::number(self.address(section).map_or(0, i64::from) + i64::from(offset)))
            }
            Some(Definition::Known(Value { symbol: Some(label), number })) => {
                let value = self.resolve(label, depth + 1)?;
                Ok(Value { number: value.number.wrapping_add(*number), ..value })
            }
            Some(Definition::Known(value)) => Ok(value.clone()),
            Some(Definition::Deferred(expression)) => {
                if let Some(value) = self.memo.borrow().get(name) {
                    return Ok(value.clone());
                }
                let value = expression.evaluate(self, depth)?;
                self.memo.borrow_mut().insert(name.to_owned(), value.clone());
                Ok(value)
            }
            _ => Ok(Value::symbol(name.to_owned())),
        }
    }

    fn place(&self, name: &str) -> Option<(usize, u32)> {
        match self.definitions.get(name)? {
            &Definition::Label { section, offset } => Some((section, offset)),
            _ => None,
        }
    }
}
