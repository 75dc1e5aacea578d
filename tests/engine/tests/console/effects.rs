//! Animation, primitives, sprites, particles, shadows, skies and debug views, as they reach the screen.

use alloc::{format, string::ToString};
use core::f32::consts::{FRAC_PI_2, PI};

use dc_engine::debug::ColliderStyle;
use dc_engine::effects::Facing;
use dc_engine::prelude::*;
use dc_engine::render::{DebugView, Fog};
use dc_engine::testing::{Bencher, act, observe, screenshot, skip};

use crate::assets::effects as assets;

const RED: u32 = 0xFF0000;
const GREEN: u32 = 0x00FF00;
const BLUE: u32 = 0x0000FF;
const WHITE: u32 = 0xFFFFFF;

/// Time passes only through `simulate`, so that each picture is the same however long it takes to draw.
fn show(engine: &mut Engine) -> Result<(), Error> {
    engine.clock.pause();
    engine.draw()?;
    engine.clock.resume();
    Ok(engine.gpu.finish()?)
}

/// Checks pixels of the screen, allowing for its five bits a channel.
#[track_caller]
fn expect(pixels: &[([u32; 2], u32)]) {
    for &([x, y], wanted) in pixels {
        let Some(text) = observe(&format!("screen pixel {x} {y}")) else { skip("needs the simulator") };
        let seen = u32::from_str_radix(&text, 16).unwrap().to_le_bytes();
        let is_close = seen.into_iter().zip(wanted.to_le_bytes()).all(|(seen, wanted)| seen.abs_diff(wanted) <= 24);
        assert!(is_close, "({x}, {y}) is {text}, and not {wanted:06x}");
    }
}

/// A camera at the origin with a right angle from top to bottom, so that a unit covers 240 pixels one unit ahead.
fn studio(console: Peripherals) -> Result<(Engine, Entity), Error> {
    let mut engine = Engine::new(console)?.with_effects();
    (engine.renderer.sun, engine.renderer.ambient) = (None, Vec3::ONE);
    let camera = engine.world.spawn((Camera::perspective(FRAC_PI_2),));
    Ok((engine, camera))
}

#[dc_engine::test]
fn a_scene_shows_every_effect_without_allocating(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?.with_effects();
    engine.load_scene(assets::GARDEN_CHSCENE)?;
    engine.simulate(35)?;
    show(&mut engine)?;
    screenshot("effects-garden");

    // The post has bent through a right angle, one unit above its foot, and the lamp is 0.2 beyond its tip.
    let [post, lamp] = ["post", "lamp"].map(|name| engine.world.find(name).unwrap());
    assert!(engine.world.get::<Animator>(post).unwrap().is_finished());
    assert!(engine.world.position(lamp).unwrap().abs_diff_eq(vec3(-2.8, 1.4, 1.0), 0.01));

    let before = dc_boot::allocation_count();
    for clip in ["left", "right"] {
        engine.animator(post).unwrap().play(clip);
        engine.simulate(3)?;
        show(&mut engine)?;
    }
    assert_eq!(dc_boot::allocation_count(), before);

    let message = engine.load_scene(assets::FAULTY_CHSCENE).unwrap_err().to_string();
    assert!(message.contains("faulty") && message.contains("`Life` of `Particles`"), "{message}");
    assert!(engine.particles.is_empty());
    Ok(())
}

