//! Casts and overlaps.

use super::super::geometry::{Capsule, Convex, Triangle, gap, ray, sweep};
use super::*;

#[test]
fn casts_measure_each_shape() {
    let shapes = [
        (Collider::sphere(1.0), 1.0),
        (Collider::capsule(0.5, 3.0), 0.5),
        (Collider::cuboid(vec3(3.0, 1.0, 1.0)), 1.5),
        (Collider::mesh(TriangleMesh::new(block(Vec3::splat(-0.75), Vec3::ONE)).unwrap()), 0.75),
    ];
    for (collider, reach) in shapes {
        let mut lab = Lab::default();
        let thing = lab.world.spawn((Transform::at(Vec3::X * 10.0).with_scale(Vec3::splat(2.0)), collider));
        lab.physics.refresh(&mut lab.world).unwrap();
        let (physics, surface) = (&lab.physics, 10.0 - reach * 2.0);
        let ray = physics.ray_cast(Vec3::ZERO, Vec3::X * 7.0, f32::INFINITY, Filter::SOLID).unwrap();
        let sphere = physics.sphere_cast(Vec3::ZERO, 0.5, Vec3::X, 50.0, Filter::SOLID).unwrap();
        for (hit, distance) in [(ray, surface), (sphere, surface - 0.5)] {
            assert_eq!(hit.entity, thing);
            assert_about(hit.distance, distance, 1e-3);
            assert_near(hit.point, Vec3::X * surface, 1e-3);
            assert_near(hit.normal, Vec3::NEG_X, 1e-3);
        }
        let misses = [
            (Vec3::X, surface - 0.01),
            (Vec3::NEG_X, 99.0),
            (Vec3::ZERO, 99.0),
            (Vec3::NAN, 99.0),
            (Vec3::X, f32::NAN),
        ];
        for (direction, limit) in misses {
            assert_eq!(physics.ray_cast(Vec3::ZERO, direction, limit, Filter::SOLID), None);
        }
        for (extra, count) in [(-0.02, 0), (0.02, 2)] {
            let mut found = 0;
            physics.overlap_sphere(Vec3::ZERO, surface + extra, Filter::SOLID, |_| found += 1);
            physics.overlap_cuboid(
                Vec3::ZERO,
                Vec3::splat((surface + extra) * 2.0),
                Quat::IDENTITY,
                Filter::SOLID,
                |_| found += 1,
            );
            assert_eq!(found, count);
        }
    }
}

#[test]
fn a_ray_meets_a_round_shape_where_a_tiny_sphere_does() {
    let mut hits = 0;
    for seed in cases(2000) {
        let mut random = Rng::with_seed(seed);
        let half_axis = [Vec3::ZERO, Vec3::Y, within(&mut random, 1.0)][seed as usize % 3];
        let shape = Convex::Capsule(Capsule { center: within(&mut random, 1.0), half_axis, radius: 0.7 });
        let origin = within(&mut random, 2.5);
        let direction = if seed % 7 == 0 { Vec3::NEG_Y } else { normalize(within(&mut random, 1.0) - origin) };
        let distance = |time: f32| {
            gap(&Convex::Capsule(Capsule::sphere(origin + direction * time, 0.0)), &shape, 99.0).unwrap().distance
        };
        let impact = ray(origin, direction, 4.0, &shape);
        let end = impact.map_or(4.0, |impact| impact.time);
        assert!(impact.is_none() || (distance(end).abs() < 1e-3 && distance(0.0) > 0.0), "seed {seed}");
        assert!(
            distance(0.0) < 0.0 || (0..40_u8).all(|step| distance(end * f32::from(step) / 40.0) > -1e-3),
            "seed {seed}"
        );
        hits += usize::from(impact.is_some());
    }
    assert!(hits > 400);
}

