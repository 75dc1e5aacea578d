//! The SH-4 instruction set: encode, decode, assemble, disassemble.
