//! Finds the backtraces in what a program printed, and looks up their addresses.

use anyhow::{Result, bail};
use dc_sim::{Backtrace, Symbols};

const HEADING: &str = "backtrace of build ";
const LINE_ENDS: [char; 2] = ['\r', '\n'];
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

/// Drops a terminal's colours and Markdown's backslashes, and makes every space an ordinary one.
fn plain(log: &str) -> String {
    let mut pieces = log.split("\x1B[");
    let first = pieces.next();
    let uncoloured =
        pieces.map(|piece| piece.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, rest)| rest));
    let characters = first.into_iter().chain(uncoloured).flat_map(str::chars).filter(|&c| c != '\\');
    characters.map(|c| if c == '\u{A0}' { ' ' } else { c }).collect()
}

impl Entry {
    fn parse(word: &str) -> Option<Self> {
        let digits = word.strip_prefix(['!', '*']).unwrap_or(word).to_ascii_lowercase();
        let address = hex(digits.trim_start_matches("0x"))?;
        Some(Self { address, was_interrupted: word.starts_with('!'), is_repeated: word.starts_with('*') })
    }
}

impl CrashTrace {
    /// Those in a log, in their order. On its way here it may have been timed, coloured, wrapped or escaped.
    pub fn find_all(log: &str) -> Vec<Self> {
        let log = plain(log);
        let parse = |(start, _): (usize, &str)| {
            let margin = log[..start].rsplit(LINE_ENDS).next().map_or(0, |text| text.split_whitespace().count());
            Self::parse(&log[start + HEADING.len()..], margin)
        };
        log.match_indices(HEADING).filter_map(parse).collect()
    }

    /// `margin` counts the words before the heading, such as a time, which the next lines have too.
    fn parse(text: &str, margin: usize) -> Option<Self> {
        let (build, rest) = text.split_once(char::is_whitespace)?;
        let mut trace = Self { build: Some(hex(build)?), ..Self::default() };
        for line in rest.split(LINE_ENDS).filter(|line| !line.trim().is_empty()) {
            let skipped = line.split_whitespace().take(margin).take_while(|word| !word.contains("0x")).count();
            let words = line.split_whitespace().skip(skipped);
            let before = trace.entries.len();
            for word in words {
                let Some(entry) = Entry::parse(word) else {
                    trace.is_cut_short = word == MORE;
                    return (!trace.entries.is_empty()).then_some(trace);
                };
                trace.entries.push(entry);
            }
            if trace.entries.len() == before {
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
    fn a_log_keeps_its_addresses_however_it_was_pasted() {
        let whole = CrashTrace::find_all(REPORT);
        let changes = [("  0x", "\n0x"), ("*", "\\*"), (" ", "\u{A0}"), ("\n", " "), ("0x", ""), ("\n", "\nDec 25 > ")];
        for (old, new) in changes.into_iter().chain([("\n", "\x1B[0m\n\x1B[1;31m")]) {
            assert_eq!(CrashTrace::find_all(&REPORT.replace(old, new)), whole, "{old:?} as {new:?}");
        }
        assert!(CrashTrace::find_all(&REPORT.replace("later", " ..."))[0].is_cut_short);
    }

    #[test]
    fn a_log_that_is_cut_anywhere_gives_no_false_address() {
        let whole = CrashTrace::find_all(REPORT).remove(0).entries;
        for length in 0..REPORT.len() {
            assert!(CrashTrace::find_all(&REPORT[..length]).iter().all(|trace| whole.starts_with(&trace.entries)));
        }
    }
}
