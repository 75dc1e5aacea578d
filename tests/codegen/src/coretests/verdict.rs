//! Reads the log that `run_tests` in `coretests/std.rs` prints.

use anyhow::{Result, ensure};

#[derive(Default)]
struct Record<'a> {
    name: &'a str,
    /// What the panic message must contain, if the test should panic.
    panic: Option<String>,
    output: String,
    result: &'a str,
}

impl Record<'_> {
    fn passed(&self) -> bool {
        match &self.panic {
            Some(message) => self.result == "PANICKED" && self.output.contains(message),
            None => self.result == "returned",
        }
    }
}

fn records(log: &str) -> Vec<Record<'_>> {
    let mut records = Vec::new();
    for line in log.lines() {
        if let Some(name) = line.strip_prefix("#test ") {
            records.push(Record { name, ..Record::default() });
        } else if let Some(record) = records.last_mut() {
            if let Some(arguments) = line.strip_prefix("#attribute should_panic") {
                let quoted = arguments.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
                let message = quoted.map_or("", |(message, _)| message);
                record.panic = Some(message.replace("\\\"", "\"").replace("\\n", "\n").replace("\\\\", "\\"));
            } else if let Some(result) = line.strip_prefix("#result ") {
                record.result = result;
            } else if !line.starts_with("#attribute ") {
                record.output += &format!("{line}\n");
            }
        }
    }
    records
}

/// Gives the counts, if the tests that failed are exactly `explained`.
pub fn judge(log: &str, explained: &[&str]) -> Result<String> {
    let last_line = log.lines().last().unwrap_or("");
    ensure!(last_line.contains("run_tests end"), "the run did not finish: {last_line}");
    let (ignored, run): (Vec<_>, Vec<_>) = records(log).into_iter().partition(|record| record.result == "ignored");
    ensure!(!run.is_empty(), "no test ran");
    let (passed, failed): (Vec<_>, Vec<_>) = run.into_iter().partition(Record::passed);

    let unexplained = failed.iter().filter(|record| !explained.contains(&record.name)).map(|record| {
        let output: String = record.output.chars().take(400).collect();
        format!("{} {}: {}", record.name, record.result, output.trim().replace('\n', " / "))
    });
    let stale = explained.iter().filter(|&&name| !failed.iter().any(|record| record.name == name));
    let problems: Vec<String> =
        unexplained.chain(stale.map(|name| format!("{name} is in explained.toml, but does not fail"))).collect();
    let summary = format!(
        "{} passed ({} by panicking), {} failed, {} ignored by their authors",
        passed.len(),
        passed.iter().filter(|record| record.panic.is_some()).count(),
        failed.len(),
        ignored.len()
    );
    ensure!(problems.is_empty(), "{summary}\n{}", problems.join("\n"));
    Ok(summary)
}

#[cfg(test)]
mod tests {
    use super::judge;

    fn verdict(test: &str, explained: &[&str]) -> Result<String, String> {
        judge(&format!("#test t\n{test}\nrunner::run_tests end 0\n"), explained).map_err(|error| error.to_string())
    }

    #[test]
    fn failures_and_explanations_must_match() {
        assert!(verdict("#result returned", &[]).unwrap().starts_with("1 passed"));
        assert!(verdict("#result PANICKED", &["t"]).unwrap().contains("1 failed"));
        assert!(verdict("oh no\n#result PANICKED", &[]).unwrap_err().contains("t PANICKED: oh no"));
        assert!(verdict("#result returned", &["t"]).unwrap_err().contains("does not fail"));
    }

    #[test]
    fn should_panic_needs_a_panic_with_its_message() {
        let outcome = |ending| verdict(&format!("#attribute should_panic(expected = \"by zero\")\n{ending}"), &[]);
        assert!(outcome("divide by zero\n#result PANICKED").is_ok());
        for wrong in ["overflow\n#result PANICKED", "by zero\n#result CRASHED", "#result returned"] {
            assert!(outcome(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn an_unfinished_or_empty_run_fails() {
        assert!(judge("#test t\n#result returned\n", &[]).is_err());
        assert!(judge("runner::run_tests end 0\n", &[]).is_err());
    }
}
