//! Converts models and images to what the Dreamcast reads.

use std::path::Path;

/// Why a conversion failed.
pub type Error = std::io::Error;

/// What [`convert_folder`] did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Inputs that were converted or copied this time.
    pub converted: usize,
    /// Inputs whose outputs were already up to date.
    pub unchanged: usize,
    /// Things to tell the user, each naming its file.
    pub warnings: Vec<String>,
}

/// Makes `output` hold the console's form of every file in `source`.
pub fn convert_folder(_source: &Path, _output: &Path) -> Result<Report, Error> {
    Err(Error::other("asset conversion is not available"))
}
