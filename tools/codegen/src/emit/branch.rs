//! Branches, calls and jump tables, in each of their lengths.

use super::Emitter;
use crate::atom::Relocation;
use crate::code::{Literal, Transfer};
use crate::lir::BlockId;
use dc_sh4::{Inst, Op, RelocationKind};

/// How far a transfer has to go. All start short, and grow when they turn out not to reach.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// 256 bytes for a conditional branch, 32 KiB for a table.
    #[default]
    Short,
    /// A branch to rare code, by way of a `bra` in the next gap in the code.
    Ahead,
    /// The same, in the gap before.
    Behind,
    /// The 4 KiB of `bra`.
    Medium,
    Far,
}

/// A reference to a block, filled in once all blocks are placed.
pub struct Fixup {
    offset: u32,
    /// A block, or a stepping stone.
    target: BlockId,
    form: Form,
    /// The transfer that made it, and the reach to try if it falls short.
    transfer: usize,
    longer: Reach,
}

enum Form {
    Branch(Op),
    /// A table entry of this many bytes, counted from an origin.
    Entry(u32, u32),
}

impl Transfer {
    /// The most bytes that it can take, its delay slot included.
    pub fn most_bytes(&self) -> u32 {
        match self {
            Transfer::Table(_, targets) => 14 + 4 * targets.len() as u32,
            _ => 10,
        }
    }
}

