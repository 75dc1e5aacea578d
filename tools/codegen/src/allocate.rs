//! Assigns registers and spill slots, through `regalloc2`.

use crate::abi;
use crate::error::{Refusal, Result};
use crate::flow::{self, Flow};
use crate::mir::{self, Kind};
use regalloc2::{Allocation, Block, Edit, Inst, InstOrEdit, InstRange, Operand, PReg, PRegSet, RegClass, VReg};

/// One thing that a block does, once registers are known.
pub enum Action<'a> {
    Run(&'a mir::Inst, Vec<PReg>),
    /// A copy, a spill or a reload. It must leave T alone.
    Move {
        from: Allocation,
        to: Allocation,
    },
}

pub struct Allocated<'a> {
    /// By block number.
    pub blocks: Vec<Vec<Action<'a>>>,
    pub spill_slots: usize,
}

pub fn run<'a>(function: &'a mir::Function, flow: &Flow) -> Result<Allocated<'a>> {
    let (input, machine) = (Input::new(function, flow), abi::machine());
    let options = regalloc2::RegallocOptions { validate_ssa: cfg!(debug_assertions), ..Default::default() };
    let output = regalloc2::run(&input, &machine, &options).map_err(|error| match error {
        regalloc2::RegAllocError::TooManyLiveRegs => {
            Refusal::new("an `asm!` block needs more registers than the SH-4 has")
        }
        _ => Refusal::new(format!("register allocation failed: {error}")),
    })?;
    let mut blocks: Vec<Vec<Action>> = function.blocks.iter().map(|_| Vec::new()).collect();
    for (place, &id) in flow.order.iter().enumerate() {
        let action = |next| match next {
            InstOrEdit::Edit(&Edit::Move { from, to }) => Action::Move { from, to },
            InstOrEdit::Inst(inst) => {
                let registers = output.inst_allocs(inst).iter().filter_map(|allocation| allocation.as_reg());
                Action::Run(input.insts[inst.index()], registers.collect())
            }
        };
        blocks[id] = output.block_insts_and_edits(&input, Block::new(place)).map(action).collect();
    }
    Ok(Allocated { blocks, spill_slots: output.num_spillslots })
}

/// The function with its blocks and instructions numbered in order, as `regalloc2` wants.
struct Input<'a> {
    blocks: Vec<InputBlock<'a>>,
    insts: Vec<&'a mir::Inst>,
    register_count: usize,
}

struct InputBlock<'a> {
    source: &'a mir::Block,
    insts: InstRange,
    successors: Vec<Block>,
    predecessors: Vec<Block>,
    cold: bool,
}

impl<'a> Input<'a> {
    fn new(function: &'a mir::Function, flow: &Flow) -> Self {
        let mut numbers = vec![Block::invalid(); function.blocks.len()];
        for (place, &id) in flow.order.iter().enumerate() {
            numbers[id] = Block::new(place);
        }
        let renumber = |ids: &[usize]| ids.iter().map(|&id| numbers[id]).collect();
        let successors: Vec<_> = function.blocks.iter().map(|block| block.successors.clone()).collect();
        let predecessors = flow::predecessors(&successors, &flow.order);
        let mut input = Self { blocks: Vec::new(), insts: Vec::new(), register_count: function.register_count };
        for &id in &flow.order {
            let (source, first) = (&function.blocks[id], Inst::new(input.insts.len()));
            input.insts.extend(&source.insts);
            input.blocks.push(InputBlock {
                source,
                insts: InstRange::new(first, Inst::new(input.insts.len())),
                successors: renumber(&successors[id]),
                predecessors: renumber(&predecessors[id]),
                cold: flow.cold[id],
            });
        }
        input
    }
}

impl regalloc2::Function for Input<'_> {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        self.blocks[block.index()].insts
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].source.parameters
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].cold
    }

    fn is_ret(&self, inst: Inst) -> bool {
        matches!(self.insts[inst.index()].kind, Kind::Return { .. } | Kind::Unreachable)
    }

    fn is_branch(&self, inst: Inst) -> bool {
        matches!(self.insts[inst.index()].kind, Kind::Jump | Kind::Branch(_) | Kind::Table(_))
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].source.arguments
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.insts[inst.index()].operands
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        self.insts[inst.index()].clobbers
    }

    fn num_vregs(&self) -> usize {
        self.register_count
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
