//! The SH-4 instruction set, from one table: encode, decode, disassemble and assemble, with each
//! instruction's effects and timing.
//!
//! ```
//! use dc_sh4::{Inst, Mode, Op, assemble_at, decode, resources};
//!
//! let load = Inst::new(Op::LoadLDisp, 1, 15, 8);
//! assert_eq!(load.encode(), Ok(0x51F2));
//! assert_eq!(decode(0x51F2).unwrap().to_string(), "mov.l @(8,r15),r1");
//! assert_eq!(load.writes(Mode::SINGLE), resources::general(1));
//! assert_eq!(assemble_at("1: bra 1b; nop", 0x8C01_0000).unwrap(), [0xFE, 0xAF, 0x09, 0x00]);
//! ```
//!
//! # Assembly syntax
//!
//! The syntax is that of GNU as for little-endian SH, with its operators and their precedence.
//! `!` starts a comment, so write `<>` for "not equal". `@(8,pc)` is the address `. + 8`. An 8-bit
//! immediate may be written signed or unsigned, so `mov #255,r0` loads -1.
//!
//! | For | Directives |
//! |---|---|
//! | Sections | `.text` `.data` `.bss` `.section` `.pushsection` `.popsection` `.previous` |
//! | Symbols | `.global` `.globl` `.weak` `.local` `.size` `.equ` `.set` `=` |
//! | Padding | `.align` and `.p2align` (a power of two), `.balign` `.org` `.space` `.skip` `.zero` `.fill` |
//! | Data | `.byte` `.short` `.word` (16 bits) `.long` `.int` `.quad` `.float` `.ascii` `.asciz` `.string` |
//! | Unaligned data | `.2byte` `.4byte` `.8byte` `.uaword` `.ualong` |
//! | Expansion | `.if` `.ifdef` `.ifndef` `.elseif` `.else` `.rept` `.irp` `.macro` `.error` |
//! | Ignored | `.hidden` `.protected` `.type` `.extern` `.file` `.ident` `.little` `.option` `.attribute` `.cfi_*` |
//!
//! Unlike GNU as, it refuses an instruction that is illegal in its delay slot, does not lengthen a
//! conditional branch that cannot reach, and raises a section's alignment to what its contents need.
//! The text may expand to 16 MiB, nest 64 deep, and produce 32 MiB.
//!
//! # Compared with `objdump -m sh4`
//!
//! The tests compare all 65,536 opcodes, and allow two differences. objdump takes 32 opcodes for
//! `ldc` and `ldc.l` to SGR, which only the later SH-4A has. It spells the manual's `bt/s` and
//! `bf/s` as `bt.s` and `bf.s`.

mod asm;
mod hazard;
mod inst;
mod op;
mod print;
pub mod resources;
mod row;
mod table;
mod timing;

pub use asm::{
    Binding, Error, Object, Relocation, RelocationKind, Section, Symbol, assemble, assemble_at, parse_instruction,
};
pub use inst::{EncodeError, Inst, decode};
pub use op::{Access, Mode};
pub use print::disassemble;
pub use table::Op;
pub use timing::{Group, Timing};
