//! One run of `dc-tool`. It waits for ever for anything, so every limit is kept here.

use super::upload::Program;
use super::{Address, Dcload, FIRST_BAUD, reset};
use crate::console::{Event, Machine};
use crate::process::Process;
use crate::stream::{Stream, WallClock};
use crate::text_mode::untranslated;
use crate::{Gdb, Image, Picture, Setup};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempPath;

/// dc-tool's last words before the program's.
const STARTED: &str = "...executing";
/// dcload-serial's dc-tool prints this once the loader has answered, and then a letter for each block.
const SENDING: &str = "send_data: ";
const SERIAL_BLOCK: f64 = 16_384.0;
/// dcload-ip's dc-tool shows no progress, so it is given the time that an upload takes at this many bytes a second.
const SLOWEST_NETWORK: f64 = 50_000.0;
/// What dc-tool says while the program runs, and whether that means that the link has failed.
const REMARKS: [(&str, bool); 4] = [
    ("waiting for gdb client connection...\n", false),
    ("Unimplemented command (", true),
    ("blread: read error!", true),
    ("serial_getc: read error!", true),
];
/// dcload empties its port as it starts again, and would lose a command that came at once.
const RESTART_PAUSE: Duration = Duration::from_millis(250);
/// For the console to boot dcload's disc.
const BOOT_LIMIT: Duration = Duration::from_secs(60);
/// `dc-tool -g` always listens here, on loopback.
const GDB_PORT: u16 = 2159;
const SHOWN_LINES: usize = 4;

pub(crate) struct DcTool {
    link: Arc<Dcload>,
    program: Program,
    gdb: Option<Gdb>,
    /// `None` between attempts.
    attempt: Option<Attempt>,
    attempts_made: u32,
    reset_at: Option<Instant>,
    /// Present once the program runs.
    clock: Option<WallClock>,
    exit_code: Option<String>,
}

struct Attempt {
    process: Process,
    output: Stream,
    /// What dc-tool has printed before the program.
    log: String,
    bytes: usize,
    _file: TempPath,
}

impl DcTool {
    pub(crate) fn start(image: &Image, setup: &Setup) -> Result<Self> {
        let link = setup.dcload.clone().context("no link to the console was set up")?;
        let mut program = Program::of(image)?;
        setup.orders.write_into(&mut program.bytes)?;
        if let Image::Disc { path, .. } = image {
            link.state().folder.extract(&dc_disc::Image::open(path)?)?;
        }
        let mut tool = Self {
            link,
            program,
            gdb: setup.gdb.clone(),
            attempt: None,
            attempts_made: 0,
            reset_at: None,
            clock: None,
            exit_code: None,
        };
        if tool.link.state().is_occupied {
            tool.reset()?;
        }
        Ok(tool)
    }

    fn reset(&mut self) -> Result<()> {
        if let Some(command) = &self.link.reset {
            reset::run(command)?;
            self.link.state().is_occupied = false;
            self.reset_at = Some(Instant::now());
        }
        Ok(())
    }

