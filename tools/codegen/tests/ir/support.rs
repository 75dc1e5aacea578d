//! Builds small modules, and runs outside tools on the result.

use dc_codegen::{Error, Job, Source};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::Command;

pub const SCRIPT: &str = "
SECTIONS {
    .text 0x400000 : { *(.text .text.*) }
    .data : ALIGN(4096) { *(.rodata.* .data.*) }
    .bss (NOLOAD) : { *(.bss.*) }
}";

/// Sets the FPU's mode, calls `@main` and exits. `@write` sends bytes to standard output.
const START_UP: &str = r#"
module asm ".global _start; _start: mov #4, r0; shll16 r0; lds r0, fpscr; mov #-8, r0; and r0, r15"
module asm "mov.l 1f, r0; jsr @r0; nop; mov #1, r3; mov #0, r4; trapa #0x13; .balign 4; 1: .long main"
module asm ".global write; write: mov r5, r6; mov r4, r5; mov #1, r4; mov #4, r3; trapa #0x13; rts; nop"
declare void @write(ptr, i32)
"#;

pub fn compile_with(module: &str, script: &str, symbols: &[(&str, u32)]) -> Result<Vec<u8>, Error> {
    let text = format!("{START_UP}{module}");
    let job = Job::new(Source { name: "test.ll", text: &text }, Source { name: "test.ld", text: script });
    dc_codegen::compile(&job.with_symbols(symbols))
}

pub fn compile(module: &str) -> Result<Vec<u8>, Error> {
    compile_with(module, SCRIPT, &[])
}

/// A tool's standard output, or `None`, with a notice, if it is not installed.
pub fn output(command: &mut Command) -> Option<Vec<u8>> {
    match command.output() {
        Ok(output) => {
            assert!(
                output.status.success(),
                "{command:?}: {}\n{}",
                output.status,
                String::from_utf8_lossy(&output.stderr)
            );
            Some(output.stdout)
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {
            eprintln!("skipped: {} is not installed", command.get_program().display());
            None
        }
        Err(error) => panic!("{command:?}: {error}"),
    }
}

pub struct Executable {
    pub folder: tempfile::TempDir,
    pub path: PathBuf,
}

impl Executable {
    pub fn new(elf: Result<Vec<u8>, Error>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("test.elf");
        std::fs::write(&path, elf.unwrap_or_else(|error| panic!("{error}"))).unwrap();
        #[cfg(unix)]
        std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        Self { folder, path }
    }

    pub fn run(&self) -> Option<Vec<u8>> {
        output(Command::new("qemu-sh4").arg(&self.path))
    }

    pub fn inspect(&self, tool: &str, arguments: &[&str]) -> Option<String> {
        output(Command::new(tool).arg(&self.path).args(arguments)).map(|text| String::from_utf8(text).unwrap())
    }
}
