//! Resolves every name in the program to one definition.

use crate::llvm::{Item, ItemKind, Module};
use dc_sh4::{Binding, Object};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(u32);

/// One input: a module of IR, and its `global_asm!`.
pub struct Unit<'a> {
    pub name: &'a str,
    pub module: Module<'a>,
    pub assembly: Object,
}

/// The smallest thing that is linked or dropped whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AtomId {
    Item { unit: usize, index: usize },
    Section { unit: usize, index: usize },
}

impl AtomId {
    pub fn unit(self) -> usize {
        let (AtomId::Item { unit, .. } | AtomId::Section { unit, .. }) = self;
        unit
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Definition {
    /// The linker script may still define it.
    Undefined,
    Absolute(u32),
    Inside(AtomId, u32),
}

pub struct Symbols<'a> {
    entries: Vec<(&'a str, Definition)>,
    global: FxHashMap<&'a str, SymbolId>,
    /// For each unit, the names that only it sees.
    local: Vec<FxHashMap<&'a str, SymbolId>>,
}

impl<'a> Symbols<'a> {
    /// Where units define the same global name, the earlier wins. `declared` are names that any unit may use.
    pub fn new(units: &'a [Unit<'a>], declared: impl Iterator<Item = &'a str>) -> Self {
        let local = vec![FxHashMap::default(); units.len()];
        let mut symbols = Self { entries: Vec::new(), global: FxHashMap::default(), local };
        for (unit, Unit { module, assembly, .. }) in units.iter().enumerate() {
            for (index, Item { name, kind, local, .. }) in module.items.iter().enumerate() {
                let definition = match kind {
                    ItemKind::Declaration => Definition::Undefined,
                    _ => Definition::Inside(AtomId::Item { unit, index }, 0),
                };
                symbols.add(local.then_some(unit), name, definition);
            }
            for symbol in &assembly.symbols {
                let definition = match symbol.section {
                    Some(index) => Definition::Inside(AtomId::Section { unit, index }, symbol.offset),
                    None => Definition::Absolute(symbol.offset),
                };
                symbols.add((symbol.binding == Binding::Local).then_some(unit), &symbol.name, definition);
            }
        }
        for name in declared {
            symbols.add(None, name, Definition::Undefined);
        }
        symbols
    }

    fn add(&mut self, local_to: Option<usize>, name: &'a str, definition: Definition) {
        let names = local_to.map_or(&mut self.global, |unit| &mut self.local[unit]);
        let id = *names.entry(plain(name)).or_insert_with(|| {
            self.entries.push((plain(name), Definition::Undefined));
            SymbolId(self.entries.len() as u32 - 1)
        });
        let entry = &mut self.entries[id.0 as usize];
        if entry.1 == Definition::Undefined {
            entry.1 = definition;
        }
    }

    pub fn name(&self, id: SymbolId) -> &'a str {
        self.entries[id.0 as usize].0
    }

    pub fn definition(&self, id: SymbolId) -> Definition {
        self.entries[id.0 as usize].1
    }

    pub fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        (0..self.entries.len() as u32).map(SymbolId)
    }

    pub fn global(&self, name: &str) -> Option<SymbolId> {
        self.global.get(name).copied()
    }

    pub fn scope(&'a self, unit: usize) -> Scope<'a> {
        Scope { symbols: self, unit }
    }
}

/// LLVM marks a name that must not be decorated with a leading byte 1.
fn plain(name: &str) -> &str {
    name.strip_prefix('\u{1}').unwrap_or(name)
}

/// The names that one unit sees.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub symbols: &'a Symbols<'a>,
    unit: usize,
}

impl Scope<'_> {
    pub fn find(&self, name: &str) -> Option<SymbolId> {
        self.symbols.local[self.unit].get(plain(name)).copied().or_else(|| self.symbols.global(plain(name)))
    }
}

/// A symbol's name as Rust source would spell it.
pub fn readable(name: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(name))
}
