//! Compiles LLVM IR to a linked SH-4 executable.
