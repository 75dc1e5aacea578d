//! The character controller, on boxes and on triangles.

use super::*;

impl Lab {
    /// Walks, and gives the number of steps that ended in the air.
    fn walk(&mut self, walker: Entity, velocity: Vec3, steps: u32) -> usize {
        self.get::<Character>(walker).walk(velocity);
        let is_airborne = |_: &u32| {
            self.run(1);
            !self.get::<Character>(walker).is_grounded()
        };
        (0..steps).filter(is_airborne).count()
    }

    fn with_walker(stuff: Stuff) -> (Self, Entity) {
        let mut lab = Self::with_floor(stuff);
        let walker = lab.walker(Vec3::ZERO);
        lab.run(5);
        (lab, walker)
    }
}

#[test]
fn it_lands_and_crosses_seams_at_full_speed() {
    for stuff in STUFFS {
        let mut lab = Lab::with_floor(stuff);
        let walker = lab.walker(vec3(-8.0, 60.0, -3.0));
        lab.run(240);
        assert_near(lab.at(walker), vec3(-8.0, 0.01, -3.0), 0.002);
        assert_eq!(lab.walk(walker, vec3(8.0, 0.0, 3.0), 120), 0);
        assert_near(lab.at(walker), vec3(8.0, 0.01, 3.0), 0.005);
        assert_near(lab.get::<Character>(walker).velocity(), vec3(8.0, 0.0, 3.0), 0.01);
    }
}

#[test]
fn it_slides_along_a_wall_of_many_pieces_and_stops_in_a_corner() {
    for stuff in STUFFS {
        let (mut lab, walker) = Lab::with_walker(stuff);
        for z in (-2..8_i8).map(f32::from) {
            lab.block(stuff, vec3(1.0, 0.0, z), vec3(2.0, 3.0, z + 1.0));
        }
        lab.block(stuff, vec3(-5.0, 0.0, 8.0), vec3(2.0, 3.0, 9.0));
        assert_eq!(lab.walk(walker, vec3(3.0, 0.0, 3.0), 120), 0);
        assert_near(lab.at(walker), vec3(0.59, 0.01, 6.0), 0.01);
        lab.walk(walker, vec3(3.0, 0.0, 3.0), 60);
        assert_near(lab.at(walker), vec3(0.59, 0.01, 7.59), 0.005);
        assert_near(lab.get::<Character>(walker).velocity(), Vec3::ZERO, 0.01);
    }
}

#[test]
fn it_climbs_steps_up_to_its_limit_and_no_higher() {
    for (seed, stuff) in cases(40).flat_map(|seed| STUFFS.map(|stuff| (seed, stuff))) {
        let mut random = Rng::with_seed(seed);
        let (mut lab, walker) = Lab::with_walker(stuff);
        let radius = between(&mut random, 0.2, 0.6);
        *lab.get(walker) = Collider::capsule(radius, 1.8).with_offset(Vec3::Y * 0.9);
        let is_low = seed % 2 == 0;
        let height = if is_low { between(&mut random, 0.2, 0.45).min(0.35) } else { between(&mut random, 0.37, 0.8) };
        lab.block(stuff, vec3(1.0, 0.0, -9.0), vec3(9.0, height, 9.0));
        let velocity = vec3(1.0, 0.0, between(&mut random, -1.5, 1.5)) * between(&mut random, 0.5, 12.0);
        let airborne = lab.walk(walker, velocity, (2.5 * 60.0 / velocity.x) as u32);
        let at = lab.at(walker);
        let context =
            std::format!("seed {seed}, {stuff:?}: radius {radius}, height {height}, {velocity}, ended at {at}");
        assert_eq!(airborne, 0, "{context}");
        assert!(
            if is_low { at.x > 2.0 && (at.y - height).abs() < 0.015 } else { at.x < 1.0 && at.y < 0.04 },
            "{context}"
        );
    }
}

#[test]
fn it_keeps_to_the_ground_up_and_down_stairs() {
    for (stuff, speed) in STUFFS.into_iter().flat_map(|stuff| [1.0, 3.0, 8.0].map(|speed| (stuff, speed))) {
        for (rise, run) in [(0.18, 0.28), (0.25, 0.25), (0.3, 0.6)] {
            let (mut lab, walker) = Lab::with_walker(stuff);
            for stair in (0..8_u8).map(f32::from) {
                lab.block(stuff, vec3(1.0 + stair * run, stair * rise, -2.0), vec3(12.0, (stair + 1.0) * rise, 2.0));
            }
            let steps = (8.0 * 60.0 / speed) as u32;
            assert_eq!(lab.walk(walker, Vec3::X * speed, steps), 0, "up {rise} by {run} at {speed}");
            assert_near(lab.at(walker), vec3(8.0, 8.0 * rise, 0.0), 0.3);
            assert_eq!(lab.walk(walker, Vec3::X * -speed, steps), 0, "down {rise} by {run} at {speed}");
            assert_about(lab.at(walker).y, 0.01, 0.002);
        }
    }
}

