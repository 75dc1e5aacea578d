//! Gives short-lived values the registers that have rested longest, so that reuse does not tie the scheduler's hands.

use crate::abi::{self, Convention};
use crate::code::{Code, Effect, Function, Item};
use dc_sh4::resources::{ALL_FLOAT, ALL_GENERAL, general};
use dc_sh4::{Access, Inst, Mode, Op};

/// A register's bit number in a set of resources: 0 to 15 for r, 16 to 31 for fr.
pub type Register = u8;
pub const FR0: Register = 16;

/// Reuse this many items away holds nothing up.
const HORIZON: usize = 12;
/// Longer lives are left alone.
const LONGEST_LIFE: usize = 32;

/// A copy of `item` with `rename` applied to each register field. Pairs and vectors are left as they are.
pub fn renamed(item: &Item, rename: impl Fn(Register, Access) -> Register) -> Item {
    let inst = |inst: Inst, mode: Mode| {
        let is_grouped = mode.pr || matches!(inst.op, Op::Fipr | Op::Ftrv | Op::Fsca | Op::Fcnvsd | Op::Fcnvds);
        let field = |number, general: Option<Access>, float: Option<Access>| match (general, float) {
            (Some(access), _) => rename(number, access),
            (_, Some(access)) if !is_grouped => rename(FR0 + number, access) - FR0,
            _ => number,
        };
        let op = inst.op;
        Inst { n: field(inst.n, op.general_n(), op.float_n()), m: field(inst.m, op.general_m(), op.float_m()), ..inst }
    };
    item.recoded(match item.code {
        Code::Inst(old, mode) => Code::Inst(inst(old, mode), mode),
        Code::Literal(register, literal) => Code::Literal(rename(register, Access::Write), literal),
        _ => return item.clone(),
    })
}

pub fn run(function: &mut Function) {
    // What the prologue pushes is free too.
    let pushes = function.blocks[0].items.iter().filter(|item| item.unwind.is_some_and(|it| it.lasts));
    let saved = pushes.fold(0, |all, item| all | item.reads) & abi::CALLEE_SAVED;
    let usable = Convention::Standard.clobbers() | saved;
    for block in function.blocks.iter_mut().filter(|block| !block.cold) {
        let items = &mut block.items[..];
        let mut live_after = vec![0; items.len()];
        for index in (1..items.len()).rev() {
            live_after[index - 1] = live_after[index] & !items[index].writes | items[index].reads;
        }
        // Until the prologue is over, a saved register may still be the caller's.
        let first = items.iter().rposition(|item| item.unwind.is_some_and(|it| it.lasts)).map_or(0, |last| last + 1);
        let end = items[first..].iter().position(|item| item.unwind.is_some()).map_or(items.len(), |it| first + it);
        for index in first..end {
            rename_result(&mut items[..end], &mut live_after, index, usable);
        }
    }
}

fn touched(item: &Item) -> u64 {
    item.reads | item.writes
}

/// How many of `neighbours` pass before one gets in the way of each register.
fn rest<'a>(neighbours: impl Iterator<Item = &'a Item>, uses: fn(&Item) -> u64) -> [u8; 32] {
    let (mut rest, mut seen) = ([HORIZON as u8; 32], 0);
    for (distance, item) in neighbours.take(HORIZON).take_while(|item| item.effect != Effect::Barrier).enumerate() {
        let mut new = uses(item) as u32 & !seen;
        seen |= new;
        while new != 0 {
            rest[new.trailing_zeros() as usize] = distance as u8;
            new &= new - 1;
        }
    }
    rest
}

fn rename_result(items: &mut [Item], live_after: &mut [u64], first: usize, usable: u64) {
    let old = items[first].writes & !items[first].reads & (ALL_GENERAL | ALL_FLOAT);
    if !old.is_power_of_two() {
        return;
    }
    let Some(last) = (first..items.len()).take(LONGEST_LIFE).find(|&index| live_after[index] & old == 0) else {
        return;
    };
    let busy = (first..=last).fold(0, |all, index| all | live_after[index] | touched(&items[index]));
    let free = usable & !busy & if old & ALL_GENERAL != 0 { ALL_GENERAL & !general(0) } else { ALL_FLOAT };
    let (before, after) = (rest(items[..first].iter().rev(), touched), rest(items[last + 1..].iter(), |it| it.writes));
    // A later value can still be renamed out of the way, so it counts for less.
    let merit = |register: Register| 2 * before[usize::from(register)] + after[usize::from(register)];
    let from = old.trailing_zeros() as Register;
    let best = (0..32).filter(|register| free & 1 << register != 0).max_by_key(|&register| merit(register));
    let Some(to) = best.filter(|&to| merit(to) > merit(from)) else { return };

    let life = &mut items[first..=last];
    let changed: Vec<Item> = life.iter().map(|item| renamed(item, |it, _| if it == from { to } else { it })).collect();
    if changed.iter().all(|item| touched(item) & old == 0 && item.effect != Effect::Barrier) {
        life.clone_from_slice(&changed);
        live_after[first..last].iter_mut().for_each(|live| *live = *live & !old | 1 << to);
    }
}
