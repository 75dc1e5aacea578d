//! Lays out the bytes of statics and of assembled sections.

use crate::atom::{Atom, MAX_BYTES, Relocation};
use crate::error::{Result, refuse};
use crate::llvm::{Operand, Static, Value};
use crate::symbols::Scope;
use dc_sh4::RelocationKind;

pub fn from_static(source: &Static, name: &str) -> Result<Atom> {
    let size = source.contents.ty.size();
    // The word alignment lets `memcpy` take its fast path on tables.
    let align = source.placement.align.max(if size >= 32 { 4 } else { 1 });
    let mut atom = Atom { align, size, ..Atom::default() };
    write(&mut atom, 0, &source.contents)?;
    let is_zero = atom.relocations.is_empty() && atom.bytes.iter().all(|&byte| byte == 0);
    let kind = match (source.constant, is_zero) {
        (true, _) => "rodata",
        (false, true) => "bss",
        (false, false) => "data",
    };
    atom.section = source.placement.section.clone().unwrap_or_else(|| format!(".{kind}.{name}"));
    Ok(atom)
}

fn put(atom: &mut Atom, offset: u32, bytes: &[u8]) -> Result<()> {
    let end = offset as usize + bytes.len();
    if end > atom.size as usize {
        refuse!("the IR gives it more bytes than its type holds");
    }
    if end > MAX_BYTES as usize {
        refuse!("it takes {} bytes, far more than the console's RAM", atom.size);
    }
    atom.bytes.resize(atom.bytes.len().max(end), 0);
    atom.bytes[offset as usize..end].copy_from_slice(bytes);
    Ok(())
}

fn write(atom: &mut Atom, offset: u32, Operand { ty, value }: &Operand) -> Result<()> {
    match value {
        Value::Zero => Ok(()),
        Value::Bytes(bytes) => put(atom, offset, bytes),
        Value::Bits(words) => {
            let mut bytes: Vec<u8> =
                words.iter().flat_map(|word| word.to_le_bytes()).take(ty.bits().div_ceil(8) as usize).collect();
            if let Some(top) = bytes.last_mut() {
                *top &= 0xFF >> (ty.bits().wrapping_neg() % 8);
            }
            put(atom, offset, &bytes)
        }
        Value::Address(symbol, addend) => {
            atom.relocations.push(Relocation {
                offset,
                kind: RelocationKind::Absolute32,
                target: Some(*symbol),
                addend: *addend,
            });
            put(atom, offset, &[0; 4])
        }
        Value::Aggregate(members) => {
            ty.members().zip(members).try_for_each(|((start, _), member)| write(atom, offset + start, member))
        }
        Value::Local(_) | Value::Expression(_) => refuse!("its value is an expression that the linker cannot compute"),
    }
}

pub fn from_assembly(section: &dc_sh4::Section, scope: Scope) -> Result<Atom> {
    let resolve = |found: &dc_sh4::Relocation| match scope.find(&found.symbol) {
        Some(symbol) => {
            Ok(Relocation { offset: found.offset, kind: found.kind, target: Some(symbol), addend: found.addend })
        }
        None => refuse!("undefined symbol `{}`", crate::symbols::readable(&found.symbol)),
    };
    Ok(Atom {
        section: section.name.clone(),
        // It was assembled for an address that is a multiple of four, which its loads of constants rely on.
        align: section.alignment.max(4),
        size: section.bytes.len() as u32,
        bytes: section.bytes.clone(),
        executable: section.executable,
        relocations: section.relocations.iter().map(resolve).collect::<Result<_>>()?,
        ..Atom::default()
    })
}
