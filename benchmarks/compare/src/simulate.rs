//! Times the `run` of a C program, by breakpoints in the simulator.

use std::mem::take;
use std::path::Path;

use anyhow::{Context, Result};
use dc_gdb::Registers;
use dc_sim::{Event, Machine, Options, Rule, Stop};
use object::{Object, ObjectSection};

/// The latencies of `sts fpscr`, the mask's load, `xor` and `lds fpscr`, as if none overlapped with anything.
pub const SWITCH_CYCLES: u64 = 3 + 2 + 1 + 4;

/// A miscompiled loop may never end.
const LONGEST_ROUND: u64 = 200_000_000;

/// The best of a program's rounds.
#[derive(Clone, Copy)]
pub struct Run {
    /// Less those of the mode switches.
    pub cycles: u64,
    pub switches: u64,
    pub checksum: u32,
    pub state_size: u32,
}

/// Where `lds Rm,fpscr` and `lds.l @Rm+,fpscr` are. A constant that looks like one is never reached.
fn mode_switches(elf: &Path) -> Result<Vec<u32>> {
    let bytes = std::fs::read(elf)?;
    let file = object::File::parse(&*bytes)?;
    let text = file.section_by_name(".text").context("there is no code")?;
    let opcodes = text.data()?.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
    let placed = (text.address() as u32..).step_by(2).zip(opcodes);
    Ok(placed.filter(|(_, opcode)| matches!(opcode & 0xF0FF, 0x406A | 0x4066)).map(|(address, _)| address).collect())
}

/// `None` if the program crashed, or did not end. With `part`, only calls of that function count.
pub fn time(elf: &Path, part: Option<&str>) -> Result<Option<Run>> {
    let mut options = Options::default();
    // GCC uses `fabs` and `fneg` on singles in either mode, which the manual leaves undefined.
    options.allowed.push(Rule::FpuMode);
    let mut machine = Machine::boot(elf, options)?;
    let address = |name| machine.symbols().address_of(name).with_context(|| format!("there is no `{name}`"));
    let (timed, round_end) = (address(part.unwrap_or("run"))?, address("checksum")?);
    let mut state_size = [0; 4];
    machine.read_memory(address("state_size")?, &mut state_size);
    let switch_addresses = mode_switches(elf)?;

    let (mut cycles, mut switches, mut rounds) = (0, 0, Vec::new());
    let stop = loop {
        match run_to(&mut machine, &[timed, round_end]) {
            Ok(here) if here == timed => match time_call(&mut machine, &switch_addresses) {
                Ok(call) => (cycles, switches) = (cycles + call.0, switches + call.1),
                Err(stop) => break stop,
            },
            Ok(_) => rounds.push((take(&mut cycles), take(&mut switches))),
            Err(stop) => break stop,
        }
    };
    let Stop::Exit(code) = stop else { return Ok(None) };
    let (cycles, switches) = rounds.into_iter().min().context("nothing was timed")?;
    Ok(Some(Run { cycles, switches, checksum: code as u32, state_size: u32::from_le_bytes(state_size) }))
}

/// From a function's first instruction to its return: the cycles less the mode switches', and how many those were.
fn time_call(machine: &mut Machine, switch_addresses: &[u32]) -> Result<(u64, u64), Stop> {
    let (start, caller) = (machine.cycles(), machine.registers()[Registers::PR]);
    let breakpoints = [switch_addresses, &[caller]].concat();
    let mut switches = 0;
    while run_to(machine, &breakpoints)? != caller {
        switches += 1;
    }
    Ok((machine.cycles() - start - switches * SWITCH_CYCLES, switches))
}

/// Leaves the present instruction, and gives the address at which the machine next pauses.
fn run_to(machine: &mut Machine, breakpoints: &[u32]) -> Result<u32, Stop> {
    machine.break_at(breakpoints);
    machine.break_after_step();
    run_to_pause(machine)?;
    run_to_pause(machine)?;
    Ok(machine.registers()[Registers::PC])
}

fn run_to_pause(machine: &mut Machine) -> Result<(), Stop> {
    let limit = machine.cycles() + LONGEST_ROUND;
    loop {
        match machine.run(limit) {
            Event::Stopped(stop) => return Err(stop),
            Event::Paused => return machine.take_pause().map(drop).ok_or(Stop::Failed("it does not end".into())),
            _ => {}
        }
    }
}
