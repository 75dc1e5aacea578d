//! Compiles what the entry point reaches, and nothing else.

use crate::atom::Atom;
use crate::code::{self, Code, Literal, Transfer};
use crate::error::{Error, Refusal, Result, refuse};
use crate::llvm::{self, Goal, ItemKind, Location, NodeId, Parser};
use crate::script::Script;
use crate::symbols::{AtomId, Definition, SymbolId, Symbols, Unit, readable};
use crate::{data, emit};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A linked function, static or section, or another name for one.
pub struct Part {
    pub id: AtomId,
    pub atom: Atom,
    /// A function's code, kept so that it can be emitted again with shorter calls.
    pub code: Option<code::Function>,
    pub alias_of: Option<(SymbolId, i32)>,
    /// A function's own place in the source.
    pub location: Location,
    /// A static's name and type, for a debugger.
    pub description: Option<NodeId>,
    pub references: Vec<(SymbolId, Location)>,
    /// How many of those come first, and are from code that is not rare.
    usual_references: usize,
}

impl Part {
    /// Our own routines keep no frame. What a program's assembly does is unknown.
    pub fn has_known_frames(&self) -> bool {
        self.code.is_some() || self.id.unit() == crate::inputs::RUNTIME_UNIT
    }

    pub fn emit(&mut self, near_calls: &[bool]) {
        if let Some(code) = &self.code {
            let atom = emit::run(code, near_calls);
            self.atom = Atom {
                section: std::mem::take(&mut self.atom.section),
                align: atom.align.max(self.atom.align),
                ..atom
            };
        }
    }
}

pub struct Program<'a> {
    pub units: &'a [Unit<'a>],
    pub symbols: &'a Symbols<'a>,
    /// Each comes soon after its first user, which keeps calls short and callers near callees in the cache.
    /// What only rare code uses comes after all the rest.
    pub parts: Vec<Part>,
    pub part_index: FxHashMap<AtomId, usize>,
}

