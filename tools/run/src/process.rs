//! Child processes that end when we do.

use anyhow::{Context, Result, bail};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// How long a process may take to start, or a frame to finish, on a busy machine.
pub(crate) const START_LIMIT: Duration = Duration::from_secs(60);

/// Finds the program that `variable` names or, when that is unset, the first of `names` on `PATH`.
pub(crate) fn find(variable: &str, names: &[&str]) -> Result<Option<PathBuf>> {
    let Some(named) = std::env::var_os(variable).filter(|named| !named.is_empty()) else {
        return Ok(names.iter().find_map(|name| which::which(name).ok()));
    };
    match which::which(inside_bundle(Path::new(&named))) {
        Ok(path) => Ok(Some(std::path::absolute(path)?)),
        Err(_) => bail!("{variable} is `{}`, which is not a program; correct it or unset it", named.display()),
    }
}

/// A macOS application is a folder, whose program has the same name.
pub(crate) fn inside_bundle(path: &Path) -> PathBuf {
    match path.file_stem() {
        Some(name) if path.extension().is_some_and(|extension| extension == "app") && path.is_dir() => {
            path.join("Contents/MacOS").join(name)
        }
        _ => path.into(),
    }
}

/// A child that is stopped when this is dropped.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        // In a group of its own, it does not get the terminal's Ctrl-C. We do, and stop the children in order.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
        }
        // Only Linux can end it if we are killed outright.
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Signal, set_parent_process_death_signal};
            use std::os::unix::process::CommandExt;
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

/// The end of a log, to follow an error message.
pub(crate) fn log_tail(path: &Path) -> String {
    let log = fs::read(path).unwrap_or_default();
    let log = String::from_utf8_lossy(&log);
    let lines: Vec<&str> = log.lines().collect();
    match &lines[lines.len().saturating_sub(8)..] {
        [] => String::new(),
        tail => format!(". Its log ends:\n    {}", tail.join("\n    ")),
    }
}
