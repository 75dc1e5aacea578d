//! Runs one test program by hand, to narrow down a failure.

use std::{ops::Range, process::ExitCode};

use anyhow::{Result, bail, ensure};
use clap::{Parser, Subcommand};
use dc_conformance::{Level, Machine, Program, compare, coretests, random};

/// Runs a test program on an SH-4 and on the host, and shows where they differ.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    program: Which,
    /// Where to run it
    #[arg(long, global = true, default_value = "qemu")]
    on: Machine,
    /// The opt-level
    #[arg(long, global = true, default_value = "3")]
    opt: Level,
    /// Run only the cases whose names start with this, and show the first values that differ
    #[arg(long, global = true)]
    case: Option<String>,
}

#[derive(Subcommand)]
enum Which {
    /// Each part of the language
    Language,
    /// The vector instructions, which qemu lacks
    Vectors,
    /// Well-known crates
    Crates,
    /// Generated programs
    Random {
        /// One seed, or FIRST..END
        #[arg(value_parser = seeds)]
        seeds: Range<u32>,
    },
    /// The standard library's own tests, under qemu
    Coretests,
}

const MOST_SEEDS: usize = 2000;

fn seeds(text: &str) -> Result<Range<u32>> {
    let seeds = match text.split_once("..") {
        Some((first, end)) => first.parse()?..end.parse()?,
        None => text.parse().map(|seed: u32| seed..seed.saturating_add(1))?,
    };
    ensure!((1..=MOST_SEEDS).contains(&seeds.len()), "one build takes 1 to {MOST_SEEDS} seeds");
    Ok(seeds)
}

fn run(Arguments { program, on, opt, case }: Arguments) -> Result<()> {
    let program = match program {
        Which::Language => Program::language(),
        Which::Vectors => Program::vectors(),
        Which::Crates => Program::crates(),
        Which::Random { seeds } => random::program(seeds, "random"),
        Which::Coretests => {
            ensure!(on == Machine::Qemu && case.is_none(), "coretests takes neither --on nor --case");
            return coretests::check(opt);
        }
    };
    let executable = program.build(on, opt)?;
    eprintln!("built {}", executable.display());
    let Some(case) = case else {
        return compare(&program.expected(&[])?, &on.run(&executable, &[])?);
    };

    ensure!(matches!(on, Machine::Qemu | Machine::Host), "--case needs --on qemu");
    let arguments = ["--values", &case];
    let (expected, actual) = (program.expected(&arguments)?, on.run(&executable, &arguments)?);
    ensure!(!expected.is_empty(), "no case's name starts with {case}");
    let expected: Vec<&str> = expected.lines().collect();
    let mut actual = actual.lines();
    for (index, host) in expected.iter().enumerate() {
        let found = actual.next().unwrap_or("nothing");
        if found != *host {
            // Values are indented, and come before the line that names them.
            let label = expected[index..].iter().find(|line| line.starts_with(&case)).unwrap_or(host);
            bail!("in {label}\n{on:>4}: {found}\nhost: {host}", on = on.to_string());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => {
            println!("no differences");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
