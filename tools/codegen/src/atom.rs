//! What the linker places: one function, static or section of assembly.

use crate::llvm::Location;
use crate::symbols::SymbolId;
use dc_sh4::RelocationKind;
use gimli::write::CallFrameInstruction;

/// Four times the console's RAM. Anything larger is refused before memory is spent on it.
pub const MAX_BYTES: u32 = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u32,
    pub kind: RelocationKind,
    /// `None` is the start of the atom itself.
    pub target: Option<SymbolId>,
    pub addend: i32,
}

#[derive(Debug, Default)]
pub struct Atom {
    pub section: String,
    pub align: u32,
    pub size: u32,
    /// Shorter than `size` where the rest is zero.
    pub bytes: Vec<u8>,
    pub executable: bool,
    pub relocations: Vec<Relocation>,
    /// The offset at which the code for each source position starts.
    pub lines: Vec<(u32, Location)>,
    pub unwind: Vec<(u32, CallFrameInstruction)>,
    /// The offset and callee of each direct call.
    pub calls: Vec<(u32, SymbolId)>,
}
