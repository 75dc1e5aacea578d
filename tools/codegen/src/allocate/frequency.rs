//! Guesses how often each block runs for one call of its function.

use crate::flow::Flow;
use crate::llvm::Goal;
use crate::mir::Function;

const ROUNDS: f32 = 8.0;
const RARELY: f32 = 1.0 / 256.0;
/// Keeps the sums of deep nests and long chains within what an `f32` can tell apart.
const LIMITS: (f32, f32) = (1.0 / 1024.0, 1e6);

pub fn estimate(function: &Function, flow: &Flow, goal: Goal) -> Vec<f32> {
    let mut frequencies = vec![0f32; function.blocks.len()];
    frequencies[0] = 1.0;
    let mut is_done = vec![false; frequencies.len()];
    for &id in &flow.order {
        let heads_loop = flow.loop_of[id].is_some_and(|index| flow.loops[index].blocks[0] == id);
        let frequency = frequencies[id] * if heads_loop { ROUNDS } else { 1.0 };
        (frequencies[id], is_done[id]) = (frequency.clamp(LIMITS.0, LIMITS.1), true);
        let odds = |next: usize| match next {
            _ if flow.cold[next] && !flow.cold[id] => RARELY,
            _ if flow.depth[next] < flow.depth[id] => 1.0 / (ROUNDS - 1.0),
            _ => 1.0,
        };
        let successors = &function.blocks[id].successors;
        let total: f32 = successors.iter().map(|&next| odds(next)).sum();
        for &next in successors.iter().filter(|&&next| !is_done[next]) {
            frequencies[next] += frequencies[id] * odds(next) / total;
        }
    }
    if goal == Goal::Size {
        // Every instruction takes room, wherever it is.
        frequencies.iter_mut().for_each(|frequency| *frequency = (0.5 + frequency.sqrt().sqrt()) / 1.5);
    }
    frequencies
}
