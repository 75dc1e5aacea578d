//! The programs of tests/hardware, which start or end in ways that a console test cannot.

use crate::project::{Printed, assert_has, cargo_dc, expect, places, repository};

#[track_caller]
fn run(code: i32, program: &str, options: &[&str]) -> Printed {
    expect(code, cargo_dc("run -p hardware-tests --bin").arg(program).args(options).current_dir(repository()))
}

#[test]
fn start_up_copes_with_every_loader() {
    for place in places() {
        let output = run(0, "entry-states", &["--on", place]).output;
        assert_eq!(output.lines().filter(|line| line.ends_with(": ok")).count(), 8, "{output}");
    }
}

#[test]
fn a_loader_gets_the_text_and_its_state_back() {
    assert_has(&run(0, "loader", &["--on", "sim", "--allow", "low-memory"]).output, "the loader got its text");
}

#[test]
fn a_fault_is_reported_without_a_stack() {
    let output = run(102, "fault", &["--on", "sim"]).output;
    for part in ["CPU fault: trapa at", "r4  0x0123abcd", "r15 0x00000001"] {
        assert_has(&output, part);
    }
}

#[test]
fn a_panic_in_a_handlers_panic_still_ends_the_program() {
    let output = run(101, "panic", &["--on", "sim"]).output;
    assert_has(&output, "9 lives left");
    assert_eq!(output.matches("panicked at").count(), 2, "{output}");
}

#[test]
fn a_stack_overflow_is_reported_however_it_comes_about() {
    for place in places() {
        let overflow = |code, language| run(code, "overflow", &["--on", place, "--machine", language]);
        assert_eq!(overflow(0, "language=english").output, "");
        assert_has(&overflow(102, "language=french").output, "CPU fault: stack overflow at");
        for language in ["language=german", "language=italian"] {
            assert_has(&overflow(102, language).output, "The stack overflowed: raise stack-size");
        }
        assert_has(&overflow(102, "language=spanish").output, "handler's stack overflowed");
    }
}
