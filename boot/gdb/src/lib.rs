//! GDB's remote protocol for the SH-4, shared by the console's stub and the simulator's server. Not for programs.
//!
//! A [`Session`] never blocks and needs no heap. Its owner feeds it GDB's bytes, runs the program as its [`State`] says,
//! and reports each [`Stop`].

#![no_std]

mod commands;
#[doc(hidden)]
pub mod instruction;
#[doc(hidden)]
pub mod packet;
mod registers;
mod session;

pub use registers::Registers;
#[doc(hidden)]
pub use session::MOST_BREAKPOINTS;
pub use session::{Session, State, Stop};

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

/// The accesses that a watchpoint stops at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchKind {
    /// Stores.
    Write,
    /// Loads.
    Read,
    /// Both.
    ReadWrite,
}

/// A signal, by GDB's own number for it, which is not always the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(pub u8);

impl Signal {
    /// The user interrupted the program.
    pub const SIGINT: Self = Self(2);
    /// It reached a breakpoint, or finished a step.
    pub const SIGTRAP: Self = Self(5);
    /// It panicked.
    pub const SIGABRT: Self = Self(6);
    /// It broke a rule of the hardware.
    pub const SIGBUS: Self = Self(10);
    /// It faulted.
    pub const SIGSEGV: Self = Self(11);
}
