//! Joins the values that copies connect, dearest copy first, wherever they do not overlap.

use super::graph::{Graph, Node};
use super::spill::{Bank, Values};
use crate::registers::VReg;

pub struct Web {
    /// The sum of its members', with other webs for neighbours.
    pub node: Node,
    pub members: Vec<VReg>,
    pub bank: Bank,
    /// The webs to or from which it is copied, and what that costs.
    pub partners: Vec<(usize, f32)>,
    /// Whether its members are defined in different loops.
    pub spans_loops: bool,
    /// How often its least cut member has been cut.
    pub cuts: u8,
}

pub struct Webs {
    pub webs: Vec<Web>,
    pub value_count: usize,
}

fn find(leaders: &mut [usize], mut value: usize) -> usize {
    while leaders[value] != value {
        leaders[value] = leaders[leaders[value]];
        value = leaders[value];
    }
    value
}

impl Webs {
    pub fn new(Graph { mut nodes, mut affinities }: Graph, values: &Values) -> Self {
        let registers: Vec<_> = nodes.iter().map(|node| (node.register, node.region)).collect();
        let mut leaders: Vec<usize> = (0..nodes.len()).collect();
        affinities.sort_by(|a, b| b.2.total_cmp(&a.2));
        for &(from, to, _) in &affinities {
            let (mut a, mut b) = (find(&mut leaders, from), find(&mut leaders, to));
            if nodes[a].neighbours.len() < nodes[b].neighbours.len() {
                (a, b) = (b, a);
            }
            let is_constrained =
                (nodes[a].forbidden | nodes[b].forbidden) != nodes[a].forbidden.max(nodes[b].forbidden);
            if a == b || is_constrained || !values.may_join(from, to, registers[from].1 == registers[to].1) {
                continue;
            }
            if nodes[b].neighbours.iter().all(|&other| find(&mut leaders, other as usize) != a) {
                let absorbed = std::mem::take(&mut nodes[b]);
                absorb(&mut nodes[a], absorbed);
                leaders[b] = a;
            }
        }

        let (mut numbers, mut webs) = (vec![usize::MAX; nodes.len()], Vec::<Web>::new());
        for (index, &(register, region)) in registers.iter().enumerate() {
            let (Some(register), leader) = (register, find(&mut leaders, index)) else { continue };
            if numbers[leader] == usize::MAX {
                numbers[leader] = webs.len();
                let (node, bank) = (std::mem::take(&mut nodes[leader]), values.bank(register));
                webs.push(Web {
                    node,
                    members: Vec::new(),
                    bank,
                    partners: Vec::new(),
                    spans_loops: false,
                    cuts: u8::MAX,
                });
            }
            numbers[index] = numbers[leader];
            let web = &mut webs[numbers[index]];
            web.members.push(register);
            web.spans_loops |= region != web.node.region;
            web.cuts = web.cuts.min(values.cuts(register));
        }
        let mut last_seen_by = vec![usize::MAX; webs.len()];
        for (number, web) in webs.iter_mut().enumerate() {
            web.node.neighbours.retain_mut(|other| {
                *other = numbers[*other as usize] as u32;
                std::mem::replace(&mut last_seen_by[*other as usize], number) != number
            });
        }
        for (a, b, cost) in affinities.into_iter().map(|(from, to, cost)| (numbers[from], numbers[to], cost)) {
            if a != b {
                webs[a].partners.push((b, cost));
                webs[b].partners.push((a, cost));
            }
        }
        Self { webs, value_count: nodes.len() }
    }
}

fn absorb(node: &mut Node, other: Node) {
    node.neighbours.extend(other.neighbours);
    node.spill_cost += other.spill_cost;
    node.forbidden |= other.forbidden;
    for number in 0..16 {
        node.save_costs[number] += other.save_costs[number];
        node.gains[number] += other.gains[number];
    }
}
