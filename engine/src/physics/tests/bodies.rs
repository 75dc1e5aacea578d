//! Dynamic and kinematic bodies, against what mechanics says they should do.

use alloc::string::ToString;

use super::*;

#[test]
fn a_body_falls_as_gravity_says() {
    let mut lab = Lab::default();
    let plain = lab.world.spawn((RigidBody::dynamic(3.0).with_damping(0.0, 0.0),));
    let damped =
        lab.world.spawn((RigidBody::dynamic(1.0).without_gravity().with_velocity(Vec3::X).with_damping(1.0, 0.0),));
    lab.run(60);
    assert_near(lab.at(plain), vec3(0.0, -4.905, 0.0), 0.03);
    assert_near(lab.get::<RigidBody>(damped).velocity, Vec3::X * 0.368, 0.002);
}

#[test]
fn towers_come_to_rest() {
    for (seed, stuff) in cases(3).flat_map(|seed| STUFFS.map(|stuff| (seed, stuff))) {
        let (mut random, mut lab) = (Rng::with_seed(seed), Lab::with_floor(stuff));
        // The first is exact. The others are dropped, out of line and turned.
        let untidiness = if seed == 0 { 0.0 } else { 1.0 };
        let boxes = (0..10_u8).map(|storey| {
            let home = vec3(0.0, 0.5 + f32::from(storey), 0.0) + within(&mut random, 0.04 * untidiness).with_y(0.0);
            let cube = lab.cube(home + Vec3::Y * (0.01 * untidiness * f32::from(storey)));
            lab.get::<Transform>(cube).rotation = Quat::from_rotation_y(between(&mut random, 0.0, 0.8) * untidiness);
            (cube, home)
        });
        let boxes: Vec<_> = boxes.collect();
        lab.settle(120);
        boxes.iter().for_each(|&(cube, home)| assert_near(lab.at(cube), home, 0.1));
    }
}

#[test]
fn a_pyramid_comes_to_rest_and_falls_when_its_floor_goes() {
    let mut lab = Lab::default();
    let floor = lab.mesh(sheet(vec3(-8.0, 0.0, -8.0), Vec3::Z * 16.0, Vec3::X * 16.0, 9));
    let places = (0..7_u8).flat_map(|row| (0..7 - row).map(move |column| (f32::from(row), f32::from(column))));
    let homes = places.map(|(row, column)| vec3((column + row * 0.5) * 1.05 - 3.0, row + 0.5, 0.0));
    let boxes: Vec<_> = homes.map(|home| (lab.cube(home * vec3(1.0, 1.02, 1.0)), home)).collect();
    lab.settle(180);
    boxes.iter().for_each(|&(cube, home)| assert_near(lab.at(cube), home, 0.03));

    lab.get::<RigidBody>(boxes[0].0).wake();
    lab.run(1);
    assert_eq!(lab.physics.statistics().awake, 28);
    assert!(lab.settle(60) <= 31, "waking shook it");

    lab.world.despawn(floor);
    lab.run(60);
    assert!(boxes.iter().all(|&(cube, home)| lab.at(cube).y < home.y - 4.0));
}

#[test]
fn a_heavy_box_rests_on_a_light_one() {
    let mut lab = Lab::with_floor(Stuff::Triangles);
    let (_, heavy) = (lab.cube(Vec3::Y * 0.5), lab.cube(Vec3::Y * 1.6));
    lab.get::<RigidBody>(heavy).mass = 20.0;
    lab.settle(300);
    assert_near(lab.at(heavy), Vec3::Y * 1.5, 0.03);
}

fn heap(seed: u64, stuff: Stuff) -> (Lab, Vec<Entity>) {
    let (mut random, mut lab) = (Rng::with_seed(seed), Lab::with_floor(stuff));
    for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let half = vec3(2.2, 15.0, 2.2) - side.abs() * 2.1;
        lab.block(stuff, side * 2.0 - half, side * 2.0 + half);
    }
    let things = (0..12_u8).map(|number| {
        let collider = match number % 3 {
            0 => Collider::cuboid(Vec3::splat(0.7) + within(&mut random, 0.35)),
            1 => Collider::sphere(between(&mut random, 0.2, 0.5)),
            _ => Collider::capsule(0.25, between(&mut random, 0.6, 1.4)),
        };
        let thing = lab.body(within(&mut random, 0.8).with_y(1.0 + f32::from(number) * 0.9), collider);
        lab.get::<Transform>(thing).rotation = any_rotation(&mut random);
        thing
    });
    let things = things.collect();
    (lab, things)
}

