//! One boot of a test program.

use super::reminder::Reminder;
use super::special::Special;
use super::{Case, Observer, TestOptions, Verdict};
use crate::Platform;
use crate::console::{Console, Event, FAULT, PANIC, keep};
use crate::sent_screen::SentScreen;
use anyhow::{Result, bail, ensure};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Limits are counted in frames, so that a busy host cannot fail a test.
const FRAMES_PER_SECOND: f64 = 60.0;
/// For the program to say anything at all.
const START_LIMIT: Duration = Duration::from_secs(10);
/// A frame that was sent just before a screenshot is on the screen by then.
const SCREENSHOT_DELAY_FRAMES: u32 = 4;
/// Marks a `#[dc_boot::bench]`, which is a `#[test]` underneath.
const BENCHMARK: &str = "dc:bench";

pub(super) struct Session<'a> {
    console: Console,
    options: &'a TestOptions<'a>,
    /// Whether the machine was set up for one case alone.
    is_special: bool,
    can_continue: bool,
    _folder: TempDir,
}

/// What came of following a case.
pub(super) enum Followed {
    Ended(Verdict),
    /// It must start again on this machine.
    Needs(Special),
}

/// How a case stopped running.
enum End {
    Returned,
    Exited(String),
    TimedOut(Duration),
    Stopped(String),
    Skipped(String),
}

impl<'a> Session<'a> {
    pub(super) fn start(elf: &[u8], options: &'a TestOptions<'a>, machine: Option<Special>) -> Result<Self> {
        let is_special = machine.is_some();
        let mut setup = options.setup.clone();
        machine.into_iter().for_each(|machine| machine.apply(&mut setup));
        let folder = tempfile::Builder::new().prefix("cargo-dc-test").tempdir()?;
        let path = folder.path().join("test.elf");
        std::fs::write(&path, elf)?;
        let console = Console::start(&(options.make_image)(&path)?, &setup, None)?;
        Ok(Self { console, options, is_special, can_continue: !is_special, _folder: folder })
    }

    /// Whether the program is still there to run another case, on the machine that the user asked for.
    pub(super) fn can_continue(&self) -> bool {
        self.can_continue
    }

    fn advance(&mut self) -> Result<Event> {
        ensure!(!self.options.interrupt.load(Ordering::Relaxed), "interrupted");
        self.console.advance()
    }

    pub(super) fn list(&mut self) -> Result<Vec<Case>> {
        let mut cases = Vec::<Case>::new();
        let mut printed = Vec::new();
        let mut silent_frames = 0.0;
        let problem = loop {
            match self.advance()? {
                Event::Message { key, value } => {
                    silent_frames = 0.0;
                    match (key.as_str(), cases.last_mut()) {
                        ("listed", _) => return Ok(cases),
                        ("exit", _) => break format!("it ended with code {value}"),
                        ("case", _) => cases.push(Case { name: value, index: cases.len(), ..Case::default() }),
                        ("ignore", Some(case)) if value == BENCHMARK => case.is_benchmark = true,
                        ("ignore", Some(case)) => case.ignored = Some(value),
                        ("should-panic", Some(case)) => case.should_panic = Some(value),
                        _ => {}
                    }
                }
                Event::Sent(text) => keep(&mut printed, &text),
                Event::Frame if silent_frames > START_LIMIT.as_secs_f64() * FRAMES_PER_SECOND => {
                    break self.timed_out(START_LIMIT);
                }
                Event::Frame => silent_frames += 1.0,
                Event::Waiting => {}
                Event::Closed => break "the window was closed".into(),
                Event::Stopped(report) => break report,
            }
        };
        bail!("the program did not list its tests: {problem}\n{}", String::from_utf8_lossy(&printed))
    }

