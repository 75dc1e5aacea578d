//! Runs the user's command that restarts the console.

use crate::flycast::process::Process;
use anyhow::{Result, ensure};
use std::process::{Command, Stdio};
use std::time::Duration;

const COMMAND_LIMIT: Duration = Duration::from_secs(60);

pub(super) fn run(line: &str) -> Result<()> {
    let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    // Standard output is the program's.
    let mut process =
        Process::start(Command::new(shell).args([flag, line]).stdin(Stdio::null()).stdout(std::io::stderr()))?;
    ensure!(process.wait_for(COMMAND_LIMIT), "the reset command `{line}` was still running after {COMMAND_LIMIT:?}");
    let status = process.0.wait()?;
    ensure!(status.success(), "the reset command `{line}` failed ({status})");
    Ok(())
}
