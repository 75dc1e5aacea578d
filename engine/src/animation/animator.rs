//! The component that plays a model's clips.

use alloc::{string::String, vec::Vec};
use core::fmt::Write;

use dc_formats::model::{Affine, Model};

use super::playback::Playback;
use super::pose::Pose;
use crate::cache::Handle;
use crate::math::{Affine3, to_affine3};
use crate::{Error, asset};

/// Room for a clip's name, so that changing clips does not allocate.
const NAME_BYTES: usize = 48;

/// What a crossfade starts from.
#[derive(Clone, Copy, Debug)]
enum Origin {
    /// The clip before, which goes on playing as it fades.
    Clip(Playback),
    /// The pose in [`Animator::before`], at which one fade was cut short by another.
    Held,
}

#[derive(Clone, Copy, Debug)]
struct Crossfade {
    origin: Origin,
    seconds: f32,
    /// The new clip's share before and after the last step.
    shares: [f32; 2],
}

/// Plays the clips of a model, on the entity that shows that model. It needs [`Engine::with_animation`].
///
/// Names are compared without regard to ASCII letter case. One that the model lacks makes [`Engine::step`] return an
/// error that lists those it has.
///
/// [`Engine::with_animation`]: crate::Engine::with_animation
/// [`Engine::step`]: crate::Engine::step
#[derive(Debug)]
pub struct Animator {
    /// 1 is as the clip was made, 0 pauses it, and below 0 it runs backwards.
    pub speed: f32,
    /// The seconds over which the next clip takes over. It starts as 0.25.
    pub fade: f32,
    model: Handle<asset::Model>,
    name: String,
    /// Whether `name` has yet to be looked up, because the model is not there.
    is_pending: bool,
    /// Where the pending clip is to start.
    start: f32,
    playback: Playback,
    crossfade: Option<Crossfade>,
    /// A first clip does not fade in, or everything would unfold from its rest pose as a level starts.
    has_stepped: bool,
    pose: Pose,
    before: Pose,
    placements: Vec<Affine>,
    /// The blend for which `placements` hold.
    placed_at: Option<f32>,
}

impl Animator {
    /// Holds a model at rest. The model need not have loaded yet.
    pub fn new(model: &Handle<asset::Model>) -> Self {
        let nodes = model.get().map_or(0, |data| data.model().nodes().len());
        Self {
            speed: 1.0,
            fade: 0.25,
            model: model.clone(),
            name: String::with_capacity(NAME_BYTES),
            is_pending: false,
            start: 0.0,
            playback: Playback::default(),
            crossfade: None,
            has_stepped: false,
            pose: Pose::with_capacity(nodes),
            before: Pose::with_capacity(nodes),
            placements: Vec::with_capacity(nodes),
            placed_at: None,
        }
    }

    /// Fades to a clip, which repeats. If it is repeating already nothing changes, so this can be called every step.
    ///
    /// An empty name stands for the model's first clip.
    pub fn play(&mut self, name: &str) {
        if !(self.playback.loops && self.is_playing(name)) {
            self.begin(Some(name), true);
        }
    }

    /// Fades to the start of a clip, or to its end if `speed` is negative. It plays once, and holds its last pose.
    pub fn play_once(&mut self, name: &str) {
        self.begin(Some(name), false);
    }

    /// Fades to the rest pose.
    pub fn stop(&mut self) {
        if self.clip().is_some() {
            self.begin(None, false);
        }
    }

    /// The name by which the present clip was asked for, even if it has finished.
    pub fn clip(&self) -> Option<&str> {
        (self.is_pending || self.playback.clip.is_some()).then_some(&self.name)
    }

    /// Whether this is the present clip, and has not finished.
    pub fn is_playing(&self, name: &str) -> bool {
        !self.is_finished() && self.clip().is_some_and(|clip| clip.eq_ignore_ascii_case(name))
    }

    /// Whether the clip from [`play_once`](Self::play_once) has reached its end.
    pub fn is_finished(&self) -> bool {
        self.playback.is_finished()
    }

    /// Seconds into the clip.
    pub fn time(&self) -> f32 {
        self.playback.time
    }

