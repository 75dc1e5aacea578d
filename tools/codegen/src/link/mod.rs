//! Gives the program its addresses and fills them in.

mod cache;
mod check;
mod place;
mod unwind;

pub use place::{OutputSection, Placement};

use crate::Error;
use crate::atom::Relocation;
use crate::error::Refusal;
use crate::program::Program;
use crate::script::Script;
use crate::symbols::readable;
use dc_sh4::{Inst, Op, RelocationKind};
use place::Placer;
use rayon::prelude::*;

/// Shortening calls brings more of them within reach, but little is gained after this many rounds.
const SHORTENING_ROUNDS: usize = 2;

pub fn run<'a>(
    program: &mut Program,
    script: &'a Script<'a>,
    given: &'a [(&'a str, u32)],
) -> Result<Placement<'a>, Error> {
    let placer = Placer::new(program, script, given)?;
    let placement = shorten_calls(program, &placer)?;
    check::run(program, &placement)?;
    for part in 0..program.parts.len() {
        for index in 0..program.parts[part].atom.relocations.len() {
            relocate(program, &placement, part, program.parts[part].atom.relocations[index])?;
        }
    }
    unwind::stamp(program);
    Ok(placement)
}

/// The twelve-bit displacement of a `bra` or `bsr`, if it reaches.
fn displacement(from: u32, to: u32) -> Option<u16> {
    let opcode = Inst::new(Op::Bra, 0, 0, to.wrapping_sub(Op::Bra.origin(from)) as i32).encode().ok()?;
    Some(opcode & 0xFFF)
}

/// Calls start long. Those within reach become `bsr`; after the first rounds they only go back, so this ends.
fn shorten_calls<'a>(program: &mut Program, placer: &Placer<'a>) -> Result<Placement<'a>, Error> {
    let mut near: Vec<Vec<bool>> = program.parts.iter().map(|part| vec![false; part.atom.calls.len()]).collect();
    let mut round = 0;
    loop {
        let placement = placer.place(program)?;
        let mut changed = vec![false; near.len()];
        for (index, part) in program.parts.iter().enumerate() {
            for (&(offset, callee), is_near) in part.atom.calls.iter().zip(&mut near[index]) {
                let from = (placement.addresses[index] as u32).wrapping_add(offset);
                let reaches = placement.address(program, callee).and_then(|to| displacement(from, to)).is_some();
                let now = reaches && (*is_near || round < SHORTENING_ROUNDS);
                changed[index] |= std::mem::replace(is_near, now) != now;
            }
        }
        if !changed.contains(&true) && unwind::fill(program, &placement) {
            return Ok(placement);
        }
        let parts = program.parts.par_iter_mut().zip(&near).zip(changed);
        parts.filter(|&(_, changed)| changed).for_each(|((part, near), _)| part.emit(near));
        round += 1;
    }
}

fn relocate(program: &mut Program, placement: &Placement, part: usize, relocation: Relocation) -> Result<(), Error> {
    let Relocation { offset, kind, target, addend } = relocation;
    let start = placement.addresses[part] as u32;
    let fail = |problem: &str| {
        let name = target.map_or("a label".into(), |symbol| format!("`{}`", readable(program.symbols.name(symbol))));
        program
            .error(program.parts[part].id, Refusal::new(format!("{name} {problem}")).at(program.parts[part].location))
    };
    let base = target.map_or(Some(start), |symbol| placement.address(program, symbol));
    let address = base.ok_or_else(|| fail("has no address"))?.wrapping_add_signed(addend);
    match kind {
        RelocationKind::Absolute32 => {
            program.parts[part].atom.bytes[offset as usize..][..4].copy_from_slice(&address.to_le_bytes())
        }
        RelocationKind::Branch12 => {
            let distance = displacement(start + offset, address);
            let distance = distance.ok_or_else(|| {
                fail("is beyond the 4 KiB that `bra` and `bsr` reach; load its address and use `jmp` or `jsr`")
            })?;
            let bytes = &mut program.parts[part].atom.bytes[offset as usize..][..2];
            bytes.copy_from_slice(&(u16::from(bytes[1] & 0xF0) << 8 | distance).to_le_bytes());
        }
    }
    Ok(())
}