#[test]
fn a_heap_of_all_shapes_comes_to_rest_in_its_bin() {
    for (seed, stuff) in cases(3).flat_map(|seed| STUFFS.map(|stuff| (seed, stuff))) {
        let (mut lab, things) = heap(seed, stuff);
        lab.settle(1800);
        for at in things.into_iter().map(|thing| lab.at(thing)) {
            assert!(at.y > 0.16 && at.y < 3.0 && at.x.abs() < 1.75 && at.z.abs() < 1.75, "seed {seed}: {at}");
        }
    }
}

#[test]
fn the_same_start_gives_the_same_end() {
    let [first, second] = [(); 2].map(|()| {
        let (mut lab, things) = heap(1, Stuff::Triangles);
        lab.run(150);
        (things.into_iter().map(|thing| lab.world.transform(thing)).collect::<Vec<_>>(), lab.events)
    });
    assert!(first == second && first.1.len() > 12);
}

#[test]
fn nothing_catches_on_the_seams_of_a_floor() {
    for (seed, stuff) in cases(24).flat_map(|seed| STUFFS.map(|stuff| (seed, stuff))) {
        let (mut random, mut lab) = (Rng::with_seed(seed), Lab::with_floor(stuff));
        let shapes = [Collider::cuboid(Vec3::ONE), Collider::sphere(0.5), Collider::capsule(0.5, 2.0)];
        let start = vec3(-10.0, 0.5, between(&mut random, -2.0, 2.0));
        let thing = lab.body(start, shapes[seed as usize % 3].clone().with_friction(0.0));
        let lie = Quat::from_rotation_z(core::f32::consts::FRAC_PI_2);
        lab.get::<Transform>(thing).rotation = Quat::from_rotation_y((seed % 2) as f32 * random.f32()) * lie;
        let velocity = vec3(1.0, 0.0, between(&mut random, -0.3, 0.3)) * between(&mut random, 1.0, 20.0);
        *lab.get(thing) = RigidBody::dynamic(1.0).with_damping(0.0, 0.0).with_velocity(velocity);
        for step in 1..=60_u8 {
            lab.run(1);
            let off = lab.at(thing).distance(start + velocity * (f32::from(step) * DELTA));
            assert!(off < 0.01, "seed {seed} on {stuff:?} is {off} off at step {step}");
        }
    }
}

#[test]
fn friction_stops_a_box_and_holds_it_on_a_gentle_slope() {
    for stuff in STUFFS {
        let mut lab = Lab::with_floor(stuff);
        let cube = lab.cube(Vec3::Y * 0.5);
        lab.get::<RigidBody>(cube).velocity = Vec3::X * 5.0;
        lab.settle(120);
        assert_near(lab.at(cube), vec3(25.0 / 9.81, 0.5, 0.0), 0.06);

        // A friction of 0.5 holds up to 26.6°.
        for (degrees, slides) in [(24.0_f32, false), (30.0, true)] {
            let mut lab = Lab::default();
            lab.ramp(stuff, Vec3::ZERO, degrees);
            let rotation = Quat::from_rotation_z(degrees.to_radians());
            let start = rotation * vec3(15.0, 0.5, 0.0);
            let cube = lab.cube(start);
            lab.get::<Transform>(cube).rotation = rotation;
            lab.run(120);
            assert_about(
                lab.at(cube).distance(start),
                if slides { 1.31 } else { 0.0 },
                if slides { 0.1 } else { 0.01 },
            );
        }
    }
}

#[test]
fn a_sliding_ball_rolls_at_five_sevenths_of_its_speed() {
    let mut lab = Lab::with_floor(Stuff::Triangles);
    let ball = lab.body(Vec3::Y * 0.5, Collider::sphere(0.5));
    lab.get::<RigidBody>(ball).velocity = Vec3::X * 7.0;
    lab.run(30);
    let body = *lab.get::<RigidBody>(ball);
    assert_about(body.velocity.x, 5.0, 0.15);
    assert_near(body.angular_velocity, Vec3::NEG_Z * body.velocity.x * 2.0, 0.05);
}

#[test]
fn restitution_sets_the_height_of_a_bounce() {
    for collider in [Collider::sphere(0.5), Collider::cuboid(Vec3::ONE)] {
        let mut lab = Lab::with_floor(Stuff::Triangles);
        let thing = lab.body(vec3(0.7, 4.5, 0.9), collider.with_restitution(0.7));
        lab.run(60);
        let heights = (0..60).map(|_| {
            lab.run(1);
            lab.at(thing).y - 0.5
        });
        assert_about(heights.fold(0.0, f32::max), 4.0 * 0.49, 0.12);
        lab.settle(600);
    }
}