impl Emitter<'_> {
    fn fixup(&mut self, form: Form, target: BlockId, longer: Reach) {
        let (offset, bytes) = (self.offset(), if let Form::Entry(bytes, _) = form { bytes } else { 2 });
        self.fixups.push(Fixup { offset, target, form, transfer: self.transfers, longer });
        self.atom.bytes.resize((offset + bytes) as usize, 0);
    }

    fn slot(&mut self, slot: Option<Inst>) {
        self.encode(slot.unwrap_or(Inst::new(Op::Nop, 0, 0, 0)));
    }

    fn jump(&mut self, target: BlockId, reach: Reach, slot: Option<Inst>) {
        if reach == Reach::Far {
            // The slot's instruction may use r0.
            slot.into_iter().for_each(|inst| self.encode(inst));
            self.load_literal(Op::LoadLPc, 0, Literal::Block(target));
            self.inst(Op::Jmp, 0, 0, 0);
            self.slot(None);
        } else {
            self.fixup(Form::Branch(Op::Bra), target, Reach::Far);
            self.slot(slot);
        }
    }

    pub(super) fn transfer(&mut self, transfer: &Transfer, slot: Option<Inst>) {
        let reach = self.reaches.get(self.transfers).copied().unwrap_or_default();
        match *transfer {
            Transfer::Return => {
                self.inst(Op::Rts, 0, 0, 0);
                self.slot(slot);
            }
            Transfer::CallThrough(register) => {
                self.inst(Op::Jsr, register, 0, 0);
                self.slot(slot);
            }
            Transfer::Call(callee) => {
                let (offset, is_near) = (self.offset(), self.near_calls.get(self.atom.calls.len()) == Some(&true));
                self.atom.calls.push((offset, callee));
                if is_near {
                    self.atom.relocations.push(Relocation {
                        offset,
                        kind: RelocationKind::Branch12,
                        target: Some(callee),
                        addend: 0,
                    });
                    self.inst(Op::Bsr, 0, 0, 0);
                } else {
                    self.load_literal(Op::LoadLPc, 0, Literal::Address(callee, 0));
                    self.inst(Op::Jsr, 0, 0, 0);
                }
                self.slot(slot);
            }
            Transfer::Jump(target) => self.jump(target, reach, slot),
            Transfer::Branch(when, target) if reach < Reach::Medium => {
                let op = [[Op::Bf, Op::Bt], [Op::BfS, Op::BtS]][usize::from(slot.is_some())][usize::from(when)];
                let (target, longer) = match reach {
                    Reach::Short if self.function.blocks[target].cold => (target, Reach::Ahead),
                    Reach::Short => (target, Reach::Medium),
                    Reach::Ahead => (self.stone(self.transfers), Reach::Behind),
                    _ => (self.stone(self.transfers), Reach::Medium),
                };
                self.fixup(Form::Branch(op), target, longer);
                slot.into_iter().for_each(|inst| self.encode(inst));
            }
            Transfer::Branch(when, target) => {
                slot.into_iter().for_each(|inst| self.encode(inst));
                self.inst(if when { Op::Bf } else { Op::Bt }, 0, 0, if reach == Reach::Far { 4 } else { 2 });
                self.jump(target, reach, None);
            }
            Transfer::Table(index, ref targets) => self.table(index, targets, reach, slot),
        }
        self.transfers += 1;
    }

    /// The place in `block_offsets` of a transfer's stepping stone.
    fn stone(&self, transfer: usize) -> usize {
        self.function.blocks.len() + transfer
    }

    /// Lays, in a gap, the stepping stones of the transfers that have come since the last and come before the next.
    pub(super) fn place_stones(&mut self, transfers: impl Iterator<Item = (usize, BlockId)>) {
        let (next, mut placed) = (self.transfers, Vec::<(BlockId, u32)>::new());
        for (transfer, target) in transfers {
            if self.reaches.get(transfer) == Some(&if transfer < next { Reach::Ahead } else { Reach::Behind }) {
                let shared = placed.iter().find(|it| it.0 == target).map(|it| it.1);
                let (stone, offset) = (self.stone(transfer), shared.unwrap_or(self.offset()));
                if shared.is_none() && !self.pool.can_wait(offset, 4, 0) {
                    continue;
                }
                self.block_offsets[stone] = offset;
                if shared.is_none() {
                    placed.push((target, offset));
                    self.fixups.push(Fixup {
                        offset,
                        target,
                        form: Form::Branch(Op::Bra),
                        transfer,
                        longer: Reach::Far,
                    });
                    self.slot(None);
                    self.slot(None);
                }
            }
        }
    }

    fn table(&mut self, doubled_index: u8, targets: &[BlockId], reach: Reach, slot: Option<Inst>) {
        let start = self.offset();
        self.inst(Op::Nop, 0, 0, 0);
        if reach == Reach::Short {
            self.inst(Op::LoadWR0, 0, doubled_index, 0);
        } else {
            self.inst(Op::Add, 0, doubled_index, 0);
            self.inst(Op::LoadLR0, 0, doubled_index, 0);
        }
        self.inst(Op::Braf, 0, 0, 0);
        self.slot(slot);
        let origin = self.offset();
        self.align(4);
        assert!(self.aim(start, Inst::new(Op::Mova, 0, 0, 0), self.offset()), "a table follows its jump");
        for &target in targets {
            self.fixup(Form::Entry(if reach == Reach::Short { 2 } else { 4 }, origin), target, Reach::Far);
        }
    }

    /// Fills in the references to blocks, and gives the transfers that fell short, with the reach to try next.
    pub(super) fn resolve(&mut self) -> Vec<(usize, Reach)> {
        let mut too_short = Vec::new();
        for Fixup { offset, target, form, transfer, longer } in std::mem::take(&mut self.fixups) {
            let target = self.block_offsets[target];
            let reaches = match form {
                Form::Branch(op) => self.aim(offset, Inst::new(op, 0, 0, 0), target),
                Form::Entry(bytes, origin) => {
                    let distance = target.wrapping_sub(origin) as i32;
                    self.atom.bytes[offset as usize..][..bytes as usize]
                        .copy_from_slice(&distance.to_le_bytes()[..bytes as usize]);
                    bytes == 4 || i16::try_from(distance).is_ok()
                }
            };
            if !reaches {
                too_short.push((transfer, longer));
            }
        }
        for (block, relocation) in self.block_addresses.drain(..) {
            self.atom.relocations.push(Relocation { addend: self.block_offsets[block] as i32, ..relocation });
        }
        too_short
    }
}
