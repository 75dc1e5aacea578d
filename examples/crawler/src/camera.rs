//! Steers the camera's rig: after the hero but not out of the room, with a shake at each blow.

use dc_engine::prelude::*;
use dc_engine::render::Target;

const SHAKE_METRES: f32 = 0.25;
const SHAKE_FADE: f32 = 3.0;
const CLOSE_DISTANCE: f32 = 8.0;
const CLOSE_PITCH: f32 = 0.6;
/// The share of the way that the camera moves in a step.
const EASE: f32 = 0.12;

pub struct Framing {
    /// Two corners of the box that holds the point looked at.
    bounds: [Vec3; 2],
    focus: Option<Vec3>,
    shake: f32,
    random: Random,
}

impl FromScene for Framing {
    fn from_scene(settings: &Settings, _: &mut Engine) -> Result<Self, Error> {
        let bounds = [settings.vector("Min")?, settings.vector("Max")?];
        Ok(Self { bounds, focus: None, shake: 0.0, random: Random::new(1) })
    }
}

pub fn shake(world: &mut World, strength: f32) {
    for framing in world.query_mut::<&mut Framing>() {
        framing.shake = framing.shake.max(strength);
    }
}

/// `is_close` moves in on the hero, for his last moments or his finest.
pub fn step(engine: &mut Engine, is_close: bool) {
    let Some(hero) = engine.world.player().and_then(|hero| engine.world.position(hero)) else { return };
    for (framing, camera) in engine.world.query_mut::<(&mut Framing, &mut Camera)>() {
        let Some(rig) = &mut camera.rig else { continue };
        let mut wanted = (hero + Vec3::NEG_Z).clamp(framing.bounds[0], framing.bounds[1]);
        if is_close {
            wanted = hero + Vec3::Y * 0.7;
            rig.distance += (CLOSE_DISTANCE - rig.distance) * EASE / 4.0;
            rig.pitch += (CLOSE_PITCH - rig.pitch) * EASE / 4.0;
        }
        let focus = framing.focus.map_or(wanted, |focus| focus.lerp(wanted, EASE));
        framing.focus = Some(focus);
        framing.shake = (framing.shake - SHAKE_FADE * engine.clock.delta()).max(0.0);
        rig.target = Target::Point(focus);
        rig.offset = framing.random.direction() * framing.shake * framing.shake * SHAKE_METRES;
        (rig.lag, rig.avoids_walls) = (0.0, false);
    }
}
