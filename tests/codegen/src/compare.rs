//! Compares two reports, case by case.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

const SHOWN_LINES: usize = 60;
const SHOWN_PER_CASE: usize = 6;

/// Fails, listing the first differences in each case, unless `actual` equals the host's report.
pub fn compare(host: &str, actual: &str) -> Result<()> {
    let last_line = host.lines().last().unwrap_or("");
    ensure!(last_line.split(' ').nth(1) == Some("end"), "the host's own run did not finish: {last_line}");
    if host == actual {
        return Ok(());
    }

    let (expected, mut found) = (by_case(host), by_case(actual));
    let mut differences = Vec::new();
    let mut failed = 0;
    for (case, lines) in &expected {
        let found = found.remove(case).unwrap_or_default();
        failed += usize::from(found != *lines);
        let wrong = found.iter().enumerate().filter(|&(index, line)| lines.get(index) != Some(line));
        differences.extend(
            wrong
                .take(SHOWN_PER_CASE)
                .map(|(index, line)| format!("{line}    (host: {})", lines.get(index).unwrap_or(&"nothing"))),
        );
        if let Some(missing) = lines.get(found.len()) {
            differences.push(format!("{case} stopped early    (host: {missing})"));
        }
    }
    // Whatever belongs to no case is a panic message or the like, and explains most.
    differences.splice(..0, actual.lines().filter(|line| found.contains_key(case_of(line))).map(String::from));
    differences.truncate(SHOWN_LINES);
    bail!("{failed} of {} cases differ from the host:\n{}", expected.len(), differences.join("\n"))
}

fn case_of(line: &str) -> &str {
    line.split(' ').next().unwrap_or(line)
}

fn by_case(report: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut cases = BTreeMap::<_, Vec<_>>::new();
    for line in report.lines() {
        cases.entry(case_of(line)).or_default().push(line);
    }
    cases
}

#[cfg(test)]
mod tests {
    use super::compare;

    const HOST: &str = "a sum 01\na end 00\nb sum 02\nb end 00\n";

    fn complaint(host: &str, actual: &str) -> String {
        compare(host, actual).unwrap_err().to_string()
    }

    #[test]
    fn a_wrong_digest_is_shown_beside_the_right_one() {
        compare(HOST, HOST).unwrap();
        assert_eq!(
            complaint(HOST, &HOST.replace("02", "03")),
            "1 of 2 cases differ from the host:\nb sum 03    (host: b sum 02)"
        );
    }

    #[test]
    fn missing_and_stray_lines_fail() {
        assert!(complaint(HOST, "").contains("b stopped early"));
        assert!(complaint(HOST, &format!("{HOST}panicked at x.rs\n")).ends_with("panicked at x.rs"));
    }

    #[test]
    fn agreeing_with_a_broken_host_run_is_no_pass() {
        for host in ["", "a sum 01\n"] {
            assert!(complaint(host, host).contains("did not finish"));
        }
    }
}
