//! What a device says about itself.

use core::sync::atomic::{AtomicU32, Ordering};

use bitflags::bitflags;

use crate::frame::Word;

const NAME_OFFSET: usize = 18;
const NAME_LENGTH: usize = 30;
/// How Sega's VMU describes its clock, and no plain card does.
const VMU_CLOCK: u32 = 0x7E7E_3F40;

bitflags! {
    /// The things that a device can be. One device may be up to three.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Functions: u32 {
        /// Buttons, sticks and triggers.
        const CONTROLLER = 1 << 0;
        /// A memory card.
        const STORAGE = 1 << 1;
        /// A VMU's screen.
        const SCREEN = 1 << 2;
        /// A VMU's clock and beeper.
        const CLOCK = 1 << 3;
        /// A microphone.
        const MICROPHONE = 1 << 4;
        /// A keyboard.
        const KEYBOARD = 1 << 6;
        /// A light gun.
        const LIGHT_GUN = 1 << 7;
        /// A rumble pack.
        const RUMBLE = 1 << 8;
        /// A mouse.
        const MOUSE = 1 << 9;
    }
}

impl Functions {
    pub(crate) fn word(self) -> Word {
        self.bits().to_be_bytes()
    }
}

/// The identity of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    functions: Functions,
    /// One for each function, from the highest bit down.
    definitions: [u32; 3],
    /// Which way its connector faces.
    pub(crate) direction: u8,
    name: heapless::String<NAME_LENGTH>,
}

impl DeviceInfo {
    pub(crate) fn parse(data: &[Word]) -> Option<Self> {
        let [functions, definitions @ ..] = data.first_chunk::<4>()?.map(u32::from_be_bytes);
        let name = data.as_flattened().get(NAME_OFFSET..NAME_OFFSET + NAME_LENGTH)?;
        let name = name.split(|&byte| byte == 0).next()?.trim_ascii();
        Some(Self {
            functions: Functions::from_bits_retain(functions),
            definitions,
            direction: data.as_flattened()[NAME_OFFSET - 1],
            name: name.iter().map(|&byte| if matches!(byte, b' '..=b'~') { byte.into() } else { '?' }).collect(),
        })
    }

    /// The product's name, such as "Dreamcast Controller".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the device is.
    pub fn functions(&self) -> Functions {
        self.functions
    }

    /// Plain cards claim a screen and a clock that they lack, and may hang when either is used.
    pub(crate) fn is_vmu(&self) -> bool {
        self.definition(Functions::CLOCK) == Some(VMU_CLOCK) && self.functions.contains(Functions::SCREEN)
    }

    /// The word in which the device describes one of its functions.
    pub(crate) fn definition(&self, function: Functions) -> Option<u32> {
        let higher_functions = self.functions.bits() >> function.bits().trailing_zeros() >> 1;
        let definition = self.definitions.get(higher_functions.count_ones() as usize);
        definition.copied().filter(|_| self.functions.contains(function))
    }
}

/// A device for as long as it stays plugged in.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub info: DeviceInfo,
    /// Tells it from the next device of the same make.
    pub serial: u32,
}

impl Identity {
    pub fn new(info: DeviceInfo) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self { info, serial: NEXT.fetch_add(1, Ordering::Relaxed) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_that_only_claims_a_screen_and_a_clock_is_no_vmu() {
        let mut reply = [[0; 4]; 28];
        reply[0] = (Functions::STORAGE | Functions::SCREEN | Functions::CLOCK).word();
        assert!(!DeviceInfo::parse(&reply).unwrap().is_vmu());
        reply[1] = [0x7E, 0x7E, 0x3F, 0x40];
        assert!(DeviceInfo::parse(&reply).unwrap().is_vmu());
    }
}
