//! Programs from other toolchains: C built by GCC, and lxdream's CPU tests. Each test is skipped
//! where what it needs is absent.

use std::path::{Path, PathBuf};
use std::process::Command;

use dc_sim::{Machine, Options, Rule, Stop};
use tempfile::TempDir;

use crate::{allowing, exit_code, finish};

const GCC: &str = "sh4-linux-gnu-gcc";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/gcc").join(name)
}

/// False, after saying so, if the tool is not installed.
fn run(command: &mut Command) -> bool {
    let Ok(output) = command.output() else {
        eprintln!("skipped: {} is not installed", command.get_program().display());
        return false;
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    true
}

fn link(folder: &TempDir, sources: &[PathBuf], flags: &str) -> Option<PathBuf> {
    let elf = folder.path().join("program.elf");
    let common = "-g -ffreestanding -nostdlib -static -fno-pic -fno-asynchronous-unwind-tables -fno-stack-protector -Wl,-Ttext=0x8c010000,-N,--build-id=none";
    let mut command = Command::new(GCC);
    command
        .args(common.split(' '))
        .args(flags.split(' '))
        .arg(fixture("start.s"))
        .args(sources)
        .arg("-lgcc")
        .arg("-o")
        .arg(&elf);
    run(&mut command).then_some(elf)
}

#[test]
fn c_built_by_gcc_computes_what_rust_does_on_the_host() {
    let mut state = 1_u64;
    let mut values: Vec<i32> = (0..300)
        .map(|_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 32) as i32
        })
        .collect();
    values.sort_unstable();
    let (mut sum, mut single, mut double) = (0_u32, 0_f32, 0_f64);
    for (index, &value) in (1..).zip(&values) {
        let parts = [
            (value / index) as u32,
            value as u32 % index as u32,
            (state / value.unsigned_abs() as u64) as u32,
            (value >> (index & 31)) as u32,
        ];
        sum = parts.into_iter().fold(sum, |sum, part| sum.rotate_left(5) ^ part);
        single = single * 0.5 + value as f32 / index as f32;
        double = double * 0.75 + f64::from(value) / f64::from(index);
    }
    let expected = sum ^ single.to_bits() ^ double.to_bits() as u32;
    for level in ["-O0", "-O2", "-Os"] {
        let folder = tempfile::tempdir().unwrap();
        let Some(elf) = link(&folder, &[fixture("mixed.c")], &format!("{level} -ffp-contract=off")) else { return };
        assert_eq!(exit_code(&mut Machine::boot(elf, Options::default()).unwrap()), expected, "{level}");
    }
}

#[test]
fn a_report_and_a_profile_name_the_source_lines() {
    let folder = tempfile::tempdir().unwrap();
    let Some(elf) = link(&folder, &[fixture("fault.c")], "-O1") else { return };
    let mut options = Options::default();
    options.profile = true;
    let mut machine = Machine::boot(elf, options).unwrap();
    let Stop::Broken { backtrace, .. } = finish(&mut machine) else { panic!() };
    let line_of = |marker: &str| {
        include_str!("../gcc/fault.c").lines().position(|line| line.contains(marker)).unwrap() as u32 + 1
    };
    let places: Vec<_> = backtrace
        .frames
        .iter()
        .flat_map(|frame| &frame.locations)
        .map(|at| (at.function.as_deref().unwrap_or("?"), at.line.unwrap_or(0)))
        .collect();
    let expected = [
        ("peek", line_of("return *")),
        ("inner", line_of("return peek")),
        ("outer", line_of("return inner")),
        ("main", line_of("return outer")),
    ];
    assert_eq!(places[..4], expected, "{backtrace}");

    let profile = machine.profile().unwrap();
    let (name, cost) = &profile.functions[0];
    assert_eq!((name.as_str(), cost.operand_misses / 100), ("sweep", 81));
    assert_eq!(profile.lines[0].0.line, Some(line_of("table[i]")));
    let charged: u64 = profile.functions.iter().map(|(_, cost)| cost.cycles).sum();
    assert!(machine.busy_cycles() - charged < 100);
    let graph = profile.flame_graph();
    assert!(graph.contains("<title>main: ") && graph.contains("<title>sweep: "), "{graph}");
    assert!(profile.report().contains("fault.c:"));
}

#[test]
fn lxdreams_cpu_tests_pass() {
    let Some(tests) = std::env::var_os("DC_LXDREAM_TESTS").map(PathBuf::from) else {
        return eprintln!("skipped: DC_LXDREAM_TESTS does not name lxdream's test folder");
    };
    let folder = tempfile::tempdir().unwrap();
    let mut sources = vec![fixture("suite.c")];
    let mut groups = Vec::new();
    let files = tests.join("sh4").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|e| e == "s")).chain([tests.join("interrupt.s")]) {
        let text = std::fs::read_to_string(&path).unwrap();
        // testutlb.s has no entry point of this form: it serves tests that need a C library.
        let Some(entry) = text
            .lines()
            .find_map(|line| line.trim().strip_prefix(".global")?.trim().strip_prefix("_test_"))
            .or(path.ends_with("interrupt.s").then_some(""))
        else {
            continue;
        };
        groups.extend((!entry.is_empty()).then(|| entry.to_owned()));
        let object = folder.path().join(path.file_name().unwrap()).with_extension("o");
        if !run(Command::new("sh4-linux-gnu-as").current_dir(&tests).arg(&path).arg("-o").arg(&object)) {
            return;
        }
        sources.push(object);
    }
    groups.sort();
    let mut failures = Vec::new();
    let mut total = 0;
    for group in &groups {
        let elf = link(&folder, &sources, &format!("-O0 -DGROUP=_test_{group}")).unwrap();
        // The suite faults on purpose, and clears FPSCR.
        let mut machine = Machine::boot(elf, allowing(&[Rule::DelaySlot, Rule::Misaligned, Rule::FpuMode])).unwrap();
        total += exit_code(&mut machine);
        let console = String::from_utf8(machine.take_console()).unwrap();
        failures.extend(console.lines().map(str::to_owned));
    }
    assert_eq!((groups.len(), total), (31, 243));
    // These expect an x86's NaNs and denormals from `fsrra`; docs/simulator.md has the details.
    assert_eq!(failures, ["FSRRA 06", "FSRRA 07", "FSRRA 08", "FSRRA 09"]);
}
