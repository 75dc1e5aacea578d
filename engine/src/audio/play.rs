//! How a sound is to be played.

use super::ClipType;
use crate::math::{self, Vec3};

/// A sound that is straight to one side is still heard a little on the other.
const WIDEST_PAN: f32 = 0.8;

/// How a sound is played: `Play::new().with_volume(0.5).at(position)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// The amplitude, from 0 to 1.
    pub volume: f32,
    /// The speed: 2 is an octave up.
    pub pitch: f32,
    /// From −1 (left) to 1 (right). A sound that has a position takes its pan from that instead.
    pub pan: f32,
    /// Whether it repeats. `None` leaves that to the file.
    pub loops: Option<bool>,
    /// Where in the world it comes from.
    pub position: Option<Vec3>,
    /// It is at full volume within this distance of the listener.
    pub min_distance: f32,
    /// It is silent beyond this one.
    pub max_distance: f32,
    /// The seconds that it takes to rise from silence.
    pub fade_in: f32,
    /// Whose [rules](ClipRules) it follows. `None` leaves that to the file.
    pub clip_type: Option<ClipType>,
}

impl Default for Play {
    fn default() -> Self {
        Self::new()
    }
}

impl Play {
    /// As it was recorded. If it is given a position, its range is from 2 to 40.
    pub const fn new() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            loops: None,
            position: None,
            min_distance: 2.0,
            max_distance: 40.0,
            fade_in: 0.0,
            clip_type: None,
        }
    }

    /// Sets the amplitude, from 0 to 1.
    #[must_use]
    pub const fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets the speed: 2 is an octave up.
    #[must_use]
    pub const fn with_pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// Sets the side, from −1 (left) to 1 (right).
    #[must_use]
    pub const fn with_pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// Sets whether it repeats, whatever the file says.
    #[must_use]
    pub const fn with_looping(self, loops: bool) -> Self {
        Self { loops: Some(loops), ..self }
    }

    /// Makes it come from a place.
    #[must_use]
    pub const fn at(self, position: Vec3) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Sets the distances within which it is at full volume, and beyond which it is silent.
    #[must_use]
    pub const fn with_range(self, min_distance: f32, max_distance: f32) -> Self {
        Self { min_distance, max_distance, ..self }
    }

    /// Sets the seconds that it takes to rise from silence.
    #[must_use]
    pub const fn with_fade_in(self, fade_in: f32) -> Self {
        Self { fade_in, ..self }
    }

    /// Sets whose rules it follows, whatever the file says.
    #[must_use]
    pub const fn with_clip_type(self, clip_type: ClipType) -> Self {
        Self { clip_type: Some(clip_type), ..self }
    }

    /// The share of its volume that distance leaves, and its pan.
    pub(super) fn heard_by(&self, ears: &Ears) -> (f32, f32) {
        let Some(position) = self.position else { return (1.0, self.pan) };
        let offset = position - ears.position;
        let distance = math::length(offset);
        let share = if distance <= self.min_distance {
            1.0
        } else if distance < self.max_distance {
            (self.max_distance - distance) / (self.max_distance - self.min_distance)
        } else {
            return (0.0, 0.0);
        };
        // What passes through the listener must not jump from side to side.
        (share * share, WIDEST_PAN * offset.dot(ears.right) / distance.max(self.min_distance).max(1e-3))
    }
}

/// Where sounds are heard from.
#[derive(Clone, Copy)]
pub(super) struct Ears {
    pub position: Vec3,
    /// Of length one.
    pub right: Vec3,
}

/// How the sounds of one [`ClipType`] share their channels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipRules {
    /// How many may play at once. A stereo sound counts once, and one that is fading out does not count.
    pub channels: u8,
    /// Whether one more takes the place of the oldest. If not, it is not played.
    pub replaces: bool,
    /// The seconds in which the one that is replaced fades out, and the new one, if it repeats, fades in.
    pub crossfade: f32,
    /// The amplitude of them all, from 0 to 1.
    pub volume: f32,
    /// Whether they are held while the engine's clock is paused.
    pub pauses_with_game: bool,
}

impl ClipRules {
    const fn new(channels: u8, crossfade: f32, pauses_with_game: bool) -> Self {
        Self { channels, replaces: true, crossfade, volume: 1.0, pauses_with_game }
    }

    /// In the order of [`ClipType`]. In stereo, these fill the chip's 64 channels during a crossfade.
    pub(super) const DEFAULTS: [Self; 4] =
        [Self::new(23, 0.0, true), Self::new(1, 1.0, false), Self::new(6, 0.5, true), Self::new(1, 0.0, true)];
}