    /// Follows `case`, which must be the next to run. Without a harness, it is the whole program.
    pub(super) fn follow(&mut self, case: &Case, has_harness: bool, observer: &mut dyn Observer) -> Result<Followed> {
        let mut verdict = Verdict::default();
        let mut printed = Vec::new();
        let mut problems = Vec::new();
        let mut limit = if has_harness { START_LIMIT } else { self.options.timeout };
        let mut frames = 0.0;
        let mut screenshot: Option<(String, u32)> = None;
        // The frame at which the program began to send its screen. The link's slowness is not the test's.
        let mut sending_since = None;
        let (start, mut reminder) = (Instant::now(), Reminder::new());
        let end = loop {
            if let Some(notice) = reminder.notice(&case.name, start.elapsed()) {
                let used = frames / FRAMES_PER_SECOND;
                (self.options.notify)(&format!("{notice}, and has used {used:.1}s of its {limit:?} on the console"));
            }
            match self.advance()? {
                Event::Sent(text) => {
                    observer.printed(&text)?;
                    keep(&mut printed, &text);
                }
                Event::Message { key, value } => match key.as_str() {
                    "start" => (frames, limit) = (0.0, self.options.timeout),
                    "end" => break End::Returned,
                    "exit" if value == "0" && !has_harness => break End::Returned,
                    "exit" => break End::Exited(value),
                    "timeout" => limit = value.parse().map_or(limit, Duration::from_secs),
                    "skip" => break End::Skipped(value),
                    "act" if self.options.setup.platform == Platform::Simulator => self.can_continue = false,
                    "machine" if !self.is_special => match Special::parse(&value, self.options.package) {
                        Ok(machine) => match machine.check(self.options.setup.platform) {
                            Ok(()) if self.options.setup.platform.is_remote() => {}
                            Ok(()) => return Ok(Followed::Needs(machine)),
                            Err(lack) => break End::Skipped(lack.to_string()),
                        },
                        Err(mistake) => break End::Stopped(format!("note: machine = {value:?}: {mistake}")),
                    },
                    "cycles" => verdict.cycles = value.parse().ok(),
                    "spread" => verdict.spread = value.parse().unwrap_or(0),
                    key if SentScreen::is_part(key) => frames = *sending_since.get_or_insert(frames),
                    "screenshot" if sending_since.take().is_some() => problems.extend(self.compare(Some((value, 0)))?),
                    "screenshot" => {
                        let earlier = screenshot.replace((value, SCREENSHOT_DELAY_FRAMES));
                        problems.extend(self.compare(earlier)?);
                    }
                    _ => {}
                },
                Event::Frame => {
                    let due = screenshot.take_if(|(_, delay)| {
                        *delay -= 1;
                        *delay == 0
                    });
                    problems.extend(self.compare(due)?);
                    frames += 1.0;
                    if frames > limit.as_secs_f64() * FRAMES_PER_SECOND {
                        break End::TimedOut(limit);
                    }
                }
                Event::Waiting => {}
                Event::Closed => bail!("the window was closed"),
                Event::Stopped(report) => break End::Stopped(report),
            }
        };
        if !matches!(end, End::Stopped(_)) {
            problems.extend(self.compare(screenshot)?);
        }
        self.can_continue &= matches!(end, End::Returned);
        if let End::Skipped(reason) = &end
            && problems.is_empty()
        {
            verdict.skipped = Some(reason.clone());
        }
        verdict.output = String::from_utf8_lossy(&printed).into();
        problems.extend(self.judge(case, end, &verdict.output));
        verdict.passed = problems.is_empty();
        if !verdict.passed && !verdict.output.is_empty() && !verdict.output.ends_with('\n') {
            verdict.output.push('\n');
        }
        verdict
            .output
            .extend(problems.iter().filter(|problem| !problem.is_empty()).map(|problem| format!("{problem}\n")));
        Ok(Followed::Ended(verdict))
    }

    fn compare(&mut self, screenshot: Option<(String, u32)>) -> Result<Option<String>> {
        let Some((name, _)) = screenshot else { return Ok(None) };
        let picture = self.console.picture()?;
        let checked = self.options.screenshots.check(&name, &picture, self.options.setup.platform);
        Ok(checked.err().map(|error| format!("note: {error:#}")))
    }

    /// Why the case failed, if it did. That is empty where its own output says why.
    fn judge(&self, case: &Case, end: End, output: &str) -> Option<String> {
        // `exit(101)` gives a panic's code too.
        let has_panicked = |code: &str| code == PANIC && output.lines().any(is_panic_heading);
        match (end, &case.should_panic) {
            (End::Returned, None) | (End::Skipped(_), _) => None,
            (End::Returned, Some(_)) => Some("note: test did not panic as expected".into()),
            (End::Exited(code), None) if has_panicked(&code) => {
                Some(self.console.locate_fault(output).unwrap_or_default())
            }
            (End::Exited(code), Some(expected)) if has_panicked(&code) => {
                let message = panic_message(output);
                (!message.contains(expected)).then(|| {
                    format!(
                        "note: panic did not contain expected string\n      panic message: {message:?}\n \
                         expected substring: {expected:?}"
                    )
                })
            }
            (End::Exited(code), _) if code == FAULT => Some(self.console.locate_fault(output).unwrap_or_default()),
            (End::Exited(code), _) => Some(format!("note: the test ended the program with code {code}")),
            (End::TimedOut(limit), _) => Some(format!("note: {}", self.timed_out(limit))),
            (End::Stopped(report), _) => Some(report.trim_end().into()),
        }
    }

    fn timed_out(&self, limit: Duration) -> String {
        let place = self.console.backtrace().map_or(String::new(), |trace| format!("\n{}", trace.trim_end()));
        let whose = if self.options.setup.platform.is_remote() { "" } else { " of the console's time" };
        format!("timed out after {limit:?}{whose}{place}")
    }
}

fn is_panic_heading(line: &str) -> bool {
    let mut parts = line.trim_end().rsplit(':');
    line.contains("panicked at ")
        && parts.next() == Some("")
        && parts.take(2).all(|number| number.parse::<u32>().is_ok())
}

/// The panic's own words: neither what the test printed before it, nor its file's name.
fn panic_message(output: &str) -> &str {
    let output = output.rfind("\npc  0x").map_or(output, |registers| &output[..=registers]);
    let before: usize = output.split_inclusive('\n').take_while(|line| !is_panic_heading(line)).map(str::len).sum();
    output[before..].split_once('\n').map_or("", |(_, message)| message.strip_suffix('\n').unwrap_or(message))
}

#[cfg(test)]
mod tests {
    use super::panic_message;

    #[test]
    fn only_the_message_counts_for_should_panic() {
        let output = "it panicked at noon:\nunfinished linepanicked at src/overflow.rs:3:5:\nfirst\nsecond\n";
        assert_eq!(panic_message(output), "first\nsecond");
    }
}
