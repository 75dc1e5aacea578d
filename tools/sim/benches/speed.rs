//! How many busy cycles the simulator runs in a second of the host's processor time, beside the
//! console's own rate. Further arguments are ELFs or discs to measure as well.

use cpu_time::ThreadTime;
use dc_sim::{CLOCK_HZ, Event, Machine, Options};

const PRELUDE: &str = include_str!("../tests/machine/prelude.s");

/// Each is the setup and the body of an endless loop.
const LOOPS: [(&str, &str, &str); 5] = [
    ("two instructions every cycle", "mov #1,r3", ".rept 32; mov r3,r2; add r3,r4; .endr"),
    (
        "CRC-32, bit by bit",
        "set r5, 0xEDB88320; mov #-1,r2",
        "xor r8,r2; mov #8,r3; 2: shlr r2; bf 3f; xor r5,r2; 3: dt r3; bf 2b",
    ),
    (
        "copying 1 MiB",
        "",
        "set r4, DATA; set r5, DATA + 0x202000; set r3, 0x10000
        2: .irp n, 0, 4, 8, 12; mov.l @r4+,r2; mov.l r2,@(\\n,r5); .endr; dt r3; bf/s 2b; add #16,r5",
    ),
    (
        "one fadd or fmul every cycle",
        ".irp n, 0, 1, 2, 3, 4; fldi1 fr\\n; .endr",
        ".rept 8; fadd fr0,fr1; fmul fr0,fr2; fsub fr0,fr3; fmul fr0,fr4; .endr",
    ),
    (
        "transforming vertices into a store queue",
        ".rept 2; .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; fldi1 fr\\n; .endr; frchg; .endr
        poke l, QACR0, 12; poke l, QACR1, 12; set r5, 0xE0200020; set r6, DATA; mov #32,r7
        mov r6,r4; .rept 3; fmov fr0,@r4; add #4,r4; .endr",
        "mov r6,r4; fmov @r4+,fr0; fmov @r4+,fr1; fmov @r4+,fr2; fldi1 fr3; ftrv xmtrx,fv0
        fldi1 fr4; fdiv fr3,fr4; fmul fr4,fr0; fmul fr4,fr1; mov r5,r4
        .irp n, 8, 8, 8, 8, 4, 1, 0, 8; fmov fr\\n,@-r4; .endr; pref @r4; xor r7,r5",
    ),
];

fn measure(name: &str, mut machine: Machine) {
    let start = ThreadTime::now();
    while machine.busy_cycles() < CLOCK_HZ && machine.cycles() < 30 * CLOCK_HZ {
        if let Event::Stopped(stop) = machine.run(u64::MAX) {
            eprintln!("{name}: {stop}");
            break;
        }
    }
    let rate = machine.busy_cycles() as f64 / start.elapsed().as_secs_f64();
    println!("{:6.0} M cycles/s {:5.2} of a console  {name}", rate / 1e6, rate / CLOCK_HZ as f64);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    for (name, setup, body) in LOOPS {
        // The count in r8 keeps the loop from being skipped as idle. Garbage in the code's last line would
        // have each fetch from it checked.
        let text = format!("{PRELUDE}\nmov #0,r8; {setup}\n1: {body}\nbra 1b; add #1,r8; .balign 32");
        measure(name, Machine::from_code(&dc_sh4::assemble_at(&text, 0x8C01_0000)?, Options::default())?);
    }
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        measure(&path, Machine::boot(&path, Options::default())?);
    }
    Ok(())
}
