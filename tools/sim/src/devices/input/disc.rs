//! The `disc` target: the lid, the disc, and the drive's faults.

use std::ops::Range;
use std::path::PathBuf;

use super::Action;
use super::line::{Line, Step, parse_whole, quote};

/// A sector's address has 24 bits.
const SECTORS: u32 = 1 << 24;

/// Something that happens to the drive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiscAction {
    /// The lid opens.
    OpenLid,
    /// The lid closes, and any disc spins up.
    CloseLid,
    /// The disc is taken out. A closed lid opens and closes for it.
    Remove,
    /// This CDI image takes the disc's place, or with none, the last disc comes back. A closed lid opens and closes for it.
    Insert(Option<PathBuf>),
    /// Part of the disc becomes unreadable.
    Scratch {
        /// Which part.
        place: DiscPlace,
        /// Whether it fails only the next read.
        once: bool,
    },
    /// Every sector can be read again.
    Clean,
    /// The drive stops in whatever it is doing, and finishes no command.
    Silent,
    /// It carries on.
    Answer,
    /// A loader takes over the BIOS's calls and serves the disc through them, leaving the drive itself empty.
    Hook,
}

/// A part of the disc.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiscPlace {
    /// Sectors, by LBA.
    Sectors(Range<u32>),
    /// All of the file with this path on the disc.
    File(String),
}

pub(super) fn parse(line: &Line) -> Result<Vec<Step>, String> {
    use DiscAction::{Answer, Clean, CloseLid, Hook, Insert, OpenLid, Remove, Scratch, Silent};
    let once = |action| Step::once(Action::Disc(action));
    let until = |action, ending| Step::until(Action::Disc(action), Action::Disc(ending));
    Ok(vec![match line.keywords().as_slice() {
        ["open"] => until(OpenLid, CloseLid),
        ["close"] => once(CloseLid),
        ["remove"] => until(Remove, Insert(None)),
        ["insert" | "swap"] => once(Insert(None)),
        ["insert" | "swap", name] if !name.is_empty() => once(Insert(Some(line.path(1)))),
        ["bad", words @ ..] => {
            let (words, once) = match words {
                [place @ .., "once"] if place != ["file"] => (place, true),
                place => (place, false),
            };
            until(Scratch { place: parse_place(words, line)?, once }, Clean)
        }
        ["clean"] => once(Clean),
        ["silent"] => until(Silent, Answer),
        ["answer"] => once(Answer),
        ["hook"] => once(Hook),
        ["insert" | "swap", ..] => return Err("write one image, like `30 disc swap \"disc 2.cdi\"`".into()),
        [verb @ ("open" | "close" | "remove" | "clean" | "silent" | "answer" | "hook"), ..] => {
            return Err(format!("nothing follows {}", quote(verb)));
        }
        _ => {
            let verb = quote(line.word(0));
            return Err(format!("{verb} is not open, close, remove, insert, swap, bad, clean, silent, answer or hook"));
        }
    }])
}

fn parse_place(words: &[&str], line: &Line) -> Result<DiscPlace, String> {
    let sector = |text| parse_whole(text, 0..=SECTORS.into()).map(|number| number as u32);
    let sectors = match words {
        ["any"] => 0..SECTORS,
        ["file", _] => return Ok(DiscPlace::File(line.word(2).into())),
        [text] if text.starts_with(|first: char| first.is_ascii_digit()) => match text.split_once("..") {
            Some((first, end)) => sector(first)?..sector(end)?,
            None => sector(text).map(|sector| sector..sector + 1)?,
        },
        _ => {
            let example = "like `30 disc bad 11800..11810 once`";
            return Err(format!("write a sector, a range, `any` or `file PATH`, and perhaps `once`, {example}"));
        }
    };
    if sectors.is_empty() {
        return Err(format!("the range {} is empty: it must end after it begins", quote(line.word(1))));
    }
    Ok(DiscPlace::Sectors(sectors))
}
