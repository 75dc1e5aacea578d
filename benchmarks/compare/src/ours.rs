//! Runs the Rust side in the simulator.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use benchmarks::Listing;

use crate::tools;

/// What `benchmarks::timing::measure` printed.
#[derive(Clone, Copy)]
pub struct Measurement {
    pub cycles: u64,
    pub checksum: u32,
    pub state_size: u32,
}

pub struct Measurements(BTreeMap<String, Measurement>);

impl Measurements {
    /// Runs the benchmarks with these names.
    pub fn take(names: &[&str]) -> Result<Self> {
        let arguments = ["bench", "-p", "benchmarks", "--bench", "kernels", "--show-output", "--exact"];
        let output = tools::run(tools::cargo_dc().args(arguments).args(names))?;
        Ok(Self::parse(&String::from_utf8_lossy(&output.stdout)))
    }

    pub fn parse(report: &str) -> Self {
        let parse_line = |line: &str| {
            let ["measured", name, cycles, checksum, size] = line.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let (cycles, checksum, state_size) = (cycles.parse().ok()?, checksum.parse().ok()?, size.parse().ok()?);
            Some((name.to_owned(), Measurement { cycles, checksum, state_size }))
        };
        Self(report.lines().filter_map(parse_line).collect())
    }

    /// Fails unless the console's checksum is the host's.
    pub fn checked(&self, kernel: &Listing) -> Result<Measurement> {
        let (name, host) = (kernel.name, (kernel.run)());
        let measurement = *self.0.get(name).with_context(|| format!("`{name}` was not measured"))?;
        let console = measurement.checksum;
        ensure!(console == host, "we miscompile `{name}`: its checksum is {console:08x}, and {host:08x} on the host");
        Ok(measurement)
    }
}
