//! Puts `scripts/bench check` among the tests, where it shares their build.

use std::process::Command;

#[test]
fn no_benchmark_has_become_slower() {
    let output = Command::new(env!("CARGO_BIN_EXE_dc-compare")).arg("check").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
