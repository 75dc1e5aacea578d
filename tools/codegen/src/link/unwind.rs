//! The table with which a program walks its own stack: `.debug_frame` cut down to the stack pointer and PR.
//!
//! A program asks for it by having a section called [`SECTION`]. `docs/debugging.md` gives the layout.

use super::Placement;
use crate::expand::DWARF_PR;
use crate::program::{Part, Program};
use gimli::Register;
use gimli::write::CallFrameInstruction as Cfi;

/// The number is the layout's version.
const SECTION: &str = ".rodata.dc_unwind.1";

const PUSH: u32 = 0;
const POP: u32 = 1;
const SET: u32 = 2;
const UNKNOWN: u32 = 3;

/// In words below the caller's stack pointer.
#[derive(Clone, Copy, Default, PartialEq)]
struct Frame {
    depth: u32,
    /// Zero while the return address is in PR.
    return_slot: u32,
}

fn table_of(program: &Program) -> Option<usize> {
    program.parts.iter().position(|part| part.atom.section == SECTION)
}

/// Writes the table for this placement. False if it had to grow, so that everything must be placed again.
pub fn fill(program: &mut Program, placement: &Placement) -> bool {
    let Some(table) = table_of(program) else { return true };
    let parts = program.parts.iter().zip(&placement.addresses);
    let mut code: Vec<_> = parts.filter(|(part, _)| part.atom.executable && part.alias_of.is_none()).collect();
    code.sort_by_key(|&(_, &address)| address);
    let mut rows: Vec<_> = code.iter().flat_map(|&(part, &address)| rows_of(part, address as u32)).collect();
    rows.extend(code.last().map(|&(part, &address)| ((address as u32).wrapping_add(part.atom.size), None)));

    let atom = &mut program.parts[table].atom;
    atom.bytes = encode(&rows);
    let fits = atom.bytes.len() <= atom.size as usize;
    atom.size = atom.size.max(atom.bytes.len() as u32);
    fits
}

/// Puts a hash of the finished program in the table, by which a crash report is matched with its ELF.
pub fn stamp(program: &mut Program) {
    let Some(table) = table_of(program) else { return };
    let bytes = program.parts.iter().flat_map(|part| &part.atom.bytes);
    let hash = bytes.fold(0x811C_9DC5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    program.parts[table].atom.bytes[..4].copy_from_slice(&hash.to_le_bytes());
}

/// The frame from each address on. Of several rows at one address, the last counts.
fn rows_of(part: &Part, start: u32) -> Vec<(u32, Option<Frame>)> {
    let (mut frame, mut remembered) = (Frame::default(), Frame::default());
    let mut rows = vec![(start, part.has_known_frames().then_some(frame))];
    for (offset, instruction) in &part.atom.unwind {
        match *instruction {
            Cfi::CfaOffset(depth) => frame.depth = depth as u32 / 4,
            Cfi::Offset(Register(DWARF_PR), offset) => frame.return_slot = offset.unsigned_abs() / 4,
            Cfi::Restore(Register(DWARF_PR)) => frame.return_slot = 0,
            Cfi::RememberState => remembered = frame,
            Cfi::RestoreState => frame = remembered,
            _ => {}
        }
        rows.push((start.wrapping_add(*offset), Some(frame)));
    }
    rows
}

fn encode(rows: &[(u32, Option<Frame>)]) -> Vec<u8> {
    let (mut address, mut frame) = (rows.first().map_or(0, |row| row.0), None::<Frame>);
    let mut bytes = [[0; 4], address.to_le_bytes()].concat();
    let mut put = |number: u32| _ = gimli::leb128::write::unsigned(&mut bytes, number.into());
    for &(next_address, next) in rows.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last) {
        if next == frame {
            continue;
        }
        let advance = next_address.wrapping_sub(address) / 2 * 4;
        let grown = |words| frame.map(|frame| Frame { depth: frame.depth.wrapping_add_signed(words), ..frame });
        match next {
            None => put(advance + UNKNOWN),
            _ if next == grown(1) => put(advance + PUSH),
            _ if next == grown(-1) => put(advance + POP),
            Some(next) => [advance + SET, next.depth, next.return_slot].into_iter().for_each(&mut put),
        }
        (address, frame) = (next_address, next);
    }
    put(0);
    bytes
}
