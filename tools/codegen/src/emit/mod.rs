//! Turns a function into bytes: places its constant pools, and lengthens the branches that do not reach.

mod branch;
mod pool;

use crate::atom::{Atom, Relocation};
use crate::code::{Blob, Code, Function, Literal, Transfer, Unwind};
use crate::lir::BlockId;
use branch::{Fixup, Reach};
use dc_sh4::{Inst, Op};
use gimli::Register;
use gimli::write::CallFrameInstruction as Cfi;
use pool::Pool;

/// The offset of what is not placed, such as a stepping stone that found no gap. No branch reaches it.
const NOWHERE: u32 = 1 << 30;

struct Emitter<'a> {
    function: &'a Function,
    branches: &'a [(usize, BlockId)],
    atom: Atom,
    /// By the order of the direct calls: whether `bsr` reaches.
    near_calls: &'a [bool],
    /// By the order of the transfers, of which `transfers` are done.
    reaches: &'a [Reach],
    transfers: usize,
    pool: Pool,
    fixups: Vec<Fixup>,
    block_addresses: Vec<(BlockId, Relocation)>,
    /// Each block's, then each transfer's stepping stone's.
    block_offsets: Vec<u32>,
    /// How far the stack pointer is below where it started.
    depth: i32,
    /// The depth to go back to when this block ends.
    depth_to_restore: Option<i32>,
}

/// The atom's section is left for the caller to name.
pub fn run(function: &Function, near_calls: &[bool]) -> Atom {
    let runs = runs(function);
    let branches: Vec<_> = runs.iter().flat_map(|run| &run.branches).copied().collect();
    let mut reaches = Vec::new();
    loop {
        let mut emitter = Emitter {
            atom: Atom { align: 2, executable: true, ..Atom::default() },
            function,
            branches: &branches,
            near_calls,
            reaches: &reaches,
            transfers: 0,
            pool: Pool::default(),
            fixups: Vec::new(),
            block_addresses: Vec::new(),
            block_offsets: vec![NOWHERE; function.blocks.len() + reaches.len()],
            depth: 0,
            depth_to_restore: None,
        };
        for (number, run) in runs.iter().enumerate() {
            run.blocks.iter().for_each(|&id| emitter.block(id));
            let next = runs.get(number + 1);
            let (nearby, done) =
                (run.branches.iter().chain(next.iter().flat_map(|next| &next.branches)), emitter.transfers);
            emitter
                .place_stones(nearby.copied(), |transfer| if transfer < done { Reach::Ahead } else { Reach::Behind });
            if next.is_some_and(|next| !emitter.pool.can_wait(emitter.offset(), next.most_bytes, next.most_bytes / 2)) {
                emitter.place_pool();
            }
        }
        emitter.place_pool();
        let mut too_short = emitter.resolve();
        branch::share_gaps(&mut too_short);
        let Emitter { atom, transfers, .. } = emitter;
        if too_short.is_empty() {
            return Atom { size: atom.bytes.len() as u32, ..atom };
        }
        reaches.resize(transfers, Reach::Short);
        too_short.into_iter().for_each(|(transfer, _, longer)| reaches[transfer] = longer.max(reaches[transfer]));
    }
}

/// Blocks that fall into each other. The gap that follows is free for a pool.
struct Run<'a> {
    blocks: &'a [BlockId],
    most_bytes: u32,
    /// Its conditional branches, by their place among all transfers, and their targets.
    branches: Vec<(usize, BlockId)>,
}

fn runs(function: &Function) -> Vec<Run<'_>> {
    let mut count = 0;
    let run = |blocks| {
        let mut run = Run { blocks, most_bytes: 0, branches: Vec::new() };
        for item in blocks.iter().flat_map(|&id| &function.blocks[id].items) {
            run.most_bytes += item.most_bytes();
            if let Code::Transfer(Transfer::Branch(_, target), _) = item.code {
                run.branches.push((count, target));
            }
            count += usize::from(matches!(item.code, Code::Transfer(..)));
        }
        run
    };
    function.order.split_inclusive(|&id| !function.blocks[id].falls_through).map(run).collect()
}

impl Emitter<'_> {
    fn offset(&self) -> u32 {
        self.atom.bytes.len() as u32
    }

    fn encode(&mut self, inst: Inst) {
        let opcode = inst.encode().unwrap_or_else(|error| panic!("selected `{inst}`: {error}"));
        self.atom.bytes.extend(opcode.to_le_bytes());
    }

    fn inst(&mut self, op: Op, n: u8, m: u8, imm: i32) {
        self.encode(Inst::new(op, n, m, imm));
    }

    /// Writes the PC-relative `inst` at `offset`, pointing at `target`, and says whether it reaches.
    fn aim(&mut self, offset: u32, inst: Inst, target: u32) -> bool {
        let aimed = Inst { imm: target.wrapping_sub(inst.op.origin(offset)) as i32, ..inst };
        aimed
            .encode()
            .map(|opcode| self.atom.bytes[offset as usize..][..2].copy_from_slice(&opcode.to_le_bytes()))
            .is_ok()
    }

    fn align(&mut self, align: u32) {
        self.atom.align = self.atom.align.max(align);
        while !self.offset().is_multiple_of(align.max(2)) {
            self.inst(Op::Nop, 0, 0, 0);
        }
    }

    fn block(&mut self, id: BlockId) {
        self.block_offsets[id] = self.offset();
        for item in &self.function.blocks[id].items {
            if !self.pool.can_wait(self.offset(), item.most_bytes(), 4) {
                self.jump_over_pool();
            }
            if self.atom.lines.last().is_none_or(|&(_, location)| location != item.location) {
                self.atom.lines.push((self.offset(), item.location));
            }
            match &item.code {
                Code::Inst(inst, _) => self.encode(*inst),
                Code::Literal(register, literal) => self.load_literal(Op::LoadLPc, *register, *literal),
                Code::LiteralAddress(bits) => self.load_literal(Op::Mova, 0, Literal::Number(*bits)),
                Code::Bundle(insts, _) => insts.iter().for_each(|&inst| self.encode(inst)),
                Code::Blob(blob) => self.blob(blob),
                Code::Transfer(transfer, slot) => self.transfer(transfer, *slot),
            }
            if let Some(unwind) = item.unwind {
                self.describe(unwind);
            }
        }
        if let Some(depth) = self.depth_to_restore.take() {
            self.depth = depth;
            self.atom.unwind.push((self.offset(), Cfi::RestoreState));
        }
    }

    fn blob(&mut self, blob: &Blob) {
        self.align(blob.align);
        let start = self.offset();
        self.atom.bytes.extend(&blob.bytes);
        self.atom.relocations.extend(blob.relocations.iter().map(|&relocation| Relocation {
            offset: start + relocation.offset,
            addend: relocation.addend + if relocation.target.is_none() { start as i32 } else { 0 },
            ..relocation
        }));
    }

    fn describe(&mut self, unwind: Unwind) {
        let offset = self.offset();
        if !unwind.lasts && self.depth_to_restore.is_none() {
            self.depth_to_restore = Some(self.depth);
            self.atom.unwind.push((offset, Cfi::RememberState));
        }
        self.depth += unwind.growth;
        self.atom.unwind.push((offset, Cfi::CfaOffset(self.depth)));
        if let Some(register) = unwind.register.map(Register) {
            let rule = if unwind.growth > 0 { Cfi::Offset(register, -self.depth) } else { Cfi::Restore(register) };
            self.atom.unwind.push((offset, rule));
        }
    }
}
