//! Linker scripts, against GNU ld where it has an opinion.

use crate::support::{Executable, SCRIPT, compile, compile_with, output};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::process::Command;

const EMPTY: &str = "define void @main() {\n  ret void\n}\n";

fn symbols(executable: &Executable) -> Option<BTreeMap<String, u32>> {
    let entry = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        (words[2].to_owned(), u32::from_str_radix(words[0], 16).unwrap())
    };
    Some(executable.inspect("sh-elf-nm", &[])?.lines().map(entry).collect())
}

/// Stays positive and small enough that signedness cannot matter.
fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        let value = rng.u32(1..40);
        return rng
            .choice([format!("{value}"), format!("{value:#x}"), format!("0{value:o}"), format!("{value}K")])
            .unwrap();
    }
    let (a, b, small) = (expression(rng, depth - 1), expression(rng, depth - 1), rng.u32(1..4));
    match rng.u32(..8) {
        0 => format!("({a})"),
        1 => format!("{}({a}, {b})", rng.choice(["MAX", "MIN"]).unwrap()),
        2 => format!("ALIGN({a}, {})", 4 << small),
        3 => format!("({a} ? {b} : {small})"),
        4 => format!("{a} {} {small}", rng.choice(["*", "/", "%"]).unwrap()),
        5 => format!("({a} {} {small})", rng.choice(["<<", ">>", "& ~"]).unwrap()),
        _ => format!("{a} {} {b}", rng.choice(["+", "&", "|", "&&", "||", "==", "!=", "<", ">", "<=", ">="]).unwrap()),
    }
}

#[test]
fn expressions_evaluate_as_in_gnu_ld() {
    let mut rng = Rng::with_seed(3);
    let script: String = (0..500).map(|index| format!("value{index} = {};\n", expression(&mut rng, 3))).collect();
    let ours = Executable::new(compile_with(EMPTY, &format!("{script}{SCRIPT}"), &[]));
    let Some(mut found) = symbols(&ours) else { return };
    found.retain(|name, _| name.starts_with("value"));

    std::fs::write(ours.folder.path().join("test.ld"), script).unwrap();
    std::fs::write(ours.folder.path().join("empty.s"), "nop\n").unwrap();
    output(Command::new("sh-elf-as").args(["empty.s", "-o", "empty.o"]).current_dir(&ours.folder));
    output(Command::new("sh-elf-ld").args(["-T", "test.ld", "empty.o", "-o", "test.elf"]).current_dir(&ours.folder));
    assert_eq!((found.len(), Some(found)), (500, symbols(&ours)));
}

#[test]
fn the_script_decides_what_is_kept_and_where() {
    let module = r#"
@second = constant i32 2, section ".table.b", align 4
@first = constant ptr @only_in_the_table, section ".table.a", align 4
@aligned = global i8 1, align 64
@unused = global i32 3
define void @only_in_the_table() {
  store i8 0, ptr @aligned
  ret void
}
define void @never_called() {
  store i32 0, ptr @unused
  ret void
}
"#;
    let script = "
MEMORY { RAM (rwx) : ORIGIN = 0x8C010000, LENGTH = 1M }
PROVIDE(stack = 1K); PROVIDE(heap = 2K);
count = (table_end - table) / 4;
SECTIONS {
    .text : { *(.text .text.*) } > RAM
    .table : ALIGN(256) { table = .; KEEP(*(SORT(.table.*))) table_end = .; . += 12; } > RAM
    .data : { *(.data.*) } > RAM
}";
    let executable = Executable::new(compile_with(&format!("{module}{EMPTY}"), script, &[("heap", 5)]));
    let Some(found) = symbols(&executable) else { return };
    let names = ["_start", "table", "first", "second", "aligned", "count", "stack", "heap"];
    assert_eq!(
        names.map(|name| found[name]),
        [0x8C01_0000, 0x8C01_0100, 0x8C01_0100, 0x8C01_0104, 0x8C01_0140, 2, 1024, 5]
    );
    assert_eq!(
        ["only_in_the_table", "never_called", "unused"].map(|name| found.contains_key(name)),
        [true, false, false]
    );
}

#[test]
fn the_same_job_gives_the_same_bytes() {
    let functions = (0..200).map(|n| {
        format!(
            "define void @f{n}() {{\n  call void @f{}()\n  call void @f{}()\n  ret void\n}}\n",
            (2 * n + 1) % 200,
            (2 * n + 2) % 200
        )
    });
    let module = functions.collect::<String>() + "define void @main() {\n  call void @f0()\n  ret void\n}\n";
    assert!(compile(&module).unwrap() == compile(&module).unwrap());
}
