//! Reads LLVM's textual IR.
//!
//! A module is only indexed up front. Functions, data and metadata are parsed when the program turns out to need them.

mod ast;
mod constant;
mod cursor;
mod function;
mod metadata;
mod module;
mod types;
mod variable;

pub use ast::*;
pub use metadata::{Location, Node, NodeId, Position};
pub use module::{Item, ItemKind, Module};
pub use types::Type;
pub use variable::{Hop, Variable};

use crate::symbols::Scope;
use cursor::Cursor;

/// Parses one item of a module.
pub struct Parser<'a> {
    cursor: Cursor<'a>,
    module: &'a Module<'a>,
    scope: Scope<'a>,
    locals: function::Names<'a>,
    labels: function::Names<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, module: &'a Module<'a>, scope: Scope<'a>) -> Self {
        Self { cursor: Cursor::new(text), module, scope, locals: Default::default(), labels: Default::default() }
    }
}
