//! Prints a suite's results as `cargo test` does.

use super::{Case, Observer, Suite, SuiteResults, Verdict};
use anyhow::Result;
use std::io::Write;
use std::time::Instant;

const GREEN: &str = "\x1b[32m";
const RED: &str = "\x1b[31m";
const YELLOW: &str = "\x1b[33m";
const PLAIN: &str = "\x1b[0m";

/// Runs one suite and prints as it goes. Its output has colour codes, for the caller to strip where they are unwanted.
pub struct Report<'a> {
    output: &'a mut dyn Write,
    /// Whether the tests' own text is printed as it comes, and not just for those that fail.
    is_live: bool,
    shows_cycles: bool,
    shows_successes: bool,
    /// Ignored cases that are still to be printed, last first.
    skipped: Vec<Case>,
    results: &'a mut SuiteResults,
}

impl<'a> Report<'a> {
    /// With `is_live`, the tests' own text is not captured. With `shows_cycles`, benchmarks print their figures.
    pub fn new(output: &'a mut dyn Write, results: &'a mut SuiteResults, is_live: bool, shows_cycles: bool) -> Self {
        Self { output, is_live, shows_cycles, shows_successes: false, skipped: Vec::new(), results }
    }

    /// With `is_wanted`, what passing tests have printed is shown at the end.
    pub fn showing_successes(self, is_wanted: bool) -> Self {
        Self { shows_successes: is_wanted, ..self }
    }

    /// Runs those of `cases` that are not ignored. What had been learnt before an error is printed and kept too.
    pub fn run(mut self, suite: &Suite, cases: &[Case], filtered_out: usize) -> Result<()> {
        let start = Instant::now();
        writeln!(self.output, "\nrunning {} test{}", cases.len(), if cases.len() == 1 { "" } else { "s" })?;
        let (skipped, chosen): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| case.ignored.is_some());
        self.skipped = skipped.iter().rev().copied().cloned().collect();
        if let Err(error) = suite.run(&chosen, &mut self) {
            writeln!(self.output)?;
            self.print_outputs()?;
            return Err(error);
        }
        self.print_skipped_before(usize::MAX)?;
        self.print_outputs()?;

        let [passed, failed, ignored] = self.results.counts();
        let measured = self.results.cases.iter().filter(|(_, verdict)| self.measurement(verdict).is_some()).count();
        Ok(writeln!(
            self.output,
            "\ntest result: {}{PLAIN}. {} passed; {failed} failed; {ignored} ignored; {measured} measured; \
             {filtered_out} filtered out; finished in {:.2}s\n",
            word_for(failed == 0),
            passed - measured,
            start.elapsed().as_secs_f64()
        )?)
    }

    fn measurement(&self, verdict: &Verdict) -> Option<u64> {
        verdict.cycles.filter(|_| self.shows_cycles && verdict.passed && verdict.skipped.is_none())
    }

    fn print_skipped_before(&mut self, index: usize) -> Result<()> {
        while let Some(case) = self.skipped.pop_if(|case| case.index < index) {
            writeln!(self.output, "test {} ... {}", case.name, ignored(case.ignored.as_deref().unwrap_or_default()))?;
            let verdict = Verdict { passed: true, skipped: case.ignored.clone(), ..Verdict::default() };
            self.results.cases.push((case, verdict));
        }
        Ok(())
    }

    fn print_outputs(&mut self) -> Result<()> {
        for (heading, passed) in [("successes", true), ("failures", false)] {
            let is_listed = |verdict: &Verdict| verdict.passed == passed && verdict.skipped.is_none();
            let cases: Vec<_> = self.results.cases.iter().filter(|(_, verdict)| is_listed(verdict)).collect();
            let is_shown = if passed { self.shows_successes } else { !cases.is_empty() };
            if !is_shown {
                continue;
            }
            writeln!(self.output, "\n{heading}:\n")?;
            for (case, verdict) in cases.iter().filter(|(_, verdict)| !passed || !verdict.output.is_empty()) {
                writeln!(self.output, "---- {} stdout ----\n{}", case.name, verdict.output)?;
            }
            writeln!(self.output, "\n{heading}:")?;
            for (case, _) in &cases {
                writeln!(self.output, "    {}", case.name)?;
            }
        }
        Ok(())
    }
}

impl Observer for Report<'_> {
    fn started(&mut self, case: &Case) -> Result<()> {
        self.print_skipped_before(case.index)?;
        let mode = if case.should_panic.is_some() { " - should panic" } else { "" };
        write!(self.output, "test {}{mode} ... ", case.name)?;
        Ok(self.output.flush()?)
    }

    fn printed(&mut self, text: &[u8]) -> Result<()> {
        if self.is_live {
            self.output.write_all(text)?;
            self.output.flush()?;
        }
        Ok(())
    }

    fn finished(&mut self, case: &Case, verdict: Verdict) -> Result<()> {
        match (&verdict.skipped, self.measurement(&verdict)) {
            (Some(reason), _) => writeln!(self.output, "{}", ignored(reason))?,
            (None, Some(cycles)) => {
                writeln!(self.output, "bench: {:>11} cycles/iter (+/- {})", grouped(cycles), grouped(verdict.spread))?;
            }
            (None, None) => writeln!(self.output, "{}{PLAIN}", word_for(verdict.passed))?,
        }
        self.results.cases.push((case.clone(), verdict));
        Ok(())
    }
}

fn ignored(reason: &str) -> String {
    format!("{YELLOW}ignored{}{reason}{PLAIN}", if reason.is_empty() { "" } else { ", " })
}

fn word_for(passed: bool) -> String {
    if passed { format!("{GREEN}ok") } else { format!("{RED}FAILED") }
}

fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
