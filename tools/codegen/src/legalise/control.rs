//! Branches, switches, and the phis that they feed.

use super::integer::top_bits;
use super::{Legaliser, classes, scalars, word_count};
use crate::error::{Result, refuse};
use crate::lir::{BlockId, Exit, Known, Value, Words};
use crate::llvm::{Comparison, Label, Terminator, Type};
use rustc_hash::FxHashMap;

const MIN_TABLE_RANGES: usize = 5;
/// A table may have this many entries for each comparison that it saves.
const MAX_TABLE_SPARSENESS: u128 = 10;
/// Up to this many ranges are tested one after another.
const MAX_LINEAR_RANGES: usize = 3;

/// Consecutive cases with one target.
#[derive(Clone, Copy)]
struct Range {
    first: u128,
    last: u128,
    target: Label,
}

struct Switch {
    from: Label,
    /// Zero-extended to `bits`.
    value: Words,
    bits: u32,
    /// `None` if the cases cover every possible value.
    default: Option<Label>,
}

/// The index of each narrow integer's top word within a value, and the integer's width.
fn narrow_words(ty: &Type) -> Result<Vec<(usize, u32)>> {
    let mut end = 0;
    let tops = scalars(ty)?.into_iter().map(|(_, scalar)| {
        end += word_count(scalar.bits());
        (end - 1, top_bits(scalar.bits()))
    });
    Ok(tops.filter(|&(_, bits)| bits < 32).collect())
}

impl Legaliser<'_> {
    /// Every edge zero-extends what it passes, so that a loop need not do it again at each use.
    pub(super) fn declare_phis(&mut self, labels: &[Label]) -> Result<()> {
        for &label in labels {
            for phi in &self.source.blocks[label].phis {
                let parameter = |class| self.build.parameter(self.starts[label], class);
                let words: Words = classes(&phi.ty)?.into_iter().map(parameter).collect();
                for (index, bits) in narrow_words(&phi.ty)? {
                    self.build.assume(words[index], Known::extended(bits, false));
                }
                self.locals[phi.result] = Some(words);
            }
        }
        Ok(())
    }

    fn jump(&mut self, from: Label, to: Label) -> Result<()> {
        let mut arguments = Vec::new();
        for phi in &self.source.blocks[to].phis {
            let Ok(found) = phi.incoming.binary_search_by_key(&from, |&(label, _)| label) else {
                refuse!("the IR has a phi that lacks one of its block's predecessors");
            };
            let mut words = self.typed(&phi.ty, &phi.incoming[found].1)?;
            for (index, bits) in narrow_words(&phi.ty)? {
                words[index] = self.build.extend(words[index], bits, false);
            }
            arguments.extend(words);
        }
        self.build.exit(Exit::Jump(self.starts[to], arguments));
        Ok(())
    }

    /// Fills a new block, and comes back to the current one.
    fn aside(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<BlockId> {
        let (current, block) = (self.build.block(), self.build.new_block());
        self.build.switch_to(block);
        fill(self)?;
        self.build.switch_to(current);
        Ok(block)
    }

    /// A block for one conditional edge alone.
    fn edge(&mut self, from: Label, to: Label) -> Result<BlockId> {
        self.aside(|this| this.jump(from, to))
    }

    pub(super) fn terminator(&mut self, from: Label) -> Result<()> {
        match &self.source.blocks[from].terminator {
            Terminator::Return(result) => self.give_result(result.as_ref())?,
            Terminator::Unreachable => self.end_without_return(),
            Terminator::Jump(to) => self.jump(from, *to)?,
            Terminator::Branch { condition, then, otherwise, likely } => {
                let condition = self.word(condition)?;
                let mut target = |to: Label| match self.ways_in[to] == 1 && self.source.blocks[to].phis.is_empty() {
                    true => Ok(self.starts[to]),
                    false => self.edge(from, to),
                };
                let (then, otherwise) = (target(*then)?, target(*otherwise)?);
                if let Some(likely) = *likely {
                    self.build.function.blocks[if likely { otherwise } else { then }].unlikely = true;
                }
                self.build.branch(condition, then, otherwise);
            }
            Terminator::Switch { value, default, cases } => {
                let (words, bits) = (self.words(value)?, value.ty.bits());
                let fallback = &self.source.blocks[*default];
                let never = fallback.instructions.is_empty() && matches!(fallback.terminator, Terminator::Unreachable);
                let switch = Switch {
                    from,
                    value: self.extend(&words, bits, false),
                    bits: bits.next_multiple_of(32),
                    default: (!never || cases.is_empty()).then_some(*default),
                };
                self.dispatch(&switch, &ranges(cases))?;
            }
        }
        Ok(())
    }

    fn dispatch(&mut self, switch: &Switch, ranges: &[Range]) -> Result<()> {
        let (first, last) = match (ranges, switch.default) {
            ([], Some(target)) | (&[Range { target, .. }], None) => return self.jump(switch.from, target),
            _ => (ranges[0], ranges[ranges.len() - 1]),
        };
        let span = last.last - first.first;
        let (condition, then, otherwise);
        if ranges.len() >= MIN_TABLE_RANGES && span < MAX_TABLE_SPARSENESS * ranges.len() as u128 {
            let start = self.constant(first.first, switch.bits);
            let distance = self.subtract(&switch.value, &start);
            let Some(default) = switch.default else { return self.table(switch, ranges, distance[0]) };
            condition = self.is_in_range(&distance, switch.bits, 0, span);
            then = self.aside(|this| this.table(switch, ranges, distance[0]))?;
            otherwise = self.edge(switch.from, default)?;
        } else if ranges.len() <= MAX_LINEAR_RANGES {
            condition = self.is_in_range(&switch.value, switch.bits, first.first, first.last - first.first);
            then = self.edge(switch.from, first.target)?;
            otherwise = self.aside(|this| this.dispatch(switch, &ranges[1..]))?;
        } else {
            let (low, high) = ranges.split_at(ranges.len() / 2);
            let (pivot, below) =
                (self.constant(high[0].first, switch.bits), Comparison::Less { signed: false, or_equal: false });
            condition = self.compare(below, &switch.value, &pivot, switch.bits);
            then = self.aside(|this| this.dispatch(switch, low))?;
            otherwise = self.aside(|this| this.dispatch(switch, high))?;
        }
        self.build.branch(condition, then, otherwise);
        Ok(())
    }

    fn table(&mut self, switch: &Switch, ranges: &[Range], index: Value) -> Result<()> {
        let mut edges = FxHashMap::default();
        let mut targets = Vec::new();
        for range in ranges {
            for case in ranges[0].first + targets.len() as u128..=range.last {
                let label = switch.default.filter(|_| case < range.first).unwrap_or(range.target);
                let edge = match edges.get(&label) {
                    Some(&edge) => edge,
                    None => self.edge(switch.from, label)?,
                };
                edges.insert(label, edge);
                targets.push(edge);
            }
        }
        self.build.exit(Exit::Table(index, targets));
        Ok(())
    }
}

fn ranges(cases: &[(u128, Label)]) -> Vec<Range> {
    let mut cases = cases.to_vec();
    cases.sort_unstable();
    let runs = cases.chunk_by(|a, b| b.0 - a.0 == 1 && a.1 == b.1);
    runs.map(|run| Range { first: run[0].0, last: run[run.len() - 1].0, target: run[0].1 }).collect()
}