#[dc_engine::test]
fn skies_show_the_right_part_the_right_way_up(console: Peripherals) -> Result<(), Error> {
    let (mut engine, camera) = studio(console)?;
    let [cross, row, panorama, checks] = [assets::CROSS_PNG, assets::ROW_PNG, assets::PANORAMA_PNG, assets::CHECKS_PNG]
        .map(|it| engine.cache.request(it));
    engine.cache.finish()?;
    let turn = |engine: &mut Engine, axis, radians| {
        engine.world.transform_mut(camera).unwrap().rotation = math::rotation(axis, radians);
        show(engine)
    };
    // Each face has a white spot above and to the left of its middle.
    for sky in [Sky::Cross(cross), Sky::Cubemap(row), Sky::Sphere(panorama)] {
        let spot = if matches!(sky, Sky::Sphere(_)) { [246, 164] } else { [230, 150] };
        engine.sky = sky;
        turn(&mut engine, Vec3::Y, 0.0)?;
        expect(&[([320, 240], BLUE), (spot, WHITE), ([10, 240], 0x00FFFF), ([630, 240], RED)]);
        turn(&mut engine, Vec3::X, PI * 0.4)?;
        expect(&[([320, 160], GREEN), ([320, 470], BLUE)]);
    }
    engine.sky = Sky::Picture(checks);
    show(&mut engine)?;
    expect(&[([0, 0], RED), ([639, 0], GREEN), ([0, 479], BLUE), ([639, 479], WHITE)]);

    // An orthographic camera sees the sky as one of 60 degrees does.
    engine.sky = Sky::Gradient { zenith: Color(BLUE), horizon: Color(RED), nadir: Color(GREEN) };
    engine.world.insert_one(camera, Camera::orthographic(5.0));
    turn(&mut engine, Vec3::Y, 1.0)?;
    expect(&[([320, 240], RED), ([320, 0], 0x4B00B4), ([320, 479], 0x4BB400)]);
    Ok(())
}

#[dc_engine::test]
fn sprites_face_flip_layer_and_animate(console: Peripherals) -> Result<(), Error> {
    let (mut engine, _) = studio(console)?;
    let (checks, dial) = (engine.cache.load(assets::CHECKS_PNG)?, engine.cache.load(assets::DIAL_SPRITES)?);
    let half_turn = math::rotation(Vec3::Y, PI);
    let mut place = |x: f32, y: f32, sprite: Sprite| {
        engine.world.spawn((Transform::at(vec3(x, y, -3.0)).with_rotation(half_turn), sprite))
    };
    place(-2.0, 1.0, Sprite::new(&checks));
    place(0.0, 1.0, Sprite::new(&checks).with_facing(Facing::Fixed));
    let front = place(2.0, 1.0, Sprite::new(&checks));
    place(2.0, 1.0, Sprite::new(&checks));
    place(-2.0, -1.0, Sprite::new(&checks).with_tint(Color::rgba(255, 255, 255, 128)));
    let dial = place(0.0, -1.0, Sprite::from_atlas(dial, "turn"));
    let front = engine.world.get_mut::<Sprite>(front).unwrap();
    (front.z_order, front.flip_y) = (1, true);

    show(&mut engine)?;
    expect(&[([140, 140], RED), ([180, 180], WHITE), ([300, 140], GREEN), ([460, 140], BLUE), ([140, 300], 0x800000)]);
    expect(&[([300, 300], RED), ([340, 300], 0), ([300, 340], 0)]);
    engine.simulate(7)?;
    show(&mut engine)?;
    expect(&[([300, 300], 0), ([340, 300], GREEN)]);

    engine.world.get_mut::<Sprite>(dial).unwrap().play("spin");
    let message = engine.simulate(1).unwrap_err().to_string();
    assert!(message.contains("dial") && message.contains("`spin`"), "{message}");
    Ok(())
}

#[dc_engine::test]
fn particles_change_over_their_lives_and_fade_in_fog(console: Peripherals) -> Result<(), Error> {
    let (mut engine, camera) = studio(console)?;
    engine.sky = Sky::Color(Color(GREEN));
    let colors = [Color::rgb(255, 0, 0), Color::rgb(0, 0, 255)];
    let glow =
        ParticleStyle::default().with_life([1.0; 2]).with_speed([0.0; 2]).with_size([1.0, 3.0]).with_colors(colors);
    let smoke = glow.clone().with_additive(false).with_gravity(Vec3::Y * -8.0);
    let (glow, smoke) = (Effect::new(glow), Effect::new(smoke));
    engine.particles.burst(&glow, vec3(-2.0, 0.0, -3.0), 1);
    engine.particles.burst(&smoke, vec3(2.0, 0.0, -3.0), 1);
    engine.particles.burst(&glow, vec3(0.0, 0.0, 3.0), 1);
    show(&mut engine)?;
    expect(&[([160, 240], 0xFFFF00), ([480, 240], RED), ([202, 240], GREEN), ([320, 240], GREEN)]);
    engine.simulate(30)?;
    show(&mut engine)?;
    expect(&[([160, 240], 0x7BFF84), ([200, 240], 0x45FF4A), ([480, 320], 0x7B0084)]);

    engine.world.insert_one(camera, Camera::orthographic(6.0));
    engine.renderer.fog = Some(Fog::new(Color::WHITE, 2.0, 4.0));
    show(&mut engine)?;
    expect(&[([160, 240], 0x3EFF42), ([480, 320], 0xBD80C1)]);
    Ok(())
}

