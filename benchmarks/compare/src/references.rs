//! Finds the reference decoders' sources, in the crates through which the packer uses them.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::tools;

/// GCC's arguments for each decoder.
pub struct References {
    pub lz4: Vec<String>,
    pub zstandard: Vec<String>,
}

impl References {
    pub fn find() -> Result<Self> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(tools::root()).args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
        let metadata: serde_json::Value = serde_json::from_slice(&tools::run(&mut cargo)?.stdout)?;
        let arguments = |name: &str, folder: &str, options: &[&str], sources: &[&str]| -> Result<Vec<String>> {
            let package = metadata["packages"].as_array().and_then(|all| all.iter().find(|it| it["name"] == name));
            let manifest = package.and_then(|it| it["manifest_path"].as_str());
            let folder =
                PathBuf::from(manifest.with_context(|| format!("cargo has no {name}"))?).with_file_name(folder);
            let sources = sources.iter().map(|source| folder.join(source).display().to_string());
            Ok(options.iter().map(|&it| it.into()).chain([format!("-I{}", folder.display())]).chain(sources).collect())
        };
        // Zstandard would otherwise call hooks for tracing.
        let zstandard =
            ["-DZSTD_NO_TRACE", "decoders/zstandard.c", "decoders/zstandard_sequences.c", "decoders/zstandard_rest.c"];
        Ok(Self {
            lz4: arguments("lz4-sys", "liblz4/lib", &["decoders/lz4.c"], &["lz4.c"])?,
            zstandard: arguments("zstd-sys", "zstd/lib", &zstandard, &[])?,
        })
    }
}