#[test]
fn a_collision_keeps_momentum() {
    let mut lab = Lab::default();
    lab.physics.gravity = Vec3::ZERO;
    let [light, heavy] = [(0.0, 1.0, 4.0), (2.0, 3.0, 0.0)].map(|(x, mass, speed)| {
        let body = RigidBody::dynamic(mass).with_damping(0.0, 0.0).with_velocity(Vec3::X * speed);
        lab.world.spawn((Transform::at(Vec3::X * x), Collider::sphere(0.5).with_restitution(1.0), body))
    });
    lab.run(25);
    assert_near(lab.get::<RigidBody>(light).velocity, Vec3::X * -2.0, 0.01);
    assert_near(lab.get::<RigidBody>(heavy).velocity, Vec3::X * 2.0, 0.01);
}

#[test]
fn forces_and_impulses_move_and_turn_a_body() {
    let mut lab = Lab::default();
    let body = RigidBody::dynamic(2.0).without_gravity().with_damping(0.0, 0.0);
    let [free, fixed] = [(5.0, body), (9.0, body.with_fixed_rotation())].map(|(x, mut body)| {
        body.apply_impulse_at(Vec3::Z, vec3(x + 0.5, 0.0, 0.0));
        body.apply_force(Vec3::Y * 120.0);
        lab.world.spawn((Transform::at(Vec3::X * x), Collider::cuboid(Vec3::ONE), body))
    });
    lab.run(60);
    assert_near(lab.at(free), vec3(5.0, 1.0, 0.5), 1e-3);
    // A cube's inertia is a sixth of its mass.
    assert!(lab.get::<Transform>(free).rotation.angle_between(Quat::from_rotation_y(-1.5)) < 0.01);
    assert_eq!(lab.get::<Transform>(fixed).rotation, Quat::IDENTITY);
}

#[test]
fn a_kinematic_platform_carries_and_wakes_what_is_on_it() {
    for stuff in STUFFS {
        let mut lab = Lab::default();
        let platform = lab.block(stuff, vec3(-3.0, -1.0, -3.0), vec3(3.0, 0.0, 3.0));
        let cube = lab.cube(Vec3::Y * 0.5);
        lab.settle(60);
        lab.world.insert_one(platform, RigidBody::kinematic().with_velocity(vec3(1.0, 0.5, 0.0)));
        lab.run(120);
        assert_near(lab.at(platform), vec3(2.0, 0.5, 0.0), 1e-3);
        assert_near(lab.at(cube), vec3(1.95, 1.5, 0.0), 0.06);
    }
}

#[test]
fn offsets_scales_and_parents_are_honoured() {
    let mut lab = Lab::with_floor(Stuff::Triangles);
    let parent = lab.world.spawn((Transform::at(vec3(1.0, 2.0, 3.0)).with_rotation(Quat::from_rotation_y(1.0)),));
    let transform = Transform::at(Vec3::Y).with_scale(vec3(-1.0, 2.0, 1.0));
    let collider = Collider::cuboid(Vec3::ONE).with_offset(vec3(0.3, 0.5, 0.0));
    let child = lab.world.spawn_child(parent, (transform, collider, RigidBody::dynamic(1.0)));
    // Its own attachments do not push it.
    lab.world.spawn_child(child, (Collider::sphere(0.3).with_offset(Vec3::Y),));
    lab.settle(180);
    assert_near(lab.at(child), vec3(1.0, 0.0, 3.0), 0.02);
    assert!(lab.get::<Transform>(child).rotation.angle_between(Quat::IDENTITY) < 0.02);

    lab.world.set_position(child, vec3(5.0, 1.0, 5.0));
    lab.settle(180);
    assert_near(lab.at(child), vec3(5.0, 0.0, 5.0), 0.02);
}

#[test]
fn nonsense_is_an_error_that_names_the_entity() {
    let mistakes: [(Change, &str); 5] = [
        (|lab, thing| lab.get::<RigidBody>(thing).mass = 0.0, "mass must be above zero"),
        (|lab, thing| lab.get::<RigidBody>(thing).velocity.x = f32::NAN, "velocity"),
        (|lab, thing| lab.get::<Transform>(thing).translation.y = f32::INFINITY, "transform"),
        (|lab, thing| *lab.get(thing) = Collider::sphere(-1.0), "radius"),
        (
            |lab, thing| _ = lab.world.insert_one(thing, Character { gravity_scale: f32::NAN, ..Character::new() }),
            "character",
        ),
    ];
    for (mistake, cause) in mistakes {
        let mut lab = Lab::default();
        let thing = lab.cube(Vec3::ZERO);
        lab.world.set_name(thing, "barrel");
        lab.run(1);
        mistake(&mut lab, thing);
        let message = lab.step_with(|_| ()).unwrap_err().to_string();
        assert!(message.contains("barrel") && message.contains(cause), "{message}");
        lab.world.despawn(thing);
        lab.run(1);
        assert_eq!(lab.physics.statistics().colliders, 0);
    }
}
