//! Refuses a layout that cannot run, and says what takes the room.

use super::place::Placement;
use crate::Error;
use crate::atom::MAX_BYTES;
use crate::llvm::Location;
use crate::program::{Part, Program};
use std::fmt::Write;

const LARGEST_SHOWN: usize = 5;

pub fn run(program: &Program, placement: &Placement) -> Result<(), Error> {
    let too_big = |problem: String| Err(Error(problem + &largest(program)));
    for region in &placement.regions {
        let sections = placement.sections.iter().filter(|section| section.region == Some(region.name));
        let needed = sections.map(|section| section.end.saturating_sub(region.origin)).max().unwrap_or(0);
        if needed > region.length {
            return too_big(format!(
                "the program is too big for {}: it needs {needed} bytes of {}",
                region.name, region.length
            ));
        }
    }
    if let Some(message) = &placement.failed_assertion {
        return too_big(message.clone());
    }
    let mut filled: Vec<_> = placement.sections.iter().filter(|section| section.end > section.start).collect();
    filled.sort_by_key(|section| section.start);
    if let Some(pair) = filled.windows(2).find(|pair| pair[0].end > pair[1].start) {
        return Err(Error(format!("the linker script makes sections {} and {} overlap", pair[0].name, pair[1].name)));
    }
    for section in filled {
        if section.end > 1 << 32 || (!section.no_load && section.end - section.start > MAX_BYTES.into()) {
            return too_big(format!(
                "section {} is too big: it takes {} bytes",
                section.name,
                section.end - section.start
            ));
        }
        let has_contents =
            |part: &&Part| !part.atom.relocations.is_empty() || part.atom.bytes.iter().any(|&byte| byte != 0);
        if let Some(part) =
            section.parts.iter().map(|&part| &program.parts[part]).filter(|_| section.no_load).find(has_contents)
        {
            return Err(Error(format!(
                "{} is not all zero, but is in {}, which is not loaded",
                program.describe(part.id),
                section.name
            )));
        }
    }
    Ok(())
}

fn largest(program: &Program) -> String {
    let mut parts: Vec<&Part> = program.parts.iter().collect();
    parts.sort_by_key(|part| std::cmp::Reverse(part.atom.size));
    let mut text = String::from("\nits largest parts are:");
    for part in parts.into_iter().take(LARGEST_SHOWN) {
        _ = write!(text, "\n  {} bytes: ", part.atom.size);
        if part.location != Location::NONE {
            text += &program.whereabouts(part.id, part.location);
            continue;
        }
        text += &program.describe(part.id);
        if let Some((user, location)) = first_use(program, part) {
            _ = write!(text, ", used by {}", program.whereabouts(user.id, location));
        }
    }
    text
}

fn first_use<'a>(program: &'a Program, part: &Part) -> Option<(&'a Part, Location)> {
    let uses = program
        .parts
        .iter()
        .flat_map(|user| user.references.iter().map(move |&(symbol, location)| (user, symbol, location)));
    let uses = uses.filter(|&(user, symbol, _)| user.id != part.id && program.atom_of(symbol) == Some(part.id));
    uses.min_by_key(|&(.., location)| location == Location::NONE).map(|(user, _, location)| (user, location))
}
