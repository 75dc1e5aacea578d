//! The flash memory and the real-time clock.

use dc_hal::flash::{self, Audio, Broadcast, Language, Region};
use dc_hal::rtc::{self, DateTime};
use dc_hal::time::{self, Duration};

fn locale() -> (Option<Region>, Broadcast, Language) {
    let settings = flash::settings().unwrap();
    assert_eq!((settings.audio, flash::settings()), (Audio::Stereo, Ok(settings)));
    (settings.region, settings.broadcast, settings.language)
}

#[dc_boot::test(machine = "region=europe broadcast=pal language=french")]
fn a_french_console_says_so() {
    assert_eq!(locale(), (Some(Region::Europe), Broadcast::Pal, Language::French));
}

#[dc_boot::test(machine = "region=usa broadcast=pal-m language=spanish")]
fn the_broadcast_standard_need_not_be_the_regions() {
    assert_eq!(locale(), (Some(Region::Usa), Broadcast::PalM, Language::Spanish));
}

#[dc_boot::test]
fn the_clock_is_set_and_carries_into_its_upper_half_and_a_leap_day() {
    let before_carry = DateTime::from_seconds(0x6000_FFFF);
    let before_leap_day = DateTime::new(2024, 2, 28, 23, 59, 59).unwrap();
    for time in [before_carry, before_leap_day] {
        rtc::set(time).unwrap();
        time::delay(Duration::from_millis(1010));
        assert!((1..=2).contains(&(rtc::now().unwrap().seconds() - time.seconds())));
    }
    let now = rtc::now().unwrap();
    assert_eq!((now.month(), now.day(), now.hour(), now.weekday()), (2, 29, 0, rtc::Weekday::Thursday));
}
