//! Cameras that move themselves, and what a scene says of cameras and lights.

use core::f32::consts::FRAC_PI_2;

use dc_engine::physics::Collider;
use dc_engine::prelude::*;
use dc_engine::render::{LightKind, RigMode};
use dc_engine::testing::{act, skip};

use crate::assets;

#[track_caller]
fn assert_near(ours: Vec3, theirs: Vec3) {
    assert!(ours.distance(theirs) < 0.05, "{ours} is not {theirs}");
}

#[dc_engine::test]
fn a_following_camera_swings_behind_and_keeps_out_of_walls(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_physics();
    let camera = engine.world.spawn((Camera::default().with_rig(Rig::follow("Hero", 5.0).with_angles(0.0, 0.0)),));
    engine.simulate(1)?;
    let hero = engine.world.spawn((Transform::at(Vec3::Y),));
    engine.world.set_tag(hero, "Hero");
    engine.simulate(1)?;
    assert_near(engine.world.position(camera).unwrap(), vec3(0.0, 1.0, 5.0));

    engine.world.transform_mut(hero).unwrap().look_at(vec3(9.0, 1.0, 0.0));
    engine.simulate(5)?;
    assert!((-2.5..-0.5).contains(&engine.world.position(camera).unwrap().x));
    engine.simulate(150)?;
    assert_near(engine.world.position(camera).unwrap(), vec3(-5.0, 1.0, 0.0));

    engine.world.spawn((Transform::at(Vec3::X * -3.5), Collider::cuboid(vec3(1.0, 9.0, 9.0))));
    engine.simulate(1)?;
    assert_near(engine.world.position(camera).unwrap(), vec3(-2.75, 1.0, 0.0));
    Ok(())
}

#[dc_engine::test]
fn a_scenes_orbit_starts_in_place_and_turns_with_the_triggers(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    engine.load_scene(assets::render::ORBIT_CHSCENE)?;
    engine.clock.pause();
    engine.draw()?;
    assert_near(engine.renderer.view().eye, vec3(6.0, 0.0, 0.0));
    assert_eq!((engine.renderer.ambient.x, engine.renderer.fog.map(|fog| fog.end)), (0.25, Some(30.0)));
    let torch = engine.world.find("torch").unwrap();
    assert_eq!(engine.world.get::<Light>(torch).map(|light| (light.kind, light.radius)), Some((LightKind::Spot, 6.0)));

    if !act("+1..+30 A trigger right 1") {
        skip("needs the simulator");
    }
    engine.clock.resume();
    (0..8).try_for_each(|_| engine.draw())?;
    let camera = engine.world.get::<Camera>(engine.world.find("eye").unwrap()).unwrap();
    let rig = camera.rig.as_ref().unwrap();
    assert!(rig.mode == RigMode::Orbit && (FRAC_PI_2 - 0.4..FRAC_PI_2 - 0.1).contains(&rig.yaw), "{}", rig.yaw);
    assert_near(engine.renderer.view().eye + engine.renderer.view().forward * 4.0, Vec3::X * 2.0);
    Ok(())
}

/// A player who floats at the origin, and walks at 6 units a second.
fn spawn_player(engine: &mut Engine) -> Entity {
    engine.physics.gravity = Vec3::ZERO;
    engine.world.spawn((
        Player::default().with_movement_speed(6.0).with_jump_force(0.0).with_look_sensitivity(1.0),
        Character::new(),
    ))
}

#[dc_engine::test]
fn a_bump_at_the_targets_feet_is_no_wall(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_physics();
    let hero = engine.world.spawn((Collider::capsule(0.3, 1.2).with_offset(Vec3::Y * 0.6), RigidBody::kinematic()));
    engine.world.spawn((Transform::at(vec3(0.0, 0.0, 0.5)), Collider::cuboid(Vec3::splat(0.1))));
    let camera = engine.world.spawn((Camera::default().with_rig(Rig::follow(hero, 6.0).with_angles(0.0, 0.3)),));
    engine.simulate(2)?;
    let free = vec3(0.0, 0.3_f32.sin(), 0.3_f32.cos()) * 6.0;
    assert_near(engine.world.position(camera).unwrap(), free);

    // A wall's face is at 2.25, and the camera keeps 0.25 from it.
    engine.world.spawn((Transform::at(vec3(0.0, 0.0, 2.75)), Collider::cuboid(vec3(20.0, 20.0, 1.0))));
    engine.simulate(2)?;
    assert_near(engine.world.position(camera).unwrap(), (Vec3::Y * 0.6).lerp(free, 2.0 / free.z));
    Ok(())
}

/// Holds the stick for a third of a second.
fn push_stick(engine: &mut Engine, way: &str) -> Result<(), Error> {
    if !act(&alloc::format!("+2..+22 A stick {way}")) {
        skip("needs the simulator");
    }
    (0..26).try_for_each(|_| engine.draw())
}

#[dc_engine::test]
fn a_player_walks_straight_at_a_following_camera_and_round_it(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_player_controls();
    let hero = spawn_player(&mut engine);
    engine.world.spawn((Camera::default().with_rig(Rig::follow(hero, 5.0).with_angles(0.0, 0.0)),));
    push_stick(&mut engine, "0 1")?;
    let end = engine.world.position(hero).unwrap();
    assert!(end.x.abs() < 0.01 && end.z > 1.8, "{end}");
    assert_near(engine.renderer.view().forward, Vec3::NEG_Z);

    // Two units of a circle with a radius of five, less what the camera has yet to make up.
    push_stick(&mut engine, "1 0")?;
    let forward = engine.renderer.view().forward;
    assert!((0.25..0.4).contains(&forward.x), "{forward}");
    Ok(())
}

#[dc_engine::test]
fn the_stick_turns_a_player_who_carries_the_camera(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_player_controls();
    let hero = spawn_player(&mut engine);
    engine.world.spawn_child(hero, (Camera::default(),));
    push_stick(&mut engine, "1 0")?;
    let (sin, cos) = (math::sin(2.5 / 3.0), math::cos(2.5 / 3.0));
    assert_near(engine.renderer.view().forward, vec3(sin, 0.0, -cos));
    push_stick(&mut engine, "0 1")?;
    assert!(engine.world.position(hero).unwrap().distance(vec3(-sin, 0.0, cos) * 2.0) < 0.15);
    Ok(())
}