    fn begin_attempt(&mut self) -> Result<Attempt> {
        let mut state = self.link.state();
        let (elf, bytes) = self.program.upload(&std::mem::take(&mut state.resident));
        let file = tempfile::Builder::new().prefix("cargo-dc-upload").suffix(".elf").tempfile()?.into_temp_path();
        std::fs::write(&file, elf)?;
        let mut command = Command::new(&self.link.tool);
        command.args(["-t", &self.link.address.for_tool()]).args(&self.link.tool_options);
        // dcload-ip's dc-tool gives up at an option that it does not know.
        let baud = self.link.baud.filter(|_| matches!(self.link.address, Address::Serial(_)));
        command.args(baud.iter().flat_map(|baud| ["-b".into(), baud.to_string()]));
        // On Windows it cannot open every name, and the temporary folder has the user's in it.
        let from_folder = Path::new("..").join(file.file_name().unwrap_or_default());
        command.current_dir(state.folder.path()).args(self.gdb.as_ref().map(|_| "-g")).arg("-x").arg(from_folder);
        let (reader, writer) = std::io::pipe()?;
        let process = Process::start(command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer))?;
        self.attempts_made += 1;
        Ok(Attempt { process, output: Stream::new(untranslated(reader)), log: String::new(), bytes, _file: file })
    }

    fn upload(&mut self) -> Result<Event> {
        let mut attempt = self.attempt.take().map_or_else(|| self.begin_attempt(), Ok)?;
        let Some(bytes) = attempt.output.read() else {
            bail!("{} ended before the program started{}", self.link.tool.display(), attempt.last_words());
        };
        for (index, &byte) in bytes.iter().enumerate() {
            attempt.log.push(byte.into());
            if byte == b'\n' && attempt.log.trim_end().ends_with(STARTED) {
                attempt.output.decode(&bytes[index + 1..]);
                self.link.state().is_occupied = true;
                self.admit_gdb(&attempt.log)?;
                self.clock = Some(WallClock::start());
                break;
            }
        }
        if self.clock.is_none() {
            if let Some(problem) = self.device_problem().or_else(|| self.complaint_in(&attempt.log)) {
                bail!("the upload failed: {problem}");
            } else if attempt.output.silence() > self.upload_limit(&attempt) {
                return self.try_again(attempt).map(|()| Event::Waiting);
            }
        }
        self.attempt = Some(attempt);
        Ok(Event::Waiting)
    }

    fn admit_gdb(&self, log: &str) -> Result<()> {
        let Some(gdb) = &self.gdb else { return Ok(()) };
        // dc-tool goes on without its server, and GDB would then reach whatever has the port.
        ensure!(!log.contains("gdb server socket"), "dc-tool cannot wait for GDB: is port {GDB_PORT} in use?");
        if gdb.port == GDB_PORT {
            gdb.announce(GDB_PORT);
            return Ok(());
        }
        gdb.relay_to(GDB_PORT)
    }

    fn upload_limit(&self, attempt: &Attempt) -> Duration {
        let seconds = match self.link.address {
            Address::Ip(_) => attempt.bytes as f64 / SLOWEST_NETWORK,
            Address::Serial(_) if !attempt.log.contains(SENDING) => 0.0,
            Address::Serial(_) => 10.0 * SERIAL_BLOCK.min(attempt.bytes as f64) / f64::from(self.baud()),
        };
        self.link.patience.saturating_add(Duration::from_secs_f64(seconds))
    }

    fn try_again(&mut self, attempt: Attempt) -> Result<()> {
        let (has_begun, limit) = (attempt.log.contains(SENDING), self.upload_limit(&attempt).as_secs_f64());
        drop(attempt);
        let cure = match (self.reset_at, &self.link.reset) {
            (None, Some(_)) => return self.reset(),
            (Some(moment), _) if moment.elapsed() < BOOT_LIMIT.min(self.link.patience.saturating_mul(12)) => {
                return Ok(());
            }
            (Some(_), _) => "The reset command did not help.",
            // A loader that was still starting, or was left at another rate, is ready for the second.
            (None, None) if self.attempts_made == 1 && !has_begun => return Ok(()),
            (None, None) => "--reset names a command that restarts the console when this happens.",
        };
        let what = if has_begun { "stopped answering during the upload" } else { "did not answer" };
        let causes = self.likely_causes(has_begun).join("\n  - ");
        bail!(
            "timed out: the console on {} {what} for {limit:.1} s. Likely causes:\n  - {causes}\n{cure}",
            self.link.address
        )
    }

    fn likely_causes(&self, has_begun: bool) -> Vec<String> {
        if self.link.state().is_occupied {
            return vec!["the last program never returned to dcload, so the console is hung".into()];
        }
        let hung = "the console is off, hung, or still running a program in place of dcload".into();
        let change = self.link.baud.map_or(String::new(), |baud| format!(", and the cable must manage {baud}"));
        let baud = format!("a wrong baud rate: dcload and dc-tool must both be built to start at {FIRST_BAUD}{change}");
        match (&self.link.address, has_begun) {
            (Address::Serial(_), true) => vec!["the cable was pulled".into(), baud],
            (Address::Serial(_), false) => vec![baud, "the cable is not plugged in".into(), hung],
            (Address::Ip(_), _) => vec![
                "the address is not the one on dcload's screen".into(),
                "the cable is not plugged in, or a firewall drops UDP".into(),
                hung,
            ],
        }
    }

    fn baud(&self) -> u32 {
        self.link.baud.unwrap_or(FIRST_BAUD).max(1)
    }

    /// dc-tool goes on reading from an adapter that has been unplugged.
    fn device_problem(&self) -> Option<String> {
        let Address::Serial(device) = &self.link.address else { return None };
        (cfg!(unix) && !Path::new(device).exists()).then(|| format!("{device} has gone; was the cable pulled?"))
    }

    fn complaint_in(&self, text: &str) -> Option<String> {
        let start = REMARKS.iter().filter(|(_, is_fatal)| *is_fatal).find_map(|(remark, _)| text.find(remark))?;
        Some(format!(
            "dc-tool lost the link (\"{}\"); the cable was pulled, the console was reset, or {} baud is wrong for it",
            text[start..].lines().next()?.trim_end(),
            self.baud()
        ))
    }

    fn follow(&mut self) -> Event {
        let (Some(attempt), Some(clock)) = (&mut self.attempt, &mut self.clock) else { return Event::Waiting };
        let event = attempt.output.advance(clock);
        match event {
            None => Event::Stopped(match &self.exit_code {
                Some(_) => "the program has ended".into(),
                None => self.device_problem().unwrap_or("dc-tool ended, and the program sent no exit code".into()),
            }),
            Some(Event::Sent(bytes)) if matches!(self.link.address, Address::Serial(_)) || self.gdb.is_some() => {
                let text = String::from_utf8_lossy(&bytes);
                match self.complaint_in(&text) {
                    Some(complaint) => Event::Stopped(complaint),
                    None if text.contains(REMARKS[0].0) => Event::Sent(text.replace(REMARKS[0].0, "").into_bytes()),
                    None => Event::Sent(bytes),
                }
            }
            Some(Event::Message { key, value }) if key == "exit" => {
                self.exit_code = Some(value.clone());
                Event::Message { key, value }
            }
            Some(Event::Frame) => self.device_problem().map_or(Event::Frame, Event::Stopped),
            Some(event) => event,
        }
    }

    /// Lets a program that is on its way out get back to the loader. Gives whether it did.
    fn await_return(&mut self) -> bool {
        let start = Instant::now();
        while self.clock.is_some() && start.elapsed() < self.link.patience {
            if let Event::Stopped(_) = self.follow() {
                let Some(mut attempt) = self.attempt.take() else { break };
                let has_returned = self.exit_code.is_some() && attempt.process.wait_for(self.link.patience);
                let mut state = self.link.state();
                state.is_occupied = !has_returned;
                if has_returned && self.exit_code.as_deref() == Some("0") {
                    state.resident = self.program.constant_part().to_vec();
                }
                drop(state);
                std::thread::sleep(RESTART_PAUSE);
                self.clock = None;
                return has_returned;
            }
        }
        self.clock = None;
        false
    }
}

