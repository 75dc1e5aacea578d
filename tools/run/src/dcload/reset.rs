//! Runs the user's command that restarts the console.

use crate::process::Process;
use anyhow::{Result, ensure};
use std::process::{Command, Stdio};
use std::time::Duration;

const COMMAND_LIMIT: Duration = Duration::from_secs(60);

pub(super) fn run(line: &str) -> Result<()> {
    // Standard output is the program's.
    let mut process = Process::start(shell(line).stdin(Stdio::null()).stdout(std::io::stderr()))?;
    ensure!(process.wait_for(COMMAND_LIMIT), "the reset command `{line}` was still running after {COMMAND_LIMIT:?}");
    let status = process.0.wait()?;
    ensure!(status.success(), "the reset command `{line}` failed ({status})");
    Ok(())
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

/// cmd does not undo the usual quoting of an argument. With `/S` it only drops the outermost quotation marks.
#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}
