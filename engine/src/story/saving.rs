//! The story's section of a saved game. `docs/formats/save.md` has its layout.

use alloc::string::String;
use alloc::vec::Vec;

use dc_formats::story::Runner;

use super::Line;
use crate::{Engine, Error};

const SECTION: &str = "story";
const TAG: [u8; 3] = *b"St\x01";

/// The runner's bytes, and the conversation if there is one: its line, tags, page, cursor, and whether it must run on.
type Section = (Vec<u8>, Option<(String, Vec<String>, u32, u32, bool)>);

/// `blank` is a runner of the same story, on which a save is tried before it is accepted.
pub(super) fn register(engine: &mut Engine, blank: Runner) {
    engine.saves.register_tagged(SECTION, Some(TAG), save, load, move |(state, _): &Section| {
        blank.clone().load(state).map(drop).map_err(|cause| Error::new(SECTION, cause))
    });
}

fn save(engine: &mut Engine) -> Section {
    let Some(story) = engine.story.loaded() else { return Section::default() };
    let (Line { text, tags }, dialogue) = (story.line.clone(), &story.dialogue);
    let conversation = (text, tags, dialogue.page_start as u32, dialogue.cursor as u32, story.is_due);
    (story.runner.save(), story.is_active.then_some(conversation))
}

fn load(engine: &mut Engine, (state, conversation): Section) -> Result<(), Error> {
    let story = engine.story.loaded_mut()?;
    let is_same = story.runner.load(&state).map_err(|cause| Error::new(&story.path, cause))?;
    match conversation.filter(|_| is_same) {
        Some((text, tags, page_start, cursor, is_due)) => {
            (story.line, story.is_active, story.is_due) = (Line { text, tags }, true, is_due);
            story.dialogue.open_at(page_start as usize);
            story.dialogue.cursor = (cursor as usize).min(story.runner.choices().count().saturating_sub(1));
            story.dialogue.reveal_page();
        }
        None => story.close(),
    }
    Ok(())
}
