//! `dc-codegen`, as released.

use dc_codegen::{Job, Source, compile};
use dc_sim::{Event, Machine, Options, Stop};

const SCRIPT: Source =
    Source { name: "test.ld", text: "SECTIONS { .text 0x8C010000 : { *(.text .text.*) } PROVIDE(addend = 1); }" };

const PROGRAM: Source = Source {
    name: "program.ll",
    text: "
@addend = external global i8
declare i32 @triple(i32)
define i32 @_start() {
  %tripled = call i32 @triple(i32 13)
  %addend = ptrtoint ptr @addend to i32
  %sum = add i32 %tripled, %addend
  ret i32 %sum
}
",
};

const LIBRARY: Source = Source {
    name: "library.ll",
    text: "
define i32 @triple(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}
",
};

fn run(elf: &[u8]) -> Event {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("program.elf");
    std::fs::write(&path, elf).unwrap();
    // The program has no start-up code, so it needs a stack from its caller.
    let mut machine = Machine::boot(path, Options::default()).unwrap();
    let mut registers = machine.registers();
    registers.0[dc_gdb::Registers::SP] = Some(0x8D00_0000);
    machine.set_registers(&registers);
    machine.run(100_000)
}

#[test]
fn a_program_is_linked_with_its_libraries_and_symbols() {
    let job = Job::new(PROGRAM, SCRIPT).with_libraries(&[LIBRARY]);
    let elf = compile(&job).unwrap();
    assert!(elf == compile(&job).unwrap());
    assert_eq!(run(&elf), Event::Stopped(Stop::Exit(40)));
    assert_eq!(run(&compile(&job.with_symbols(&[("addend", 3)])).unwrap()), Event::Stopped(Stop::Exit(42)));
}

#[test]
fn errors_name_what_is_wrong() {
    let error: Box<dyn std::error::Error> = compile(&Job::new(PROGRAM, SCRIPT)).unwrap_err().into();
    assert!(error.to_string().contains("triple"), "{error}");
    let error = compile(&Job::new(PROGRAM, Source { name: "bad.ld", text: "SECTIONS {" })).unwrap_err();
    assert!(error.to_string().contains("bad.ld"), "{error}");
}
