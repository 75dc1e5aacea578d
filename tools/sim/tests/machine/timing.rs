//! The cycle model against readings from a console, published in Bruceleeto/flycast. Each loop is
//! written here after that project's description of its probe, and is measured as there, with the
//! performance counters. `cargo test -p dc-sim readings -- --nocapture` prints the table.

use crate::result;

const ELAPSED: u32 = 0x23;
const FETCH_FREEZE: u32 = 0x24;
const DATA_FREEZE: u32 = 0x25;
const BRANCH_STALL: u32 = 0x27;
const REGISTER_STALL: u32 = 0x28;
const FPU_STALL: u32 = 0x29;
const PAIRS: u32 = 0x14;

/// The events in one round of `body`: the difference between 2,000 rounds and 1,000, after as many
/// to warm up.
fn per_round(event: u32, setup: &str, body: &str) -> f64 {
    let count = |rounds: u32| {
        result(&format!(
            "set r4, DATA; set r5, DATA + 0x100; mov #0,r2; mov.l r2,@r4
            .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8; fldi1 fr\\n; .endr
            {setup}
            set r14, 1000; bsr 1f; nop
            set r14, {rounds}; poke w, 0xFF000084, 0xE000 + {event}; bsr 1f; nop
            peek l, 0xFF100008; exit
            .balign 32
            1: {body}; dt r14; bf 1b; rts; nop"
        ))
    };
    f64::from(count(2000) - count(1000)) / 1000.0
}

fn repeated(times: u32, body: &str) -> String {
    format!(".rept {times}; {body}; .endr")
}

struct Reading {
    name: &'static str,
    console: f64,
    model: f64,
}

fn pipeline_readings() -> Vec<Reading> {
    let loads = repeated(12, "fmov @r4,fr0; fmov fr0,@r5");
    let divisions = repeated(12, "fdiv fr1,fr2; fadd fr3,fr4; fadd fr5,fr6; fadd fr7,fr8");
    let additions = repeated(12, "fadd fr0,fr1; fadd fr1,fr2; fadd fr2,fr3; fadd fr3,fr4");
    let integers = repeated(12, "mov.l @r4,r1; mov.l r1,@r5");
    let blocks = |length: u32, cut: &str| {
        repeated(64 / length, &format!("{}; {cut}", repeated(length / 4, "mov r1,r2; add r3,r4; mov r5,r6; add r7,r8")))
    };
    let branch = "bra 2f; nop; 2:";
    // sqmark's phases differ by 24 steps of a generator for each of 1.2 million vertices.
    let generator = "mul.l r3,r2; sts macl,r2; add r6,r2";
    let generator_step = per_round(ELAPSED, "", &repeated(2, generator)) - per_round(ELAPSED, "", generator);
    let sqmark = (384_214_367.0 - 154_018_043.0) / (24.0 * 1_200_000.0);
    let (fpustall, blockentry) = (6000.0, 4000.0);
    [
        ("fpustall A: load and store an FR, cycles", 228_084.0 / fpustall, ELAPSED, &loads),
        ("fpustall A, FPU stalls", 72_000.0 / fpustall, FPU_STALL, &loads),
        ("fpustall B: fdiv among fadds, cycles", 864_078.0 / fpustall, ELAPSED, &divisions),
        ("fpustall B, FPU stalls", 563_983.0 / fpustall, FPU_STALL, &divisions),
        ("fpustall C: dependent fadds, cycles", 732_084.0 / fpustall, ELAPSED, &additions),
        ("fpustall C, FPU stalls", 432_009.0 / fpustall, FPU_STALL, &additions),
        ("fpustall D: load and store an R, cycles", 228_088.0 / fpustall, ELAPSED, &integers),
        ("fpustall D, register stalls", 72_002.0 / fpustall, REGISTER_STALL, &integers),
        ("blockentry LONG: no branch, cycles", 156_138.0 / blockentry, ELAPSED, &blocks(16, "nop; nop")),
        ("blockentry LONG, pairs", 144_001.0 / blockentry, PAIRS, &blocks(16, "nop; nop")),
        ("blockentry BLK16: a branch in 16, cycles", 172_184.0 / blockentry, ELAPSED, &blocks(16, branch)),
        ("blockentry BLK8, cycles", 204_055.0 / blockentry, ELAPSED, &blocks(8, branch)),
        ("blockentry BLK4, cycles", 269_864.0 / blockentry, ELAPSED, &blocks(4, branch)),
        ("blockentry BLK4, branch stalls", 67_999.0 / blockentry, BRANCH_STALL, &blocks(4, branch)),
    ]
    .map(|(name, console, event, body)| Reading { name, console, model: per_round(event, "", body) })
    .into_iter()
    .chain([Reading { name: "sqmark: a dependent multiply and add, cycles", console: sqmark, model: generator_step }])
    .collect()
}

/// Misses with other work between them, `writes` of every `total` being stores.
fn freeze_per_miss(writes: u32, total: u32) -> f64 {
    let then = "add #32,r4; bsr 3b; nop";
    let body = format!(
        "{}; {}",
        repeated(writes, &format!("mov.l r2,@r4; {then}")),
        repeated(total - writes, &format!("mov.l @r4,r1; {then}"))
    );
    let work = "bra 4f; nop; 3: mov #6,r1; 5: dt r1; bf 5b; rts; nop; 4:";
    per_round(DATA_FREEZE, work, &format!("sts pr,r13; {body}; lds r13,pr")) / f64::from(total)
}

