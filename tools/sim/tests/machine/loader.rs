//! The simulator as dcload.

use dc_sim::{CLOCK_HZ, Event, Machine, Options, Rule, Stop};

use crate::{DATA, exit_code, finish, machine, word};

const CALL: &str = "
    .macro dcload number, first=0, second=0, third=0
    mov #\\number,r4; set r5, \\first; set r6, \\second; set r7, \\third
    peek l, 0x8C004008; jsr @r0; nop
    .endm
";

fn under(loader: &str, body: &str) -> Machine {
    let mut options = Options::default();
    options.set("loader", loader).unwrap();
    machine(&format!("{CALL}\n{body}"), options)
}

#[track_caller]
fn breaks(rule: Rule, detail: &str, loader: &str, body: &str) {
    match finish(&mut under(loader, body)) {
        Stop::Broken { violation, .. } if violation.rule == rule && violation.detail.contains(detail) => {}
        stop => panic!("{stop}"),
    }
}

#[test]
fn each_loader_keeps_its_own_hardware() {
    let [port, counter] = ["peek w, SCIF + 0x10; dcload 15", "peek w, 0xFF000084; dcload 15"];
    breaks(Rule::LoaderHardware, "serial port", "serial", port);
    breaks(Rule::LoaderHardware, "counter", "ip", counter);
    assert_eq!([exit_code(&mut under("ip", port)), exit_code(&mut under("serial", counter))], [0, 0]);
}

#[test]
fn calls_that_would_bring_the_loader_down_are_reported() {
    let rule = Rule::LoaderCall;
    breaks(rule, "interrupts enabled", "ip", "status 0x40000000; dcload 15");
    breaks(rule, "address 0", "serial", "dcload 19");
    breaks(rule, "not in RAM", "serial", "dcload 1, 1, 0xA05F8000, 4");
    breaks(rule, "1,024", "ip", "dcload 20, DATA, 1025 << 16");
    breaks(rule, "after call 15", "serial", "dcload 15; dcload 1, 1, DATA, 1");
    breaks(rule, "without call 15", "serial", "");
    breaks(rule, "VBR", "serial", "set r0, DATA; ldc r0,vbr; dcload 15");
}

#[test]
fn the_gdb_call_sends_once_and_waits_for_an_answer() {
    let body = "poke l, DATA, 0x4B4F; poke l, DATA + 4, 0; dcload 20, DATA, 2 << 16 | 3, DATA + 4
        set r1, DATA + 8; mov.l r0,@r1; dcload 15";
    let mut machine = under("serial", body);
    while machine.cycles() < CLOCK_HZ / 10 {
        assert!(!matches!(machine.run(CLOCK_HZ / 10), Event::Stopped(_)));
    }
    assert_eq!(machine.take_console(), b"OK");
    machine.send_console(b"abcde");
    assert_eq!(exit_code(&mut machine), 0);
    assert_eq!([word(&machine, DATA + 4), word(&machine, DATA + 8)], [u32::from_le_bytes(*b"abc\0"), 3]);
}
