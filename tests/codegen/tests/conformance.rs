//! Generated code against the host, under qemu and on emulated consoles.

use std::fs;

use anyhow::{Context, Result};
use dc_conformance::{Level, Machine, Program, available, coretests, random, soaking};
use object::{Object, ObjectSymbol};

#[test]
fn crates_under_qemu() -> Result<()> {
    if soaking("crates_under_qemu") && available(Machine::Qemu, "crates_under_qemu") {
        Program::crates().check(Machine::Qemu, &Level::ALL)?;
    }
    Ok(())
}

#[test]
fn language_under_qemu() -> Result<()> {
    if !available(Machine::Qemu, "language_under_qemu") {
        return Ok(());
    }
    let program = Program::language();
    program.check(Machine::Qemu, &Level::ALL)?;

    // A better code generator must not shrink the long function until it tests nothing.
    let elf = fs::read(program.build(Machine::Qemu, Level::Size)?)?;
    let elf = object::File::parse(&*elf)?;
    let size = elf.symbol_by_name("longer_than_64_kib").context("the long function has no symbol")?.size();
    assert!(size > 64 << 10, "the long function is only {size} bytes");
    Ok(())
}

#[test]
fn random_programs_under_qemu() -> Result<()> {
    if available(Machine::Qemu, "random_programs_under_qemu") {
        random::check(Machine::Qemu, 0..300, 100)?;
    }
    Ok(())
}

#[test]
fn vector_instructions_in_the_simulator() -> Result<()> {
    Program::vectors().check(Machine::Sim, &Level::ALL)
}

#[test]
fn vector_instructions_in_flycast() -> Result<()> {
    if available(Machine::Flycast, "vector_instructions_in_flycast") {
        Program::vectors().check(Machine::Flycast, &Level::ALL)?;
    }
    Ok(())
}

/// A wrong alignment would fault on a console, so it must not pass under qemu.
#[test]
fn qemu_faults_on_a_misaligned_load() -> Result<()> {
    const SOURCE: &str = r#"#![no_std]
        pub fn run() -> u32 {
            let (words, mut word) = ([0u32; 2], 0u32);
            unsafe { core::arch::asm!("mov.l @{}, {}", in(reg) words.as_ptr().byte_add(2), inout(reg) word) };
            word
        }"#;
    if available(Machine::Qemu, "qemu_faults_on_a_misaligned_load") {
        let report = Program::with_guest("misaligned", SOURCE).run(Machine::Qemu, Level::Size, &[])?;
        assert!(report.contains("case CRASHED on a misaligned access"), "{report}");
    }
    Ok(())
}

/// Programs that cannot be compiled must be refused, with a message that says where to look.
mod refusals {
    use super::*;

    /// Builds `lines` as the crate `guest`, whose first line is `#![no_std]`.
    #[track_caller]
    fn refused(name: &str, lines: &[&str], expected: &[&str]) {
        let program = Program::with_guest(name, &format!("#![no_std]\n{}\n", lines.join("\n")));
        let error = program.build(Machine::Sim, Level::Speed).expect_err("the program was built");
        // Cargo's progress also names the crate, so only the error itself is searched.
        let error = format!("{error:#}");
        let message = &error[error.to_lowercase().find("\nerror").unwrap_or(error.len())..];
        assert!(!message.contains("panicked"), "{error}");
        for part in expected {
            assert!(message.contains(part), "no {part:?} in: {error}");
        }
    }

    #[test]
    fn foreign_assembly_names_its_crate() {
        let lines = [
            "pub fn run() -> u32 {",
            "    let status;",
            "    unsafe { core::arch::asm!(\"csrr {}, mstatus\", out(reg) status) };",
            "    status",
            "}",
        ];
        refused("foreign", &lines, &["csrr", "guest::run", "lib.rs:4"]);
    }

    #[test]
    fn foreign_global_assembly_is_refused() {
        let lines = [
            "core::arch::global_asm!(\".global seven\", \"seven: li a0, 7\", \"ret\");",
            "unsafe extern \"C\" { safe fn seven() -> u32; }",
            "pub fn run() -> u32 { seven() }",
        ];
        refused("foreign-global", &lines, &["li a0, 7"]);
    }

    #[test]
    fn a_label_operand_is_refused() {
        let lines =
            ["pub fn run() -> u32 {", "    unsafe { core::arch::asm!(\"bt {}\", label { return 1 }) };", "    0", "}"];
        refused("label", &lines, &["label", "guest::run", "lib.rs:3"]);
    }

    #[test]
    fn an_undefined_symbol_names_its_user() {
        let lines = [
            "unsafe extern \"C\" { safe fn defined_nowhere() -> u32; }",
            "pub fn run() -> u32 {",
            "    defined_nowhere() + 1",
            "}",
        ];
        refused("undefined", &lines, &["defined_nowhere", "guest::run", "lib.rs:4"]);
    }

    #[test]
    fn a_program_too_big_for_ram_names_its_largest_part() {
        let lines = [
            "static mut WHOLE_WORLD: [u8; 17 << 20] = [0; 17 << 20];",
            "pub fn run() -> u32 {",
            "    core::hint::black_box(&raw mut WHOLE_WORLD) as u32",
            "}",
        ];
        refused("too-big", &lines, &["RAM", "WHOLE_WORLD", "guest::run", "lib.rs:4"]);
    }
}

/// The tests that take too long for CI.
mod soak {
    use super::*;

    #[test]
    fn ten_thousand_random_programs() -> Result<()> {
        let name = "ten_thousand_random_programs";
        if soaking(name) && available(Machine::Qemu, name) {
            random::check(Machine::Qemu, 1000..11_000, 250)?;
        }
        Ok(())
    }

    #[test]
    fn the_standard_librarys_tests() -> Result<()> {
        let name = "the_standard_librarys_tests";
        if soaking(name) && available(Machine::Qemu, name) {
            coretests::check(Level::None).and(coretests::check(Level::Speed))?;
        }
        Ok(())
    }

    fn everything_on(machine: Machine) -> Result<()> {
        let name = format!("everything on {machine}");
        if soaking(&name) && available(machine, &name) {
            Program::language().check(machine, &Level::ALL)?;
            Program::crates().check(machine, &Level::ALL)?;
            random::check(machine, 300..600, 100)?;
        }
        Ok(())
    }

    #[test]
    fn everything_in_the_simulator() -> Result<()> {
        everything_on(Machine::Sim)
    }

    #[test]
    fn everything_in_flycast() -> Result<()> {
        everything_on(Machine::Flycast)
    }
}
