//! Pixels against colours worked out from the inputs.

use dc_engine::animation::Animator;
use dc_engine::boot::allocation_count;
use dc_engine::prelude::*;
use dc_engine::pvr::Config;
use dc_engine::render::{DebugView, Fog, Material, Sun, Surface};
use dc_engine::testing::{observe, screenshot, skip};
use test_models as models;

const RED: Color = Color::rgb(255, 0, 0);
const GREEN: Color = Color::rgb(0, 255, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const GREY: Color = Color::rgb(128, 128, 128);

fn show(engine: &mut Engine) -> Result<(), Error> {
    engine.draw()?;
    Ok(engine.gpu.finish()?)
}

/// The screen has dithered five-bit channels.
#[track_caller]
fn expect(engine: &Engine, at: Vec3, color: [u8; 3]) {
    let pixel = engine.renderer.view().to_screen(at).unwrap();
    let Some(seen) = observe(&alloc::format!("screen pixel {} {}", pixel.x as u32, pixel.y as u32)) else {
        skip("needs the simulator");
    };
    let [_, seen @ ..] = u32::from_str_radix(&seen, 16).unwrap().to_be_bytes();
    assert!(seen.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 12), "{seen:?} is not {color:?} at {at}");
}

/// Looks along −Z from (0, 0, 10), with no light.
fn dark(console: Peripherals, camera: Camera) -> Result<Engine, Error> {
    let mut engine = Engine::new(console)?;
    engine.world.spawn((Transform::at(Vec3::Z * 10.0), camera));
    (engine.renderer.ambient, engine.renderer.sun) = (Vec3::ZERO, None);
    Ok(engine)
}

#[dc_engine::test]
fn lights_add_up_as_the_manual_says(console: Peripherals) -> Result<(), Error> {
    let mut engine = dark(console, Camera::default())?;
    // Turned and stretched, so that the lights have to be brought into its space.
    let place = Transform::IDENTITY.with_rotation(math::rotation(Vec3::Z, 1.0)).with_scale(vec3(5.0, 4.0, 9.0));
    let wall = engine.world.spawn((place, Visual::new(models::square(&engine.cache, 24, Color::WHITE)?)));
    engine.renderer.ambient = vec3(0.0, 0.0, 0.25);
    engine.renderer.sun = Some(Sun::new(vec3(0.0, -4.0, -3.0), Color::rgb(0, 0, 128)));
    engine.world.spawn((Transform::at(vec3(-2.0, 0.0, 2.0)), Light::point(RED, 4.0)));
    engine.world.spawn((Transform::at(vec3(2.0, 0.0, 3.0)), Light::spot(GREEN, 12.0, 0.4)));
    engine.world.spawn((Transform::at(vec3(0.0, 0.0, -1.0)), Light::point(Color::WHITE, 9.0)));
    show(&mut engine)?;
    expect(&engine, vec3(-2.0, 0.0, 0.0), [128, 0, 141]);
    expect(&engine, vec3(-2.0, 1.5, 0.0), [77, 0, 141]);
    expect(&engine, vec3(2.0, 0.0, 0.0), [0, 191, 141]);
    expect(&engine, vec3(2.0, 1.9, 0.0), [0, 0, 141]);

    // Light beyond full brightens a dark vertex, and then stops at white.
    engine
        .world
        .insert_one(wall, Visual::new(models::square(&engine.cache, 2, GREY)?).with_tint(Color::rgb(255, 128, 255)));
    engine.renderer.ambient = vec3(1.5, 1.5, 40.0);
    show(&mut engine)?;
    expect(&engine, vec3(2.0, -2.5, 0.0), [192, 105, 255]);
    Ok(())
}

#[dc_engine::test]
fn a_batch_takes_its_strongest_lights(console: Peripherals) -> Result<(), Error> {
    let mut engine = dark(console, Camera::default())?;
    engine.world.spawn((Visual::new(models::square(&engine.cache, 2, Color::WHITE)?),));
    for index in 0..20 {
        let light = if index == 13 { Light::point(RED, 4.0) } else { Light::point(BLUE, 4.0).with_intensity(0.1) };
        engine.world.spawn((Transform::at(Vec3::Z), light));
    }
    engine.world.spawn((Transform::at(vec3(5.0, 0.0, 1.0)), Light::point(GREEN, 2.0).with_intensity(9.0)));
    show(&mut engine)?;
    expect(&engine, Vec3::ZERO, [191, 0, 96]);
    assert_eq!(engine.renderer.statistics().lit_vertices, 6 * 9);
    Ok(())
}

