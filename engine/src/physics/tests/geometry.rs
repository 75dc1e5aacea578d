//! The narrow phase and the trees, against slow methods that share nothing with them.

use super::super::geometry::{Bounds, Capsule, Convex, Cuboid, Tree, Triangle, contact_points, gap, sweep};
use super::*;
use crate::math::Mat3;

fn any_shape(random: &mut Rng, kind: u64) -> Convex {
    // Some are square to the axes, where parallel edges and ties lurk.
    let rotation = if random.u8(..4) == 0 { Quat::IDENTITY } else { any_rotation(random) };
    let (center, Mat3 { x_axis, y_axis, z_axis }) = (within(random, 1.2), Mat3::from_quat(rotation));
    match kind {
        0 => Convex::Capsule(Capsule::sphere(center, between(random, 0.1, 0.8))),
        1 => Convex::Capsule(Capsule { center, half_axis: y_axis * random.f32(), radius: between(random, 0.1, 0.6) }),
        2 => Convex::Cuboid(Cuboid { center, axes: [x_axis, y_axis, z_axis], half_size: within(random, 0.45) + 0.5 }),
        _ => Convex::Triangle(Triangle::new([0; 3].map(|_| center + rotation * within(random, 1.5).with_y(0.0)))),
    }
}

fn any_pair(seed: u64) -> (Rng, Convex, Convex) {
    let mut random = Rng::with_seed(seed);
    let (first, second) = (any_shape(&mut random, seed % 3), any_shape(&mut random, seed / 3 % 4));
    (random, first, second)
}

/// Every shape is the points within a radius of the hull of some corners.
fn hull(shape: &Convex) -> (Vec<Vec3>, f32) {
    match shape {
        Convex::Capsule(capsule) => (capsule.ends().into(), capsule.radius),
        Convex::Triangle(triangle) => (triangle.corners.into(), 0.0),
        Convex::Cuboid(cuboid) => {
            let signs =
                (0..8).map(|bits| Vec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })));
            (signs.map(|signs| cuboid.center + cuboid.outward(signs * cuboid.half_size)).collect(), 0.0)
        }
    }
}

/// The distance, negative for overlap, as the best of every direction that the corners of the two can give.
fn true_distance(first: &Convex, second: &Convex) -> f32 {
    let ((own, radius), (other, other_radius)) = (hull(first), hull(second));
    let chords = |corners: &[Vec3]| -> Vec<Vec3> {
        let chosen: &[_] = if corners.len() == 8 { &[(0, 1), (0, 2), (0, 4)] } else { &[(0, 1), (0, 2), (1, 2)] };
        chosen.iter().filter_map(|&(from, to)| Some(corners.get(to)? - corners[from])).collect()
    };
    let edges = [chords(&own), chords(&other)].concat();
    let links: Vec<_> = own.iter().flat_map(|a| other.iter().map(move |b| a - b)).collect();
    let from_edges = links.iter().flat_map(|link| edges.iter().map(|edge| edge.cross(*link).cross(*edge)));
    let across = edges.iter().flat_map(|a| edges.iter().flat_map(|b| [a.cross(*b), b.cross(*a)]));
    let directions = links.iter().copied().chain(from_edges).chain(across).filter_map(Vec3::try_normalize);
    let along = |way: Vec3| links.iter().map(|link| link.dot(way)).fold(f32::MAX, f32::min);
    directions.map(along).fold(f32::MIN, f32::max) - radius - other_radius
}

fn point(at: Vec3) -> Convex {
    Convex::Capsule(Capsule::sphere(at, 0.0))
}

#[test]
fn gaps_are_true() {
    let mut overlaps = 0;
    for seed in cases(4000) {
        let (_, first, second) = any_pair(seed);
        let (found, truth) = (gap(&first, &second, f32::MAX).unwrap(), true_distance(&first, &second));
        assert_about(found.normal.length(), 1.0, 1e-3);
        assert_about(first.span(found.normal).0 - second.span(found.normal).1, found.distance, 2e-3);
        let radii = hull(&first).1 + hull(&second).1;
        let is_exact = if radii > 0.0 { truth > 1e-3 - radii } else { truth < 0.0 };
        let least = if is_exact { truth - 0.008 } else { truth.min(0.0) - if radii > 0.0 { 9.0 } else { 0.008 } };
        assert!(found.distance >= least && found.distance <= truth + 1e-3, "seed {seed}: {found:?}, not {truth}");
        assert_eq!(gap(&first, &second, 0.1).is_some(), found.distance <= 0.1, "seed {seed}");
        overlaps += usize::from(truth < 0.0);
    }
    assert!(overlaps > 400);
}

