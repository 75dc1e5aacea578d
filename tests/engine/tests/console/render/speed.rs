//! A whole frame's busy cycles for each vertex sent, through the engine's ordinary calls.

use dc_engine::animation::Animator;
use dc_engine::hal::time::CPU_CLOCK_HZ;
use dc_engine::hal::time::Instant;
use dc_engine::prelude::*;
use dc_engine::pvr::Config;
use dc_engine::testing::Bencher;

use super::models;

/// As tests, the benchmarks draw one row.
const ROWS: usize = if cfg!(debug_assertions) { 1 } else { 8 };

fn start(console: Peripherals) -> Result<Engine, Error> {
    let mut engine = Engine::with_config(console, Config::new().with_vertices(74_000))?.with_animation();
    engine.world.spawn((Camera::default(),));
    Ok(engine)
}

/// Ten balls to a row, which fill the screen.
fn wall(index: usize) -> Transform {
    Transform::at(vec3((index % 10) as f32 * 2.2 - 9.9, (index / 10) as f32 * 2.05 - 7.2, -16.5))
}

/// Textured balls with a mesh each, 1 MiB in all. Most make the wall, two cross the near plane, and the rest are behind.
fn crowd(engine: &mut Engine, is_skinned: bool) -> Result<(), Error> {
    let texture = models::checker(&engine.cache, 8, [Color::WHITE, Color::rgb(255, 120, 0)])?;
    let file = models::ball(is_skinned);
    for index in 0..ROWS * 16 {
        let model = engine.cache.add_model("ball", file[..].into())?;
        let place = match index.checked_sub(ROWS * 10) {
            None => wall(index),
            Some(side @ (0 | 1)) => Transform::at(vec3(side as f32 * 2.6 - 1.3, 0.0, -0.3)),
            Some(behind) => Transform::at(vec3(0.0, 0.0, 5.0 + behind as f32)),
        };
        let ball = engine.world.spawn((place, Visual::new(model.clone()).with_texture(&texture)));
        if is_skinned {
            let mut animator = Animator::new(&model);
            animator.fade = 0.0;
            animator.play("bend");
            engine.world.insert_one(ball, animator);
        }
    }
    Ok(())
}

fn measure(bencher: &mut Bencher, mut engine: Engine) -> Result<(), Error> {
    engine.draw()?;
    let mut cycles = 0;
    bencher.sample(|| {
        // One step to a frame, however long the last one took.
        engine.skip_time();
        let start = Instant::now();
        engine.simulate(1).and_then(|()| engine.draw()).unwrap();
        let busy = start.elapsed() - engine.gpu.statistics().wait_time;
        cycles = (busy.as_secs_f32() * CPU_CLOCK_HZ as f32) as usize;
        let vertices = engine.renderer.statistics().vertices;
        ((cycles + vertices / 2) / vertices) as u64
    });
    let statistics = engine.renderer.statistics();
    println!("{cycles} cycles: {statistics:?}");
    assert!(statistics.triangles >= ROWS * 8000 && statistics.dropped_frames == 0);
    assert_eq!(statistics.headers, 1);
    Ok(())
}

#[dc_engine::bench]
fn unlit(bencher: &mut Bencher, console: Peripherals) -> Result<(), Error> {
    let mut engine = start(console)?;
    let model = engine.cache.add_model("ball", models::ball(false))?;
    for index in 0..ROWS * 10 {
        let tint = Color::rgb(255, (index * 3) as u8, (index % 10 * 25) as u8);
        engine.world.spawn((wall(index), Visual::new(model.clone()).unlit().with_tint(tint)));
    }
    measure(bencher, engine)
}

#[dc_engine::bench]
fn lit(bencher: &mut Bencher, console: Peripherals) -> Result<(), Error> {
    let mut engine = start(console)?;
    crowd(&mut engine, false)?;
    measure(bencher, engine)
}

#[dc_engine::bench]
fn skinned(bencher: &mut Bencher, console: Peripherals) -> Result<(), Error> {
    let mut engine = start(console)?;
    crowd(&mut engine, true)?;
    measure(bencher, engine)
}

/// Two point lights reach every vertex, and there is no sun.
#[dc_engine::bench]
fn point_lit(bencher: &mut Bencher, console: Peripherals) -> Result<(), Error> {
    let mut engine = start(console)?;
    crowd(&mut engine, false)?;
    engine.renderer.sun = None;
    for (x, color) in [(-6.0, Color::rgb(255, 180, 90)), (6.0, Color::rgb(90, 140, 255))] {
        engine.world.spawn((Transform::at(vec3(x, 0.0, -10.0)), Light::point(color, 30.0)));
    }
    measure(bencher, engine)
}