#[dc_engine::test]
fn materials_and_modes_show_what_they_should(console: Peripherals) -> Result<(), Error> {
    let mut engine = dark(console, Camera::orthographic(12.0))?;
    engine.renderer.ambient = Vec3::splat(0.5);
    let plain = Visual::new(models::square(&engine.cache, 1, Color::WHITE)?);
    let holes = models::checker(&engine.cache, 2, [RED, Color::CLEAR])?;
    let made_of = |material| plain.clone().with_material(material);
    let surface = |surface, color| made_of(Material::default().with_surface(surface).with_color(color).unlit());
    let (ahead, away) = (Transform::IDENTITY, Transform::IDENTITY.looking_at(Vec3::Z));
    let glass = Visual::new(models::square(&engine.cache, 1, Color::rgba(255, 0, 0, 128))?);
    let clear = Material::default().with_surface(Surface::Translucent).unlit();
    let mut hidden = plain.clone();
    hidden.is_visible = false;
    // Each is in front of a blue wall, and has these colours at its top left and its top right.
    let cases = [
        (ahead, plain.clone().with_tint(RED), [[128, 0, 0]; 2]),
        (ahead, plain.clone().unlit().with_tint(GREEN), [[0, 255, 0]; 2]),
        (ahead, plain.clone().with_emission(Color::rgb(200, 60, 0)), [[255, 188, 128]; 2]),
        (ahead, plain.clone().with_texture(&holes).with_emission(GREEN), [[128, 255, 0], [0, 255, 0]]),
        (ahead, surface(Surface::CutOut, Color::WHITE).with_texture(&holes), [[255, 0, 0], [0, 0, 255]]),
        (ahead, surface(Surface::Translucent, Color::rgba(255, 0, 0, 64)), [[64, 0, 191]; 2]),
        (ahead, surface(Surface::Additive, GREEN), [[0, 255, 255]; 2]),
        (ahead, plain.clone().unlit().with_tint(Color::rgba(0, 255, 0, 128)), [[0, 128, 127]; 2]),
        (ahead, glass.with_material(clear), [[128, 0, 127]; 2]),
        (ahead, hidden, [[0, 0, 255]; 2]),
        (away, plain.clone(), [[0, 0, 255]; 2]),
        (away, made_of(Material::default().double_sided()), [[128; 3]; 2]),
        (ahead.with_scale(vec3(-1.0, 1.0, 1.0)), plain.clone().with_texture(&holes), [[0; 3], [128, 0, 0]]),
    ];
    let cell = |index: usize| vec3((index % 5) as f32 * 3.0 - 6.0, 3.0 - (index / 5) as f32 * 3.0, 0.0);
    let wall = Transform::at(Vec3::Z * -0.1).with_scale(Vec3::splat(9.0));
    engine.world.spawn((wall, plain.clone().unlit().with_tint(BLUE)));
    for (index, (place, visual, _)) in cases.iter().enumerate() {
        engine.world.spawn((Transform { translation: cell(index), ..*place }, visual.clone()));
    }
    show(&mut engine)?;
    for (index, (.., [left, right])) in cases.iter().enumerate() {
        expect(&engine, cell(index) + vec3(-0.5, 0.5, 0.0), *left);
        expect(&engine, cell(index) + vec3(0.5, 0.5, 0.0), *right);
    }
    let modes =
        [(DebugView::Albedo, [255, 0, 0]), (DebugView::Lighting, [128; 3]), (DebugView::Normals, [128, 128, 255])];
    for (mode, color) in modes {
        engine.renderer.mode = mode;
        show(&mut engine)?;
        expect(&engine, cell(3) + vec3(-0.5, 0.5, 0.0), color);
    }
    Ok(())
}

#[dc_engine::test]
fn a_floor_under_the_camera_is_clipped_and_fogged_in_both_projections(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let floor = Visual::new(models::square(&engine.cache, 3, Color::WHITE)?).unlit();
    let flat = Transform::IDENTITY.looking_at(Vec3::NEG_Y).with_scale(Vec3::splat(5000.0));
    engine.world.spawn((flat, floor.with_tint(RED)));
    engine.renderer.fog = Some(Fog::new(BLUE, 4.0, 12.0));
    let place = Transform::at(Vec3::Y * 2.0).looking_at(vec3(0.0, 0.0, -8.0));
    for camera in [Camera::default(), Camera::orthographic(6.0)] {
        engine.renderer.camera = Some(engine.world.spawn((place, camera)));
        show(&mut engine)?;
        assert_eq!(engine.renderer.statistics().clipped_batches, 1);
        for (ahead, fog) in [(3.0, 0), (6.0, 64), (10.0, 191), (14.0, 255)] {
            let z = (ahead + 2.0 * place.forward().y) / place.forward().z;
            expect(&engine, vec3(1.0, 0.0, z), [255 - fog, 0, fog]);
        }
    }
    Ok(())
}

