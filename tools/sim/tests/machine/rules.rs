//! For each rule about the processor, a faulty program that trips it, and the cured one.

use dc_sim::{Options, Rule, Stop};

use crate::{allowing, exit_code, finish, machine, result};

/// `body` must break `rule`, for the reason in `detail`, and must run cleanly once `mistake` has been
/// replaced by `cure`.
#[track_caller]
fn trips(rule: Rule, detail: &str, body: &str, mistake: &str, cure: &str) {
    match finish(&mut machine(body, Options::default())) {
        Stop::Broken { violation, .. } if violation.rule == rule && violation.detail.contains(detail) => {}
        stop => panic!("{stop}"),
    }
    assert!(body.contains(mistake));
    result(&body.replace(mistake, cure));
}

/// Sleeps through one timer interrupt, whose handler runs `handler`.
fn interrupted(before: &str, handler: &str, after: &str) -> String {
    format!(
        "vectors; {before}; timer 100; sleep; {after}; exit\nexception: interrupt: {handler}; acknowledge; rte; nop"
    )
}

#[test]
fn cache_ram() {
    let body = "caches 0x12D; set r15, 0x7E001000; mov.l r0,@-r15; caches 0x105; mov.l @r15+,r0";
    trips(Rule::CacheRam, "where the stack is", body, "0x105", "0x125");
}

#[test]
fn uninitialised() {
    let rule = Rule::Uninitialized;
    trips(rule, "a branch", "peek l, DATA; tst r0,r0; bt 1f; mov.l r0,@-r15; 1:", "peek", "poke l, DATA, 5; peek");
    trips(rule, "address of a load", "set r2, DATA; mov.l @r9,r0", "r9", "r2");
    trips(rule, "address of a store", "set r2, DATA; mov.l r0,@r9", "r9", "r2");
    trips(rule, "branch's target", "set r2, 1f; jmp @r9; nop; 1:", "r9", "r2");
    trips(rule, "written to a device", "set r1, 0xA5000000; mov.l r9,@r1", "r9", "r1");
    trips(rule, "on-chip register", "set r1, TCOR0; mov.l r9,@r1", "r9", "r1");
    trips(rule, "holds no code", "goto DATA; 1:", "DATA", "1f");
    // Only the byte that was not written is garbage.
    trips(
        rule,
        "a branch",
        "poke b, DATA, 1; peek l, DATA; shlr8 r0; tst #255,r0; bt 1f; mov.l r0,@-r15; 1:",
        "shlr8 r0",
        "",
    );
    trips(
        rule,
        "a branch",
        "fadd fr1,fr2; fcmp/gt fr2,fr1; bt 1f; mov.l r0,@-r15; 1:",
        "fadd fr1,fr2",
        "fldi0 fr1; fldi1 fr2",
    );
}

#[test]
fn a_choice_on_garbage_counts_only_when_its_result_is_used() {
    for choice in ["bt 1f; mov r3,r2; 1:", "bt/s 1f; nop; bra 2f; mov r3,r2; 1: add #4,r2; 2:"] {
        let body = format!("set r2, DATA; set r3, DATA + 4; tst r9,r9; {choice} mov.l r3,@r2");
        trips(Rule::Uninitialized, "address of a store", &body, "r3,@r2", "r2,@r3");
    }
}

#[test]
fn low_memory() {
    trips(Rule::LowMemory, "0x8c00fffc", "poke l, 0x8C00FFFC, 0", "0x8C00FFFC", "DATA");
    trips(Rule::LowMemory, "DMA", "dma 0x0C200000, 0x0C008000", "0x0C008000", "0x0C300000");
    result("set r15, 0x8C00F400; mov.l r0,@-r15");
}

#[test]
fn stray_pointers_stop_at_the_access() {
    trips(Rule::NullPointer, "0x00000100 was written", "poke l, 0x100, 1", "0x100", "DATA");
    trips(Rule::NullPointer, "0x00000000 was read", "peek l, 0x0", "0x0", "0xA0000000");
    for wild in ["0x80000100", "0x00100000", "0x88000000"] {
        trips(Rule::Unmodelled, "wild pointer", &format!("poke l, {wild}, 1"), wild, "DATA");
    }
    result("mov #0,r0; pref @r0");
}

#[test]
fn unbounded_wait() {
    // Nothing has started a render, so its end never comes. A vertical blank does.
    let wait = "set r1, 0xA05F6900; 1: mov.l @r1,r0; tst #4,r0; bt 1b";
    trips(Rule::UnboundedWait, "0x005f6900", wait, "#4", "#8");
    let timed = "poke b, TSTR, 1; set r3, TCNT0; set r4, -12468720 * 15; set r1, 0xA05F6900
        1: mov.l @r1,r0; mov.l @r3,r2; cmp/hi r4,r2; bt 1b";
    trips(Rule::UnboundedWait, "12 seconds", timed, "* 15", "* 10");
}

