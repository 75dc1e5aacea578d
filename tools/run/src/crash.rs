//! Finds the backtraces in what a program printed, and looks up their addresses.

use anyhow::{Result, bail};
use dc_sim::{Backtrace, Symbols};

const HEADING: &str = "backtrace of build ";
const ENTRIES_PER_LINE: usize = 5;
/// Ends a backtrace that was too long for the report.
const MORE: &str = "...";

/// The backtrace of a crash report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CrashTrace {
    build: Option<u32>,
    entries: Vec<Entry>,
    is_cut_short: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    address: u32,
    was_interrupted: bool,
    is_repeated: bool,
}

fn hex(word: &str) -> Option<u32> {
    let is_plain = word.len() == 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    u32::from_str_radix(word, 16).ok().filter(|_| is_plain)
}

impl Entry {
    fn parse(word: &str) -> Option<Self> {
        let digits = word.strip_prefix(['!', '*']).unwrap_or(word).to_ascii_lowercase();
        let address = hex(digits.trim_start_matches("0x"))?;
        Some(Self { address, was_interrupted: word.starts_with('!'), is_repeated: word.starts_with('*') })
    }
}

impl CrashTrace {
    /// Those in a log, in their order. A terminal program may have put the time before each line.
    pub fn find_all(log: &str) -> Vec<Self> {
        log.split(HEADING).skip(1).filter_map(Self::parse).collect()
    }

    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.split(['\r', '\n']).filter(|line| !line.is_empty());
        let mut trace = Self { build: Some(hex(lines.next()?.trim())?), ..Self::default() };
        for line in lines {
            let before = trace.entries.len();
            trace.entries.extend(line.split_whitespace().filter(|word| word.contains("0x")).map_while(Entry::parse));
            if trace.entries.len() - before < ENTRIES_PER_LINE {
                trace.is_cut_short = trace.entries.len() == before && line.trim_end().ends_with(MORE);
                break;
            }
        }
        (!trace.entries.is_empty()).then_some(trace)
    }

    /// From addresses that someone has copied from the screen, with or without their `0x`.
    pub fn from_addresses(text: &str) -> Result<Self> {
        let mut trace = Self::default();
        for word in text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()) {
            match Entry::parse(word) {
                Some(entry) => trace.entries.push(entry),
                None if word == MORE => trace.is_cut_short = true,
                None => bail!("`{word}` is not an address of eight hexadecimal digits, such as 8c010a3e"),
            }
        }
        if trace.entries.is_empty() {
            bail!("there are no addresses");
        }
        Ok(trace)
    }

    /// The build that crashed, where the report was whole.
    pub fn build(&self) -> Option<u32> {
        self.build
    }

    /// Each address's function, file and line. Another build's symbols would mislead, and are refused.
    pub fn describe(&self, symbols: &Symbols) -> Result<String> {
        if let Some(build) = self.build.filter(|&build| Some(build) != symbols.build()) {
            let other = symbols.build().map_or("another program".into(), |other| format!("build {other:08x}"));
            bail!("the crash is from build {build:08x}, but this ELF is {other}");
        }
        let stack = self.entries.iter().map(|entry| (entry.address, entry.was_interrupted));
        let mut backtrace = Backtrace::of(stack, symbols);
        backtrace.frames.iter_mut().zip(&self.entries).for_each(|(frame, entry)| frame.is_repeated = entry.is_repeated);
        let rest = if self.is_cut_short { "\n      and more, for which the report had no room" } else { "" };
        Ok(format!("backtrace:\n{backtrace}{rest}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = "r15 0x8cfffff0\nbacktrace of build 0123abcd\n \
        0x8c010000 *0x8c010002 !0x8c010004  0x8c010006  0x8c010008\n 0x8c01000a\nlater 0x8c019999\n";

    #[test]
    fn a_log_and_a_photograph_give_the_same_addresses() {
        let typed = CrashTrace::from_addresses("8C010000, *8c010002 !0x8c010004 0X8C010006\n8c010008 8c01000a");
        let expected = CrashTrace { build: Some(0x0123_ABCD), ..typed.unwrap() };
        assert_eq!(expected.entries.len(), 6);
        for line_end in ["\n", "\r\n", "\r", "\n[20240101 12:00:01] "] {
            assert_eq!(
                CrashTrace::find_all(&REPORT.repeat(2).replace('\n', line_end)),
                [0, 1].map(|_| expected.clone())
            );
        }
        assert!(CrashTrace::from_addresses("8c01000").unwrap_err().to_string().contains("`8c01000`"));
    }

    #[test]
    fn a_log_that_is_cut_anywhere_gives_no_false_address() {
        let whole = CrashTrace::find_all(REPORT).remove(0).entries;
        for length in 0..REPORT.len() {
            assert!(CrashTrace::find_all(&REPORT[..length]).iter().all(|trace| whole.starts_with(&trace.entries)));
        }
    }
}
