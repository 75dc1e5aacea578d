//! Turns an input script into calls on Flycast's Lua interface.

use anyhow::{Result, anyhow};
use dc_sim::{Action, Cues, InputScript, Peripheral, PortAction};
use std::collections::BTreeMap;
use std::path::PathBuf;

// Flycast's numbers for its devices and axes.
const CONTROLLER: u8 = 0;
const VMU: u8 = 1;
const RUMBLE_PACK: u8 = 3;
const ARCADE_STICK: u8 = 4;
const KEYBOARD: u8 = 5;
const MOUSE: u8 = 6;
const LIGHT_GUN: u8 = 7;
const NO_DEVICE: u8 = 10;
const STICK_X: u8 = 1;
const STICK_Y: u8 = 2;
const LEFT_TRIGGER: u8 = 5;
const RIGHT_TRIGGER: u8 = 6;

/// Runs of keys: the first one's USB usage, then the X server's code for each.
const KEY_CODES: [(u8, &[u8]); 6] = [
    (0x04, &[38, 56, 54, 40, 26, 41, 42, 43, 31, 44, 45, 46, 58, 57, 32, 33, 24, 27, 39, 28, 30, 55, 25, 53, 29, 52]),
    (0x1E, &[10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 36, 9, 22, 23, 65, 20, 21, 34, 35, 51]),
    (0x33, &[47, 48, 49, 59, 60, 61, 66]),
    (0x3A, &[67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 95, 96]),
    (0x49, &[118, 110, 112, 119, 115, 117, 114, 113, 116, 111]),
    (0xE0, &[37, 50, 64, 133, 105, 62, 108, 134]),
];

/// Whether Flycast can perform every line of `script`.
pub fn flycast_can_play(script: &InputScript, is_headless: bool) -> bool {
    calls_by_frame(script, is_headless).is_ok()
}

pub(super) fn find_xdotool() -> Result<Option<PathBuf>> {
    crate::process::find("DC_XDOTOOL", &["xdotool"])
}

/// What is left of a script.
pub(super) struct Playback {
    cues: Cues,
    /// By cue, and then by the frames since it.
    uncued: BTreeMap<(usize, u64), String>,
    due: BTreeMap<u64, String>,
}

impl Playback {
    pub(super) fn new(script: &InputScript, has_own_screen: bool) -> Result<Self> {
        let uncued = calls_by_frame(script, has_own_screen)?;
        let mut playback = Self { cues: script.cues(), uncued, due: BTreeMap::new() };
        playback.begin_cue(0, 0);
        Ok(playback)
    }

    /// Takes what the program printed when `frames` had been shown.
    pub(super) fn hear(&mut self, bytes: &[u8], frames: u64) {
        for &byte in bytes {
            if let Some(cue) = self.cues.hear(byte) {
                self.begin_cue(cue, frames);
            }
        }
    }

    /// The Lua to run at the end of a frame.
    pub(super) fn take_calls(&mut self, frame: u64) -> String {
        self.due.remove(&frame).unwrap_or_default()
    }

    fn begin_cue(&mut self, cue: usize, frames: u64) {
        for ((_, frame), calls) in self.uncued.extract_if((cue, 0)..=(cue, u64::MAX), |_, _| true) {
            self.due.entry(frames.saturating_add(frame)).or_default().push_str(&calls);
        }
    }
}

/// One line of Lua for each frame in which something happens. Only numbers go into it.
///
/// Lua cannot press keys or mouse buttons. `xdotool` does, and only on a screen that is Flycast's alone.
fn calls_by_frame(script: &InputScript, has_own_screen: bool) -> Result<BTreeMap<(usize, u64), String>> {
    let mut lines = BTreeMap::<_, String>::new();
    let mut devices = Devices { last: [[CONTROLLER, VMU, NO_DEVICE], [NO_DEVICE; 3], [NO_DEVICE; 3], [NO_DEVICE; 3]] };
    for event in script.events() {
        let call = match &event.action {
            Action::Port(port, action) => match xdotool_call(action).filter(|_| *port == 0 && has_own_screen) {
                Some(call) => Some(find_xdotool()?.map(|_| call).ok_or_else(|| {
                    anyhow!("keys and mouse buttons reach Flycast through xdotool: install it, or use `--on sim`")
                })?),
                None => devices.call(*port, action),
            },
            _ => None,
        };
        let call = call.ok_or_else(|| {
            anyhow!(
                "Flycast cannot do what the input script asks at frame {}: it takes controls and plugging, \
                 and keys and mouse buttons in port A when it is headless; use `--on sim` for the rest",
                event.frame
            )
        })?;
        // The first chance to act is the end of frame 1.
        lines.entry((event.cue, event.frame.max(1))).or_default().push_str(&call);
    }
    Ok(lines)
}

