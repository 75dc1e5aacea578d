//! A glTF animation, with its steps and splines turned into straight pieces.

use glam::DVec4;

use super::data::Data;
use super::schema::{Animation, Curve, Interpolation, get};
use crate::model::scene::{Channel, Clip, Scene, Track};

const SPLINE_SAMPLES_A_SECOND: f64 = 60.0;
const MAX_SPLINE_PIECES: f64 = 120.0;

pub(super) fn read(
    data: &Data,
    animation: &Animation,
    nodes: &[Option<usize>],
    scene: &mut Scene,
) -> Result<Clip, String> {
    let mut tracks = Vec::new();
    for source in &animation.channels {
        let channel = match &*source.target.path {
            "translation" => Channel::Translation,
            "rotation" => Channel::Rotation,
            "scale" => Channel::Scale,
            _ => continue,
        };
        if let Some(&Some(node)) = source.target.node.map(|node| get(nodes, node, "node")).transpose()? {
            let keys = keys(data, get(&animation.samplers, source.sampler, "sampler")?, scene)?;
            tracks.extend((!keys.is_empty()).then_some(Track { node, channel, keys }));
        }
    }
    Ok(Clip { name: animation.name.clone(), tracks })
}

fn keys(data: &Data, curve: &Curve, scene: &mut Scene) -> Result<Vec<(f64, DVec4)>, String> {
    let (times, values) = (data.accessor(curve.input)?, data.accessor(curve.output)?);
    let element = |n: usize| values.get(n, [0.0; 4]).map(DVec4::from);
    scene.reserve_keys(times.len)?;
    let mut keys: Vec<(f64, DVec4)> = Vec::new();
    for n in 0..times.len {
        let [time] = times.get(n, [0.0])?;
        // A spline's key is a tangent in, a value, and a tangent out.
        let value = element(if curve.interpolation == Interpolation::CubicSpline { 3 * n + 1 } else { n })?;
        match (keys.last().copied(), curve.interpolation) {
            (Some((begin, _)), _) if time < begin => {
                return Err("an animation's keys are out of order; export it again".into());
            }
            (Some((_, held)), Interpolation::Step) => keys.push((time, held)),
            (Some((begin, from)), Interpolation::CubicSpline) => {
                let span = time - begin;
                let (leaving, arriving) = (element(3 * n - 1)? * span, element(3 * n)? * span);
                let pieces = (span * SPLINE_SAMPLES_A_SECOND).ceil().min(MAX_SPLINE_PIECES);
                scene.reserve_keys(pieces as usize)?;
                keys.extend((1..pieces as usize).map(|piece| {
                    let (t, u) = (piece as f64 / pieces, 1.0 - piece as f64 / pieces);
                    let eased = from.lerp(value, t * t * (3.0 - 2.0 * t));
                    (begin + span * t, eased + (leaving * u - arriving * t) * t * u)
                }));
            }
            _ => {}
        }
        keys.push((time, value));
    }
    Ok(keys)
}