fn memory_readings() -> Vec<Reading> {
    // Two routines 8 KiB apart, which evict each other.
    let rivals = "set r8, 2f; set r9, 3f; goto 4f; .balign 32; 2: rts; nop; .org 2b + 0x2000; 3: rts; nop; 4:";
    let calls = "sts pr,r13; jsr @r8; nop; jsr @r9; nop; lds r13,pr";
    let fetch = per_round(FETCH_FREEZE, rivals, calls) / 2.0;

    let fill = ".irp n, 0, 4, 8, 12, 16, 20, 24, 28; mov.l r2,@(\\n,r4); .endr; pref @r4";
    let spaced = format!("{fill}; xor r6,r4; {}", repeated(20, "add #1,r3"));
    let queue = |area: u32, body: &str| {
        let setup = format!("poke l, QACR0, {area}; poke l, QACR1, {area}; set r4, 0xE0200000; mov #32,r6");
        per_round(DATA_FREEZE, &setup, body)
    };
    let (to_ram, to_video) = (queue(0x0C, &spaced), queue(0x04, &spaced));
    // The rest of sqmark's data freeze, after its cache misses, over its 3.6 million transfers.
    let sqmark = (10_643_161.0 - 344_652.0) / 3_600_000.0;
    [
        ("texture2d, freeze per instruction miss", 27.29, fetch),
        ("pvr_dma, freeze per instruction miss", 27.20, fetch),
        ("sqmark, freeze per instruction miss", 27.12, fetch),
        ("bruces_balls, freeze per instruction miss", 26.31, fetch),
        ("texture2d, freeze per operand miss (43% writes)", 27.21, freeze_per_miss(3, 7)),
        ("pvr_dma, freeze per operand miss (16% writes)", 23.08, freeze_per_miss(1, 6)),
        ("sqmark, freeze per store queue", sqmark, to_video),
        ("bruces_balls, freeze per store queue", 3.49, to_video),
        ("sqsweep, freeze per store queue to RAM", 2.0, to_ram),
        ("sqprobe, freeze when one queue is reused at once", 11.1, queue(0x0C, fill)),
        ("sqsweep, freeze per store queue to the TA", 2.0, to_video),
        ("occost, read miss on an idle bus", 14.3, freeze_per_miss(0, 1)),
        ("hwprobe, instruction miss on an idle bus", 16.8, fetch),
    ]
    .map(|(name, console, model)| Reading { name, console, model })
    .into()
}

#[test]
fn the_model_is_as_close_to_the_readings_as_documented() {
    let mut misses = Vec::new();
    for Reading { name, console, model } in pipeline_readings().into_iter().chain(memory_readings()) {
        let error = 100.0 * (model / console - 1.0);
        println!("| {name} | {console:.2} | {model:.2} | {error:+.1}% |");
        if error.abs() > 10.0 {
            misses.push(name);
        }
    }
    let documented = [
        "bruces_balls, freeze per store queue",
        "sqsweep, freeze per store queue to the TA",
        "occost, read miss on an idle bus",
        "hwprobe, instruction miss on an idle bus",
    ];
    assert_eq!(misses, documented);
}

#[test]
fn latencies_are_the_manuals() {
    for (body, cycles) in [
        ("mul.l r2,r2; sts macl,r2; add r2,r2", 8),
        ("fsqrt fr1", 11),
        ("fipr fv0,fv4", 4),
        ("ftrv xmtrx,fv0; ftrv xmtrx,fv4", 8),
        ("mov r2,r3; add r3,r2", 1),
        ("fsrra fr1", 6),
        ("mov.l @r4,r1; shad r1,r4", 4),
        ("fmov fr7,fr0; fipr fv0,fv4", 7),
        ("fadd fr0,fr1; fmov fr1,@r5; fmov @r5,fr1", 5),
        ("sett; bt 2f; nop; 2:", 2),
        ("sett; bt 2f; nop; nop; 2:", 3),
    ] {
        let ten = per_round(ELAPSED, "", &repeated(20, body)) - per_round(ELAPSED, "", &repeated(10, body));
        assert_eq!(ten, f64::from(10 * cycles), "{body}");
    }
}

#[test]
fn a_prefetch_hides_a_miss() {
    let work = repeated(30, "add #1,r3");
    assert_eq!(per_round(DATA_FREEZE, "", &format!("add #32,r4; {work}; mov.l @r4,r1")).round(), 21.0);
    assert_eq!(per_round(DATA_FREEZE, "", &format!("add #32,r4; pref @r4; {work}; mov.l @r4,r1")).round(), 0.0);
}

#[test]
fn a_run_is_repeatable() {
    let body = "vectors; timer 97; set r8, 20000; set r9, DATA; mov #0,r10
        1: mov.l r8,@r9; add #36,r9; peek l, TCNT0; rotl r10; dt r8; bf/s 1b; xor r0,r10
        mov r10,r0; exit; exception: interrupt: acknowledge; rte; nop";
    let outcome = |seed: u32| {
        let mut options = dc_sim::Options::default();
        options.seed = seed;
        let mut machine = crate::machine(body, options);
        (crate::exit_code(&mut machine), machine.cycles(), crate::word(&machine, crate::DATA + 4))
    };
    let (first, reseeded) = (outcome(0), outcome(1));
    assert_eq!(first, outcome(0));
    // Another seed changes the garbage, and nothing else.
    assert_eq!((first.0, first.1), (reseeded.0, reseeded.1));
    assert_ne!(first.2, reseeded.2);
}
