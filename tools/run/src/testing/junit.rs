//! Results as JUnit XML, which CI services read.

use super::{Case, Verdict};
use std::fmt::{self, Display};

/// How one test program went.
#[derive(Debug, Default)]
pub struct SuiteResults {
    /// What it is called in reports.
    pub name: String,
    /// Its name as a target of cargo's.
    pub target: String,
    /// Every case that was chosen and was reached, the ignored ones too.
    pub cases: Vec<(Case, Verdict)>,
    /// Why it could not be run to its end.
    pub error: Option<String>,
}

impl SuiteResults {
    /// How many cases passed, failed and were skipped.
    pub fn counts(&self) -> [usize; 3] {
        let count =
            |is_counted: fn(&Verdict) -> bool| self.cases.iter().filter(|(_, verdict)| is_counted(verdict)).count();
        let (failed, skipped) = (count(|verdict| !verdict.passed), count(|verdict| verdict.skipped.is_some()));
        [self.cases.len() - failed - skipped, failed, skipped]
    }
}

/// The whole file, for tests that ran on `place`.
pub fn junit(suites: &[SuiteResults], place: &str) -> String {
    let suites: String =
        suites.iter().map(|suite| fmt::from_fn(|f| write_suite(f, suite, place)).to_string()).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suites}</testsuites>\n")
}

fn write_suite(f: &mut fmt::Formatter, suite: &SuiteResults, place: &str) -> fmt::Result {
    let (name, errors, [_, failed, skipped]) =
        (attribute(&suite.name), usize::from(suite.error.is_some()), suite.counts());
    let seconds: f64 = suite.cases.iter().fold(0.0, |sum, (_, verdict)| sum + verdict.duration.as_secs_f64());
    writeln!(
        f,
        r#"  <testsuite name="{name}" tests="{}" failures="{failed}" errors="{errors}" skipped="{skipped}" time="{seconds:.3}">"#,
        suite.cases.len() + errors
    )?;
    writeln!(f, r#"    <properties><property name="on" value="{}"/></properties>"#, attribute(place))?;
    for (case, verdict) in &suite.cases {
        let seconds = verdict.duration.as_secs_f64();
        write!(f, r#"    <testcase classname="{name}" name="{}" time="{seconds:.3}">"#, attribute(&case.name))?;
        if let Some(cycles) = verdict.cycles {
            write!(f, r#"<properties><property name="cycles" value="{cycles}"/></properties>"#)?;
        }
        if let Some(reason) = &verdict.skipped {
            write!(f, r#"<skipped message="{}"/>"#, attribute(reason))?;
        } else if !verdict.passed {
            write_problem(f, "failure", &verdict.output)?;
        } else if !verdict.output.is_empty() {
            write!(f, "<system-out>{}</system-out>", escaped(&verdict.output))?;
        }
        writeln!(f, "</testcase>")?;
    }
    if let Some(error) = &suite.error {
        write!(f, r#"    <testcase classname="{name}" name="(the rest of the program)" time="0">"#)?;
        write_problem(f, "error", error)?;
        writeln!(f, "</testcase>")?;
    }
    writeln!(f, "  </testsuite>")
}

fn write_problem(f: &mut fmt::Formatter, element: &str, text: &str) -> fmt::Result {
    let is_reason = |line: &&str| line.starts_with("note: ") || line.contains("panicked at ");
    let summary = text.lines().find(is_reason).or(text.lines().next()).unwrap_or_default();
    write!(f, r#"<{element} message="{}">{}</{element}>"#, attribute(summary), escaped(text))
}

fn attribute(text: &str) -> String {
    escaped(text).to_string().replace('\n', "&#10;").replace('\t', "&#9;")
}

/// XML has no way at all of writing most control characters.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\r' => write!(f, "&#{};", u32::from(character)),
            '\n' | '\t' => character.fmt(f),
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => character.escape_unicode().fmt(f),
            _ => character.fmt(f),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_a_test_prints_stays_text() {
        let case = Case { name: "a<b".into(), ..Case::default() };
        let verdict = Verdict { output: "note: \"</failure>]]>&\x1b\0\r\n".into(), ..Verdict::default() };
        let suite = SuiteResults { cases: vec![(case, verdict)], error: Some("no link".into()), ..Default::default() };
        let file = junit(&[suite], "serial:\"");
        for part in [
            r#"tests="2" failures="1" errors="1" skipped="0""#,
            r#"value="serial:&#34;""#,
            r#"name="a&#60;b""#,
            ">note: &#34;&#60;/failure&#62;]]&#62;&#38;\\u{1b}\\u{0}&#13;\n</failure>",
            r#"<error message="no link">"#,
        ] {
            assert!(file.contains(part), "{part} is not in {file}");
        }
    }
}
