//! Branches on garbage.
//!
//! The SH-4 has no conditional move, so a compiler writes `x = if c { a } else { b }` as a short
//! branch, and may do so for a `c` that is garbage when `x` then goes unused. Such a branch makes
//! the registers that either path writes undefined. Any other branch on garbage breaks the rule.

use dc_sh4::{Op, resources};

use crate::{Machine, Rule};

const LONGEST_PATH: usize = 12;

/// A choice between register values that is under way.
#[derive(Clone, Copy)]
pub(crate) struct Select {
    /// Where the two paths meet.
    join: u32,
    writes: u64,
}

impl Machine {
    #[cold]
    pub(super) fn branch_on_garbage(&mut self, target: u32, is_delayed: bool) {
        if !self.enforces(Rule::Uninitialized) {
            return;
        }
        let taken = self.harmless_path(target);
        let untaken = self.harmless_path(self.cpu.pc.wrapping_add(if is_delayed { 4 } else { 2 }));
        self.select = taken.iter().find_map(|one| {
            let other = untaken.iter().find(|other| other.join == one.join)?;
            Some(Select { join: one.join, writes: one.writes | other.writes })
        });
        match self.select {
            Some(_) => self.attend(),
            None => self.broke(Rule::Uninitialized, format_args!("a branch depends on garbage")),
        }
    }

    /// Each address that the code at `address` reaches while doing nothing but set registers, with
    /// the registers set by then.
    fn harmless_path(&self, mut address: u32) -> Vec<Select> {
        let at = |address: u32| dc_sh4::decode(self.memory.peek(address)?.part(address, 2).value as u16);
        let mut path = vec![Select { join: address, writes: 0 }];
        while path.len() < LONGEST_PATH
            && let Some(mut inst) = at(address)
        {
            let mut next = address.wrapping_add(2);
            if inst.op == Op::Bra
                && let Some((target, slot)) = inst.target(address).zip(at(next))
            {
                (next, inst) = (target, slot);
            }
            let (op, writes) = (inst.op, inst.writes(self.cpu.mode()));
            let is_safe_load = op.is_pc_relative() || op == Op::LoadLDisp && inst.m == 15;
            let touches_memory = op.stores() || op.is_cache_operation() || op.loads() && !is_safe_load;
            if touches_memory || op.is_branch() || op.is_privileged() || writes & !SPOILABLE != 0 {
                break;
            }
            address = next;
            path.push(Select { join: address, writes: path[path.len() - 1].writes | writes });
        }
        path
    }

    pub(crate) fn finish_select(&mut self, Select { join, writes }: Select) {
        for _ in 0..LONGEST_PATH {
            if self.cpu.pc != join && self.stop.is_none() {
                self.interpret(0);
            }
        }
        let cpu = &mut self.cpu;
        let others = [&mut cpu.t, &mut cpu.fpul, &mut cpu.mach, &mut cpu.macl];
        // In the order of the bits of `resources`.
        for (bit, register) in cpu.r.iter_mut().chain(&mut cpu.fr).chain(others).enumerate() {
            if writes >> bit & 1 != 0 {
                register.undefined = !0;
            }
        }
        cpu.t.undefined &= 1;
    }
}

const SPOILABLE: u64 =
    resources::ALL_GENERAL | resources::ALL_FLOAT | resources::T | resources::FPUL | resources::MACH | resources::MACL;