impl Attempt {
    fn last_words(&self) -> String {
        let lines: Vec<&str> = self.log.lines().collect();
        let hint = if self.log.contains("Permission denied") {
            "\nOn Linux, join the group that owns the device."
        } else if self.log.contains("Error opening com port") {
            "\nDevice Manager gives the port's number. Close any other program that has it open."
        } else {
            ""
        };
        format!(":\n    {}{hint}", lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n    "))
    }
}

impl Machine for DcTool {
    fn advance(&mut self) -> Result<Event> {
        if self.clock.is_some() { Ok(self.follow()) } else { self.upload() }
    }

    fn picture(&mut self) -> Result<Picture> {
        bail!("the console sent no picture; it does so when the program ends, so stop it with --frames")
    }

    fn backtrace(&self) -> Option<String> {
        let silence = self.attempt.as_ref()?.output.silence().as_secs_f64();
        Some(match self.clock {
            Some(_) => format!("the console has sent nothing for {silence:.1} s: it may be hung, or the cable pulled"),
            None => {
                format!("the upload was not over. Likely causes:\n  - {}", self.likely_causes(false).join("\n  - "))
            }
        })
    }

    fn finish(mut self: Box<Self>) -> Result<Option<String>> {
        if self.exit_code.is_none() {
            self.clock = None;
            return Ok(None);
        }
        Ok((!self.await_return()).then(|| "the program ended, but did not get back to dcload".into()))
    }
}

impl Drop for DcTool {
    fn drop(&mut self) {
        self.await_return();
    }
}
