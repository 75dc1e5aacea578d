//! Comparisons with GNU binutils for SH, which are skipped where it is not installed.

use std::fs;
use std::path::Path;
use std::process::Command;

use dc_sh4::{assemble_at, decode, disassemble};

fn run(folder: &Path, tool: &str, arguments: &str) -> Option<String> {
    let mut command = Command::new(format!("sh-elf-{tool}"));
    let Ok(output) = command.args(arguments.split(' ')).current_dir(folder).output() else {
        eprintln!("skipped: sh-elf-{tool} is not installed");
        return None;
    };
    assert!(output.status.success(), "{:.2000}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

fn assert_assembles_like_gnu(text: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.s"), format!("{text}\n")).unwrap();
    if run(folder.path(), "as", "--little --isa=sh4 a.s -o a.o").is_none() {
        return;
    }
    run(folder.path(), "ld", "-EL -Ttext=0x8c010000 -e 0 a.o -o a.elf");
    run(folder.path(), "objcopy", "-O binary -j .text a.elf a.bin");
    let theirs = fs::read(folder.path().join("a.bin")).unwrap();
    let ours = assemble_at(text, 0x8C01_0000).unwrap();
    let difference = ours.iter().zip(&theirs).position(|(a, b)| a != b);
    assert_eq!(difference, None, "the offset of the first byte that differs");
    // GNU as pads the end of a section to its alignment.
    assert!((ours.len()..ours.len() + 32).contains(&theirs.len()));
}

#[test]
fn every_opcode_disassembles_like_objdump() {
    let folder = tempfile::tempdir().unwrap();
    let bytes: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path().join("all"), bytes).unwrap();
    let arguments = "-Dz -b binary -m sh4 -EL --adjust-vma=0x10000 all";
    let Some(listing) = run(folder.path(), "objdump", arguments) else {
        return;
    };
    let lines: Vec<_> = listing.lines().filter_map(|line| line.splitn(3, '\t').nth(2)).collect();
    assert_eq!(lines.len(), 1 << 16);
    let mut differences = Vec::new();
    for (opcode, line) in (0..=u16::MAX).zip(lines) {
        let words: Vec<_> = line.split('!').next().unwrap().split_whitespace().collect();
        let theirs = words.join(" ").replace("bt.s", "bt/s").replace("bf.s", "bf/s");
        let ours = disassemble(opcode, 0x10000 + 2 * u32::from(opcode));
        let is_sh4a_only = theirs.ends_with(",sgr") && decode(opcode).is_none();
        if ours != theirs && !is_sh4a_only {
            differences.push(format!("{opcode:04x}: {ours} / {theirs}"));
        }
    }
    assert_eq!(differences, [""; 0]);
}

#[test]
fn every_instruction_assembles_like_gnu_as() {
    let lines: Vec<_> = (0..=u16::MAX).filter_map(decode).map(|inst| format!("{inst}; nop")).collect();
    let text = lines.join("\n");
    assert_assembles_like_gnu(&text);
}

#[test]
fn directives_and_labels_assemble_like_gnu_as() {
    assert_assembles_like_gnu(include_str!("sampler.s"));
}

#[test]
fn random_expressions_evaluate_like_gnu_as() {
    fn expression(random: &mut fastrand::Rng, depth: u32) -> String {
        const OPERATORS: [&str; 14] = ["+", "-", "*", "&", "|", "^", "==", "<>", "<", ">", "<=", ">=", "&&", "||"];
        if depth == 0 {
            return format!("{:#x}", random.u16(..));
        }
        let (left, right) = (expression(random, depth - 1), expression(random, depth - 1));
        match random.u8(..6) {
            0 => format!("{}({left})", random.choice(['-', '~']).unwrap()),
            1 => format!("{left} {} {}", random.choice(["/", "%", "<<", ">>"]).unwrap(), random.u8(1..9)),
            _ => format!("{left} {} {right}", random.choice(OPERATORS).unwrap()),
        }
    }
    let mut random = fastrand::Rng::with_seed(4);
    let lines: Vec<_> = (0..2000).map(|_| format!(".quad {}", expression(&mut random, 3))).collect();
    assert_assembles_like_gnu(&lines.join("\n"));
}
