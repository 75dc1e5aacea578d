//! The knight: he runs, swings his sword and dashes.

use core::f32::consts::PI;

use dc_engine::prelude::*;

use crate::cues::{self, Cue};
use crate::health::{self, Fate, Health};
use crate::{bolts, ground};

const SWING: Action = Action::new("swing", Button::A.union(Button::X));
const DASH: Action = Action::new("dash", Button::B.union(Button::RIGHT_TRIGGER));

const RUN_SPEED: f32 = 6.0;
const TURN_SPEED: f32 = 16.0;
/// The moments of the `run` clip at which a foot lands.
const FOOTFALLS: [f32; 2] = [0.15, 0.4];
const DASH_SPEED: f32 = 14.0;
const DASH_SECONDS: f32 = 0.22;
const DASH_REST_SECONDS: f32 = 0.6;
const SWING_SECONDS: f32 = 0.32;
/// The moment of a swing at which it wounds. It parries from its start until twice that.
const BLOW_SECONDS: f32 = 0.11;
const SWORD_REACH: f32 = 1.8;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Swinging,
    Dashing,
    /// He has died or won.
    Done,
}

pub struct Hero {
    state: State,
    /// How long he has been in that state.
    seconds: f32,
    facing: Vec3,
    dash_rest: f32,
    /// A press during one swing starts the next.
    wants_swing: bool,
    /// The sprite of the sword's arc.
    slash: Entity,
}

impl FromScene for Hero {
    fn from_scene(settings: &Settings, engine: &mut Engine) -> Result<Self, Error> {
        let slash = settings.entity(engine, "Slash")?;
        Ok(Self { state: State::Free, seconds: 0.0, facing: Vec3::NEG_Z, dash_rest: 0.0, wants_swing: false, slash })
    }
}

impl Behavior for Hero {
    fn step(&mut self, me: Entity, engine: &mut Engine) -> Result<(), Error> {
        let delta = engine.clock.delta();
        let position = engine.world.position(me).unwrap_or_default();
        self.seconds += delta;
        self.dash_rest -= delta;
        self.wants_swing |= engine.input.pressed(SWING);
        self.suffer(me, engine, position);

        let velocity = match self.state {
            State::Free => self.roam(me, engine, position),
            State::Swinging => self.swing(me, engine, position),
            State::Dashing if self.seconds < DASH_SECONDS => self.facing * DASH_SPEED,
            State::Dashing => self.begin(State::Free),
            State::Done => Vec3::ZERO,
        };
        if let Some(character) = engine.world.get_mut::<Character>(me) {
            character.walk(velocity);
        }
        ground::turn(&mut engine.world, me, self.facing, TURN_SPEED * delta);
        health::set_shielded(&mut engine.world, me, matches!(self.state, State::Dashing | State::Done));
        if let Some(slash) = engine.world.get_mut::<Sprite>(self.slash) {
            slash.is_visible = self.state == State::Swinging && self.seconds > BLOW_SECONDS / 2.0;
            slash.tint = Color::rgba(255, 255, 255, (400.0 * (1.0 - self.seconds / SWING_SECONDS)) as u8);
        }
        Ok(())
    }
}

impl Hero {
    /// Turns him to the camera, to celebrate.
    pub fn cheer(world: &mut World) {
        let Some(me) = world.player() else { return };
        if let Some(hero) = world.behavior_mut::<Self>(me) {
            (hero.state, hero.facing) = (State::Done, Vec3::Z);
        }
        animate(world, me, |animator| animator.play("cheer"));
    }

    /// Changes his state, and gives his velocity for this step.
    fn begin(&mut self, state: State) -> Vec3 {
        (self.state, self.seconds) = (state, 0.0);
        Vec3::ZERO
    }

    fn suffer(&mut self, me: Entity, engine: &mut Engine, position: Vec3) {
        match health::fate(&mut engine.world, me) {
            Fate::Unharmed => {}
            Fate::Hurt => {
                cues::play_at(engine, Cue::Hurt, position + Vec3::Y);
                if self.state == State::Free {
                    animate(&mut engine.world, me, |animator| animator.play_once("hurt"));
                }
            }
            Fate::Killed => {
                cues::play_at(engine, Cue::Defeat, position + Vec3::Y);
                animate(&mut engine.world, me, |animator| animator.play_once("death"));
                self.begin(State::Done);
            }
        }
    }

    fn roam(&mut self, me: Entity, engine: &mut Engine, position: Vec3) -> Vec3 {
        let stick = engine.input.direction(Direction::MOVE);
        let way = vec3(stick.x, 0.0, -stick.y);
        let is_moving = way != Vec3::ZERO;
        if is_moving {
            self.facing = math::normalize(way);
        }
        if core::mem::take(&mut self.wants_swing) {
            if let Some((_, target)) = nearest_target(&mut engine.world, me, position) {
                self.facing = math::normalize(ground::offset(position, target));
            }
            ground::turn(&mut engine.world, me, self.facing, PI);
            animate(&mut engine.world, me, |animator| animator.play_once("attack"));
            cues::play(engine, Cue::Swing);
            return self.begin(State::Swinging);
        }
        if engine.input.pressed(DASH) && self.dash_rest <= 0.0 {
            self.dash_rest = DASH_REST_SECONDS;
            animate(&mut engine.world, me, |animator| animator.play_once("dash"));
            cues::play_at(engine, Cue::Dash, position + Vec3::Y * 0.4);
            return self.begin(State::Dashing);
        }
        let mut has_stepped = false;
        animate(&mut engine.world, me, |animator| {
            if !animator.is_playing("hurt") || animator.is_finished() {
                animator.play(if is_moving { "run" } else { "idle" });
                has_stepped = is_moving && FOOTFALLS.iter().any(|&moment| animator.passed(moment));
            }
        });
        if has_stepped {
            cues::play(engine, Cue::Step);
        }
        way * RUN_SPEED
    }

    fn swing(&mut self, me: Entity, engine: &mut Engine, position: Vec3) -> Vec3 {
        if self.seconds < 2.0 * BLOW_SECONDS {
            bolts::parry(engine, position + self.facing * 0.6, SWORD_REACH * 0.8);
        }
        let is_blow = (BLOW_SECONDS..BLOW_SECONDS + engine.clock.delta()).contains(&self.seconds);
        if is_blow
            && let Some((target, at)) = nearest_target(&mut engine.world, me, position)
            && !health::hurt(&mut engine.world, target)
        {
            cues::play_at(engine, Cue::Parry, position.lerp(at, 0.4).with_y(1.0));
        }
        if self.seconds < SWING_SECONDS { Vec3::ZERO } else { self.begin(State::Free) }
    }
}

/// The nearest thing that the sword can reach, and where it is.
fn nearest_target(world: &mut World, me: Entity, position: Vec3) -> Option<(Entity, Vec3)> {
    let gap = |health: &Health, at: Vec3| math::length(ground::offset(position, at)) - health.radius;
    let targets = world.query_mut::<(Entity, &Health, &Placement)>().into_iter();
    targets
        .map(|(entity, health, placement)| (entity, placement.position(), gap(health, placement.position())))
        .filter(|&(entity, _, gap)| entity != me && gap < SWORD_REACH)
        .min_by(|a, b| a.2.total_cmp(&b.2))
        .map(|(entity, at, _)| (entity, at))
}

fn animate(world: &mut World, me: Entity, change: impl FnOnce(&mut Animator)) {
    if let Some(animator) = world.get_mut::<Animator>(me) {
        change(animator);
    }
}
