//! Exceptions, interrupts and the on-chip modules.

use dc_sim::{CLOCK_HZ, Event, Options, Rule, Stop};

use crate::{DATA, allowing, exit_code, finish, machine, result, word};

/// EXPEVT, and SPC relative to the label `here`.
fn exception(body: &str) -> (u32, i32) {
    let body = format!(
        "vectors; {body}; mov #0,r0; exit
        interrupt: exception: stc spc,r2; set r1, here; sub r1,r2; set r1, DATA; mov.l r2,@r1; peek l, EXPEVT"
    );
    let mut machine = machine(&body, allowing(&[Rule::Misaligned, Rule::FpuMode]));
    (exit_code(&mut machine), word(&machine, DATA) as i32)
}

#[test]
fn exceptions_have_their_codes_and_return_addresses() {
    let user_mode = "goto 1f & 0x1FFFFFFF; 1: set r2, DATA; set r0, 2f & 0x1FFFFFFF; ldc r0,spc; mov #0,r0; ldc r0,ssr; rte; nop; 2:";
    let in_p0 = i32::MIN;
    assert_eq!(exception("here: trapa #3"), (0x160, 2));
    assert_eq!(exception("here: .word 0xFFFD"), (0x180, 0));
    assert_eq!(exception("mov #1,r2; here: mov.w @r2,r0"), (0x0E0, 0));
    assert_eq!(exception("mov #1,r2; here: bra here; mov.l r0,@r2"), (0x100, 0));
    assert_eq!(exception("status 0x400080F0; here: fldi0 fr0"), (0x800, 0));
    assert_eq!(exception("status 0x400080F0; here: bra here; lds r0,fpul"), (0x820, 0));
    assert_eq!(exception("fpu 0x40400; fldi1 fr0; fldi0 fr1; here: fdiv fr1,fr0"), (0x120, 0));
    assert_eq!(exception("fpu 0; mov #1,r0; lds r0,fpul; fsts fpul,fr0; here: fadd fr0,fr0"), (0x120, 0));
    assert_eq!(exception(&format!("{user_mode} here: stc sr,r0")), (0x180, in_p0));
    assert_eq!(exception(&format!("{user_mode} here: mov.l @r2,r0")), (0x0E0, in_p0));
}

#[test]
fn user_breaks_stop_before_or_after() {
    let on_code = "poke l, UBC, here; poke b, UBC + 4, 4";
    let on_data =
        "poke l, UBC + 12, DATA + 64; poke b, UBC + 16, 4; poke w, UBC + 20, 0x28; set r2, DATA + 64; mov.l @r2,r0";
    assert_eq!(exception(&format!("{on_code}; poke w, UBC + 8, 0x14; nop; here: nop")), (0x1E0, 0));
    assert_eq!(
        exception(&format!("{on_code}; poke w, UBC + 0x20, 0x400; poke w, UBC + 8, 0x14; here: nop")),
        (0x1E0, 2)
    );
    assert_eq!(exception(&format!("{on_data}; mov.l r2,@(4,r2); here: mov.l r2,@r2")), (0x1E0, 2));
    let by_value = "poke l, UBC + 24, 5; poke w, UBC + 0x20, 0x80; mov #4,r0; mov.l r0,@r2; mov #5,r0";
    assert_eq!(exception(&format!("{on_data}; {by_value}; here: mov.l r0,@r2")), (0x1E0, 2));
    let in_sequence =
        "poke w, UBC + 0x20, 8; poke l, UBC, 1f; poke b, UBC + 4, 4; poke w, UBC + 8, 0x14; mov.l r2,@r2; 1: nop";
    assert_eq!(exception(&format!("{on_data}; {in_sequence}; here: mov.l r2,@r2")), (0x1E0, 2));
}

/// Counts ten interrupts of timer 0, a tenth of a second apart, while doing `wait`.
fn ten_ticks(wait: &str) -> String {
    format!(
        "vectors; poke l, DATA, 0; timer 1246872; set r8, DATA
        1: {wait}; mov.l @r8,r0; cmp/eq #10,r0; bf 1b; exit
        exception: interrupt: peek l, DATA; add #1,r0; mov.l r0,@r1; acknowledge; rte; nop"
    )
}

#[test]
fn a_second_of_timer_is_a_second_of_cycles_and_idle_time_is_skipped() {
    for wait in ["sleep", "nop"] {
        let mut machine = machine(&ten_ticks(wait), Options::default());
        assert_eq!(exit_code(&mut machine), 10);
        assert!((CLOCK_HZ..CLOCK_HZ + 5000).contains(&machine.cycles()), "{}", machine.cycles());
        assert!(machine.busy_cycles() < CLOCK_HZ / 50, "{}", machine.busy_cycles());
        assert!((59..=60).contains(&machine.frames()));
    }
}

