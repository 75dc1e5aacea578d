//! Orders the webs so that the hard ones choose first, and gives each the cheapest register that is left.

use super::Home;
use super::spill::{Bank, MOST_CUTS};
use super::webs::{Web, Webs};
use crate::abi;
use crate::lir::Class;
use crate::registers::{PReg, of_class};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Of pushing and popping a register that the caller expects to keep.
const SAVING_COST: f32 = 2.0;

pub enum Outcome {
    /// Each value's home. A constant's is not among them.
    Done(Vec<Option<Home>>),
    /// The webs to cut.
    Homeless(Vec<usize>),
}

/// `None` if nothing that is in the way can be cut any smaller.
pub fn run(Webs { webs, value_count }: &Webs) -> Option<Outcome> {
    let mut colours: Vec<Option<usize>> = vec![None; webs.len()];
    let favourites: Vec<(usize, f32)> = webs.iter().map(favourite).collect();
    let (mut homeless, mut unsaved) = (Vec::new(), abi::CALLEE_SAVED);
    for index in order(webs).into_iter().rev() {
        let (web, Bank::Registers(class)) = (&webs[index], webs[index].bank) else { continue };
        let mut costs: [f32; 16] = std::array::from_fn(|number| web.node.save_costs[number] - web.node.gains[number]);
        let mut free = allowed(web, class);
        for other in web.node.neighbours.iter().map(|&other| other as usize) {
            match colours[other] {
                Some(taken) => free &= !(1 << taken),
                None => costs[favourites[other].0] += favourites[other].1 / 2.0,
            }
        }
        for &(partner, cost) in &web.partners {
            colours[partner].into_iter().for_each(|number| costs[number] -= cost);
        }
        numbers(of_class(unsaved, class)).for_each(|number| costs[number] += SAVING_COST);
        let best = numbers(free).min_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        match best.filter(|&best| web.cuts > 0 || web.node.save_costs[best] <= web.node.spill_cost) {
            Some(number) => {
                colours[index] = Some(number);
                unsaved &= !PReg { class, number: number as u8 }.resource();
            }
            None if can_be_cut(web) => homeless.push(index),
            None => {
                let blockers =
                    web.node.neighbours.iter().map(|&other| other as usize).filter(|&it| can_be_cut(&webs[it]));
                homeless.push(blockers.min_by(|&a, &b| webs[a].node.spill_cost.total_cmp(&webs[b].node.spill_cost))?);
            }
        }
    }
    if !homeless.is_empty() {
        homeless.sort_unstable();
        homeless.dedup();
        return Some(Outcome::Homeless(homeless));
    }
    choose_slots(webs, &mut colours);
    let mut homes = vec![None; *value_count];
    for (web, colour) in webs.iter().zip(colours) {
        let home = colour.map(|colour| match web.bank {
            Bank::Registers(class) => Home::Register(PReg { class, number: colour as u8 }),
            _ => Home::Slot(colour),
        });
        web.members.iter().for_each(|member| homes[member.index()] = home);
    }
    Some(Outcome::Done(homes))
}

fn numbers(set: u16) -> impl Iterator<Item = usize> {
    (0..16).filter(move |number| set & 1 << number != 0)
}

fn allowed(web: &Web, class: Class) -> u16 {
    of_class(abi::ALLOCATED, class) & !web.node.forbidden
}

fn can_be_cut(web: &Web) -> bool {
    web.cuts < MOST_CUTS || web.members.len() > 1
}

/// The register that would spare the web most, and how much.
fn favourite(web: &Web) -> (usize, f32) {
    let gain = |number: usize| (number, (web.node.gains[number] - web.node.save_costs[number]).max(0.0));
    (0..16).map(gain).fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
}

/// Each web has a register to spare among those after it, or else is the cheapest to lose of those that are left.
fn order(webs: &[Web]) -> Vec<usize> {
    let choices = |web: &Web| match web.bank {
        Bank::Registers(class) => {
            let is_cheap = |&number: &usize| web.node.save_costs[number] <= web.node.spill_cost / 4.0;
            numbers(allowed(web, class)).filter(is_cheap).count()
        }
        _ => usize::MAX,
    };
    let choices: Vec<usize> = webs.iter().map(choices).collect();
    let mut degrees: Vec<usize> = webs.iter().map(|web| web.node.neighbours.len()).collect();
    // The square favours losing a long life, which makes room in more places. Positive floats sort as their bits do.
    let worth = |index: usize, degree: usize| match webs[index].cuts {
        MOST_CUTS => u32::MAX,
        cuts => ((webs[index].node.spill_cost + 1e-3) * f32::from(1 + cuts) / ((1 + degree) as f32).powi(2)).to_bits(),
    };
    let (mut easy, hard): (Vec<usize>, Vec<usize>) =
        (0..webs.len()).partition(|&index| degrees[index] < choices[index]);
    let mut hard: BinaryHeap<_> =
        hard.into_iter().map(|index| Reverse((worth(index, degrees[index]), index))).collect();
    let (mut order, mut is_placed) = (Vec::with_capacity(webs.len()), vec![false; webs.len()]);
    loop {
        let index = match easy.pop() {
            Some(index) => index,
            None => {
                let Some(Reverse((stale, index))) = hard.pop() else { return order };
                if !is_placed[index] && stale != worth(index, degrees[index]) {
                    hard.push(Reverse((worth(index, degrees[index]), index)));
                    continue;
                }
                index
            }
        };
        if !std::mem::replace(&mut is_placed[index], true) {
            order.push(index);
            for other in webs[index].node.neighbours.iter().map(|&other| other as usize) {
                degrees[other] -= 1;
                if degrees[other] + 1 == choices[other] {
                    easy.push(other);
                }
            }
        }
    }
}

/// The most used get the first slots, which the short displacements reach.
fn choose_slots(webs: &[Web], colours: &mut [Option<usize>]) {
    let mut spilled: Vec<usize> = (0..webs.len()).filter(|&index| webs[index].bank == Bank::Frame).collect();
    let is_float = |index: usize| webs[index].members[0].class == Class::Float;
    spilled.sort_by_key(|&index| (is_float(index), Reverse(webs[index].node.spill_cost.to_bits())));
    for index in spilled {
        let neighbours = &webs[index].node.neighbours;
        let mut is_taken = vec![false; neighbours.len() + 1];
        for slot in neighbours.iter().filter_map(|&other| colours[other as usize]) {
            is_taken.get_mut(slot).into_iter().for_each(|taken| *taken = true);
        }
        colours[index] = is_taken.iter().position(|taken| !taken);
    }
}
