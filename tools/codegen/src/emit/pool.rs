//! Constant pools. A load reaches only forwards: 510 bytes for a 16-bit constant, 1,020 for a word.

use super::Emitter;
use crate::atom::Relocation;
use crate::code::Literal;
use dc_sh4::{Inst, Op, RelocationKind};

#[derive(Default)]
pub struct Pool {
    /// The loads that wait for it, and their offsets.
    loads: Vec<(u32, Inst, Literal)>,
    shorts: Vec<Literal>,
    words: Vec<Literal>,
    /// The offset by which the pool must have ended.
    deadline: Option<u32>,
}

impl Pool {
    /// Whether the pool can wait for `distance` more bytes of code, which add `growth` bytes to it.
    pub fn can_wait(&self, offset: u32, distance: u32, growth: u32) -> bool {
        const JUMP_AND_PADDING: u32 = 6;
        // A new 16-bit constant brings the deadline in, and must find the pool small enough to meet it.
        const MOST_BYTES: u32 = 480;
        let size = 2 * self.shorts.len() as u32 + 4 * self.words.len() as u32;
        let end = offset + distance + JUMP_AND_PADDING + size + growth;
        size <= MOST_BYTES && self.deadline.is_none_or(|deadline| end <= deadline)
    }
}

impl Emitter<'_> {
    /// `op` is `LoadLPc` or `Mova`; a number that fits is loaded as 16 bits instead.
    pub(super) fn load_literal(&mut self, op: Op, register: u8, literal: Literal) {
        let is_short = op != Op::Mova && matches!(literal, Literal::Number(bits) if i16::try_from(bits as i32).is_ok());
        let (op, reach) = if is_short { (Op::LoadWPc, 510) } else { (op, 1020) };
        let offset = self.offset();
        let entries = if is_short { &mut self.pool.shorts } else { &mut self.pool.words };
        if !entries.contains(&literal) {
            entries.push(literal);
        }
        self.pool.deadline = Some(self.pool.deadline.unwrap_or(u32::MAX).min(offset + reach));
        self.pool.loads.push((offset, Inst::new(op, register, 0, 0), literal));
        self.inst(Op::Nop, 0, 0, 0);
    }

    /// Emits the pool here, where control does not reach.
    pub(super) fn place_pool(&mut self) {
        let pool = std::mem::take(&mut self.pool);
        let shorts = self.offset();
        for literal in &pool.shorts {
            if let Literal::Number(bits) = literal {
                self.atom.bytes.extend((*bits as u16).to_le_bytes());
            }
        }
        if !pool.words.is_empty() {
            self.align(4);
        }
        let words = self.offset();
        for &literal in &pool.words {
            let offset = self.offset();
            let address = |target, addend| Relocation { offset, kind: RelocationKind::Absolute32, target, addend };
            match literal {
                Literal::Number(_) => {}
                Literal::Address(symbol, addend) => self.atom.relocations.push(address(Some(symbol), addend)),
                Literal::Block(block) => self.block_addresses.push((block, address(None, 0))),
            }
            self.atom.bytes.extend(if let Literal::Number(bits) = literal { bits.to_le_bytes() } else { [0; 4] });
        }
        for (offset, load, literal) in pool.loads {
            let (entries, start, size) =
                if load.op == Op::LoadWPc { (&pool.shorts, shorts, 2) } else { (&pool.words, words, 4) };
            let index = entries.iter().position(|&entry| entry == literal).expect("the load added its literal");
            assert!(self.aim(offset, load, start + size * index as u32), "a pool was placed out of reach");
        }
    }

    /// Emits the pool in the middle of straight code.
    pub(super) fn jump_over_pool(&mut self) {
        let jump = self.offset();
        self.inst(Op::Nop, 0, 0, 0);
        self.inst(Op::Nop, 0, 0, 0);
        self.place_pool();
        assert!(self.aim(jump, Inst::new(Op::Bra, 0, 0, 0), self.offset()), "a pool is smaller than a jump's reach");
    }
}