#[test]
fn it_stands_on_gentle_slopes_and_slides_off_steep_ones() {
    for stuff in STUFFS {
        for degrees in [15.0_f32, 45.0, 49.0] {
            let (mut lab, walker) = Lab::with_walker(stuff);
            lab.ramp(stuff, Vec3::X, degrees);
            assert_eq!(lab.walk(walker, Vec3::X * 6.0, 60), 0);
            let top = lab.at(walker);
            assert_about(top.x, 6.0, 0.01);
            assert_about(top.y, 5.0 * degrees.to_radians().tan(), 0.25);
            lab.walk(walker, Vec3::ZERO, 60);
            assert_near(lab.at(walker), top, 1e-3);
            assert_eq!(lab.walk(walker, Vec3::X * -12.0, 30), 0, "it flew off {degrees}°");
        }
        for degrees in [53.0, 70.0, 85.0] {
            let (mut lab, walker) = Lab::with_walker(stuff);
            lab.ramp(stuff, Vec3::X, degrees);
            assert_eq!(lab.walk(walker, vec3(6.0, 0.0, 1.0), 120), 0);
            assert!(lab.at(walker).y < 0.04 && (lab.at(walker).z - 2.0).abs() < 0.05, "{degrees}°: {}", lab.at(walker));
            for _ in 0..200 {
                lab.get::<Character>(walker).jump(4.0);
                lab.walk(walker, Vec3::X * 6.0, 1);
                assert!(lab.at(walker).y < 0.9, "it jumped its way up {degrees}°");
            }
        }
    }
}

#[test]
fn it_can_jump_out_of_a_steep_gully() {
    let mut lab = Lab::default();
    lab.ramp(Stuff::Triangles, Vec3::ZERO, 65.0);
    lab.mesh(sheet(Vec3::NEG_Z * 4.0, Vec3::Z * 8.0, vec3(-3.0, 6.0, 0.0), 2));
    let walker = lab.walker(vec3(0.3, 3.0, 0.0));
    lab.run(90);
    assert!(lab.at(walker).y < 0.6 && lab.get::<Character>(walker).jump(5.0));
}

#[test]
fn it_jumps_once_and_ceilings_stop_it() {
    for (ceiling, highest) in [(9.0, 25.0 / 19.62), (2.3, 0.48)] {
        let (mut lab, walker) = Lab::with_walker(Stuff::Triangles);
        lab.block(Stuff::Triangles, vec3(-2.0, ceiling, -2.0), vec3(2.0, 10.0, 2.0));
        assert!(lab.get::<Character>(walker).jump(5.0));
        let mut top = 0.0_f32;
        while lab.walk(walker, Vec3::ZERO, 1) == 1 {
            assert!(!lab.get::<Character>(walker).jump(5.0));
            top = top.max(lab.at(walker).y);
        }
        assert_about(top - 0.01, highest, 0.01);
    }
}

#[test]
fn it_falls_off_a_cliff_with_a_moment_in_which_to_jump() {
    for (wait, can_jump) in [(3, true), (10, false)] {
        let mut lab = Lab::default();
        lab.block(Stuff::Triangles, vec3(-2.0, -5.0, -2.0), vec3(2.0, 0.0, 2.0));
        let walker = lab.walker(Vec3::ZERO);
        lab.run(5);
        while lab.walk(walker, Vec3::X * 2.0, 1) == 0 {}
        assert!(lab.at(walker).y > -0.2, "it hung on the edge");
        lab.run(wait);
        assert_eq!(lab.get::<Character>(walker).jump(5.0), can_jump);
    }
}

#[test]
fn it_rides_platforms_and_lands_where_it_jumped_from() {
    for stuff in STUFFS {
        for velocity in [vec3(3.0, 0.0, 1.0), vec3(0.0, 6.0, 0.0), vec3(1.0, -6.0, 0.0)] {
            let mut lab = Lab::default();
            let platform = lab.block(stuff, vec3(-2.0, -0.2, -2.0), vec3(2.0, 0.0, 2.0));
            let walker = lab.walker(Vec3::X);
            lab.run(5);
            for step in 0..240 {
                if step == 60 {
                    assert!(lab.get::<Character>(walker).jump(3.0));
                }
                lab.step_with(|world| world.transform_mut(platform).unwrap().translation += velocity * DELTA).unwrap();
                assert!(
                    (60..180).contains(&step) || lab.get::<Character>(walker).ground() == Some(platform),
                    "{velocity}, {step}"
                );
            }
            assert_near(lab.at(walker) - lab.at(platform), vec3(1.0, 0.11, 0.0), 0.02);
        }
    }
}

#[test]
fn it_turns_with_a_turntable() {
    let mut lab = Lab::default();
    let table = lab.block(Stuff::Triangles, vec3(-3.0, -0.2, -3.0), vec3(3.0, 0.0, 3.0));
    lab.world.insert_one(table, RigidBody::kinematic());
    let walker = lab.walker(Vec3::X * 2.0);
    lab.run(5);
    lab.get::<RigidBody>(table).angular_velocity = Vec3::Y;
    lab.run(180);
    let turn = Quat::from_rotation_y(3.0);
    assert_near(lab.at(walker), turn * vec3(2.0, 0.01, 0.0), 0.01);
    assert!(lab.get::<Transform>(walker).rotation.angle_between(turn) < 0.01);
}

