//! Seeded random Rust programs.
//!
//! A program is safe Rust that cannot panic and always ends. It uses nothing whose result Rust
//! leaves open, so it has exactly one right checksum. Its arguments are made at run time, and every
//! value that it computes reaches the checksum, so LLVM can neither fold its work nor drop it.

mod dice;
mod expressions;
mod functions;
mod scope;
mod statements;
mod types;

use std::{
    ops::Range,
    sync::atomic::{AtomicU32, Ordering},
    thread,
};

use anyhow::{Context, Result, ensure};

use crate::{Level, Machine, Program, tools};

/// One package holding the programs of `seeds`, each as the case `seed_N::run`.
///
/// Packages that are built at the same time need different names.
pub fn program(seeds: Range<u32>, name: &str) -> Program {
    let modules: String = seeds.clone().map(functions::module).collect();
    let cases: Vec<String> = seeds.map(|seed| format!("seed_{seed}::run")).collect();
    Program {
        name: name.into(),
        family: name.into(),
        items: format!("#![allow(warnings)]\n{modules}"),
        cases: format!("dc_test_report::cases![{}]", cases.join(", ")),
        ..Program::default()
    }
}

/// Checks `seeds` on `machine`, `batch` of them to a build, and the builds at each opt-level in turn.
pub fn check(machine: Machine, seeds: Range<u32>, batch: u32) -> Result<()> {
    let next_batch = AtomicU32::new(0);
    let work = |worker: usize| {
        let name = format!("random-{machine}-{batch}-{worker}");
        let mut failures = Vec::new();
        loop {
            let index = next_batch.fetch_add(1, Ordering::Relaxed);
            let first = seeds.start + index * batch;
            if first >= seeds.end {
                return failures;
            }
            let part = first..seeds.end.min(first + batch);
            let level = Level::ALL[index as usize % Level::ALL.len()];
            let outcome = program(part.clone(), &name).check(machine, &[level]).with_context(|| {
                format!("cargo run -p dc-conformance -- random {part:?} --on {machine} --opt {level}")
            });
            failures.extend(outcome.err().map(|error| format!("{error:#}")));
        }
    };
    let failures: Vec<String> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|worker| scope.spawn(move || work(worker))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker panicked")).collect()
    });
    ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
    tools::say(&format!("{} random programs on {machine} agree with the host", seeds.len()));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::functions::module;

    #[test]
    fn a_seed_always_gives_the_same_program_and_no_other_does() {
        let body = |seed: u32| module(seed).replace(&seed.to_string(), "");
        assert_eq!(module(7), module(7));
        assert_ne!(body(700_001), body(700_002));
    }

    #[test]
    fn a_hundred_programs_use_every_kind_of_construct() {
        let text: String = (0..100).map(module).collect();
        let constructs = "u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 f32 f64 packed align( enum match while break \
                          continue static &mut extern checked_div wrapping_rem saturating_mul overflowing_add \
                          rotate_left << >> <= copysign from_bits black_box";
        for construct in constructs.split_whitespace() {
            assert!(text.contains(construct), "no program uses {construct}");
        }
    }
}
