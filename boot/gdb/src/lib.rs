//! GDB's remote protocol for the SH-4, shared by the console's stub and the simulator's server. Not for programs.
//!
//! A [`Session`] never blocks and needs no heap. Its owner feeds it GDB's bytes, runs the program as its [`State`] says,
//! and reports each [`Stop`].

#![no_std]

mod commands;
pub mod instruction;
pub mod packet;
mod registers;
mod session;

pub use gdbstub::common::Signal;
pub use gdbstub::target::ext::breakpoints::WatchKind;
pub use registers::Registers;
pub use session::{MOST_BREAKPOINTS, Session, State, Stop};

/// The program that is being debugged, and the line to GDB.
pub trait Debuggee {
    /// Sends bytes to GDB.
    fn send(&mut self, bytes: &[u8]);
    /// The registers where the program stopped.
    fn registers(&self) -> Registers;
    /// Changes those that can be changed.
    fn set_registers(&mut self, registers: &Registers);
    /// False if any of the bytes is out of bounds.
    fn read(&self, address: u32, bytes: &mut [u8]) -> bool;
    /// False if any of the bytes is out of bounds.
    fn write(&mut self, address: u32, bytes: &[u8]) -> bool;
    /// Whether a breakpoint at this even address would work.
    fn can_break_at(&self, address: u32) -> bool;
    /// False if there is no room for it.
    fn add_watch(&mut self, watch: Watch) -> bool;
    /// Removes this watchpoint, or all of them.
    fn remove_watch(&mut self, watch: Option<Watch>);
}

/// A watchpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watch {
    /// Its first byte.
    pub address: u32,
    /// How many bytes it covers.
    pub length: u32,
    /// Which accesses stop the program.
    pub kind: WatchKind,
}
