//! Going from one scene to another, with a fade.

use alloc::string::String;
use core::fmt;

use dc_pvr::{Color, DepthTest, Frame, Sprite, Style, list};

use crate::asset::{Asset, Scene};
use crate::module::{Module, Order};
use crate::{Engine, Entity, Error};

static MODULE: Module = Module { poll: Some(advance), ..Module::new(Order::Scene) };

/// The way to another scene, for [`Engine::go_to`].
///
/// It is also a component. The player follows it by entering the entity's trigger or pressing its button.
#[derive(Clone)]
#[must_use]
pub struct Transition {
    scene: String,
    arrival: String,
    fade: f32,
    /// Named only where a transition is made, so that triggers and buttons alone do not link the scene loader.
    module: &'static Module,
}

impl Transition {
    /// Leads to a scene, with no fade.
    pub fn to(scene: Asset<Scene>) -> Self {
        Self::to_path(scene.path())
    }

    /// The same for a converted file's path, such as one that a saved game has from [`Scenes::path`](super::Scenes::path).
    pub fn to_path(path: &str) -> Self {
        Self { scene: path.into(), arrival: String::new(), fade: 0.0, module: &MODULE }
    }

    /// Puts the player at the entity of this name there, facing as that does.
    pub fn arriving_at(self, name: &str) -> Self {
        Self { arrival: name.into(), ..self }
    }

    /// Takes this many seconds, up to 60, to fade to black, and as many to fade back.
    pub fn with_fade(self, seconds: f32) -> Self {
        Self { fade: if seconds > 0.0 { seconds.min(60.0) } else { 0.0 }, ..self }
    }

    /// The path of the scene that it leads to.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    /// The name of the entity at which the player arrives, or nothing.
    pub fn arrival(&self) -> &str {
        &self.arrival
    }
}

impl From<Asset<Scene>> for Transition {
    fn from(scene: Asset<Scene>) -> Self {
        Self::to(scene)
    }
}

impl fmt::Debug for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scene, arrival, fade, .. } = self;
        f.debug_struct("Transition").field("scene", scene).field("arrival", arrival).field("fade", fade).finish()
    }
}

impl Engine {
    /// Stops play after this step, fades out, and loads another scene as [`load_scene`](Self::load_scene) does. This
    /// returns at once: any error comes out of [`step`](Self::step). A later call replaces an earlier one.
    pub fn go_to(&mut self, transition: impl Into<Transition>) {
        let transition = transition.into();
        self.add_module(transition.module);
        self.scenes.next = Some(transition);
    }
}

fn advance(engine: &mut Engine) -> Result<(), Error> {
    let scenes = &mut engine.scenes;
    if scenes.is_loading {
        return Ok(());
    }
    scenes.fade_time = scenes.next.as_ref().map_or(scenes.fade_time, |next| next.fade);
    let is_sudden = scenes.fade_time == 0.0;
    // It is taken a frame after the picture went black, so that black is what stays on the screen.
    if let Some(next) = scenes.next.take_if(|_| is_sudden || scenes.darkness >= 1.0) {
        scenes.darkness = if is_sudden { 0.0 } else { 1.0 };
        return engine.change_scene(&next.scene, &next.arrival);
    }
    let change = if is_sudden { 1.0 } else { engine.clock.frame_delta() / scenes.fade_time };
    scenes.darkness = (scenes.darkness + if scenes.next.is_some() { change } else { -change }).clamp(0.0, 1.0);
    Ok(())
}

/// A button has been pressed.
pub(crate) fn activate(engine: &mut Engine, entity: Entity) {
    let transition = engine.world.get::<Transition>(entity).map(|transition| (*transition).clone());
    if let Some(transition) = transition.filter(|_| engine.scenes.next.is_none()) {
        engine.go_to(transition);
    }
}

/// Something has entered a trigger.
pub(crate) fn entered(engine: &mut Engine, trigger: Entity, other: Entity) {
    // A player who arrives in a doorway must leave it before it leads back.
    let has_just_arrived = engine.scenes.is_first_step || engine.scenes.awaits_first_step;
    if engine.world.player() == Some(other) && !has_just_arrived {
        activate(engine, trigger);
    }
}

/// Darkens all that has been drawn.
pub(crate) fn draw_fade(frame: &mut Frame<'_, list::Translucent>, darkness: f32) {
    const NEAREST: f32 = 1e7;
    if darkness > 0.0 {
        let black = Color::rgba(0, 0, 0, (darkness * 255.0) as u8);
        let size = frame.size().map(|pixels| pixels as f32);
        let style = Style::new().with_color(black).with_depth_test(DepthTest::Always);
        frame.sprites(&style).sprite(&Sprite::new([0.0; 2], size, NEAREST));
    }
}
