//! Triggers, contact events and layers.

use super::Phase::{Began, Ended};
use super::*;

#[test]
fn a_trigger_notices_what_moves_and_stops_nothing() {
    let mut lab = Lab::with_floor(Stuff::Boxes);
    let zone = lab.world.spawn((Transform::at(vec3(3.0, 1.0, 0.0)), Collider::cuboid(vec3(1.0, 4.0, 9.0)).trigger()));
    let walker = lab.walker(Vec3::ZERO);
    lab.get::<Character>(walker).walk(Vec3::X * 4.0);
    let bodies = [(2.0, RigidBody::kinematic()), (-2.0, RigidBody::dynamic(1.0).without_gravity())];
    let [first, second] = bodies.map(|(z, body)| {
        lab.world.spawn((Transform::at(vec3(0.0, 1.0, z)), Collider::sphere(0.3), body.with_velocity(Vec3::X * 4.0)))
    });
    lab.run(45);
    assert_eq!(lab.physics.touching(zone).count(), 3);
    lab.run(45);
    for thing in [walker, first, second] {
        assert_eq!(lab.phases(zone, thing), [Began, Ended]);
        assert_about(lab.at(thing).x, 6.0, 0.1);
    }
    let of_zone: Vec<_> = lab.events.iter().filter(|event| event.other(zone).is_some()).collect();
    assert!(of_zone.len() == 6 && of_zone.iter().all(|event| event.is_trigger && event.entities[0] == zone));
}

#[test]
fn a_bullet_sets_off_a_thin_trigger() {
    let mut lab = Lab::default();
    let zone = lab.world.spawn((Transform::at(Vec3::X * 7.0), Collider::cuboid(vec3(0.05, 4.0, 4.0)).trigger()));
    let bullet = lab.body(Vec3::ZERO, Collider::sphere(0.05));
    lab.get::<RigidBody>(bullet).velocity = Vec3::X * 300.0;
    lab.run(5);
    assert_eq!(lab.phases(zone, bullet), [Began, Ended]);
}

#[test]
fn a_moving_trigger_finds_what_is_still() {
    let mut lab = Lab::with_floor(Stuff::Triangles);
    let (cube, walker) = (lab.cube(vec3(2.0, 0.5, 0.0)), lab.walker(Vec3::X * 4.0));
    let wall = lab.block(Stuff::Triangles, vec3(6.0, 0.0, -1.0), vec3(7.0, 3.0, 1.0));
    lab.settle(60);
    let body = RigidBody::kinematic().with_velocity(Vec3::X * 8.0);
    let shot = lab.world.spawn((Transform::at(Vec3::Y * 0.8), Collider::sphere(0.2).trigger(), body));
    lab.run(48);
    assert_eq!([cube, walker].map(|thing| lab.phases(shot, thing)), [[Began, Ended]; 2]);
    assert_eq!(lab.phases(shot, wall), [Began, Ended]);
    assert!(lab.get::<RigidBody>(cube).is_sleeping());
}

#[test]
fn a_touch_lasts_through_sleep_and_ends_with_its_entity() {
    let mut lab = Lab::default();
    let floor = lab.mesh(sheet(vec3(-2.0, 0.0, -2.0), Vec3::Z * 4.0, Vec3::X * 4.0, 4));
    let plate = lab.world.spawn((Collider::sphere(0.3).trigger(),));
    let cube = lab.cube(Vec3::Y * 2.5);
    lab.settle(120);
    lab.run(10);
    let landing = lab.events.iter().find(|event| event.other(cube) == Some(floor)).unwrap();
    assert_eq!((landing.entities, landing.is_trigger), ([cube, floor], false));
    assert_about(landing.speed, 6.26, 0.2);
    assert_about(landing.point.y, 0.0, 1e-3);
    assert_near(landing.normal, Vec3::Y, 1e-3);
    assert_eq!([lab.phases(cube, floor), lab.phases(cube, plate)], [[Began]; 2]);

    lab.get::<Collider>(plate).set_enabled(false);
    lab.run(1);
    assert!(lab.physics.ended(cube).eq([plate]));
    lab.get::<Collider>(plate).set_enabled(true);
    lab.run(1);
    assert!(lab.physics.began(cube).eq([plate]));
    lab.world.despawn(cube);
    lab.run(1);
    assert!(lab.physics.ended(cube).count() == 2 && lab.physics.touching(floor).count() == 0);
}

