//! Branches, calls and jump tables, in each of their lengths.

use super::{Emitter, NOWHERE};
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
    /// A conditional branch, by way of a `bra` in the next gap in the code.
    Ahead,
    /// The same, in the gap before.
    Behind,
    /// The same, in the gap that this transfer leaves, being a longer branch.
    Beside(usize),
    /// The 4 KiB of `bra`.
    Medium,
    Far,
}

/// How many branches on each side can share the gap that a long one leaves, and within how many bytes.
const MOST_NEIGHBOURS: usize = 12;
const NEIGHBOURHOOD: u32 = 170;

/// A transfer that fell short: its number, its offset, and the reach to try next.
pub type Shortfall = (usize, u32, Reach);

/// Of the branches that found no gap, lengthens one in each neighbourhood, and sends the rest to the gap that it leaves.
pub fn share_gaps(shortfalls: &mut [Shortfall]) {
    let mut stranded: Vec<_> = shortfalls.iter_mut().filter(|it| matches!(it.2, Reach::Beside(_))).collect();
    let mut rest = &mut stranded[..];
    while let Some(first) = rest.first() {
        let reached = |from: u32| rest.partition_point(|it| it.1 <= from + NEIGHBOURHOOD);
        let (host, offset, _) = *rest[reached(first.1).min(MOST_NEIGHBOURS) - 1];
        let (group, later) = rest.split_at_mut(reached(offset).min(2 * MOST_NEIGHBOURS));
        group.iter_mut().for_each(|it| it.2 = if it.0 == host { Reach::Medium } else { Reach::Beside(host) });
        rest = later;
    }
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
                    // The way round a loop is taken too often for a second jump.
                    Reach::Short if self.function.blocks[target].cold || self.block_offsets[target] == NOWHERE => {
                        (target, Reach::Ahead)
                    }
                    Reach::Short => (target, Reach::Medium),
                    Reach::Ahead => (self.stone(self.transfers), Reach::Behind),
                    Reach::Behind => (self.stone(self.transfers), Reach::Beside(self.transfers)),
                    _ => (self.stone(self.transfers), Reach::Medium),
                };
                self.fixup(Form::Branch(op), target, longer);
                slot.into_iter().for_each(|inst| self.encode(inst));
            }
            Transfer::Branch(when, target) => {
                slot.into_iter().for_each(|inst| self.encode(inst));
                let skip = self.offset();
                self.slot(None);
                self.jump(target, reach, None);
                let beside = Reach::Beside(self.transfers);
                self.place_stones(self.branches_near(self.transfers).into_iter(), |_| beside);
                let op = if when { Op::Bf } else { Op::Bt };
                assert!(self.aim(skip, Inst::new(op, 0, 0, 0), self.offset()), "a branch has few neighbours");
            }
            Transfer::Table(index, ref targets) => self.table(index, targets, reach, slot),
        }
        self.transfers += 1;
    }

    /// The place in `block_offsets` of a transfer's stepping stone.
    fn stone(&self, transfer: usize) -> usize {
        self.function.blocks.len() + transfer
    }

    fn branches_near(&self, transfer: usize) -> Vec<(usize, BlockId)> {
        let place = self.branches.partition_point(|branch| branch.0 < transfer);
        self.branches[place.saturating_sub(MOST_NEIGHBOURS)..].iter().take(2 * MOST_NEIGHBOURS + 1).copied().collect()
    }

    /// Lays, in a gap, the stepping stone of each branch whose reach is the one that `wanted` gives for it.
    pub(super) fn place_stones(
        &mut self,
        branches: impl Iterator<Item = (usize, BlockId)>,
        wanted: impl Fn(usize) -> Reach,
    ) {
        let mut placed = Vec::<(BlockId, u32)>::new();
        for (transfer, target) in branches {
            if self.reaches.get(transfer) == Some(&wanted(transfer)) {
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
    pub(super) fn resolve(&mut self) -> Vec<Shortfall> {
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
                too_short.push((transfer, offset, longer));
            }
        }
        for (block, relocation) in self.block_addresses.drain(..) {
            self.atom.relocations.push(Relocation { addend: self.block_offsets[block] as i32, ..relocation });
        }
        too_short
    }
}
