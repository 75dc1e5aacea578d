//! Compiles LLVM IR to a linked SH-4 executable.
//!
//! rustc and LLVM optimise the whole program; this crate does only what LLVM lacks for the SH-4. [`compile`] lists the
//! stages of a program, and `compile_function` the passes of a function. `docs/codegen.md` has the design.

mod abi;
mod allocate;
mod atom;
mod code;
mod data;
mod delay_slots;
mod emit;
mod error;
mod expand;
mod flow;
mod hoist;
mod inputs;
mod layout;
mod legalise;
mod link;
mod lir;
mod liveness;
mod llvm;
mod mir;
mod optimise;
mod output;
mod peephole;
mod program;
mod registers;
mod rename;
mod schedule;
mod script;
mod select;
mod sweep;
mod symbols;

pub use error::Error;

use llvm::Goal;
use program::Program;
use symbols::{Scope, Symbols};

/// A named text file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What errors call it.
    pub name: &'a str,
    /// Its contents.
    pub text: &'a str,
}

/// Everything that makes one executable.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The whole program's IR.
    pub program: Source<'a>,
    /// IR that is linked only where the program needs it.
    pub libraries: &'a [Source<'a>],
    /// Where the sections go.
    pub linker_script: Source<'a>,
    /// Symbols that win over the script's `PROVIDE`.
    pub symbols: &'a [(&'a str, u32)],
}

impl<'a> Job<'a> {
    /// A job with no libraries and no symbols of its own.
    pub fn new(program: Source<'a>, linker_script: Source<'a>) -> Self {
        Self { program, libraries: &[], linker_script, symbols: &[] }
    }

    /// Sets [`libraries`](Self::libraries).
    #[must_use]
    pub fn with_libraries(self, libraries: &'a [Source<'a>]) -> Self {
        Self { libraries, ..self }
    }

    /// Sets [`symbols`](Self::symbols).
    #[must_use]
    pub fn with_symbols(self, symbols: &'a [(&'a str, u32)]) -> Self {
        Self { symbols, ..self }
    }
}

/// Compiles and links `job`, giving an ELF file. The same job always gives the same bytes.
pub fn compile(job: &Job) -> Result<Vec<u8>, Error> {
    let script = script::parse(job.linker_script)?;
    let units = inputs::read(job)?;
    let external: Vec<&str> =
        script.assigned.iter().copied().chain(job.symbols.iter().map(|symbol| symbol.0)).collect();
    let symbols = Symbols::new(&units, external.iter().copied());
    let entry_name = script.entry.unwrap_or("_start");
    let no_entry =
        || Error(format!("{}: the entry point `{entry_name}` is not defined in {}", script.name, job.program.name));
    let entry = symbols.scope(0).find(entry_name).ok_or_else(no_entry)?;

    let mut program = Program::compile(&units, &symbols, &script, entry, |name| external.contains(&name))?;
    let placement = link::run(&mut program, &script, job.symbols)?;
    output::run(&program, &placement, placement.address(&program, entry).ok_or_else(no_entry)?)
}

fn compile_function<'a>(source: &'a llvm::Function, scope: Scope<'a>) -> error::Result<code::Function> {
    let (words, flow) = optimise::run(legalise::run(source, scope)?, source.goal);

    let mut machine = select::run(&words, &flow)?;
    sweep::run(&mut machine, &flow.order);
    if source.goal == Goal::Speed {
        hoist::run(&mut machine, &flow);
    }
    let allocated = allocate::run(&mut machine, &flow, source.goal)?;

    let mut code = expand::run(&words, &allocated, &flow, source.goal, scope)?;
    peephole::run(&mut code);
    layout::run(&mut code, source.goal);
    peephole::run(&mut code);
    // Unoptimised code stays in source order, so that a debugger steps through it line by line.
    if source.goal != Goal::Debugging {
        peephole::run(&mut code);
        liveness::run(&mut code);
        rename::run(&mut code);
        schedule::run(&mut code);
        delay_slots::run(&mut code, source.goal);
    }
    layout::drop_needless_jumps(&mut code);
    Ok(code)
}
