//! The examples at the end of each command's `--help`.

use clap::Command;

const EXAMPLES: &str = "\
cargo dc new my-game
cargo dc new my-tool --template bare
cargo dc build
cargo dc build -o game.cdi --pad
cargo dc build -o card/02/disc.gdi
cargo dc run
cargo dc run --on sim --headless --frames 120 --screenshot title.png
cargo dc run --on serial:/dev/ttyUSB0
cargo dc run game.cdi --on flycast
cargo dc debug
cargo dc debug --on flycast
cargo dc symbolize serial.log
cargo dc symbolize --elf game.elf 8c010a3e 8c01227c
cargo dc test
cargo dc test saves --on flycast
cargo dc bench
cargo dc bench --json > figures.json
cargo dc selftest --on serial:/dev/ttyUSB0
cargo dc check
cargo dc clippy --all-targets -- -D warnings
cargo dc doc -p dc-engine --open
cargo dc doctor
cargo dc completions zsh > ~/.zfunc/_cargo-dc
cargo dc rules
cargo dc disc game.elf --files data -o game.cdi
cargo dc disc game.elf --audio theme.wav -o game.cue
cargo dc licence IP.BIN
cargo dc burn game.cdi --dry-run
cargo dc burn game.cdi --device /dev/sr0 --speed 8
cargo dc convert ship.fbx -o ship.glb
cargo dc convert assets -o converted
cargo dc inspect ship.glb
cargo dc inspect game.cdi --json
cargo dc pack converted -o game.pack
cargo dc unpack game.pack -o unpacked
cargo dc story assets/quest.ink";

/// The examples of one subcommand.
pub fn of(name: &str) -> impl Iterator<Item = &'static str> {
    EXAMPLES.lines().filter(move |line| line.split(' ').nth(2) == Some(name))
}

pub fn add_to(tool: Command) -> Command {
    tool.mut_subcommands(|command| {
        let lines: String = of(command.get_name()).map(|line| format!("\n  {line}")).collect();
        let note = command.get_after_help().map_or(String::new(), |note| format!("{note}\n\n"));
        command.after_help(format!("{note}Examples:{lines}"))
    })
}
