//! Refuses at once a file that could only fail to be written at the end, or that the command still needs.

use anyhow::{Context, Result, ensure};
use dc_output::{destination, folder_of, is_same_file};
use std::path::Path;

/// Checks that each of `outputs` can be written, and would replace neither another nor one of `inputs`.
pub fn check(outputs: &[impl AsRef<Path>], inputs: &[&Path]) -> Result<()> {
    for (index, path) in outputs.iter().map(AsRef::as_ref).enumerate() {
        let check_one = || {
            let file = destination(path)?;
            ensure!(folder_of(&file).is_dir(), "there is no folder {}", folder_of(&file).display());
            for input in inputs {
                ensure!(
                    !is_same_file(path, input),
                    "it would replace the input {}; give another name",
                    input.display()
                );
            }
            let is_taken = outputs[..index].iter().any(|other| is_same_file(path, other.as_ref()));
            ensure!(!is_taken, "two outputs would go there; give each its own name");
            Ok(())
        };
        check_one().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