#[dc_engine::test]
fn a_shadow_darkens_the_floor_but_not_its_caster(console: Peripherals) -> Result<(), Error> {
    let (mut engine, camera) = studio(console)?;
    let floor = Primitive::new(Shape::Plane { size: Vec2::splat(20.0) }).with_divisions(2, 2);
    let ball = Primitive::new(Shape::Sphere { radius: 0.3 });
    let [red, mut plain] =
        [ball.with_color(Color::rgb(255, 0, 0)), ball].map(|ball| ball.visual(&engine.cache).unwrap());
    assert_eq!(red.model, plain.model);
    engine.world.spawn((Transform::at(Vec3::Y * -2.0), floor.visual(&engine.cache)?));
    let caster = engine.world.spawn((Transform::at(vec3(0.0, 0.0, -4.0)), Shadow::new(1.0)));
    engine.world.spawn_child(caster, (red,));
    show(&mut engine)?;
    expect(&[([320, 360], 0x808080), ([360, 360], 0x808080), ([375, 360], WHITE), ([320, 250], RED)]);

    // A model's own shadow, which a light that casts shadows then pushes to the right.
    plain.casts_shadow = true;
    engine.world.spawn((Transform::at(vec3(-2.0, -1.0, -4.0)), plain));
    show(&mut engine)?;
    expect(&[([200, 360], 0x808080), ([247, 360], WHITE)]);
    let mut light = Light::directional(Color::WHITE);
    light.casts_shadows = true;
    let sun = engine.world.spawn((Transform::IDENTITY.looking_at(vec3(1.0, -1.0, 0.0)), light));
    show(&mut engine)?;
    expect(&[([200, 360], WHITE), ([247, 360], 0x808080)]);
    engine.world.despawn(sun);

    // From inside the volume, its near end must be closed or the shadow would turn inside out.
    engine
        .world
        .set_transform(camera, Transform::at(vec3(0.0, -1.0, -4.0)).with_rotation(math::rotation(Vec3::X, -FRAC_PI_2)));
    show(&mut engine)?;
    expect(&[([320, 240], 0x808080), ([490, 240], 0x808080), ([530, 240], WHITE)]);

    assert!(Primitive::new(Shape::Sphere { radius: f32::NAN }).model(&engine.cache).is_err());
    Ok(())
}

fn yard(console: Peripherals) -> Result<Engine, Error> {
    let mut engine = Engine::new(console)?.with_effects().with_physics().with_debug();
    engine.load_scene(assets::YARD_CHSCENE)?;
    engine.simulate(1)?;
    Ok(engine)
}

#[dc_engine::test]
fn debug_views_come_from_the_scene_and_the_game(console: Peripherals) -> Result<(), Error> {
    let mut engine = yard(console)?;
    engine.debug.selected = engine.world.find("crate");
    engine.debug.arrow(vec3(2.0, 0.0, 4.0), vec3(3.0, 1.0, 4.0), Color::WHITE);
    show(&mut engine)?;
    screenshot("effects-debug");
    Ok(())
}

