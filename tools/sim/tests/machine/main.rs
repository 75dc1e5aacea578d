//! Small programs, assembled here, against the whole machine.

mod caches;
mod fpu;
mod loader;
mod loading;
mod modules;
mod peers;
mod rules;
mod timing;

use dc_sim::{CLOCK_HZ, Event, Machine, Options, Rule, Stop};

const START: u32 = 0x8C01_0000;
/// RAM that no test program's code reaches.
const DATA: u32 = 0x8C10_0000;

/// Wraps `body` in the macros and start-up of prelude.s. It ends by exiting with r0.
fn program(body: &str) -> Vec<u8> {
    let text = format!("{}\n{body}\nexit\n", include_str!("prelude.s"));
    dc_sh4::assemble_at(&text, START).unwrap_or_else(|error| panic!("{error}"))
}

fn allowing(rules: &[Rule]) -> Options {
    let mut options = Options::default();
    options.allowed = rules.to_vec();
    options
}

fn machine(body: &str, options: Options) -> Machine {
    Machine::from_code(&program(body), options).unwrap()
}

fn finish(machine: &mut Machine) -> Stop {
    loop {
        match machine.run(20 * CLOCK_HZ) {
            Event::Stopped(stop) => return stop,
            Event::Paused => panic!("still running:\n{}", machine.backtrace()),
            _ => {}
        }
    }
}

#[track_caller]
fn exit_code(machine: &mut Machine) -> u32 {
    match finish(machine) {
        Stop::Exit(code) => code as u32,
        stop => panic!("{stop}"),
    }
}

/// What a program that breaks no rule leaves in r0.
#[track_caller]
fn result(body: &str) -> u32 {
    exit_code(&mut machine(body, Options::default()))
}

fn word(machine: &Machine, address: u32) -> u32 {
    let mut bytes = [0; 4];
    assert!(machine.read_memory(address, &mut bytes));
    u32::from_le_bytes(bytes)
}
