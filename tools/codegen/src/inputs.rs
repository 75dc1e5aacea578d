//! Indexes the job's modules and assembles their global assembly.

use crate::llvm::Module;
use crate::symbols::Unit;
use crate::{Error, Job, Source};
use rayon::prelude::*;

pub const RUNTIME_UNIT: usize = 1;
const RUNTIME: &str =
    concat!(include_str!("runtime/atomic.s"), include_str!("runtime/divide.s"), include_str!("runtime/memory.s"));

/// In order of precedence: the program, our routines, then the libraries, whose `memcpy` ours replaces.
pub fn read<'a>(job: &Job<'a>) -> Result<Vec<Unit<'a>>, Error> {
    let sources: Vec<Source> = std::iter::once(job.program).chain(job.libraries.iter().copied()).collect();
    let mut units = sources
        .par_iter()
        .map(|&source| unit(source))
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    let assembly = dc_sh4::assemble(RUNTIME).expect("the built-in routines assemble");
    units.insert(RUNTIME_UNIT, Unit { name: "the built-in routines", module: Module::default(), assembly });
    Ok(units)
}

fn unit(Source { name, text }: Source) -> Result<Unit, Error> {
    let module = Module::index(text).map_err(|refusal| Error(format!("{name}: {}", refusal.message)))?;
    let assembly = dc_sh4::assemble(&without_guards(&module.assembly)).map_err(|error| {
        let above = module.assembly.lines().take(error.line);
        let label = above
            .filter_map(|line| line.trim().split_once(':'))
            .map(|(label, _)| label)
            .filter(|label| is_name(label))
            .last();
        let place = label.map_or(String::new(), |label| format!(" in `{}`", crate::symbols::readable(label)));
        Error(format!(
            "global assembly{place} has `{}`, which is not SH-4 assembly: {}",
            error.text.trim(),
            error.message
        ))
    })?;
    Ok(Unit { name, module, assembly })
}

fn is_name(label: &str) -> bool {
    label.starts_with(|c: char| c.is_alphabetic() || c == '_') && !label.contains(char::is_whitespace)
}

/// Blanks each outermost `.if 0` and its `.endif`, which only hide SH-4 text from rustc.
fn without_guards(assembly: &str) -> String {
    let mut open: Vec<bool> = Vec::new();
    let mut text = String::with_capacity(assembly.len());
    for line in assembly.lines() {
        let words: Vec<&str> = line.split_whitespace().take(2).collect();
        let is_guard = match words[..] {
            [".endif", ..] => open.pop().unwrap_or(false),
            [directive, ..] if directive.starts_with(".if") => {
                open.push(open.is_empty() && words == [".if", "0"]);
                open[open.len() - 1]
            }
            _ => false,
        };
        text.extend([if is_guard { "" } else { line }, "\n"]);
    }
    text
}
