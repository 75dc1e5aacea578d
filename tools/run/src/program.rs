//! Runs a program to its end.

use crate::console::{Console, Event, FAULT, PANIC, keep};
use crate::simulator::window::Window;
use crate::{Image, Platform, Setup};
use anyhow::{Context, Result};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// When to stop a program that does not stop itself, and what to keep.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Stop after this many frames, counted from power-on.
    pub frames: Option<u64>,
    /// Give up after this much real time.
    pub timeout: Option<Duration>,
    /// Save the last picture here.
    pub screenshot: Option<PathBuf>,
}

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The program ended with this code.
    Exited(i32),
    /// The program panicked. This is the backtrace, if it reported one.
    Panicked(Option<String>),
    /// The program reported a CPU fault and ended. This is the backtrace, if it reported one.
    Faulted(Option<String>),
    /// [`RunOptions::frames`] was reached, or the user closed the window.
    Finished,
    /// [`RunOptions::timeout`] was reached. This is a backtrace, if the machine has one.
    TimedOut(Option<String>),
    /// The caller raised its flag.
    Interrupted,
    /// The program broke a rule of the hardware, or brought the emulator down. This is the report.
    Stopped(String),
}

/// Boots `image`, and copies the text that it prints to `output` until it ends or `interrupt` is raised.
pub fn run(
    image: &Image,
    setup: &Setup,
    options: &RunOptions,
    output: &mut (dyn Write + Send),
    interrupt: &AtomicBool,
) -> Result<Outcome> {
    let mut run = |window| follow(Console::start(image, setup, window)?, options, output, interrupt);
    if setup.platform == Platform::Simulator && !setup.headless {
        let name = image.path().file_stem().unwrap_or_default().display();
        Window::open_for(format!("{name} - Reverie"), |window| run(Some(window)))
    } else {
        run(None)
    }
}

fn follow(
    mut console: Console,
    options: &RunOptions,
    output: &mut dyn Write,
    interrupt: &AtomicBool,
) -> Result<Outcome> {
    let start = Instant::now();
    let mut printed = Vec::new();
    let mut print = |text: &[u8]| {
        output.write_all(text).and_then(|()| output.flush()).context("cannot pass on the program's output")
    };
    let mut frames = 0;
    let outcome = loop {
        match console.advance()? {
            Event::Sent(text) => {
                print(&text)?;
                keep(&mut printed, &text);
            }
            Event::Message { key, value } if key == "exit" && value == FAULT => {
                break Outcome::Faulted(console.locate_fault(&String::from_utf8_lossy(&printed)));
            }
            Event::Message { key, value } if key == "exit" && value == PANIC => {
                break Outcome::Panicked(console.locate_fault(&String::from_utf8_lossy(&printed)));
            }
            Event::Message { key, value } if key == "exit" => break Outcome::Exited(value.parse().unwrap_or(1)),
            Event::Message { .. } | Event::Waiting => {}
            Event::Frame => frames += 1,
            Event::Closed => break Outcome::Finished,
            Event::Stopped(report) => break Outcome::Stopped(report),
        }
        if options.frames.is_some_and(|last| frames >= last) {
            break Outcome::Finished;
        } else if interrupt.load(Ordering::Relaxed) {
            break Outcome::Interrupted;
        } else if options.timeout.is_some_and(|limit| start.elapsed() >= limit) {
            break Outcome::TimedOut(console.backtrace());
        }
    };
    print(&console.last_text())?;
    let saved = options.screenshot.as_ref().map_or(Ok(()), |path| console.picture()?.save(path));
    let finished = console.finish();
    // Whatever went wrong in the program matters more than what it kept us from saving.
    if matches!(outcome, Outcome::Stopped(_)) {
        return Ok(outcome);
    }
    saved?;
    Ok(match (finished?, outcome) {
        (Some(complaint), Outcome::Exited(0)) => Outcome::Stopped(complaint),
        (_, outcome) => outcome,
    })
}
