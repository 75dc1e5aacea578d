//! Alarms and bus events with closures, state shared with them, delays and logging.

#![no_std]
#![no_main]

use dc_hal::bus::Event;
use dc_hal::interrupt::Shared;
use dc_hal::time::{Alarm, Delay, Duration};
use embedded_hal::delay::DelayNs;

static BLANKS: Shared<u32> = Shared::new(0);

#[dc_boot::entry]
fn main(_console: dc_hal::Peripherals) {
    dc_hal::logger::start(log::LevelFilter::Info).expect("there is no other logger");
    let _counting = Event::VblankIn.listen(|| BLANKS.lock(|blanks| *blanks += 1));

    let mut beat = 0;
    let _metronome = Alarm::every(Duration::from_millis(150), move || {
        beat += 1;
        log::info!("beat {beat}");
    })
    .expect("the period is in range");
    let _bell = Alarm::after(Duration::from_millis(200), || log::warn!("ding"));

    Delay.delay_ms(500);
    log::info!("{} vertical blanks", BLANKS.get());
}