#[test]
fn sleepers_and_idlers_fall_when_their_floor_is_switched_off_or_moved() {
    let changes: [Change; 3] = [
        |lab, floor| lab.get::<Collider>(floor).set_enabled(false),
        |lab, floor| lab.world.teleport(floor, Vec3::X * 50.0),
        |lab, floor| _ = lab.world.remove::<Collider>(floor),
    ];
    for change in changes {
        let mut lab = Lab::default();
        let floor = lab.block(Stuff::Boxes, vec3(-4.0, -1.0, -4.0), vec3(4.0, 0.0, 4.0));
        let things = [lab.cube(Vec3::Y * 0.5), lab.walker(Vec3::X * 2.0)];
        lab.settle(60);
        change(&mut lab, floor);
        lab.run(60);
        assert!(things.iter().all(|&thing| lab.at(thing).y < -4.0));
    }
}

#[test]
fn layers_choose_what_meets() {
    const GHOSTS: Layers = Layers::number(3);
    let mut lab = Lab::default();
    lab.world.spawn((Collider::cuboid(vec3(9.0, 1.0, 9.0)).with_layers(Layers::DEFAULT, !GHOSTS),));
    let layers = [(Layers::number(2), Layers::ALL), (GHOSTS, Layers::ALL), (Layers::DEFAULT, GHOSTS)];
    let mut x = -4.0;
    let things = layers.map(|(member, touches)| {
        x += 2.0;
        lab.body(vec3(x, 1.0, 0.0), Collider::sphere(0.5).with_layers(member, touches))
    });
    lab.run(60);
    assert_eq!(things.map(|thing| lab.at(thing).y > 0.0), [true, false, false]);
}

#[test]
fn bodies_may_come_go_and_change_in_any_order() {
    for seed in cases(10) {
        let (mut random, mut lab) = (Rng::with_seed(seed), Lab::with_floor(Stuff::Triangles));
        let mut things = alloc::vec![lab.cube(Vec3::Y)];
        for _ in 0..500 {
            let (thing, place) = (things[random.usize(..things.len())], within(&mut random, 2.0) + Vec3::Y * 2.0);
            match random.u8(..24) {
                0 => things.push(lab.cube(place)),
                1 => things.push(lab.walker(place)),
                2 => things.push(lab.world.spawn((Transform::at(place), Collider::sphere(1.0).trigger()))),
                3 => things.extend(lab.world.get_mut::<Collider>(thing).cloned().map(|copy| lab.world.spawn((copy,)))),
                4 | 5 => _ = lab.world.despawn(thing),
                6 => _ = lab.world.remove::<RigidBody>(thing),
                7 => _ = lab.world.insert_one(thing, RigidBody::dynamic(2.0)),
                8 => _ = lab.world.insert_one(thing, Collider::capsule(0.3, 1.0)),
                9 => lab.world.teleport(thing, place),
                10 => lab
                    .world
                    .get_mut::<Collider>(thing)
                    .into_iter()
                    .for_each(|collider| collider.set_enabled(random.bool())),
                11 => lab.world.transform_mut(thing).into_iter().for_each(|transform| transform.scale = place.floor()),
                12 => lab.physics.refresh(&mut lab.world).unwrap(),
                _ => {}
            }
            if random.bool() {
                lab.run(1);
                assert_eq!(lab.physics.statistics().colliders, lab.world.query_mut::<&Collider>().into_iter().count());
            }
        }
        lab.world.clear();
        lab.run(1);
        let began = lab.events.iter().filter(|event| event.phase == Began).count();
        assert!(began > 10 && began * 2 == lab.events.len(), "seed {seed}");
    }
}