#[dc_engine::test]
fn debug_views_obey_the_pad_and_never_drop_a_frame(console: Peripherals) -> Result<(), Error> {
    crate::pads::only_in_a_soak();
    let mut engine = yard(console)?;
    if !act("A trigger left 1") {
        skip("needs the simulator");
    }
    assert!(act("A trigger right 1") && act("+2..+4 A press x y b down"));
    (0..22).try_for_each(|_| engine.draw())?;
    let debug = &engine.debug;
    assert_eq!(
        (engine.renderer.mode, debug.colliders, debug.grid, debug.bars),
        (DebugView::Normals, None, false, true)
    );
    let costs = debug.costs();
    engine.gpu.finish()?;
    assert!(costs.vertices > 500 && costs.rate > 0.0 && !costs.cpu.is_zero() && !costs.gpu.is_zero(), "{costs:?}");

    // More than a frame can hold is cut short, and the frame is still shown.
    let knot = Primitive::new(Shape::Knot { radius: 2.0, tube: 0.3 }).with_divisions(32, 16).model(&engine.cache)?;
    engine.world.spawn((Collider::mesh(engine.physics.mesh(&knot)?),));
    engine.debug.colliders = Some(ColliderStyle::Both);
    engine.simulate(1)?;
    show(&mut engine)?;
    assert!(engine.gpu.statistics().vertices > 19_000 && engine.gpu.statistics().dropped == 0);
    Ok(())
}

/// As tests these would add two seconds of starting the engine, and their figures would count the checks.
fn bench_studio(console: Peripherals) -> (Engine, Entity) {
    if cfg!(debug_assertions) {
        skip("runs in `cargo dc bench`");
    }
    studio(console).unwrap()
}

/// What `add` puts on the processor's time for sending a frame. A bencher would count the wait for the television.
fn print_drawing_cost(engine: &mut Engine, add: impl FnOnce(&mut Engine)) -> Result<(), Error> {
    let cycles = |engine: &mut Engine| {
        (0..2).try_for_each(|_| show(engine)).map(|()| engine.gpu.statistics().build_time.subsec_nanos() / 5)
    };
    let before = cycles(engine)?;
    add(engine);
    println!("drawing takes {} cycles", cycles(engine)? - before);
    Ok(())
}

#[dc_engine::bench]
fn step_500_particles(bencher: &mut Bencher, console: Peripherals) {
    let (mut engine, _) = bench_studio(console);
    let style = ParticleStyle::default().with_life([50.0, 60.0]).with_speed([0.0, 0.1]).with_area(Vec3::splat(4.0));
    let dust = Effect::new(style);
    print_drawing_cost(&mut engine, |engine| engine.particles.burst(&dust, Vec3::Z * -6.0, 500)).unwrap();
    bencher.iter(|| engine.simulate(1));
    assert_eq!(engine.particles.len(), 500);
}

#[dc_engine::bench]
fn step_50_billboards(bencher: &mut Bencher, console: Peripherals) {
    let (mut engine, _) = bench_studio(console);
    let dial = engine.cache.load(assets::DIAL_SPRITES).unwrap();
    let sprite = || (Transform::at(Vec3::Z * -9.0), Sprite::from_atlas(dial.clone(), "turn"));
    print_drawing_cost(&mut engine, |engine| (0..50).for_each(|_| _ = engine.world.spawn(sprite()))).unwrap();
    bencher.iter(|| engine.simulate(1));
}

#[dc_engine::bench]
fn step_10_shadows_then_a_sky(bencher: &mut Bencher, console: Peripherals) {
    let (mut engine, camera) = bench_studio(console);
    engine.world.insert_one(camera, Camera::default());
    let shadow = (Transform::at(Vec3::Z * -9.0), Shadow::new(0.5));
    print_drawing_cost(&mut engine, |engine| (0..10).for_each(|_| _ = engine.world.spawn(shadow))).unwrap();
    let sky = Sky::Gradient { zenith: Color::WHITE, horizon: Color::BLACK, nadir: Color::WHITE };
    print_drawing_cost(&mut engine, |engine| engine.sky = sky).unwrap();
    bencher.iter(|| engine.simulate(1));
}

#[dc_engine::bench]
fn pose_4_nodes(bencher: &mut Bencher, console: Peripherals) {
    let (engine, _) = bench_studio(console);
    let mut animator = Animator::new(&engine.cache.load(assets::POST_GLTF).unwrap());
    animator.play("left");
    bencher.iter(|| {
        animator.seek(0.2);
        animator.joint("post")
    });
}