#[test]
fn contact_points_are_on_both_shapes() {
    let mut overlaps = 0;
    for seed in cases(3000) {
        let (mut random, mut first, second) = any_pair(seed);
        // Bring them to where they overlap a little.
        first.shift(normalize(within(&mut random, 1.0)) * 6.0);
        let travel = (second.center() - first.center()) * 1.5;
        let impact = sweep(&first, travel, &second, 0.0).unwrap();
        first.shift(travel * impact.time - impact.normal * 0.01);
        // A corner may only have grazed the other.
        let Some(found) = gap(&first, &second, 0.0) else { continue };
        overlaps += 1;
        let mut deepest = f32::MAX;
        contact_points(&first, &second, &found, &mut |at, distance| {
            if distance < 0.02 {
                deepest = deepest.min(distance);
                let off =
                    [true_distance(&point(at), &second), true_distance(&point(at + found.normal * distance), &first)];
                // A capsule's points are a radius below its axis, which is inside it where it stands steeply.
                let least = if matches!(first, Convex::Capsule(_)) || matches!(second, Convex::Capsule(_)) {
                    -0.2
                } else {
                    -0.025
                };
                assert!(off.iter().all(|off| (least..0.05).contains(off)), "seed {seed}: {off:?}");
            }
        });
        assert!((deepest - found.distance).abs() < 0.025, "seed {seed}: {deepest} for {found:?}");
    }
    assert!(overlaps > 2900);
}

#[test]
fn sweeps_stop_at_the_first_touch() {
    let mut hits = 0;
    for seed in cases(600) {
        let (mut random, mut first, second) = any_pair(seed);
        let away = normalize(within(&mut random, 1.0)) * 8.0;
        first.shift(away);
        let travel = away * -between(&mut random, 0.8, 2.0);
        let impact = sweep(&first, travel, &second, 0.0);
        let end = impact.map_or(1.0, |impact| impact.time);
        let distance = |time: f32| true_distance(&first.shifted(travel * time), &second);
        assert!((0..=16_u8).all(|step| distance(end * f32::from(step) / 16.0) > -2e-3), "seed {seed} went through");
        assert!(impact.is_none() || distance(end) < 0.03, "seed {seed} stopped {} short", distance(end));
        hits += usize::from(impact.is_some());
    }
    assert!(hits > 100);
}

#[test]
fn the_broad_phase_finds_exactly_what_overlaps() {
    let (mut random, mut tree, mut held) = (Rng::with_seed(1), Tree::default(), Vec::new());
    // Boxes in a row would make an unbalanced tree too deep to search.
    for thing in 0..3000_u16 {
        let center = if thing < 500 { Vec3::X * f32::from(thing) * 0.1 } else { within(&mut random, 30.0) };
        let bounds = Bounds::around(center, within(&mut random, 3.0).abs());
        held.push((tree.insert(bounds, thing), bounds, thing));
        if thing > 500 && random.bool() {
            tree.remove(held.swap_remove(random.usize(..held.len())).0);
        }
        if thing % 20 == 0 {
            let region = bounds.grown(between(&mut random, 0.0, 30.0));
            let mut found = Vec::new();
            tree.overlapping(&region, &mut |thing| found.push(thing));
            let mut expected: Vec<_> = held.iter().filter(|held| held.1.overlaps(&region)).map(|held| held.2).collect();
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn meshes_refuse_what_cannot_be_indexed() {
    let good = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let refusal = |triangles: &[[Vec3; 3]]| TriangleMesh::new(triangles.iter().copied()).err();
    assert_eq!(refusal(&[]), Some(MeshError::Empty));
    assert_eq!(refusal(&[[Vec3::ZERO, Vec3::X, Vec3::X * 2.0]]), Some(MeshError::Empty));
    assert_eq!(refusal(&[good, [Vec3::NAN; 3]]), Some(MeshError::BadCorner));
    assert_eq!(TriangleMesh::new(core::iter::repeat(good)).err(), Some(MeshError::TooLarge));
    let most = TriangleMesh::new(core::iter::repeat_n(good, TriangleMesh::MAX_TRIANGLES)).unwrap();
    assert!(most.triangles().len() == 65_535 && most.triangles().all(|corners| corners == good));
}
