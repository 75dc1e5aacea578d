//! Animations, and the poses that they give.

use bytemuck::{Pod, Zeroable};

use super::Transform;
use super::layout::{AnimationRecord, CHECKED, NodeRecord, ROTATION, TRANSLATION, TrackRecord};
use super::space::{mix, mix_rotations};

/// A translation or a scale at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct VectorKey {
    /// Seconds from the animation's start.
    pub time: f32,
    /// x, y and z.
    pub value: [f32; 3],
}

/// A rotation at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RotationKey {
    /// Seconds from the animation's start.
    pub time: f32,
    /// A unit quaternion's x, y, z and w, times [`RotationKey::SCALE`].
    pub value: [i16; 4],
}

impl RotationKey {
    /// The length of a stored quaternion.
    pub const SCALE: f32 = 32767.0;

    pub(super) fn rotation(&self) -> [f32; 4] {
        self.value.map(|n| f32::from(n) * (1.0 / Self::SCALE))
    }
}

/// One key or more, in order of time. Values go straight from each to the next, and jump where two share a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keys<'a> {
    /// For [`Transform::translation`].
    Translation(&'a [VectorKey]),
    /// For [`Transform::rotation`].
    Rotation(&'a [RotationKey]),
    /// For [`Transform::scale`].
    Scale(&'a [VectorKey]),
}

/// How one property of one node changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Track<'a> {
    /// Its position in [`Model::nodes`](super::Model::nodes).
    pub node: usize,
    /// The property, and its values.
    pub keys: Keys<'a>,
}

impl<'a> Track<'a> {
    pub(super) fn read(file: &'a [u8], record: &TrackRecord) -> Self {
        let keys = match record.channel {
            TRANSLATION => Keys::Translation(record.keys.of(file)),
            ROTATION => Keys::Rotation(record.keys.of(file)),
            _ => Keys::Scale(record.keys.of(file)),
        };
        Self { node: record.node as usize, keys }
    }

    /// Sets its property of the node's transform. The first and last values hold beyond the keys.
    pub fn apply(&self, time: f32, transform: &mut Transform) {
        let vector = |keys: &[VectorKey]| {
            let (from, to, weight) = around(keys, time, |key| key.time);
            mix(from.value, to.value, weight)
        };
        match self.keys {
            Keys::Translation(keys) => transform.translation = vector(keys),
            Keys::Scale(keys) => transform.scale = vector(keys),
            Keys::Rotation(keys) => {
                let (from, to, weight) = around(keys, time, |key| key.time);
                transform.rotation = mix_rotations(from.rotation(), to.rotation(), weight);
            }
        }
    }
}

/// The keys on either side of `time`, and how far it is from the first to the second.
fn around<K>(keys: &[K], time: f32, time_of: impl Fn(&K) -> f32) -> (&K, &K, f32) {
    let next = keys.partition_point(|key| time_of(key) <= time);
    let from = &keys[next.saturating_sub(1)];
    match keys.get(next).filter(|_| next > 0) {
        // The gap can underflow to zero on the console, and `min` drops the NaN that follows.
        Some(to) => (from, to, ((time - time_of(from)) / (time_of(to) - time_of(from))).min(1.0)),
        None => (from, from, 0.0),
    }
}

/// A movement of a model's nodes, and so of its skins.
#[derive(Clone, Copy, Debug)]
pub struct Animation<'a> {
    pub(super) file: &'a [u8],
    pub(super) record: &'a AnimationRecord,
    pub(super) nodes: &'a [NodeRecord],
}

impl<'a> Animation<'a> {
    /// The artist's name for it, which may be empty.
    pub fn name(&self) -> &'a str {
        self.record.name.text(self.file).expect(CHECKED)
    }

    /// Its length in seconds, which is zero for a still pose.
    pub fn duration(&self) -> f32 {
        self.record.duration
    }

    /// Its tracks. What has none stays at rest.
    pub fn tracks(&self) -> impl ExactSizeIterator<Item = Track<'a>> + use<'a> {
        let file = self.file;
        self.record.tracks.of(file).iter().map(move |record| Track::read(file, record))
    }

    /// Writes every node's transform at `time` seconds. Mix two poses with [`Transform::blend`].
    ///
    /// # Panics
    ///
    /// If `pose` does not have one transform for each of the model's nodes.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        assert_eq!(pose.len(), self.nodes.len(), "a pose needs one transform for each node");
        for (transform, node) in pose.iter_mut().zip(self.nodes) {
            *transform = node.rest;
        }
        for track in self.tracks() {
            track.apply(time, &mut pose[track.node]);
        }
    }
}