#[test]
fn a_moving_wall_pushes_it_but_not_through_another() {
    let (mut lab, walker) = Lab::with_walker(Stuff::Triangles);
    let ram = lab.block(Stuff::Boxes, vec3(-9.0, 0.0, -2.0), vec3(-1.0, 3.0, 2.0));
    lab.world.insert_one(ram, RigidBody::kinematic().with_velocity(Vec3::X * 2.0));
    lab.mesh(sheet(vec3(3.0, 0.0, -4.0), Vec3::Y * 8.0, Vec3::Z * 8.0, 4));
    lab.run(60);
    assert_near(lab.at(walker), vec3(1.41, 0.01, 0.0), 0.01);
    lab.run(55);
    assert_near(lab.at(walker), vec3(2.59, 0.01, 0.0), 0.02);
}

#[test]
fn it_pushes_light_crates_but_not_heavy_ones() {
    for (mass, is_pushed) in [(1.0, true), (20.0, true), (100.0, false)] {
        let (mut lab, walker) = Lab::with_walker(Stuff::Triangles);
        let cube = lab.cube(vec3(1.5, 0.5, 0.0));
        lab.get::<RigidBody>(cube).mass = mass;
        lab.settle(60);
        assert_eq!(lab.walk(walker, Vec3::X * 2.0, 180), 0);
        let (at, crate_at) = (lab.at(walker), lab.at(cube));
        assert!(if is_pushed { at.x > 5.0 } else { at.x < 0.65 }, "{mass}: {at}");
        assert_near(crate_at - at, vec3(0.91, 0.49, 0.0), 0.06);
        assert_eq!(lab.phases(walker, cube), [Phase::Began]);
    }
}

#[test]
fn it_stands_on_a_crate_and_drops_when_that_goes() {
    let mut lab = Lab::with_floor(Stuff::Triangles);
    let (cube, walker) = (lab.cube(Vec3::Y * 0.5), lab.walker(Vec3::Y * 1.5));
    lab.run(90);
    assert!(lab.get::<RigidBody>(cube).is_sleeping());
    assert_eq!(lab.get::<Character>(walker).ground(), Some(cube));
    lab.world.despawn(cube);
    lab.run(40);
    assert_near(lab.at(walker), Vec3::Y * 0.01, 0.01);
}

#[test]
fn characters_block_each_other_and_a_launch_fades() {
    let (mut lab, walker) = Lab::with_walker(Stuff::Boxes);
    let other = lab.world.spawn((Transform::at(vec3(2.0, 1.0, 0.0)), Character::new()));
    lab.walk(walker, Vec3::X * 3.0, 60);
    assert_near(lab.at(walker), vec3(1.09, 0.01, 0.0), 0.01);
    lab.get::<Character>(other).launch(Vec3::Z * 8.0);
    lab.walk(walker, Vec3::ZERO, 90);
    assert_near(lab.at(other), vec3(2.0, 1.01, 1.0), 0.05);
    assert_eq!(lab.get::<Character>(other).velocity(), Vec3::ZERO);
}

#[test]
fn a_wanderer_never_enters_the_scenery() {
    // The last two fall into a crevice between three surfaces, and wedge themselves under a ceiling.
    for (seed, stuff) in cases(12).chain([404, 418]).flat_map(|seed| STUFFS.map(|stuff| (seed, stuff))) {
        let mut random = Rng::with_seed(seed);
        let (mut lab, walker) = Lab::with_walker(stuff);
        lab.mesh(block(vec3(-6.0, -2.0, -6.0), vec3(6.0, 5.0, 6.0)));
        for _ in 0..25 {
            let (center, half) = (within(&mut random, 6.0), Vec3::splat(0.62) + within(&mut random, 0.6));
            let center = center.with_y(between(&mut random, -0.5, 2.5));
            if center.with_y(0.0).length() > 2.6 {
                let rock = lab.block(stuff, center - half, center + half);
                lab.get::<Transform>(rock).rotation = any_rotation(&mut random);
            }
        }
        let mut distance = 0.0;
        for step in 0..600 {
            let character = lab.get::<Character>(walker);
            if step % 20 == 0 {
                character.walk(within(&mut random, if step % 100 == 0 { 80.0 } else { 9.0 }));
                character.jump(if step % 60 == 0 { 6.0 } else { 0.0 });
            }
            let before = lab.at(walker);
            lab.run(1);
            let at = lab.at(walker);
            distance += at.distance(before);
            assert!(at.y > 0.0 && at.abs().max_element() < 5.6, "seed {seed}, {stuff:?}, step {step}: {at}");
            for height in [0.4, 0.9, 1.4] {
                let fail = |_| panic!("seed {seed}, {stuff:?}, step {step}: it is inside something at {at}");
                lab.physics.overlap_sphere(at + Vec3::Y * height, 0.4, Filter::SCENERY, fail);
            }
        }
        assert!(distance > 15.0, "seed {seed}, {stuff:?}: it stuck after {distance}");
    }
}
