//! Cleans up within each block after allocation, chiefly the copies to and from r0.

use crate::code::{Code, Effect, Function, Item, Literal};
use crate::liveness::{self, ALWAYS_LIVE};
use crate::rename::{FR0, Register, renamed};
use dc_sh4::resources::{T, general};
use dc_sh4::{Inst, Mode, Op};

/// How many items back a rule looks.
const WINDOW: usize = 16;

pub fn run(function: &mut Function) {
    function.blocks.iter_mut().for_each(|block| propagate(&mut block.items));
    liveness::run(function);
    function.blocks.iter_mut().for_each(|block| simplify_backwards(&mut block.items));
}

/// The target and source of a register-to-register move.
fn as_move(item: &Item) -> Option<(Register, Register)> {
    match item.code {
        _ if item.effect != Effect::None => None,
        Code::Inst(Inst { op: Op::Mov, n, m, .. }, _) => Some((n, m)),
        Code::Inst(Inst { op: Op::Fmov, n, m, .. }, _) => Some((FR0 + n, FR0 + m)),
        _ => None,
    }
}

/// Reads each copied value from its source, and drops moves and constants that change nothing.
fn propagate(items: &mut Vec<Item>) {
    let mut source: [Register; 32] = std::array::from_fn(|register| register as Register);
    let mut constants: [Option<Literal>; 32] = [None; 32];
    let mut copies = 0u64;
    items.retain_mut(|item| {
        if item.reads & copies != 0 && matches!(item.code, Code::Inst(..)) && item.unwind.is_none() {
            *item = renamed(
                item,
                |register, access| if access.writes() { register } else { source[usize::from(register)] },
            );
        }
        let constant = match item.code {
            Code::Inst(Inst { op: Op::MovImm, n, imm, .. }, _) => Some((usize::from(n), Literal::Number(imm as u32))),
            Code::Literal(register, literal) => Some((usize::from(register), literal)),
            _ => None,
        };
        // A move is quicker than a load from the pool, and may go altogether.
        if let (Code::Literal(register, literal), Effect::None) = (&item.code, item.effect)
            && let Some(holder) = constants.iter().position(|held| *held == Some(*literal))
        {
            *item = item.recoded(Code::Inst(Inst::new(Op::Mov, *register, holder as u8, 0), Mode::SINGLE));
        }
        let copy = as_move(item);
        let repeats_constant = constant.is_some_and(|(register, literal)| constants[register] == Some(literal));
        if (repeats_constant && item.effect == Effect::None)
            || copy.is_some_and(|(to, from)| to == from || source[usize::from(to)] == from)
        {
            return false;
        }
        for register in 0..32 {
            if item.writes & (1 << register | 1 << source[register]) != 0 {
                source[register] = register as Register;
                copies &= !(1 << register);
            }
            if item.writes & 1 << register != 0 {
                constants[register] = None;
            }
        }
        if let Some((to, from)) = copy {
            source[usize::from(to)] = from;
            copies |= 1 << to;
        }
        if let Some((register, literal)) = constant {
            constants[register] = Some(literal);
        }
        true
    });
}

fn simplify_backwards(items: &mut Vec<Item>) {
    let (mut kept, mut live) = (Vec::with_capacity(items.len()), 0);
    while let Some(mut item) = items.pop() {
        live |= ALWAYS_LIVE;
        let start = items.len().saturating_sub(WINDOW);
        let is_dead = item.effect <= Effect::Loads && item.writes & live == 0;
        let is_absorbed = match as_move(&item) {
            _ if is_dead => true,
            Some((to, from)) => to == from || (live & 1 << from == 0 && retarget(&mut items[start..], from, to)),
            None => merge_increment(&mut items[start..], &item),
        };
        if !is_absorbed {
            use_immediate(&items[start..], &mut item, live);
            if let Some(index) = decrement_before_test(&items[start..], &mut item) {
                items.remove(start + index);
            }
            live = live & !item.writes | item.reads;
            kept.push(item);
        }
    }
    kept.reverse();
    *items = kept;
}

