//! The fixed time step, against the television's own rate.

use dc_engine::hal::time::Instant;
use dc_engine::prelude::*;
use dc_engine::pvr::{Config, Television};

#[dc_engine::test]
fn steps_keep_up_with_real_time_and_stop_for_a_pause(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::new(console)?;
    let start = Instant::now();
    while engine.clock.steps() < 12 {
        engine.draw()?;
    }
    assert!((180..=235).contains(&start.elapsed().as_millis()), "{:?}", start.elapsed());
    engine.clock.pause();
    for _ in 0..3 {
        assert!(!engine.step()?);
        engine.draw()?;
    }
    assert_eq!(engine.clock.steps(), 12);
    Ok(())
}

#[dc_engine::test(machine = "cable=rgb region=europe")]
fn at_50_hz_sixty_steps_a_second_are_drawn_evenly(console: Peripherals) -> Result<(), Error> {
    let mut engine = Engine::with_config(console, Config::new().with_television(Television::Pal))?;
    let runner = engine.world.spawn(());
    let mut drawn = [0.0; 14];
    for place in &mut drawn {
        while engine.step()? {
            engine.world.transform_mut(runner).unwrap().translation.x += 1.0;
        }
        engine.draw()?;
        *place = engine.world.get::<Placement>(runner).unwrap().drawn_position(engine.clock.alpha()).x;
    }
    // The first frames fill the pipeline.
    assert!(drawn[3..].windows(2).all(|pair| (pair[1] - pair[0] - 1.2).abs() < 1e-3), "{drawn:?}");
    Ok(())
}
