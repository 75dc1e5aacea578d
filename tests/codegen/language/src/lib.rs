//! Test cases for each part of the Rust language, and for each promise of `docs/assembly.md`.
#![no_std]

extern crate alloc;

mod assembly;
mod atomics;
mod calls;
mod casts;
mod constants;
mod control;
mod floats;
mod integers;
mod large;
mod layout;
mod library;
mod table;
mod vectors;

use dc_test_report::{Case, cases};

/// The cases that run everywhere.
pub const CASES: &[Case] = cases![
    integers::u8,
    integers::i8,
    integers::u16,
    integers::i16,
    integers::u32,
    integers::i32,
    integers::u64,
    integers::i64,
    integers::u128,
    integers::i128,
    constants::shifts,
    constants::arithmetic,
    constants::comparisons,
    constants::quotients,
    floats::f32,
    floats::f64,
    floats::mixed,
    casts::from_integers,
    casts::from_floats,
    casts::others,
    calls::aggregates,
    calls::enums,
    calls::many_arguments,
    calls::shuffled_arguments,
    calls::recursion,
    calls::live_across_calls,
    control::jump_tables,
    control::function_pointers,
    control::trait_objects,
    control::loops,
    control::drops,
    control::futures,
    layout::packed,
    layout::over_aligned,
    layout::odd_widths,
    layout::statics,
    layout::copies,
    layout::brief_locals,
    layout::displacements,
    atomics::integers,
    atomics::others,
    large::frames,
    large::function,
    library::formatting,
    library::parsing,
    library::collections,
    library::sorting,
    assembly::operands,
    assembly::pinned_registers,
    assembly::clobbers,
    assembly::blocks,
    assembly::global,
    assembly::calling_convention,
];

/// The cases that use instructions which `qemu-sh4` lacks or gets wrong.
pub const CONSOLE_CASES: &[Case] =
    cases![vectors::inner_products, vectors::transforms, vectors::approximations, vectors::pairs,];