#[test]
fn misaligned() {
    trips(Rule::Misaligned, "4 bytes were read", "peek l, DATA + 2", "+ 2", "+ 4");
    trips(Rule::Misaligned, "2 bytes were written", "poke w, DATA, 0; poke w, DATA + 1, 0", "+ 1", "+ 2");
    trips(Rule::Misaligned, "8 bytes", "set r1, DATA + 4; fschg; fmov @r1,dr0", "+ 4", "+ 8");
    trips(Rule::Misaligned, "jumped", "goto 1f + 1; 1:", "+ 1", "");
}

#[test]
fn register_access() {
    trips(Rule::RegisterAccess, "16-bit register", "poke l, TCR0, 0", "poke l", "poke w");
    trips(Rule::RegisterAccess, "through the cache", "peek l, 0x805F6900", "0x80", "0xA0");
}

#[test]
fn unmodelled() {
    trips(Rule::Unmodelled, "0xffc80000", "peek b, 0xFFC80000", "0xFFC80000", "TSTR");
    trips(Rule::Unmodelled, "BIOS", "peek l, 0x8C0000B4; jsr @r0; nop", "jsr @r0", "");
    trips(Rule::Unmodelled, "external clock", "poke w, TCR0, 7", "7", "4");
}

#[test]
fn cache_control() {
    let rule = Rule::CacheControl;
    trips(rule, "outside P2", "poke l, CCR, 0x105", "poke l, CCR,", "caches");
    trips(rule, "outside P2", "poke l, 0xF4000020, 0", "0xF4000020", "DATA");
    let early = "set r2, 2f; goto 1f + UNCACHED; 1: poke l, CCR, 0x905; .rept 5; nop; .endr; jmp @r2; nop; 2:";
    trips(rule, "eight instructions", early, ".rept 5", ".rept 6");
    let text = "mov.l 2f,r0; jmp @r0; nop
        1: mov.l 3f,r1; mov #1,r0; mov.l r0,@r1
        .balign 4; 2: .long 1b + 0x20000000; 3: .long 0xFF00001C";
    let code = dc_sh4::assemble_at(text, crate::START).unwrap();
    let stop = finish(&mut dc_sim::Machine::from_code(&code, Options::default()).unwrap());
    assert!(stop.to_string().contains("the loader's lines"), "{stop}");
}

#[test]
fn dma_reading_a_dirty_line() {
    trips(Rule::DmaDirty, "0x0c100000", "clear_line DATA; nop; dma 0x0C100000, 0x0C200000", "; nop;", "; ocbwb @r1;");
}

#[test]
fn dma_writing_under_the_cache() {
    let rule = Rule::StaleCache;
    trips(
        rule,
        "DMA has changed it",
        "peek l, DATA; nop; dma 0x0C200000, 0x0C100000; peek l, DATA",
        "; nop;",
        "; ocbi @r1;",
    );
    trips(rule, "will overwrite it", "poke l, DATA + 28, 1; dma 0x0C200000, 0x0C100000", "+ 28", "+ 32");
    trips(rule, "an uncached load", "poke l, DATA, 1; nop; peek l, DATA + UNCACHED", "; nop;", "; ocbwb @r1;");
    // Invalidating afterwards is as good.
    result("peek l, DATA; dma 0x0C200000, 0x0C100000; set r1, DATA; ocbi @r1; mov.l @r1,r0");
}

#[test]
fn dma_setup() {
    let body = "poke l, DMAC + 0x40, 1; poke l, DMAC + 0x10, 0x0C100004; poke l, DMAC + 0x18, 1; poke l, DMAC + 0x14, 0x0C200000; poke l, DMAC + 0x1C, 0x5441";
    trips(Rule::DmaSetup, "0x0c100004", body, "0x0C100004", "0x0C100020");
}

#[test]
fn stale_code() {
    let patch = "bsr 1f; nop; poke w, 1f, 0xE002; ocbwb @r1; caches 0x905; bsr 1f; nop; exit; .balign 32; 1: mov #1,r0; rts; nop";
    assert_eq!(result(patch), 2);
    for step in ["ocbwb @r1;", "caches 0x905;"] {
        let faulty = patch.replace(step, "clrt;");
        trips(Rule::StaleCode, "`mov #1,r0` ran where `mov #2,r0`", &faulty, "clrt;", step);
        assert_eq!(exit_code(&mut machine(&faulty, allowing(&[Rule::StaleCode]))), 1);
    }
}

#[test]
fn store_queue() {
    let rule = Rule::StoreQueue;
    let areas = "poke l, QACR0, 0x0C; poke l, QACR1, 0x0C";
    let send = |offset: u32| format!("clear_line 0xE0200000 + {offset}; pref @r1");
    trips(rule, "before QACR0 was set", &format!("clrt; {}", send(0)), "clrt", areas);
    trips(rule, "differ", &format!("{areas}; poke l, QACR1, 4; {}; {}", send(0), send(32)), "QACR1, 4", "QACR1, 12");
    trips(rule, "no memory", &format!("poke l, QACR0, 8; {}", send(0)), ", 8", ", 12");
    trips(rule, "16-bit", "poke w, 0xE0000000, 0", "poke w", "poke l");
    for (handler, part) in [("poke l, 0xE0000004, 7", "data"), ("poke l, QACR0, 4", "QACR")] {
        let body = interrupted(&format!("{areas}; clear_line 0xE0200000; mov r1,r8"), handler, "pref @r8");
        trips(rule, part, &body, handler, "nop");
    }
}

