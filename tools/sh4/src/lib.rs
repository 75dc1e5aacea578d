//! The SH-4 instruction set: encode, decode, assemble, disassemble.

mod inst;
mod op;
mod print;
pub mod resources;
mod row;
mod table;
mod timing;

pub use inst::{EncodeError, Inst, decode};
pub use op::{Access, Mode};
pub use print::disassemble;
pub use table::Op;
pub use timing::{Group, Timing};
