//! Compiles LLVM IR to a linked SH-4 executable.

/// A named text file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// What errors call it.
    pub name: &'a str,
    /// Its contents.
    pub text: &'a str,
}

/// Everything that makes one executable.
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

/// Why a program was refused.
#[derive(Debug)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Compiles and links `job`, giving an ELF file.
pub fn compile(job: &Job) -> Result<Vec<u8>, Error> {
    Err(Error(format!("{}: no back end is built in", job.program.name)))
}
