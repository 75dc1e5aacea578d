//! The logic of `scripts/bench`. `docs/speed.md` gives the methods.

mod gcc;
mod ours;
mod rival;
mod simulate;
mod size;
mod tables;
mod tools;

use anyhow::{Context, Result, bail};
use benchmarks::{KERNELS, Listing};

const USAGE: &str = "usage: scripts/bench [kernels | cycles] [KERNEL...]
  kernels   cycles and code size against GCC (the default)
  cycles    the same without the sizes, which is quicker";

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
        _ => bail!("{USAGE}"),
    }
}
