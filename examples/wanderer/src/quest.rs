//! The Rust that the adventure's table and its story call.

use dc_engine::prelude::*;
use dc_engine::story::Value;

use crate::assets::{self, sounds};
use crate::country::{self, Hero};

pub fn add(engine: Engine) -> Result<Engine, Error> {
    let mut engine = engine.with_story(assets::QUEST_INK)?.with_adventure(assets::QUEST_ADVENTURE)?;
    engine.adventure.bind("open_country", |engine, event| {
        let spot = event.position.map_or(country::START, |position| engine.land.spot_at(position));
        country::enter(engine, spot)?;
        println!("entered the country");
        Ok(())
    });
    engine.adventure.bind("come_near", |_, event| {
        println!("near the {}", event.subject);
        Ok(())
    });
    let bell = engine.cache.load(sounds::BELL_OGG)?;
    engine.story.bind("ring_bell", move |engine, _| {
        engine.audio.play(&bell);
        println!("victory");
        Ok(Value::Nothing)
    });
    Ok(engine)
}

/// Makes the hero stand still, or lets him go.
pub fn hold_hero(engine: &mut Engine, is_held: bool) {
    if let Some(hero) = engine.world.player().and_then(|hero| engine.world.behavior_mut::<Hero>(hero)) {
        hero.is_held = is_held;
    }
}
