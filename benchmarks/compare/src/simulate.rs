//! Times a C program between the marks of `c/main.c`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use dc_gdb::Registers;
use dc_sim::{Event, Machine, Options, Rule, Stop};
use object::{Object, ObjectSection};

/// The latencies of `sts fpscr`, the mask's load, `xor` and `lds fpscr`, as if none overlapped with anything.
pub const SWITCH_CYCLES: u64 = 3 + 2 + 1 + 4;

/// A miscompiled loop may never end.
const CYCLE_LIMIT: u64 = 400_000_000;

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

/// The inner error is the program's own: it crashed, or did not end.
pub fn time(elf: &Path) -> Result<Result<Run, String>> {
    let mut options = Options::default();
    // GCC uses `fabs` and `fneg` on singles in either mode, which the manual leaves undefined.
    options.allowed.push(Rule::FpuMode);
    let mut machine = Machine::boot(elf, options)?;
    let address = |name| machine.symbols().address_of(name).with_context(|| format!("there is no `{name}`"));
    let (start, stop) = (address("start_mark")?, address("stop_mark")?);
    let mut state_size = [0; 4];
    machine.read_memory(address("state_size")?, &mut state_size);
    let mut while_timing = mode_switches(elf)?;
    while_timing.push(stop);

    let (mut started, mut switches, mut rounds) = (0, 0, Vec::new());
    machine.break_at(&[start]);
    loop {
        match machine.run(CYCLE_LIMIT) {
            Event::Stopped(Stop::Exit(code)) => {
                let Some((cycles, switches)) = rounds.into_iter().min() else { bail!("nothing was timed") };
                let state_size = u32::from_le_bytes(state_size);
                return Ok(Ok(Run { cycles, switches, checksum: code as u32, state_size }));
            }
            Event::Stopped(stop) => return Ok(Err(stop.to_string())),
            Event::Paused if machine.take_pause().is_none() => return Ok(Err("it does not end".into())),
            Event::Paused => {}
            Event::Frame | Event::Message => continue,
        }
        match machine.registers()[Registers::PC] {
            here if here == start => {
                (started, switches) = (machine.cycles(), 0);
                machine.break_at(&while_timing);
            }
            here if here == stop => {
                rounds.push((machine.cycles() - started - switches * SWITCH_CYCLES, switches));
                machine.break_at(&[start]);
            }
            _ => {
                switches += 1;
                machine.break_after_step();
                while machine.take_pause().is_none() {
                    if let Event::Stopped(stop) = machine.run(u64::MAX) {
                        return Ok(Err(stop.to_string()));
                    }
                }
            }
        }
    }
}
