//! What a level says about itself.

use alloc::string::String;

use dc_engine::asset::Sound;
use dc_engine::prelude::*;

#[derive(Clone)]
pub struct Room {
    pub name: String,
    pub hint: String,
    pub music: Handle<Sound>,
}

impl FromScene for Room {
    fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        Ok(Self {
            name: settings.get::<&str>("Name")?.into(),
            hint: settings.get::<&str>("Hint")?.into(),
            music: engine.cache.request_path(settings.get("Music")?),
        })
    }
}
