//! Fast bodies do not pass through walls.

use super::*;

fn bullet(random: &mut Rng, kind: u64) -> Collider {
    let size = between(random, 0.02, 0.2);
    let collider = match kind % 4 {
        0 => Collider::sphere(size),
        1 => Collider::cuboid(Vec3::splat(size * 2.0)),
        2 => Collider::cuboid(vec3(size, size, size * 5.0)),
        _ => Collider::capsule(size * 0.5, size * 5.0),
    };
    collider.with_restitution(if random.bool() { random.f32() } else { 0.0 })
}

/// Six walls around the origin, 3 from it. As boxes they are a centimetre thick, and as triangles not at all.
fn cell(stuff: Stuff) -> Lab {
    let mut lab = Lab::default();
    let sides = [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)];
    for ((u, v), sign) in sides.into_iter().flat_map(|sides| [(sides, 3.0), (sides, -3.0)]) {
        let (middle, half) = (u.cross(v) * sign, (u + v) * 3.0);
        match stuff {
            Stuff::Boxes => lab.block(stuff, middle - half - 0.005, middle + half + 0.005),
            Stuff::Triangles => lab.mesh(sheet(middle - half, u * 6.0, v * 6.0, 6)),
        };
    }
    lab
}

#[test]
fn no_bullet_leaves_a_thin_cell() {
    for (seed, stuff) in cases(200).flat_map(|seed| STUFFS.map(|stuff| (seed, stuff))) {
        let (mut random, mut lab) = (Rng::with_seed(seed), cell(stuff));
        let thing = lab.body(within(&mut random, 2.0), bullet(&mut random, seed));
        lab.get::<Transform>(thing).rotation = any_rotation(&mut random);
        let body = lab.get::<RigidBody>(thing);
        body.velocity = normalize(within(&mut random, 1.0)) * [10.0, 40.0, 150.0, 600.0, 1500.0][seed as usize % 5];
        body.angular_velocity = within(&mut random, 20.0);
        for step in 0..90 {
            lab.run(1);
            assert!(lab.at(thing).abs().max_element() < 3.0, "seed {seed} left {stuff:?} at step {step}");
        }
        assert!(!lab.events.is_empty(), "seed {seed} struck nothing");
    }
}

#[test]
fn nothing_is_hammered_through_a_wall() {
    for (seed, stuff) in cases(24).flat_map(|seed| STUFFS.map(|stuff| (seed, stuff))) {
        let (mut random, mut lab) = (Rng::with_seed(seed), cell(stuff));
        let victim = lab.body(vec3(between(&mut random, 1.0, 2.4), 0.0, 0.0), bullet(&mut random, seed));
        let hammer = lab.cube(vec3(-2.0, 0.0, 0.0));
        *lab.get(hammer) = RigidBody::dynamic(50.0).with_velocity(Vec3::X * between(&mut random, 20.0, 200.0));
        for step in 0..40 {
            lab.run(1);
            assert!(
                lab.at(victim).abs().max(lab.at(hammer).abs()).max_element() < 3.0,
                "seed {seed}, {stuff:?}, step {step}"
            );
        }
        assert_eq!(lab.phases(victim, hammer).first(), Some(&Phase::Began), "seed {seed}");
    }
}

#[test]
fn a_bullet_strikes_a_thin_body_that_is_moving_or_asleep() {
    for seed in cases(60) {
        let (mut random, mut lab) = (Rng::with_seed(seed), Lab::default());
        lab.physics.gravity = Vec3::ZERO;
        let target = [
            RigidBody::dynamic(1000.0),
            RigidBody::dynamic(1000.0).with_velocity(Vec3::Y * 0.5),
            RigidBody::kinematic().with_velocity(Vec3::NEG_X * 0.5),
        ][seed as usize % 3];
        let pane = lab.world.spawn((Collider::cuboid(vec3(0.02, 8.0, 8.0)), target));
        lab.run(40);
        let start = vec3(-5.0, 0.0, 0.0) + within(&mut random, 2.0);
        let thing = lab.body(start, bullet(&mut random, seed));
        lab.get::<RigidBody>(thing).velocity = normalize(-start) * between(&mut random, 100.0, 500.0);
        for _ in 0..8 {
            lab.run(1);
            let (at, pane) = (lab.at(thing), lab.world.placement(pane).unwrap());
            let inside = pane.inverse().transform_point3(at);
            assert!(inside.x < 0.0 || inside.abs().with_x(0.0).max_element() > 4.0, "seed {seed}: {inside}");
        }
        assert_eq!(lab.phases(thing, pane).first(), Some(&Phase::Began), "seed {seed}");
    }
}

#[test]
fn a_near_miss_is_a_miss() {
    for stuff in STUFFS {
        let mut lab = Lab::default();
        lab.block(stuff, vec3(4.0, -5.0, -5.0), vec3(5.0, -0.25, 5.0));
        let ball = lab.body(Vec3::ZERO, Collider::sphere(0.2));
        *lab.get(ball) = RigidBody::dynamic(1.0).without_gravity().with_damping(0.0, 0.0).with_velocity(Vec3::X * 90.0);
        lab.run(10);
        assert_near(lab.at(ball), Vec3::X * 15.0, 0.01);
    }
}