/// The functions are in lockstep.lua.
fn xdotool_call(action: &PortAction) -> Option<String> {
    Some(match *action {
        PortAction::Key(key, is_down) => {
            let code = KEY_CODES.iter().find_map(|(first, codes)| codes.get(usize::from(key.checked_sub(*first)?)))?;
            format!("key({code}, {is_down})")
        }
        PortAction::MouseButton(button, is_down) => {
            format!("button({}, {is_down})", [3, 1, 2].get(usize::from(button.checked_sub(1)?))?)
        }
        _ => return None,
    })
}

struct Devices {
    /// What was last plugged into each port, and into its two slots.
    last: [[u8; 3]; 4],
}

impl Devices {
    fn call(&mut self, port: u8, action: &PortAction) -> Option<String> {
        let player = port + 1;
        let axis = |axis: u8, value: i32| format!("flycast.input.setAxis({player}, {axis}, {})", value * 256);
        Some(match *action {
            PortAction::Press(button) => format!("flycast.input.pressButtons({player}, {})", button.mask()),
            PortAction::Release(button) => format!("flycast.input.releaseButtons({player}, {})", button.mask()),
            PortAction::Stick([x, y]) => axis(STICK_X, i32::from(x) - 128) + &axis(STICK_Y, i32::from(y) - 128),
            PortAction::LeftTrigger(value) => axis(LEFT_TRIGGER, value.into()),
            PortAction::RightTrigger(value) => axis(RIGHT_TRIGGER, value.into()),
            PortAction::MouseMotion([x, y, 0]) => format!("flycast.input.setRelCoordinates({player}, {x}, {y})"),
            PortAction::Aim(pixel) => {
                let [x, y] = pixel.map_or([-100; 2], |pixel| pixel.map(i32::from));
                format!("aim({player}, {x}, {y})")
            }
            PortAction::Plug(Peripheral::Controller) => self.plug(port, None, CONTROLLER),
            PortAction::Plug(Peripheral::ArcadeStick) => self.plug(port, None, ARCADE_STICK),
            PortAction::Plug(Peripheral::Keyboard) => self.plug(port, None, KEYBOARD),
            PortAction::Plug(Peripheral::Mouse) => self.plug(port, None, MOUSE),
            PortAction::Plug(Peripheral::LightGun) => self.plug(port, None, LIGHT_GUN),
            // In A1 Flycast would bring back the run's card, where the script asks for a blank one.
            PortAction::PlugVmu { slot, file: None } if (port, slot) != (0, 0) => self.plug(port, Some(slot), VMU),
            PortAction::PlugRumble(slot) => self.plug(port, Some(slot), RUMBLE_PACK),
            PortAction::PlugAgain { slot } => set_device(port, slot, *self.last(port, slot)),
            PortAction::Unplug { slot } => set_device(port, slot, NO_DEVICE),
            _ => return None,
        })
    }

    fn last(&mut self, port: u8, slot: Option<u8>) -> &mut u8 {
        &mut self.last[usize::from(port)][slot.map_or(0, |slot| usize::from(slot) + 1)]
    }

    fn plug(&mut self, port: u8, slot: Option<u8>, kind: u8) -> String {
        *self.last(port, slot) = kind;
        set_device(port, slot, kind)
    }
}

fn set_device(port: u8, slot: Option<u8>, kind: u8) -> String {
    match slot {
        Some(slot) => format!("flycast.config.maple.setSubDeviceType({}, {}, {kind})", port + 1, slot + 1),
        None => format!("flycast.config.maple.setDeviceType({}, {kind})", port + 1),
    }
}
