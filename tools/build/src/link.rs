//! Hands a program's IR to the code generator, unless nothing has changed.

use crate::cures::NO_ENTRY;
use crate::files::{fingerprint, read_text};
use crate::{Program, Progress, Sysroot, write_atomically};
use anyhow::{Context, Result, anyhow};
use dc_codegen::{Job, Source};
use std::path::PathBuf;
use std::{env, fs};

const LINKER_SCRIPT: &str = include_str!("../console/linker.ld");

/// How a program is laid out in memory.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// A script to use in place of the built-in one.
    pub linker_script: Option<PathBuf>,
    /// The first address past the memory that the program may use.
    pub ram_end: Option<u32>,
    /// The stack's size in bytes.
    pub stack_size: Option<u32>,
}

/// Compiles `program` to an ELF file beside its IR, and gives that file's path.
///
/// The caller keeps other builds out of the target folder meanwhile.
pub fn link(program: &Program, sysroot: &Sysroot, options: &LinkOptions, progress: Progress) -> Result<PathBuf> {
    let (script_name, script) = match &options.linker_script {
        Some(path) => (path.display().to_string(), read_text(path)?),
        None => ("linker.ld".into(), LINKER_SCRIPT.into()),
    };
    let symbols: Vec<(&str, u32)> = [("__ram_end", options.ram_end), ("__stack_size", options.stack_size)]
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect();
    let ir = read_text(&program.ir)?;

    // The code generator is part of this executable, so a new executable makes new code.
    let generator = env::current_exe().and_then(fs::metadata).and_then(|file| Ok((file.len(), file.modified()?))).ok();
    let inputs = fingerprint((&ir, sysroot.path(), &script, &symbols, generator));
    let elf_path = program.ir.with_extension("elf");
    let stamp_path = program.ir.with_extension("stamp");
    let stamp = |elf: &[u8]| format!("{inputs} {}\n", fingerprint(elf));
    if let (Ok(elf), Ok(old)) = (fs::read(&elf_path), fs::read_to_string(&stamp_path))
        && generator.is_some()
        && old == stamp(&elf)
    {
        return Ok(elf_path);
    }

    progress("Generating", &format!("SH-4 code for {}", program.name));
    let builtins = read_text(&sysroot.builtins_ir())?;
    let ir_name = program.ir.display().to_string();
    let libraries = [Source { name: "compiler_builtins.ll", text: &builtins }];
    let job = Job::new(Source { name: &ir_name, text: &ir }, Source { name: &script_name, text: &script });
    let elf = dc_codegen::compile(&job.with_libraries(&libraries).with_symbols(&symbols))
        .map_err(anyhow::Error::from)
        .map_err(|error| match format!("{error:#}").contains("undefined symbol `__dc_main`") {
            true => anyhow!("it has no entry point; {NO_ENTRY}"),
            false => error,
        })
        .with_context(|| format!("cannot make SH-4 code for `{}`", program.name))?;
    dc_output::remove_leftovers(dc_output::folder_of(&elf_path));
    write_atomically(&elf_path, &elf)?;
    write_atomically(&stamp_path, stamp(&elf).as_bytes())?;
    Ok(elf_path)
}