#[test]
fn filters_choose_what_is_seen() {
    let mut lab = Lab::default();
    let walker = lab.walker(Vec3::NEG_Y);
    let zone = lab.world.spawn((Transform::at(Vec3::X * 2.0), Collider::sphere(0.5).trigger()));
    let cube = lab.cube(Vec3::X * 4.0);
    let wall = lab.block(Stuff::Boxes, vec3(6.0, -1.0, -1.0), vec3(7.0, 1.0, 1.0));
    let far = lab
        .world
        .spawn((Transform::at(Vec3::X * 9.0), Collider::sphere(0.5).with_layers(Layers::number(5), Layers::ALL)));
    lab.physics.refresh(&mut lab.world).unwrap();
    let first = |x: f32, filter| lab.physics.ray_cast(Vec3::X * x, Vec3::X, 20.0, filter).unwrap().entity;
    assert_eq!(first(-2.0, Filter::SOLID), walker);
    assert_eq!(first(0.0, Filter::SOLID), cube);
    assert_eq!(first(-2.0, Filter::SOLID.ignoring(walker).with_triggers()), zone);
    assert_eq!(first(-2.0, Filter::SCENERY), wall);
    assert_eq!(first(-2.0, Filter::SOLID.on(Layers::number(5))), far);
    let states = lab.physics.outlines().map(|outline| outline.state).collect::<Vec<_>>();
    assert!(
        states.len() == 5
            && [State::Character, State::Trigger, State::Moving].iter().all(|state| states.contains(state))
    );
}

#[test]
fn searching_a_mesh_finds_what_trying_every_triangle_does() {
    let mut hits = 0;
    for seed in cases(12) {
        let (mut random, mut lab) = (Rng::with_seed(seed), Lab::default());
        let soup = (0..300).map(|_| {
            let (center, size) = (within(&mut random, 8.0), between(&mut random, 0.2, 2.5));
            [0; 3].map(|_| center + within(&mut random, size))
        });
        let mesh = TriangleMesh::new(soup).unwrap();
        let scale = (within(&mut random, 0.5) + 1.0) * vec3(if seed % 2 == 0 { 1.0 } else { -1.0 }, 1.0, 1.0);
        let transform = Transform { translation: within(&mut random, 3.0), rotation: any_rotation(&mut random), scale };
        let place =
            |corners: [Vec3; 3]| Triangle::new(corners.map(|corner| transform.to_affine().transform_point3(corner)));
        let triangles: Vec<_> = mesh.triangles().map(place).map(Convex::Triangle).collect();
        lab.world.spawn((transform, Collider::mesh(mesh.clone())));
        lab.run(1);
        for _ in 0..60 {
            let (origin, direction) = (within(&mut random, 9.0), normalize(within(&mut random, 1.0)));
            let sphere = Convex::Capsule(Capsule::sphere(origin, 0.4));
            let by_ray = triangles.iter().filter_map(|piece| Some(ray(origin, direction, 12.0, piece)?.time));
            let by_sphere = |radius: f32| {
                let sphere = Convex::Capsule(Capsule::sphere(origin, radius));
                let times =
                    triangles.iter().filter_map(|piece| Some(sweep(&sphere, direction * 12.0, piece, 0.0)?.time));
                times.fold(1.0, f32::min) * 12.0
            };
            let distance = |hit: Option<Hit>| hit.map_or(12.0, |hit| hit.distance);
            let found = lab.physics.ray_cast(origin, direction, 12.0, Filter::SOLID);
            hits += usize::from(found.is_some());
            assert_about(distance(found), by_ray.fold(12.0, f32::min), 0.01);
            // A graze may count or not, so the answer lies between those of a sphere a hair larger and a hair smaller.
            let found = distance(lab.physics.sphere_cast(origin, 0.4, direction, 12.0, Filter::SOLID));
            let allowed = by_sphere(0.401) - 1e-3..=by_sphere(0.399) + 1e-3;
            assert!(allowed.contains(&found), "seed {seed}: {found} is not in {allowed:?}");
            let mut overlaps = false;
            lab.physics.overlap_sphere(origin, 0.4, Filter::SOLID, |_| overlaps = true);
            assert_eq!(overlaps, triangles.iter().any(|piece| gap(&sphere, piece, 0.0).is_some()));
        }
    }
    assert!(hits > 100);
}

#[test]
fn no_ray_slips_between_triangles() {
    let (mut random, mut lab) = (Rng::with_seed(2), Lab::with_floor(Stuff::Triangles));
    lab.run(1);
    for seed in cases(3000) {
        // At corners, along edges and along diagonals.
        let slip = [Vec3::ZERO, Vec3::X, Vec3::Z, vec3(1.0, 0.0, 1.0)][seed as usize % 4] * random.f32();
        let target = within(&mut random, 5.0).round().with_y(0.0) * 2.0 + slip;
        let origin = target + within(&mut random, if seed % 5 == 0 { 0.0 } else { 9.0 }).with_y(3.0);
        let hit = lab.physics.ray_cast(origin, target - origin, 30.0, Filter::SOLID);
        assert_near(hit.expect("it slipped through").point, target, 1e-3);
    }
}
