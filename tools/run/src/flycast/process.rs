//! Child processes that end when we do.

use anyhow::{Context, Result, bail};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// Finds the program that `variable` names or, when that is unset, the first of `names` on `PATH`.
pub(crate) fn find(variable: &str, names: &[&str]) -> Result<Option<PathBuf>> {
    let Some(named) = std::env::var_os(variable).filter(|named| !named.is_empty()) else {
        return Ok(names.iter().find_map(|name| which::which(name).ok()));
    };
    match which::which(&named) {
        Ok(path) => Ok(Some(std::path::absolute(path)?)),
        Err(_) => bail!("{variable} is `{}`, which is not a program; correct it or unset it", named.display()),
    }
}

/// A child that is stopped when this is dropped.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Signal, set_parent_process_death_signal};
            use std::os::unix::process::CommandExt;
            // Ctrl-C then reaches only us, and we stop the children in order.
            command.process_group(0);
            // SAFETY: the closure makes one system call, and neither allocates nor locks.
            unsafe { command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::TERM))?)) };
        }
        let child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
        Ok(Self(child))
    }

    /// Whether the process ended by itself within `limit`.
    pub(crate) fn wait_for(&mut self, limit: Duration) -> bool {
        let start = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) {
            if start.elapsed() >= limit {
                return false;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        true
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asking first lets an X server remove its socket.
        #[cfg(unix)]
        if !self.wait_for(Duration::ZERO) {
            use rustix::process::{Pid, Signal, kill_process};
            let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
            self.wait_for(Duration::from_secs(2));
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
