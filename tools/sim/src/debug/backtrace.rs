//! The chain of calls that led to the present instruction.

use std::fmt;

use super::unwind::FrameRegisters;
use super::{Location, Symbols};
use crate::Machine;
use crate::boot::LOADER_RETURN;
use crate::cpu::Registers;

const MOST_FRAMES: usize = 100;
/// A call returns to the instruction after its delay slot.
const CALL_SIZE: u32 = 4;

/// Calls, innermost first. After a handler's come those of the code that it interrupted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Backtrace {
    /// One for each function that was not inlined.
    pub frames: Vec<Frame>,
}

/// One function of a [`Backtrace`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The instruction that it was at.
    pub address: u32,
    /// Whether an exception or interrupt stopped it there.
    pub was_interrupted: bool,
    /// Whether it stands for a run of equal frames, as in a recursion.
    pub is_repeated: bool,
    /// As [`Symbols::locate`](crate::Symbols::locate) gives them.
    pub locations: Vec<Location>,
}

impl fmt::Display for Backtrace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for (number, frame) in self.frames.iter().enumerate() {
            if frame.was_interrupted {
                lines.push("      which interrupted:".to_owned());
            }
            let heading = format!("{number:4}: {:#010x}", frame.address);
            let mut locations = frame.locations.iter();
            lines.push(locations.next().map_or(heading.clone(), |innermost| format!("{heading} {innermost}")));
            lines.extend(
                locations.map(|location| format!("{:>width$} {location}", "inlined in", width = heading.len())),
            );
            lines.extend(frame.is_repeated.then(|| "      and the same call again, once or more".to_owned()));
        }
        f.write_str(&lines.join("\n"))
    }
}

impl Backtrace {
    /// Looks up a stack: each frame's address, and whether it was interrupted.
    #[doc(hidden)]
    pub fn of(stack: impl IntoIterator<Item = (u32, bool)>, symbols: &Symbols) -> Backtrace {
        let frame = |(address, was_interrupted)| Frame {
            address,
            was_interrupted,
            is_repeated: false,
            locations: symbols.locate(address),
        };
        Backtrace { frames: stack.into_iter().map(frame).collect() }
    }
}

impl Machine {
    /// Where the program is now.
    pub fn backtrace(&self) -> Backtrace {
        Backtrace::of(self.call_stack(), &self.symbols)
    }

    /// Each frame's address, and whether it was interrupted.
    pub(crate) fn call_stack(&self) -> Vec<(u32, bool)> {
        let mut stack = Vec::new();
        let interrupted = self.handlers.iter().rev().map(|handler| &handler.interrupted);
        let contexts: Vec<_> = [&self.cpu].into_iter().chain(interrupted).collect();
        for (depth, cpu) in contexts.iter().enumerate() {
            stack.push((cpu.pc, depth > 0));
            // A handler starts out with the PR of the code that it interrupted, and may save it.
            let inherited = contexts.get(depth + 1).map(|outer| outer.pr.value);
            stack.extend(self.callers(cpu, inherited).into_iter().map(|address| (address, false)));
        }
        stack
    }

    fn callers(&self, cpu: &Registers, inherited: Option<u32>) -> Vec<u32> {
        let mut callers = Vec::new();
        let (mut address, mut registers) = (cpu.pc, FrameRegisters::of(cpu));
        while callers.len() < MOST_FRAMES {
            let unwound = self.symbols.frames.unwind(self.symbols.as_linked(address), &registers, &self.memory);
            // Code without a description is taken for a leaf, if it is the innermost.
            let is_guess = unwound.is_none();
            registers = unwound.unwrap_or(registers);
            let is_real = |&target: &u32| {
                target != LOADER_RETURN && Some(target) != inherited && self.memory.peek(target).is_some()
            };
            let Some(call) =
                registers.take_return_address().filter(is_real).map(|target| target.wrapping_sub(CALL_SIZE))
            else {
                break;
            };
            if is_guess && self.symbols.function(call).is_some_and(|name| Some(name) == self.symbols.function(address))
            {
                break;
            }
            address = call;
            callers.push(call);
        }
        callers
    }
}