#[test]
fn skipping_an_idle_loop_changes_no_cycle() {
    let vblank = "set r1, 0xA05F6900; 1: mov.l @r1,r0; tst #8,r0; bt 1b";
    for body in [&ten_ticks("nop").replace("1246872", "5000"), vblank] {
        let [with, without] = [true, false].map(|skip_waits| {
            let mut options = Options::default();
            options.skip_waits = skip_waits;
            let mut machine = machine(body, options);
            exit_code(&mut machine);
            (machine.cycles(), machine.busy_cycles())
        });
        assert_eq!(with.0, without.0);
        assert!(with.1 < without.1 / 4, "{with:?} {without:?}");
    }
}

#[test]
fn pausing_changes_nothing() {
    let body = ten_ticks("add #1,r9").replace("1246872", "700");
    let mut whole = machine(&body, Options::default());
    finish(&mut whole);
    let mut pieces = machine(&body, Options::default());
    while !matches!(pieces.run(pieces.cycles() + 37), Event::Stopped(_)) {}
    assert_eq!(pieces.cycles(), whole.cycles());
}

#[test]
fn an_interrupt_needs_a_priority_above_the_mask() {
    let body = "vectors; timer 100; status MASK; poke w, IPRA, 0x5000; set r2, 1000; 1: dt r2; bf 1b; mov #0,r0; exit
        exception: interrupt: peek l, INTEVT";
    assert_eq!(result(&body.replace("MASK", "0x40000040")), 0x400);
    assert_eq!(result(&body.replace("MASK", "0x40000050")), 0);
    assert_eq!(result(&body.replace("MASK", "0x50000000")), 0);
}

#[test]
fn the_system_bus_interrupts_through_the_pins() {
    let body = "vectors; poke l, 0xA05F6930, 8; status 0x40000000; sleep; exit; exception: interrupt: peek l, INTEVT";
    assert_eq!(result(body), 0x320);
}

#[test]
fn dma_moves_units_and_interrupts() {
    let body = "vectors; poke l, DATA + UNCACHED, 0x04030201; poke w, IPRC, 0x100; poke l, DMAC + 0x40, 1
        poke l, DMAC + 0x30, 0x0C100000; poke l, DMAC + 0x34, 0x0C100043; poke l, DMAC + 0x38, 4; poke l, DMAC + 0x3C, 0x9415
        status 0x40000000; 1: bra 1b; nop; exception: interrupt: peek l, INTEVT";
    let mut machine = machine(body, Options::default());
    assert_eq!(exit_code(&mut machine), 0x6A0);
    assert_eq!(word(&machine, DATA + 0x40), 0x0102_0304);
}

#[test]
fn the_serial_port_echoes_at_its_baud_rate_and_carries_the_exit_code() {
    let body = "poke b, SCIF + 4, 26; poke w, SCIF + 8, 0x30
        1: peek w, SCIF + 0x1C; tst #31,r0; bt 1b; peek b, SCIF + 0x14; set r1, SCIF + 12; bra 1b; mov.b r0,@r1";
    let mut machine = machine(body, Options::default());
    let (first, second) = (&b"longer than the FIFO \x1B\x1B_dc:a=b\x1B\\"[..], &b"\x1B_dc:exit=-3\x1B\\"[..]);
    machine.send_console(&[first, second].concat());
    assert_eq!(machine.run(u64::MAX), Event::Message);
    assert_eq!(machine.take_console(), first);
    assert_eq!(machine.cycles() / (10 * 32 * 27 * 4), first.len() as u64);
    assert_eq!(finish(&mut machine), Stop::Exit(-3));
    assert_eq!(machine.take_console(), second);
}

#[test]
fn garbage_depends_only_on_the_seed() {
    let garbage = |seed| {
        let mut options = Options::default();
        options.seed = seed;
        exit_code(&mut machine("peek l, DATA; add r9,r0", options))
    };
    assert_eq!(garbage(1), garbage(1));
    assert_ne!(garbage(1), garbage(2));
}

#[test]
fn random_code_never_panics() {
    let mut random = fastrand::Rng::with_seed(5);
    // Registers start out pointing at the on-chip modules, the arrays, the queues and the devices.
    let bases = [
        DATA,
        0xE000_0000,
        0xF000_0000,
        0xF400_0008,
        0xF600_0000,
        0xFF00_0000,
        0xFF20_0000,
        0xFFA0_0000,
        0xFFD8_0000,
        0xFFE8_0000,
        0xFF00_0080,
        0x7C00_0000,
        0xA500_0000,
    ];
    let mut busy = 0;
    for _ in 0..150 {
        let mut body = String::from("vectors; mov #0,r0\n");
        for _ in 0..300 {
            if random.u8(..3) == 0 {
                body += &format!("set r{}, {}\n", random.u8(..16), random.choice(bases).unwrap() + 4 * random.u32(..3));
            }
            let inst = dc_sh4::decode(random.u16(..)).filter(|inst| !inst.op.is_illegal_in_slot());
            body += &inst.map_or(String::new(), |inst| format!("{inst}\n"));
        }
        body += "exit; interrupt: exception: stc spc,r0; add #2,r0; ldc r0,spc; rte; nop";
        let mut machine = machine(&body, allowing(Rule::ALL));
        machine.run(50_000);
        busy += machine.busy_cycles();
    }
    assert!(busy > 150 * 2000, "{busy}");
}
