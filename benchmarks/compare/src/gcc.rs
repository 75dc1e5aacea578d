//! Builds the C side.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tools;

/// Nothing that Linux wants and a console does not, and the built-in functions that `-ffreestanding` turns off.
const FLAGS: &str = "-g -ffreestanding -fbuiltin -fno-math-errno -ffp-contract=off -fno-pic -fno-stack-protector \
    -fno-asynchronous-unwind-tables -fomit-frame-pointer -ffunction-sections -fdata-sections -I. -idirafter include -nostdinc -iwithprefixbefore include \
    -nostdlib -static -Tlink.ld -Wl,-N,--gc-sections,--build-id=none";

/// Both sides get the same `memcpy`, `memmove` and `memset`.
const MEMORY_ROUTINES: &str = "tools/codegen/src/runtime/memory.s";

/// Links `target/bench/c/NAME.elf` with the library routines. Paths start from `benchmarks/c`.
pub fn link(name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let elf = tools::work_folder("c")?.join(format!("{name}.elf"));
    let mut gcc = Command::new("sh4-linux-gnu-gcc");
    gcc.current_dir(tools::root().join("benchmarks/c")).args(FLAGS.split(' ')).args(arguments);
    tools::run(gcc.arg("memcmp.c").arg(tools::root().join(MEMORY_ROUTINES)).args(["-lgcc", "-o"]).arg(&elf))?;
    Ok(elf)
}

/// Links a kernel with the harness that times it.
pub fn program(name: &str, level: &str, sources: &[&str]) -> Result<PathBuf> {
    let seed = format!("-DSEED={}", benchmarks::SEED);
    let places = format!("-DPLACES={}", benchmarks::timing::PLACES);
    link(&format!("{name}{level}"), &[&[level, &seed, &places, "start.s", "main.c"], sources].concat())
}
