//! Works out a function's tree of scopes, and the code and variables in each.

use super::Span;
use crate::llvm::{Location, Module, NodeId, Position, Variable};
use crate::program::Part;
use rustc_hash::FxHashMap;

/// A scope's node, and the call at which this copy of it was inlined.
type Key = (NodeId, Location);

pub struct Scope<'a> {
    /// The callee and the call, if it is an inlined body rather than a block or the function itself.
    pub inlined: Option<(NodeId, Position)>,
    /// Indexes the function's scopes, at an earlier one.
    pub parent: usize,
    pub spans: Vec<Span>,
    pub variables: Vec<&'a (Variable, i32)>,
}

pub struct Description<'a> {
    pub unit: usize,
    pub span: Span,
    pub own: Position,
    /// Where in the function the code for each position starts.
    pub rows: Vec<(u64, Position)>,
    /// The first is the function itself.
    pub scopes: Vec<Scope<'a>>,
    indices: FxHashMap<Key, usize>,
}

impl<'a> Description<'a> {
    pub fn new(module: &Module, part: &'a Part, address: u64) -> Option<Self> {
        let (span, own) = (address..address + u64::from(part.atom.size), module.position(part.location)?);
        let scopes = vec![Scope { inlined: None, parent: 0, spans: vec![span.clone()], variables: Vec::new() }];
        let mut this =
            Self { unit: part.id.unit(), span, own, rows: Vec::new(), scopes, indices: FxHashMap::default() };
        for entry @ (variable, _) in &part.code.as_ref()?.variables {
            let inlined_at = module.position(variable.location).map_or(Location::NONE, |position| position.inlined_at);
            let scope = this.scope(module, (variable.node, inlined_at));
            this.scopes[scope].variables.push(entry);
        }

        let mut known: FxHashMap<Location, (Position, usize)> = FxHashMap::default();
        let ends = part.atom.lines.iter().skip(1).map(|line| line.0).chain([part.atom.size]);
        for (&(start, location), end) in part.atom.lines.iter().zip(ends).filter(|(line, end)| line.0 < *end) {
            let (position, scope) = *known.entry(location).or_insert_with(|| {
                let position = module.position(location).unwrap_or(own);
                (position, this.scope(module, (location.0, position.inlined_at)))
            });
            // Line 0 marks code that the optimiser merged from several lines; the line before is the best guess.
            if position.line != 0 || this.rows.is_empty() {
                this.rows.push((start.into(), position));
            }
            this.cover(scope, address + u64::from(start)..address + u64::from(end));
        }
        Some(this)
    }

    fn cover(&mut self, mut scope: usize, span: Span) {
        while scope != 0 {
            let Scope { spans, parent, .. } = &mut self.scopes[scope];
            match spans.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => spans.push(span.clone()),
            }
            scope = *parent;
        }
    }

    /// The innermost scope around a node, adding it and those around it if they are new.
    fn scope(&mut self, module: &Module, start: Key) -> usize {
        const MAX_DEPTH: usize = 10_000;
        let mut new = Vec::new();
        let mut next = Some(start);
        while let Some(key @ (id, inlined_at)) =
            next.filter(|key| !self.indices.contains_key(key) && new.len() < MAX_DEPTH)
        {
            let node = module.node(id);
            if node.kind() == "DISubprogram" {
                let call = module.position(inlined_at);
                new.extend(call.map(|call| (key, Some((id, call)))));
                next = call.map(|call| (inlined_at.0, call.inlined_at));
            } else {
                new.extend((node.kind() == "DILexicalBlock").then_some((key, None)));
                next = node.reference("scope:").map(|scope| (scope, inlined_at));
            }
        }
        let mut parent = next.and_then(|key| self.indices.get(&key).copied()).unwrap_or(0);
        for (key, inlined) in new.into_iter().rev() {
            self.scopes.push(Scope { inlined, parent, spans: Vec::new(), variables: Vec::new() });
            parent = self.scopes.len() - 1;
            self.indices.insert(key, parent);
        }
        parent
    }
}
