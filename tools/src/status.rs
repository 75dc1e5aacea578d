//! Progress, warnings and errors, on standard error and in cargo's style.

use clap::builder::styling::AnsiColor;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// Drops progress and notes from now on.
pub fn be_quiet() {
    IS_QUIET.store(true, Ordering::Relaxed);
}

pub fn progress(verb: &str, rest: &str) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        print(AnsiColor::Green, &format!("{verb:>12}"), rest);
    }
}

pub fn note(text: &str) {
    if !IS_QUIET.load(Ordering::Relaxed) {
        print(AnsiColor::Cyan, "note:", text);
    }
}

pub fn warning(text: &str) {
    print(AnsiColor::Yellow, "warning:", text);
}

pub fn error(text: &str) {
    print(AnsiColor::Red, "error:", text);
}

fn print(colour: AnsiColor, label: &str, rest: &str) {
    let style = colour.on_default().bold();
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#} {rest}");
}
