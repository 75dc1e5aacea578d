//! Keeps the keys that the console needs to follow an animation with straight lines.

use dc_formats::model::{self, Builder, Keys, RotationKey, VectorKey};
use glam::{DQuat, DVec4};

use crate::model::geometry::narrow;
use crate::model::scene::{Channel, Clip, Node, Track};
use crate::model::space::rotation;

type Key = (f64, DVec4);

/// As a distance between quaternions: about a twentieth of a degree.
const ROTATION_TOLERANCE: f64 = 4e-4;
/// As a share of the track's greatest value.
const VECTOR_TOLERANCE: f64 = 1e-4;
/// The console mixes quaternions along a chord, which over this many radians strays from the arc by 0.015 degrees.
const MAX_TURN: f64 = 0.4;
/// Each longer line is checked against all the keys that it skips, so this keeps the time linear.
const MAX_SKIPPED: usize = 60;

enum OwnedKeys {
    Translation(Vec<VectorKey>),
    Rotation(Vec<RotationKey>),
    Scale(Vec<VectorKey>),
}

pub(super) fn add_animation(builder: &mut Builder, clip: &Clip, nodes: &[Node]) {
    let start = clip.start();
    let tracks: Vec<_> = (clip.tracks.iter())
        .filter_map(|track| Some((track.node, quantise(track.channel, &simplify(track, &nodes[track.node])?, start))))
        .collect();
    let tracks = tracks.iter().map(|(node, keys)| {
        let keys = match keys {
            OwnedKeys::Translation(keys) => Keys::Translation(keys),
            OwnedKeys::Rotation(keys) => Keys::Rotation(keys),
            OwnedKeys::Scale(keys) => Keys::Scale(keys),
        };
        model::Track { node: *node, keys }
    });
    builder.add_animation(&clip.name, clip.duration() as f32, tracks);
}

/// Gives nothing for a track that never leaves the node's rest.
fn simplify(track: &Track, node: &Node) -> Option<Vec<Key>> {
    let turns = track.channel == Channel::Rotation;
    let keys = if turns { along_arcs(&track.keys) } else { track.keys.clone() };
    let greatest = keys.iter().map(|(_, value)| value.length()).fold(0.0, f64::max);
    let tolerance = if turns { ROTATION_TOLERANCE } else { VECTOR_TOLERANCE * greatest };
    let is_near = |a: DVec4, b: DVec4| a.distance(b) <= tolerance || (turns && a.distance(-b) <= tolerance);
    let rest = match track.channel {
        Channel::Translation => node.rest.translation.extend(0.0),
        Channel::Rotation => node.rest.rotation.into(),
        Channel::Scale => node.rest.scale.extend(0.0),
    };
    if keys.iter().all(|&(_, value)| is_near(value, rest)) {
        return None;
    }
    if keys.iter().all(|&(_, value)| is_near(value, keys[0].1)) {
        return Some(vec![keys[0]]);
    }

    let is_straight = |span: &[Key]| {
        let ((begin, from), (end, to)) = (span[0], span[span.len() - 1]);
        let is_short = !turns || DQuat::from_vec4(from).angle_between(DQuat::from_vec4(to)) <= MAX_TURN;
        let on_line = |time: f64| from.lerp(to, (time - begin) / (end - begin));
        let expected = |time| if turns { on_line(time).normalize() } else { on_line(time) };
        is_short && span.iter().all(|&(time, value)| is_near(expected(time), value))
    };
    let (mut kept, mut anchor) = (vec![keys[0]], 0);
    for next in 2..keys.len() {
        if next - anchor > MAX_SKIPPED || !is_straight(&keys[anchor..=next]) {
            anchor = next - 1;
            kept.push(keys[anchor]);
        }
    }
    kept.extend(keys.last());
    Some(kept)
}

/// Puts neighbouring quaternions on the same side, and adds keys within wide turns.
fn along_arcs(keys: &[Key]) -> Vec<Key> {
    let mut result: Vec<Key> = Vec::with_capacity(keys.len());
    for &(time, value) in keys {
        let mut to = rotation(value);
        if let Some(&(begin, from)) = result.last() {
            let from = DQuat::from_vec4(from);
            to = if from.dot(to) < 0.0 { -to } else { to };
            let pieces = if time > begin { (from.angle_between(to) / MAX_TURN).ceil() } else { 1.0 };
            let shares = (1..pieces as usize).map(|piece| piece as f64 / pieces);
            result.extend(shares.map(|share| (begin + (time - begin) * share, from.slerp(to, share).into())));
        }
        result.push((time, to.into()));
    }
    result
}

fn quantise(channel: Channel, keys: &[Key], start: f64) -> OwnedKeys {
    let keys = keys.iter().map(|&(time, value)| ((time - start) as f32, value));
    let vectors = || keys.clone().map(|(time, value)| VectorKey { time, value: narrow(value.truncate()) }).collect();
    let scaled = |value: DVec4| value.to_array().map(|n| (n * f64::from(RotationKey::SCALE)).round() as i16);
    match channel {
        Channel::Translation => OwnedKeys::Translation(vectors()),
        Channel::Scale => OwnedKeys::Scale(vectors()),
        Channel::Rotation => {
            OwnedKeys::Rotation(keys.map(|(time, value)| RotationKey { time, value: scaled(value) }).collect())
        }
    }
}