#[test]
fn fpu_mode() {
    trips(Rule::FpuMode, "DN=0", "fpu 0; fadd fr0,fr1", "fpu 0", "fpu 0x40000");
    trips(Rule::FpuMode, "PR=1 and SZ=1", "fpu 0x1C0000; fmov fr0,fr2", "0x1C0000", "0x140000");
    trips(Rule::FpuMode, "fipr", "fpu 0xC0000; fipr fv0,fv4", "0xC0000", "0x40000");
}

#[test]
fn fault_while_blocked() {
    let body = "vectors; status 0x500000F0; trapa #1; exit; interrupt: exception: rte; nop";
    trips(Rule::BlockedFault, "trapa", body, "0x5000", "0x4000");
    assert!(matches!(finish(&mut machine(body, allowing(&[Rule::BlockedFault]))), Stop::Reset { .. }));
}

#[test]
fn no_handler() {
    trips(Rule::NoHandler, "illegal instruction", "clrt; .word 0xFFFD; interrupt: exception:", "clrt", "vectors");
}

#[test]
fn delay_slot() {
    // The assembler refuses these, so they are spelt as numbers: `bra`, `trapa` and `mov.l @(4,pc),r0`.
    for opcode in ["0xA000", "0xC301", "0xD000"] {
        let body = format!("vectors; bra 1f; .word {opcode}; 1: exit; interrupt: exception: peek l, EXPEVT");
        trips(Rule::DelaySlot, "in a delay slot", &body, opcode, "9");
        assert_eq!(exit_code(&mut machine(&body, allowing(&[Rule::DelaySlot]))), 0x1A0);
    }
}

#[test]
fn handler_clobber() {
    for (handler, name) in [
        ("mov #1,r8", "r8"),
        ("clrmac", "mach, macl"),
        ("add #-4,r15", "r15"),
        ("ldc r15,r3_bank", "r3"),
        ("fpu 0x40001", "fpscr"),
    ] {
        trips(Rule::HandlerClobber, &format!("changed {name}"), &interrupted("", handler, ""), handler, "mov #1,r7");
    }
}

#[test]
fn handler_fpscr() {
    let handler = "sts fpscr,r7; clrt; fmov fr0,@-r15; fmov @r15+,fr0; lds r7,fpscr";
    trips(Rule::HandlerFpscr, "fmov", &interrupted("", handler, ""), "clrt", "fpu 0x40000");
}

#[test]
fn serial_fifo() {
    let body = "poke w, SCIF + 8, 0x20; .rept 18; poke b, SCIF + 12, 'x'; .endr";
    trips(Rule::SerialFifo, "full", body, "18", "16");
    trips(Rule::SerialFifo, "empty", "peek b, SCIF + 0x14", "b, SCIF + 0x14", "w, SCIF + 0x1C");
}

#[test]
fn flash_access() {
    // The drive has nothing to send, so its DMA runs until it is disabled.
    let body = "poke l, 0xA05F74B8, 0x8843407F; poke l, 0xA05F7404, 0x0C200000; poke l, 0xA05F7408, 32
        poke l, 0xA05F740C, 1; poke l, 0xA05F7414, 1; poke l, 0xA05F7418, 1; clrt; peek l, 0xA021A000";
    trips(Rule::FlashAccess, "0x0021a000", body, "clrt", "poke l, 0xA05F7414, 0");
}

#[test]
fn rules_are_found_by_name() {
    for &rule in Rule::ALL {
        assert_eq!(rule.name().parse(), Ok(rule));
    }
    assert!("nonsense".parse::<Rule>().unwrap_err().to_string().contains("stale-cache"));
}

/// The programs are spread over several test binaries, so this looks in their source for a test that
/// hands the rule to a function which expects it to be broken.
#[test]
fn every_rule_has_a_program_that_trips_it() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut folders = vec![root.join("tests"), root.join("src")];
    let mut source = String::new();
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let is_test = path.strip_prefix(root).unwrap().iter().any(|part| part == "tests" || part == "tests.rs");
            if path.is_dir() {
                folders.push(path);
            } else if is_test && path.extension().is_some_and(|extension| extension == "rs") {
                source.extend(std::fs::read_to_string(path).unwrap().split_whitespace());
            }
        }
    }
    let is_tripped = |rule: &&Rule| {
        [format!("(Rule::{rule:?},"), format!("letrule=Rule::{rule:?};")].iter().any(|form| source.contains(form))
    };
    let untested: Vec<_> = Rule::ALL.iter().filter(|rule| !is_tripped(rule)).collect();
    assert!(untested.is_empty(), "write a faulty program for each of {untested:?}");
}