/// Makes the value that `earlier` leaves in `from` in `to` instead, if nothing is in the way.
fn retarget(earlier: &mut [Item], from: Register, to: Register) -> bool {
    let (old, new) = (1u64 << from, 1u64 << to);
    let mut changes = Vec::new();
    for (index, item) in earlier.iter().enumerate().rev() {
        let defines = item.writes & old != 0 && item.reads & old == 0;
        let in_the_way = if defines { item.writes } else { item.reads | item.writes };
        if in_the_way & new != 0 || (to == 0 && item.effect == Effect::Barrier) {
            return false;
        }
        if (item.reads | item.writes) & old != 0 {
            let changed = renamed(item, |register, _| if register == from { to } else { register });
            if (changed.reads | changed.writes) & old != 0 || item.unwind.is_some() {
                return false;
            }
            changes.push((index, changed));
        }
        if defines {
            changes.into_iter().for_each(|(index, changed)| earlier[index] = changed);
            return true;
        }
    }
    false
}

/// The last of `earlier` to touch any of `resources`, unless a barrier comes first.
fn last_to_touch(earlier: &[Item], resources: u64) -> Option<(usize, Inst)> {
    let touches = |item: &Item| (item.reads | item.writes) & resources != 0 || item.effect == Effect::Barrier;
    let index = earlier.iter().rposition(touches)?;
    if let Code::Inst(inst, _) = earlier[index].code { Some((index, inst)) } else { None }
}

/// Folds the addition `item` into an earlier load through the same register.
fn merge_increment(earlier: &mut [Item], item: &Item) -> bool {
    let Code::Inst(Inst { op: Op::AddImm, n: pointer, imm, .. }, _) = item.code else { return false };
    let Some((index, load)) = last_to_touch(earlier, general(pointer)) else { return false };
    let op = match (load.op, imm) {
        (Op::LoadB, 1) => Op::LoadBInc,
        (Op::LoadW, 2) => Op::LoadWInc,
        (Op::LoadL, 4) => Op::LoadLInc,
        (Op::Fload, 4) => Op::FloadInc,
        _ => return false,
    };
    let old = &earlier[index];
    let merges = item.effect == Effect::None && load.m == pointer && old.writes & general(pointer) == 0;
    if merges {
        earlier[index] = old.recoded(Code::Inst(Inst { op, ..load }, Mode::SINGLE));
    }
    merges
}

/// Turns a test for zero into `dt`, giving the index of the decrement that it takes over.
fn decrement_before_test(earlier: &[Item], item: &mut Item) -> Option<usize> {
    let Code::Inst(Inst { op: Op::Tst, n, m, .. }, mode) = item.code else { return None };
    let (index, decrement) = last_to_touch(earlier, general(n))?;
    let is_plain = item.effect == Effect::None && earlier[index].effect == Effect::None && item.writes == T;
    (is_plain && n == m && (decrement.op, decrement.imm) == (Op::AddImm, -1)).then(|| {
        *item = Item::new(Code::Inst(Inst::new(Op::Dt, n, 0, 0), mode), item.location);
        index
    })
}

/// Gives logic on r0 its small constant directly, where nothing else wants that.
fn use_immediate(earlier: &[Item], item: &mut Item, live: u64) {
    let Code::Inst(Inst { op, n: 0, m: source @ 1.., .. }, mode) = item.code else { return };
    let forms = [(Op::And, Op::AndImm), (Op::Or, Op::OrImm), (Op::Xor, Op::XorImm), (Op::Tst, Op::TstImm)];
    if let Some(&(_, op)) = forms.iter().find(|form| form.0 == op && live & general(source) == 0)
        && let Some((_, Inst { op: Op::MovImm, imm: imm @ 0.., .. })) = last_to_touch(earlier, general(source))
    {
        *item = item.recoded(Code::Inst(Inst::new(op, 0, 0, imm), mode));
    }
}
