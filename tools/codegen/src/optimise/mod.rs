//! Reshapes the low-level IR for the SH-4, as LLVM's own back ends would after its optimiser.

mod bounds;
mod branches;
mod chains;
mod countdown;
mod duplicate;
mod fields;
mod induction;
mod lines;
mod loads;
mod loops;
mod offsets;
mod prune;
mod sink;

use crate::flow::Flow;
use crate::lir::{Builder, Function};
use crate::llvm::Goal;

pub fn run(mut build: Builder, goal: Goal) -> (Function, Flow) {
    prune::run(&mut build.function);
    if goal != Goal::Debugging {
        branches::run(&mut build);
        prune::run(&mut build.function);
    }
    let mut flow = build.function.flow();
    if goal == Goal::Speed && bounds::run(&mut build, &flow) {
        prune::run(&mut build.function);
        flow = build.function.flow();
    }
    if goal != Goal::Debugging && !flow.loops.is_empty() {
        induction::run(&mut build, &flow, goal);
        prune::run(&mut build.function);
        if goal == Goal::Speed {
            fields::run(&mut build, &flow);
            prune::run(&mut build.function);
        }
        countdown::run(&mut build, &flow);
        prune::run(&mut build.function);
        sink::run(&mut build.function, &flow);
    }
    if goal != Goal::Debugging {
        offsets::run(&mut build.function, &flow);
        prune::run(&mut build.function);
        loads::run(&mut build.function);
    }
    if goal == Goal::Speed {
        chains::run(&mut build.function, &flow);
    }
    (build.function, flow)
}