#[dc_engine::test]
fn too_many_vertices_drop_only_that_frame(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::with_config(console, Config::new().with_vertices(2 * 840))?;
    let ball = Visual::new(engine.cache.add_model("ball", models::ball(false))?).unlit();
    engine.world.spawn((ball.clone().with_tint(RED),));
    engine.world.spawn((Transform::at(Vec3::X * 3.0), ball.clone()));
    engine.world.spawn((Transform::at(Vec3::X * 30.0), ball.clone()));
    engine.world.spawn((Transform::at(Vec3::NAN), ball.clone()));
    show(&mut engine)?;
    let counts = engine.renderer.statistics();
    assert_eq!([counts.models, counts.culled_models, counts.headers, counts.triangles], [2, 2, 1, 1600]);
    assert_eq!([counts.vertices, engine.gpu.statistics().vertices, counts.dropped_frames], [1680, 1680, 0]);

    let extra = engine.world.spawn((Transform::at(Vec3::Z), ball.clone().with_tint(GREEN)));
    show(&mut engine)?;
    assert_eq!(engine.renderer.statistics().dropped_frames, 1);
    expect(&engine, Vec3::ZERO, [255, 0, 0]);
    engine.world.despawn(extra);
    engine.renderer.mode = DebugView::Lighting;
    show(&mut engine)?;
    expect(&engine, Vec3::ZERO, [255; 3]);
    Ok(())
}

/// The picture is also what is compared in Flycast.
#[dc_engine::test]
fn a_steady_frame_of_everything_allocates_nothing(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_animation();
    let tiles = models::checker(&engine.cache, 16, [Color::WHITE, GREY])?;
    let stripes = models::checker(&engine.cache, 8, [Color::rgb(255, 120, 0), Color::CLEAR])?;
    let floor = Transform::at(Vec3::NEG_Y).looking_at(Vec3::NEG_Y * 2.0).with_scale(Vec3::splat(12.0));
    engine.world.spawn((floor, Visual::new(models::square(&engine.cache, 30, Color::WHITE)?).with_texture(&tiles)));
    let ball = Visual::new(engine.cache.add_model("ball", models::ball(false))?);
    let cage = Material::default().with_surface(Surface::CutOut).double_sided();
    engine.world.spawn((Transform::at(Vec3::X * -3.0), ball.clone().with_material(cage).with_texture(&stripes)));
    engine.world.spawn((Transform::at(Vec3::X * 3.0), ball.clone().with_tint(Color::rgba(120, 255, 160, 140))));
    engine.world.spawn((Transform::at(vec3(1.25, 2.2, 7.6)), ball.with_texture(&tiles)));
    let skinned = engine.cache.add_model("skinned", models::ball(true))?;
    let mut animator = Animator::new(&skinned);
    animator.fade = 0.0;
    animator.play("bend");
    engine.world.spawn((Visual::new(skinned).with_texture(&stripes), animator));
    engine
        .world
        .spawn((Transform::at(vec3(-2.0, 1.0, 2.5)), Light::point(Color::rgb(255, 150, 60), 6.0).with_intensity(1.5)));
    engine
        .world
        .spawn((Transform::at(vec3(1.0, 4.0, -3.0)).looking_at(vec3(1.0, 0.0, -4.0)), Light::spot(BLUE, 20.0, 0.6)));
    engine.renderer.sun = Some(Sun::new(vec3(1.0, -1.0, -1.0), Color::rgb(110, 110, 100)));
    engine.renderer.fog = Some(Fog::new(Color::BLACK, 9.0, 19.0));

    engine.simulate(1)?;
    engine.draw()?;
    let before = allocation_count();
    engine.draw()?;
    show(&mut engine)?;
    assert_eq!(allocation_count(), before);
    screenshot("render");
    Ok(())
}

#[dc_engine::test]
fn a_skin_goes_where_the_format_says(console: Peripherals) -> Result<(), Error> {
    use dc_engine::formats::model::Affine;

    let mut engine = dark(console, Camera::orthographic(3.0))?.with_animation();
    engine.renderer.mode = DebugView::Normals;
    let model = engine.cache.add_model("skinned", models::ball(true))?;
    let mut animator = Animator::new(&model);
    animator.fade = 0.0;
    animator.play("bend");
    engine.world.spawn((Visual::new(model.clone()), animator));
    engine.simulate(1)?;
    show(&mut engine)?;

    let data = model.wait()?;
    let mut pose: alloc::vec::Vec<_> = data.model().nodes().map(|node| node.rest()).collect();
    let mut nodes = alloc::vec![Affine::IDENTITY; pose.len()];
    data.model().animation_named("bend").unwrap().sample(0.0, &mut pose);
    data.model().place(&pose, &mut nodes);
    let mesh = data.model().mesh(0);
    let batches = mesh.parts().flat_map(|part| part.batches());
    // The ball only twists about its middle, so each normal still points away from there.
    for at in batches.flat_map(|batch| mesh.positions(batch, 0, &nodes)).filter(|at| at[2] > 0.5).step_by(12) {
        expect(&engine, at.into(), at.map(|n| (n * 127.5 + 128.0) as u8));
    }
    Ok(())
}
