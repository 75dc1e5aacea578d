//! Turns an input script into calls on Flycast's Lua interface.

use anyhow::{Result, anyhow};
use dc_sim::{Action, InputScript, PortAction};
use std::collections::BTreeMap;

// Flycast's numbers for its devices and axes.
const CONTROLLER: u8 = 0;
const NO_DEVICE: u8 = 10;
const STICK_X: u8 = 1;
const STICK_Y: u8 = 2;
const LEFT_TRIGGER: u8 = 5;
const RIGHT_TRIGGER: u8 = 6;

/// One line of Lua for each frame in which something happens. Only numbers go into it.
pub(super) fn calls_by_frame(script: &InputScript) -> Result<BTreeMap<u64, String>> {
    let mut lines = BTreeMap::<u64, String>::new();
    for event in script.events() {
        let Action::Port(port, action) = &event.action else { return Err(beyond_flycast(event.frame)) };
        let player = port + 1;
        let axis = |axis: u8, value: i32| format!("flycast.input.setAxis({player}, {axis}, {})", value * 256);
        let device = |kind: u8| format!("flycast.config.maple.setDeviceType({player}, {kind})");
        let call = match action {
            PortAction::Press(button) => format!("flycast.input.pressButtons({player}, {})", button.mask()),
            PortAction::Release(button) => format!("flycast.input.releaseButtons({player}, {})", button.mask()),
            PortAction::Stick([x, y]) => axis(STICK_X, i32::from(*x) - 128) + &axis(STICK_Y, i32::from(*y) - 128),
            PortAction::LeftTrigger(value) => axis(LEFT_TRIGGER, i32::from(*value)),
            PortAction::RightTrigger(value) => axis(RIGHT_TRIGGER, i32::from(*value)),
            PortAction::PlugController => device(CONTROLLER),
            PortAction::Unplug { slot: None } => device(NO_DEVICE),
            _ => return Err(beyond_flycast(event.frame)),
        };
        // The first chance to act is the end of frame 1.
        lines.entry(event.frame.max(1)).or_default().push_str(&call);
    }
    Ok(lines)
}

fn beyond_flycast(frame: u64) -> anyhow::Error {
    anyhow!(
        "Flycast cannot do what the input script asks at frame {frame}: it takes buttons, sticks, triggers, \
         and plugging or unplugging a controller; use `--on sim` for the rest"
    )
}
