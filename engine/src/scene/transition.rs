//! Going from one scene to another, with a fade.

use alloc::string::String;

use dc_pvr::{Color, DepthTest, Frame, Sprite, Style, list};

use crate::asset::{Asset, Scene};
use crate::{Engine, Entity};

/// The way to another scene, for [`Engine::go_to`].
///
/// It is also a component. The player follows it by entering the entity's trigger or pressing its button.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Transition {
    pub(super) scene: String,
    pub(super) arrival: String,
    pub(super) fade: f32,
}

impl Transition {
    /// Leads to a scene, at once.
    pub fn to(scene: Asset<Scene>) -> Self {
        Self::to_path(scene.path())
    }

    /// The same for a converted file's path, such as one from [`Scenes::path`](super::Scenes::path) in a saved game.
    pub fn to_path(path: &str) -> Self {
        Self { scene: path.into(), arrival: String::new(), fade: 0.0 }
    }

    /// Puts the player at the entity of this name there.
    pub fn arriving_at(self, name: &str) -> Self {
        Self { arrival: name.into(), ..self }
    }

    /// Takes this many seconds to fade to black, and as many to fade back.
    pub fn with_fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }
}

impl From<Asset<Scene>> for Transition {
    fn from(scene: Asset<Scene>) -> Self {
        Self::to(scene)
    }
}

/// A button has been pressed.
#[doc(hidden)]
pub fn activate(engine: &mut Engine, entity: Entity) {
    if engine.scenes.next.is_none() {
        engine.scenes.next = engine.world.get::<Transition>(entity).map(|transition| (*transition).clone());
    }
}

/// Something has entered a trigger.
#[doc(hidden)]
pub fn entered(engine: &mut Engine, trigger: Entity, other: Entity) {
    if engine.world.player() == Some(other) {
        activate(engine, trigger);
    }
}

/// Darkens all that has been drawn.
#[doc(hidden)]
pub fn draw_fade(frame: &mut Frame<'_, list::Translucent>, darkness: f32) {
    const NEAREST: f32 = 1e7;
    if darkness > 0.0 {
        let black = Color::rgba(0, 0, 0, (darkness * 255.0) as u8);
        let size = frame.size().map(|pixels| pixels as f32);
        let style = Style::new().with_color(black).with_depth_test(DepthTest::Always);
        frame.sprites(&style).sprite(&Sprite::new([0.0; 2], size, NEAREST));
    }
}
