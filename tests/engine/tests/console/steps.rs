//! The fixed time step, against the television's own rate.

use dc_engine::hal::time::Instant;
use dc_engine::prelude::*;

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
