//! The `cargo dc` command.

mod assets;
mod commands;
mod examples;
mod host_files;
mod outputs;
mod runtime;
mod settings;
mod status;
mod text;
mod workspace;

use clap::error::ContextKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::{
    build, burn, check, completions, convert, debug, disc, doctor, licence, new, pack, rules, run, selftest, story,
    symbolize, test,
};
use std::ffi::OsString;
use std::process::ExitCode;

/// Builds and runs Dreamcast games written in Rust
#[derive(Parser)]
#[command(
    name = "cargo-dc",
    bin_name = "cargo dc",
    version,
    after_help = "To begin:\n  cargo dc new my-game\n  cd my-game\n  cargo dc run"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Create a package
    New(new::Arguments),
    /// Compile a package into target/dreamcast/NAME.elf and NAME.cdi
    Build(build::OwnArguments),
    /// Build and run a package, or run an ELF file or a disc image
    Run(run::Arguments),
    /// Build a package for debugging, run it, and start GDB on it
    Debug(debug::Arguments),
    /// Turn the addresses of a crash report into functions, files and lines
    Symbolize(symbolize::Arguments),
    /// Run a package's tests on the console
    Test(test::Arguments),
    /// Run a package's benchmarks on the console, and report their cycles
    Bench(test::BenchArguments),
    /// Run Reverie's own driver tests, and print a report to send us
    Selftest(selftest::Arguments),
    /// Run `cargo check` for the console
    Check(check::Arguments),
    /// Run `cargo clippy` for the console
    Clippy(check::Arguments),
    /// Run `cargo doc` for the console
    Doc(check::Arguments),
    /// Say what is installed, and how to get what is missing
    Doctor,
    /// Print a script with which a shell completes commands and options
    Completions(completions::Arguments),
    /// List the hardware rules that the simulator enforces
    Rules,
    /// Make a bootable disc image from any toolchain's ELF
    Disc(disc::Arguments),
    /// Keep the licence block that a real console needs, from a file of yours
    #[command(alias = "license")]
    Licence(licence::Arguments),
    /// Write a CDI image to a CD-R
    Burn(burn::Arguments),
    /// Convert models, images and other assets by hand
    Convert(convert::Arguments),
    /// Describe an asset, an archive, an ELF file or a disc image
    Inspect(convert::InspectArguments),
    /// Put a folder's files in a pack
    Pack(pack::Arguments),
    /// Take the files out of a pack or an AGS library
    Unpack(pack::UnpackArguments),
    /// Play an ink story in the terminal
    Story(story::Arguments),
}

/// The command line, as the parser needs it.
fn words() -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Cargo passes the subcommand's own name first.
    if words.get(1).is_some_and(|word| word == "dc") {
        words.remove(1);
    }
    // `cargo test` needs this before the harness's options, and fingers remember it.
    if is_for_tests(&words) {
        words.retain(|word| word != "--");
    }
    words
}

fn is_for_tests(words: &[OsString]) -> bool {
    words.get(1).is_some_and(|word| word == "test" || word == "bench")
}

fn parse(words: &[OsString]) -> Arguments {
    let matches = examples::add_to(Arguments::command()).try_get_matches_from(words);
    matches.and_then(|matches| Arguments::from_arg_matches(&matches)).unwrap_or_else(|mut error| {
        // The tip is to put `--` before the option, which changes nothing here.
        if is_for_tests(words) {
            error.remove(ContextKind::Suggested);
        }
        error.exit()
    })
}

fn main() -> ExitCode {
    if let Some(code) = dc_build::run_as_rustc_wrapper() {
        return code;
    }
    let success = |()| ExitCode::SUCCESS;
    let result = match parse(&words()).command {
        Command::New(arguments) => new::execute(&arguments).map(success),
        Command::Build(arguments) => build::execute(&arguments).map(success),
        Command::Run(arguments) => run::execute(arguments),
        Command::Debug(arguments) => debug::execute(arguments),
        Command::Symbolize(arguments) => symbolize::execute(&arguments).map(success),
        Command::Check(_) => check::execute("check"),
        Command::Clippy(_) => check::execute("clippy"),
        Command::Doc(_) => check::execute("doc"),
        Command::Rules => rules::execute().map(success),
        Command::Test(arguments) => test::test(&arguments),
        Command::Bench(arguments) => test::bench(&arguments),
        Command::Selftest(arguments) => selftest::execute(arguments),
        Command::Completions(arguments) => completions::execute(&arguments, Arguments::command()).map(success),
        Command::Doctor => doctor::execute(),
        Command::Disc(arguments) => disc::execute(&arguments).map(success),
        Command::Licence(arguments) => licence::execute(&arguments).map(success),
        Command::Burn(arguments) => burn::execute(&arguments).map(success),
        Command::Convert(arguments) => convert::execute(&arguments).map(success),
        Command::Inspect(arguments) => convert::inspect(&arguments).map(success),
        Command::Pack(arguments) => pack::execute(&arguments).map(success),
        Command::Unpack(arguments) => pack::unpack(&arguments).map(success),
        Command::Story(arguments) => story::execute(&arguments).map(success),
    };
    result.unwrap_or_else(|error| {
        status::error(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_options_clash() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in Arguments::command().get_subcommands() {
            let lines: Vec<&str> = examples::of(command.get_name()).collect();
            assert!(!lines.is_empty(), "`{}` has no example", command.get_name());
            for line in lines {
                let words = line.split(' ').skip(1).take_while(|&word| word != ">");
                Arguments::try_parse_from(words).unwrap_or_else(|error| panic!("{line}: {error}"));
            }
        }
    }
}
