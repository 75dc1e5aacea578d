//! An `asm!` block with its operands decoded.

use super::Class;

/// One register that the block reads or writes.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub class: Class,
    /// The SH-4 register that the source asked for.
    pub pin: Option<u8>,
    /// Indexes the node's arguments.
    pub input: Option<usize>,
    /// Indexes the node's results.
    pub output: Option<usize>,
    /// It may be written before all inputs have been read.
    pub early: bool,
}

#[derive(Clone, Debug)]
pub enum Fragment {
    Text(String),
    Cell(usize),
    Group(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub text: Vec<Fragment>,
    pub cells: Vec<Cell>,
    /// Two or four cells that must be the registers of one DR or FV, in order.
    pub groups: Vec<Vec<usize>>,
    pub clobbers: Vec<(Class, u8)>,
    /// It overwrites PR.
    pub calls: bool,
    pub volatile: bool,
    pub touches_memory: bool,
}
