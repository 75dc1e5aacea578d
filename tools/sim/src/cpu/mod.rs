//! The SH-4's core: registers, instructions, exceptions and the pipeline's timing.

mod decode;
mod exception;
mod execute;
mod float;
mod ieee;
mod issue;
mod memo;
mod pipeline;
mod registers;
mod run;
mod select;
#[cfg(test)]
mod vectors;

pub(crate) use decode::Decoder;
pub(crate) use exception::{Exception, Fault, Handler};
pub(crate) use pipeline::{Freeze, Pipeline, Tally};
pub(crate) use registers::{Registers, sr};
pub(crate) use select::Select;
#[cfg(test)]
pub(crate) use vectors::FlatMemory;