impl<'a> Program<'a> {
    /// `is_external` says which undefined symbols the linker will supply.
    pub fn compile(
        units: &'a [Unit<'a>],
        symbols: &'a Symbols<'a>,
        script: &Script,
        entry: SymbolId,
        is_external: impl Fn(&str) -> bool,
    ) -> std::result::Result<Self, Error> {
        let mut program = Self { units, symbols, parts: Vec::new(), part_index: FxHashMap::default() };
        let roots = program.roots(script, entry);
        let (mut done, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let mut wave: Vec<AtomId> = roots.iter().copied().filter(|&id| seen.insert(id)).collect();
        while !wave.is_empty() {
            let parts: Vec<_> = wave.par_iter().with_max_len(1).map(|&id| program.guarded_part(id)).collect();
            wave.clear();
            for part in parts {
                let part = part?;
                for &(symbol, location) in &part.references {
                    match symbols.definition(symbol) {
                        Definition::Inside(id, _) if seen.insert(id) => wave.push(id),
                        Definition::Undefined if !is_external(symbols.name(symbol)) => {
                            let message = format!("undefined symbol `{}`", readable(symbols.name(symbol)));
                            return Err(program.error(part.id, Refusal::new(message).at(location)));
                        }
                        _ => {}
                    }
                }
                done.insert(part.id, part);
            }
        }
        let (mut pending, mut rare): (Vec<AtomId>, _) = (roots.into_iter().rev().collect(), VecDeque::new());
        while let Some(id) = pending.pop().or_else(|| rare.pop_front()) {
            if let Some(part) = done.remove(&id) {
                let (usual, rest) = part.references.split_at(part.usual_references);
                pending.extend(usual.iter().rev().filter_map(|&(symbol, _)| program.atom_of(symbol)));
                rare.extend(rest.iter().filter_map(|&(symbol, _)| program.atom_of(symbol)));
                program.part_index.insert(id, program.parts.len());
                program.parts.push(part);
            }
        }
        Ok(program)
    }

    pub fn atom_of(&self, symbol: SymbolId) -> Option<AtomId> {
        if let Definition::Inside(id, _) = self.symbols.definition(symbol) { Some(id) } else { None }
    }

    /// The entry point, what the script names, and what it keeps.
    fn roots(&self, script: &Script, entry: SymbolId) -> Vec<AtomId> {
        let named = script.names.iter().filter_map(|name| self.symbols.scope(0).find(name));
        let mut roots: Vec<AtomId> =
            std::iter::once(entry).chain(named).filter_map(|symbol| self.atom_of(symbol)).collect();
        let is_kept = |section: &str| script.home_of(section).is_some_and(|home| script.inputs[home].keep);
        for (unit, Unit { module, assembly, .. }) in self.units.iter().enumerate() {
            let items = module.items.iter().enumerate().filter(|(_, item)| item.kind != ItemKind::Declaration);
            let items = items.filter(|(_, item)| item.section().is_some_and(|section| is_kept(&section)));
            roots.extend(items.map(|(index, _)| AtomId::Item { unit, index }));
            let sections = assembly.sections.iter().enumerate().filter(|(_, section)| is_kept(&section.name));
            roots.extend(sections.map(|(index, _)| AtomId::Section { unit, index }));
        }
        roots
    }

    /// The passes trust the IR to be well typed, as LLVM's is. If it is not, or a pass has a bug, say where.
    fn guarded_part(&self, id: AtomId) -> std::result::Result<Part, Error> {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.part(id)));
        let failed = |_| Err(Refusal::new("the code generator failed on this; please report it"));
        outcome.unwrap_or_else(failed).map_err(|refusal| self.error(id, refusal))
    }

    fn part(&self, id: AtomId) -> Result<Part> {
        let mut part = Part {
            id,
            atom: Atom::default(),
            code: None,
            alias_of: None,
            location: Location::NONE,
            description: None,
            references: Vec::new(),
            usual_references: 0,
        };
        let (unit, scope) = (&self.units[id.unit()], self.symbols.scope(id.unit()));
        match id {
            AtomId::Section { index, .. } => part.atom = data::from_assembly(&unit.assembly.sections[index], scope)?,
            AtomId::Item { index, .. } => {
                let item = &unit.module.items[index];
                let parser = Parser::new(item.text, &unit.module, scope);
                match item.kind {
                    ItemKind::Function => {
                        let source = parser.parse_function()?;
                        let code =
                            crate::compile_function(&source, scope).map_err(|refusal| refusal.at(source.location))?;
                        part.atom.section = source.placement.section.unwrap_or_else(|| format!(".text.{}", item.name));
                        (part.atom.align, part.location) = (source.placement.align, source.location);
                        part.references = references(&code, false);
                        let usual = part.references.len();
                        part.references.extend(references(&code, true));
                        // A near callee is the shorter to call, however rare.
                        part.usual_references = if source.goal == Goal::Size { part.references.len() } else { usual };
                        part.code = Some(code);
                        part.emit(&[]);
                        return Ok(part);
                    }
                    ItemKind::Static => {
                        let source = parser.parse_static()?;
                        (part.atom, part.description) = (data::from_static(&source, &item.name)?, source.description);
                    }
                    _ => match parser.parse_alias()? {
                        llvm::Value::Address(symbol, offset) => part.alias_of = Some((symbol, offset)),
                        _ => refuse!("it is an alias of something other than a symbol"),
                    },
                }
            }
        }
        let targets =
            part.atom.relocations.iter().filter_map(|relocation| relocation.target).chain(part.alias_of.map(|it| it.0));
        part.references = targets.map(|symbol| (symbol, Location::NONE)).collect();
        part.usual_references = part.references.len();
        Ok(part)
    }

    /// A part's kind and name.
    pub fn describe(&self, id: AtomId) -> String {
        let unit = &self.units[id.unit()];
        match id {
            AtomId::Section { index, .. } => format!("assembly section `{}`", unit.assembly.sections[index].name),
            AtomId::Item { index, .. } => {
                let item = &unit.module.items[index];
                format!(
                    "{} `{}`",
                    if item.kind == ItemKind::Function { "function" } else { "static" },
                    readable(&item.name)
                )
            }
        }
    }

    /// The function, file and line of `location`, and of the calls that it was inlined at, ending in the part `id`.
    pub fn whereabouts(&self, id: AtomId, location: Location) -> String {
        let Unit { module, name, .. } = &self.units[id.unit()];
        let frames = module.inlined_positions(location).map(|at| {
            let what = match at.inlined_at {
                Location::NONE => self.describe(id),
                _ => {
                    let symbol =
                        ["linkageName:", "name:"].iter().find_map(|key| module.node(at.subprogram).string(key));
                    format!("function `{}`", readable(&symbol.unwrap_or_default()))
                }
            };
            format!("{what} at {}:{}", module.file(at.file).1, at.line)
        });
        let frames: Vec<String> = frames.collect();
        if frames.is_empty() { format!("{} in {name}", self.describe(id)) } else { frames.join("\n    inlined in ") }
    }

    pub fn error(&self, id: AtomId, refusal: Refusal) -> Error {
        let culprit = self.units[id.unit()].module.crate_name(refusal.location).filter(|_| refusal.blames_crate);
        let culprit = culprit.map_or(String::new(), |name| format!("crate `{name}`: "));
        Error(format!("{culprit}{}\n  in {}", refusal.message, self.whereabouts(id, refusal.location)))
    }
}

fn references(code: &code::Function, cold: bool) -> Vec<(SymbolId, Location)> {
    let mut found = Vec::new();
    for item in
        code.order.iter().map(|&id| &code.blocks[id]).filter(|block| block.cold == cold).flat_map(|block| &block.items)
    {
        match &item.code {
            Code::Literal(_, Literal::Address(symbol, _)) | Code::Transfer(Transfer::Call(symbol), _) => {
                found.push((*symbol, item.location))
            }
            Code::Blob(blob) => {
                found.extend(blob.relocations.iter().filter_map(|it| Some((it.target?, item.location))))
            }
            _ => {}
        }
    }
    found
}