    /// How much of the clip has played, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let Playback { time, duration, .. } = self.playback;
        if duration > 0.0 { time / duration } else { f32::from(self.is_finished()) }
    }

    /// Jumps to a moment of the clip.
    pub fn seek(&mut self, seconds: f32) {
        self.start = seconds;
        self.playback.seek(seconds);
        self.placed_at = None;
    }

    /// Whether the last step reached this many seconds into the clip: the moment of a footstep, or of a blow.
    pub fn passed(&self, seconds: f32) -> bool {
        self.playback.passed(seconds)
    }

    /// Where a node is within the model, or `None` if it has no such node or has not loaded.
    pub fn joint(&mut self, name: &str) -> Option<Affine3> {
        self.joint_at(find_joint(&self.model, name).ok()??)
    }

    /// Where each node is within the model, `blend` of the way through the last step. It is empty until the model has
    /// loaded. The pose is worked out only here, so what is never seen costs next to nothing.
    pub(crate) fn placements(&mut self, blend: f32) -> &[Affine] {
        let is_still = !self.playback.is_moving() && self.crossfade.is_none();
        let blend = if is_still { 1.0 } else { blend };
        if self.placed_at != Some(blend)
            && let Some(data) = self.model.get()
        {
            let model = data.model();
            // An unknown name is left for `advance` to report.
            _ = self.look_up(model);
            self.sample(model, blend);
            self.pose.place(model, &mut self.placements);
            self.placed_at = Some(blend);
        }
        &self.placements
    }

    /// The model that it poses.
    pub fn model(&self) -> &Handle<asset::Model> {
        &self.model
    }

    pub(super) fn joint_at(&mut self, node: usize) -> Option<Affine3> {
        self.placements(1.0).get(node).map(to_affine3)
    }

    /// Reports a clip that the model lacks, once.
    pub(super) fn check(&mut self) -> Result<(), Error> {
        if self.is_pending
            && let Some(data) = self.model.get()
            && !self.look_up(data.model())
        {
            self.is_pending = false;
            let mut names = data.model().animations().map(|clip| clip.name());
            return Err(unknown(&self.model, "clip", &self.name, &mut names));
        }
        Ok(())
    }

    pub(super) fn advance(&mut self, seconds: f32) -> Result<(), Error> {
        self.check()?;
        if self.is_pending {
            return Ok(());
        }
        self.has_stepped = true;
        let was_moving = self.playback.is_moving() || self.crossfade.is_some();
        if self.playback.clip.is_some() {
            self.playback.advance(seconds * self.speed);
        }
        if let Some(crossfade) = &mut self.crossfade {
            let share = crossfade.shares[1];
            crossfade.shares = [share, (share + seconds / crossfade.seconds).min(1.0)];
            if let Origin::Clip(playback) = &mut crossfade.origin {
                playback.advance(seconds * self.speed);
            }
            if share >= 1.0 {
                self.crossfade = None;
            }
        }
        if was_moving || self.playback.is_moving() {
            self.placed_at = None;
        }
        Ok(())
    }

    fn begin(&mut self, name: Option<&str>, loops: bool) {
        let data = self.model.get();
        let model = data.as_ref().map(|data| data.model());
        self.crossfade = (self.has_stepped && self.fade > 0.0).then(|| {
            let origin = match (self.crossfade, model) {
                // The clip that is being replaced has not been seen yet.
                (Some(Crossfade { origin, shares: [_, 0.0], .. }), _) => origin,
                (Some(Crossfade { shares: [_, ..1.0], .. }), Some(model)) => {
                    self.sample(model, 1.0);
                    core::mem::swap(&mut self.before, &mut self.pose);
                    Origin::Held
                }
                _ => Origin::Clip(self.playback),
            };
            Crossfade { origin, seconds: self.fade, shares: [0.0; 2] }
        });
        self.name.clear();
        self.name.push_str(name.unwrap_or_default());
        self.is_pending = name.is_some();
        self.start = if self.speed < 0.0 && !loops { f32::MAX } else { 0.0 };
        self.playback = Playback::new(loops);
        self.placed_at = None;
        if let Some(model) = model {
            self.look_up(model);
        }
    }

    /// False if the pending clip is not in the model.
    fn look_up(&mut self, model: &Model<'_>) -> bool {
        let is_wanted = |name: &str| self.name.is_empty() || name.eq_ignore_ascii_case(&self.name);
        if self.is_pending
            && let Some((index, clip)) = model.animations().enumerate().find(|(_, clip)| is_wanted(clip.name()))
        {
            (self.playback.clip, self.playback.duration, self.is_pending) = (Some(index), clip.duration(), false);
            self.seek(self.start);
        }
        !self.is_pending
    }

    /// Fills `self.pose`.
    fn sample(&mut self, model: &Model<'_>, blend: f32) {
        self.pose.sample(model, &self.playback, blend);
        let Some(Crossfade { origin, shares: [from, to], .. }) = self.crossfade else { return };
        if let Origin::Clip(playback) = origin {
            self.before.sample(model, &playback, blend);
        }
        self.pose.fade_from(&self.before, from + (to - from) * blend);
    }
}

/// `None` while the model is loading.
pub(super) fn find_joint(model: &Handle<asset::Model>, name: &str) -> Result<Option<usize>, Error> {
    let Some(data) = model.get() else { return Ok(None) };
    let names = || data.model().nodes().map(|node| node.name());
    let node = names().position(|candidate| candidate.eq_ignore_ascii_case(name));
    node.map(Some).ok_or_else(|| unknown(model, "joint", name, &mut names()))
}

#[cold]
fn unknown(model: &Handle<asset::Model>, what: &str, name: &str, names: &mut dyn Iterator<Item = &str>) -> Error {
    let mut known = String::new();
    for name in names.filter(|name| !name.is_empty()) {
        _ = write!(known, "{}`{name}`", if known.is_empty() { "it has " } else { ", " });
    }
    let known = if known.is_empty() { "it has none with a name" } else { &known };
    Error::other(model.path(), format_args!("there is no {what} `{name}`; {known}"))
}
