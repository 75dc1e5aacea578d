//! `cargo dc rules`.

use anyhow::Result;
use dc_run::Rule;
use std::io::Write;

pub fn execute() -> Result<()> {
    let mut output = std::io::stdout().lock();
    for rule in Rule::ALL {
        writeln!(output, "{:<24}{}", rule.name(), rule.cure())?;
    }
    Ok(())
}
