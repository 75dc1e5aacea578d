//! Stories: compiled, and then played by the code that plays them on the console.

mod corpus;
mod files;
mod game;
mod language;
mod mistakes;
mod spoilt;

use dc_formats::story::Runner;

use crate::support::Project;

/// Uses most of the language.
const TOUR: &str = include_str!("tour.ink");

fn try_open(name: &str, source: &[u8]) -> Result<(Runner, Vec<String>), String> {
    let project = Project::new();
    dc_assets::open_story(&project.put(name, source).asset(name), 0).map_err(|error| error.to_string())
}

#[track_caller]
fn open(source: &str) -> Runner {
    try_open("a.ink", source.as_bytes()).unwrap().0
}

/// Plays until `choose`, which is told how many choices there are, gives none. A fault ends the transcript.
fn play(runner: &mut Runner, mut choose: impl FnMut(&mut Runner, usize) -> Option<usize>) -> String {
    let mut transcript = String::new();
    loop {
        match runner.transcribe(&mut transcript).map(|count| (count > 0).then(|| choose(runner, count)).flatten()) {
            Ok(Some(choice)) => runner.choose(choice).unwrap(),
            Ok(None) => return transcript,
            Err(fault) => return format!("{transcript}FAULT {fault}"),
        }
    }
}

/// `input` has choices counted from 1.
fn transcript(mut runner: Runner, input: &str) -> String {
    let mut input = input.split_whitespace().map(|word| word.parse::<usize>().unwrap() - 1);
    play(&mut runner, |_, _| input.next())
}

/// Takes up to 60 random choices, and calls `at_each` before each.
fn wander(mut runner: Runner, seed: u64, mut at_each: impl FnMut(&mut Runner)) -> String {
    let (mut random, mut turns) = (fastrand::Rng::with_seed(seed), 0..60);
    play(&mut runner, |runner, count| {
        at_each(runner);
        turns.next().map(|_| random.usize(..count))
    })
}

/// Moves the state to another runner, through its bytes, and says how many those were.
fn reload(runner: &mut Runner) -> usize {
    let saved = runner.save();
    *runner = Runner::new(runner.program().clone(), 99).unwrap();
    assert_eq!(runner.load(&saved), Ok(true));
    saved.len()
}

fn rounds(quick: u64) -> std::ops::Range<u64> {
    0..if crate::support::is_soaking() { quick * 50 } else { quick }
}
