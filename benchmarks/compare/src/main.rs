//! The logic of `scripts/bench`. `docs/speed.md` gives the methods.

mod baseline;
mod edit;
mod gcc;
mod ours;
mod references;
mod rival;
mod simulate;
mod size;
mod tables;
mod tools;

use anyhow::{Context, Result, bail};
use benchmarks::{KERNELS, Listing};

const USAGE: &str = "usage: scripts/bench [COMMAND]
  kernels [KERNEL...]   cycles and code size against GCC (the default)
  cycles [KERNEL...]    the same without the sizes, which is quicker
  decoders              LZ4 and Zstandard against the reference decoders
  edit                  the time from an edit to the running crawler
  check                 fail if a figure has grown beyond benchmarks/baseline.json
  bless                 write that file";

/// No names means all.
fn choose(names: &[&str]) -> Result<Vec<&'static Listing>> {
    if names.is_empty() {
        return Ok(KERNELS.iter().collect());
    }
    let find =
        |name| KERNELS.iter().find(|kernel| kernel.name == name).with_context(|| format!("no kernel is `{name}`"));
    names.iter().copied().map(find).collect()
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        [] => tables::kernels(&choose(&[])?, true),
        ["kernels", names @ ..] => tables::kernels(&choose(names)?, true),
        ["cycles", names @ ..] => tables::kernels(&choose(names)?, false),
        ["decoders"] => tables::decoders(),
        ["edit"] => edit::time(),
        ["check"] => baseline::check(),
        ["bless"] => baseline::bless(),
        _ => bail!("{USAGE}"),
    }
}
