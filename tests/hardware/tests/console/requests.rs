//! What a test can ask of the simulator.

use dc_boot::testing::{act, observe, skip};
use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};
use dc_maple::{Buttons, Maple, Port};

fn frames() -> u64 {
    observe("frames").unwrap_or_else(|| skip("needs the simulator")).parse().unwrap()
}

#[dc_boot::test]
fn a_line_without_a_frame_is_performed_at_once(console: Peripherals) {
    if !act("A unplug") {
        skip("needs the simulator");
    }
    assert!(Maple::new(console.maple).controller(Port::A).is_none());
}

/// This follows the test that unplugs the controller, and so also shows that each starts on a fresh machine.
#[dc_boot::test]
fn frames_count_from_now(console: Peripherals) {
    let mut maple = Maple::new(console.maple);
    time::delay(Duration::from_millis(200));
    let start = frames();
    assert!(act("+6..+12 A press start"));
    let [pressed, released] = [Buttons::START, Buttons::empty()].map(|awaited| {
        while maple.controller(Port::A).unwrap().held() != awaited {
            maple.poll();
        }
        frames() - start
    });
    assert!((6..=8).contains(&pressed) && (12..=14).contains(&released), "{pressed} {released}");
}
