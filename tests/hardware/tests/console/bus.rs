//! Sharing the system bus's events. The video output runs from boot, so there are vertical blanks without a driver.

use alloc::vec::Vec;

use dc_hal::bus::Event;
use dc_hal::interrupt::{self, Shared};
use dc_hal::time::{self, Duration};

const LIMIT: Duration = Duration::from_millis(100);

static HEARD: Shared<Vec<&str>> = Shared::new(Vec::new());

fn note(who: &'static str) {
    HEARD.lock(|heard| heard.push(who));
}

fn heard_at_next_blank() -> Vec<&'static str> {
    HEARD.lock(Vec::clear);
    interrupt::sleep_until(LIMIT, || HEARD.lock(|heard| !heard.is_empty())).unwrap();
    HEARD.replace(Vec::new())
}

#[dc_boot::test]
fn a_driver_and_listeners_share_the_vertical_blank() {
    let first = Event::VblankIn.listen(|| note("first"));
    let second = Event::VblankIn.listen(|| note("second"));
    Event::VblankIn.set_handler(|event| {
        assert!(event == Event::VblankIn && !event.is_pending() && interrupt::are_masked());
        note("driver");
    });
    assert_eq!(heard_at_next_blank(), ["driver", "first", "second"]);
    drop(first);
    assert_eq!(heard_at_next_blank(), ["driver", "second"]);
    Event::VblankIn.remove_handler();
    assert_eq!(heard_at_next_blank(), ["second"]);
    drop(second);
    time::delay(LIMIT);
    assert!(HEARD.lock(|heard| heard.is_empty()));
}

#[dc_boot::test]
fn a_listener_neither_hides_an_event_nor_hears_an_old_one() {
    time::wait_until(LIMIT, || Event::VblankIn.is_pending()).unwrap();
    HEARD.lock(Vec::clear);
    let _listener = Event::VblankIn.listen(|| note("listener"));
    assert!(Event::VblankIn.is_pending() && HEARD.lock(|heard| heard.is_empty()));
    Event::VblankIn.clear();
    assert!(!Event::VblankIn.is_pending());
    assert_eq!(heard_at_next_blank(), ["listener"]);
    assert!(Event::VblankIn.is_pending());
}

#[dc_boot::test]
#[should_panic(expected = "only a driver can clear")]
fn an_event_that_would_interrupt_for_ever_cannot_be_listened_to() {
    drop(Event::Gdrom.listen(|| ()));
}
