//! The Maple bus, with a standard pad in port A that nobody touches. The `controller` program covers input.

use dc_hal::Peripherals;
use dc_hal::time::{self, Duration};
use dc_maple::{Axes, Buttons, Functions, Maple, Port, Stick};

#[dc_boot::test]
fn the_pad_is_there_from_the_start_and_at_rest(console: Peripherals) {
    let mut maple = Maple::new(console.maple);
    let device = maple.device(Port::A).unwrap();
    assert_eq!((device.name(), device.functions()), ("Dreamcast Controller", Functions::CONTROLLER));
    assert!(maple.device(Port::D).is_none());
    maple.poll();
    let pad = maple.controller(Port::A).unwrap();
    assert!(pad.capabilities().buttons.contains(Buttons::A | Buttons::Y | Buttons::START | Buttons::LEFT));
    assert!(pad.capabilities().axes.contains(Axes::STICK_X | Axes::STICK_Y | Axes::LEFT_TRIGGER));
    assert_eq!((pad.held(), pad.stick(), pad.left_trigger().to_bits()), (Buttons::empty(), Stick::default(), 0));
}

#[dc_boot::test]
fn polling_faster_than_the_bus_loses_no_pad(console: Peripherals) {
    let mut maple = Maple::new(console.maple);
    for _ in 0..2000 {
        maple.poll();
        assert!(maple.controller(Port::A).is_some());
        time::delay(Duration::from_micros(100));
    }
    // The driver can be started again in mid-transfer.
    maple.poll();
    assert!(Maple::new(maple.free()).controller(Port::A).is_some());
}
