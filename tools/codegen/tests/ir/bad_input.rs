//! What cannot be compiled is refused, by function and line.

use crate::debugging::MODULE;
use crate::support::{SCRIPT, compile, compile_with};
use fastrand::Rng;

/// The error for `line` in the inlined `helper`, with `extra` beside the module.
fn refusal(line: &str, extra: &str) -> String {
    let module = MODULE.replace("call void @check(ptr %buffer, i32 %n)", line);
    compile(&format!("{module}{extra}")).expect_err(line).to_string()
}

#[test]
fn a_refusal_names_the_function_and_every_line() {
    for (line, cause) in [
        ("%v = load <4 x i32>, ptr %buffer", "SIMD types are not supported"),
        ("%v = va_arg ptr %buffer, i32", "`va_arg` is not supported"),
        ("%v = alloca i8, i32 %n", "run-time size"),
        ("%v = udiv i256 5, -7", "division of 256-bit integers"),
        ("%v = call i32 @llvm.get.rounding()", "`llvm.get.rounding` is not supported"),
        ("%v = frem float 1.0, 2.0", "needs the routine `fmodf`"),
        ("call void @absent()", "undefined symbol `absent`"),
        (r#"call void asm sideeffect "csrr a0, mstatus", ""()"#, "crate `library`: `asm!` has `csrr a0, mstatus`"),
        (r#"call void asm sideeffect "nop", "{x5}"(i32 1)"#, "`x5`, which is no SH-4 register"),
    ] {
        let error = refusal(line, "declare void @absent()\n");
        assert!(error.contains(cause), "{error}");
        assert!(
            error.ends_with("in function `helper` at library.rs:53\n    inlined in function `big` at game.rs:21"),
            "{error}"
        );
    }
}

#[test]
fn a_program_too_big_for_ram_names_what_takes_the_room() {
    let module = MODULE.replace("@check(ptr %buffer,", "@check(ptr @level,")
        + "@level = global [17000000 x i8] zeroinitializer\n";
    let error = compile_with(
        &module,
        &include_str!("../../../build/console/linker.ld").replace("KEEP(*(.text.start))", ""),
        &[],
    )
    .unwrap_err()
    .to_string();
    assert!(error.starts_with("the program is too big for RAM"), "{error}");
    assert!(error.contains("17000000 bytes: static `level`, used by function `helper` at library.rs:53"), "{error}");
}

#[test]
fn a_bad_script_is_refused_at_its_line() {
    for (script, expected) in [
        ("\n\nSECTIONS { .text : { *(.text .text.*) } > ROM }", "test.ld:3: there is no memory region `ROM`"),
        ("a = 1;\nb = 12q;", "test.ld:2: `12q` is not a number"),
        ("SECTIONS { .text : { *(.text*) } }\na = c + 1;", "test.ld:2: there is no symbol `c`"),
        (
            "SECTIONS { .text : { *(.text) } }",
            "test.ld: no output section takes `.text.main`, which holds function `main`",
        ),
        ("ENTRY(begin)", "test.ld: the entry point `begin` is not defined in test.ll"),
        ("SECTIONS { .text : { *(.text*) } }\nASSERT(0, \"no room\")", "test.ld:2: no room"),
    ] {
        let error = compile_with(MODULE, script, &[]).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

fn damaged(rng: &mut Rng, text: &str) -> String {
    let mut words: Vec<&str> = text.split_inclusive([' ', '\n', '(', ',']).collect();
    for _ in 0..rng.u32(1..4) {
        let (here, there) = (rng.usize(..words.len()), rng.usize(..words.len()));
        match rng.u32(..5) {
            0 => _ = words.remove(here),
            1 => words.swap(here, there),
            2 => words.insert(here, words[there]),
            3 => words[here] = rng.choice(["4294967295 ", "0 ", "-1 ", "\"", "é", "{ ", "i1 "]).unwrap(),
            _ => words.truncate(here + 2),
        }
    }
    words.concat()
}

#[test]
fn damaged_input_gives_a_program_or_an_error() {
    let mut rng = Rng::with_seed(11);
    let mut refused = 0;
    for _ in 0..if std::env::var_os("DC_SOAK").is_some_and(|value| value == "1") { 50_000 } else { 1500 } {
        let (module, script) = if rng.bool() {
            (damaged(&mut rng, MODULE), SCRIPT.into())
        } else {
            (MODULE.into(), damaged(&mut rng, SCRIPT))
        };
        let outcome = std::panic::catch_unwind(|| compile_with(&module, &script, &[]).is_err());
        refused += u32::from(outcome.unwrap_or_else(|_| panic!("panicked on:\n{module}\n{script}")));
    }
    assert!(refused > 500, "only {refused} were refused, so the damage is too light to test much");
}
