//! The flash memory, as the factory and the settings menu leave it. It can only be read.

use std::fmt;
use std::str::FromStr;

use super::bus::{Signals, bit};
use crate::{Error, Rule};

/// SB_GDST.
pub(super) const DRIVE_DMA: u32 = 0x005F_7418;

const SIZE: usize = 0x2_0000;
const FACTORY_COPIES: [usize; 2] = [0x1_A000, 0x1_A0A0];
/// The start, length and number of each partition that is a log of 64-byte blocks.
const LOGS: [(usize, usize, u8); 3] = [(0x1_C000, 0x4000, 2), (0x1_0000, 0x8000, 3), (0, 0x1_0000, 4)];

/// Declares a setting whose discriminants are the codes in flash.
macro_rules! setting {
    ($(#[$doc:meta])* $type:ident $noun:literal: $($variant:ident $name:literal),*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`")] $variant),*
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name),* })
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                let named = [$(Self::$variant),*].into_iter().find(|it| it.to_string().eq_ignore_ascii_case(name.trim()));
                named.ok_or_else(|| Error(format!("{name:?} is not a {}: choose one of {}", $noun, [$($name),*].join(", "))))
            }
        }
    };
}

setting! {
    /// Where a console was sold.
    Region "region": Japan "japan", Usa "usa", Europe "europe"
}
setting! {
    /// A television standard.
    Broadcast "broadcast standard": Ntsc "ntsc", Pal "pal", PalM "pal-m", PalN "pal-n"
}
setting! {
    /// A language of the console's menus.
    Language "language": Japanese "japanese", English "english", German "german", French "french", Spanish "spanish",
    Italian "italian"
}

/// The settings in a console's flash memory. The default is a console from the USA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Locale {
    /// Where it was sold.
    pub region: Region,
    /// Its television standard, if not the region's own.
    pub broadcast: Option<Broadcast>,
    /// Its owner's language, if not the factory's.
    pub language: Option<Language>,
}

impl Default for Locale {
    fn default() -> Locale {
        Locale { region: Region::Usa, broadcast: None, language: None }
    }
}

impl Locale {
    /// The television standard in force.
    pub fn broadcast(&self) -> Broadcast {
        self.broadcast.unwrap_or(if self.region == Region::Europe { Broadcast::Pal } else { Broadcast::Ntsc })
    }

    /// The language in force.
    pub fn language(&self) -> Language {
        self.language.unwrap_or(self.factory_language())
    }

    fn factory_language(&self) -> Language {
        if self.region == Region::Japan { Language::Japanese } else { Language::English }
    }
}

pub(super) struct Flash(Vec<u8>);

impl Flash {
    pub fn new(locale: Locale) -> Flash {
        let mut flash = Flash(vec![0xFF; SIZE]);
        let (region, language, broadcast) = (locale.region, locale.factory_language(), locale.broadcast());
        for start in FACTORY_COPIES {
            flash.put(start, format!("00{}{}{}Dreamcast  ", region as u8, language as u8, broadcast as u8).as_bytes());
        }
        for (start, _, number) in LOGS {
            flash.put(start, &[&b"KATANA_FLASH____"[..], &[number, 0]].concat());
        }
        // The menu appends a record at each change, so the first is out of date.
        let (start, length, _) = LOGS[0];
        flash.put(start + 64, &menu_record(language));
        flash.put(start + 128, &menu_record(locale.language()));
        flash.put(start + length - 64, &[0b0011_1111]);
        flash
    }

    fn put(&mut self, offset: usize, bytes: &[u8]) {
        self.0[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn read(&self, address: u32, drive_dma: u32, signals: &mut Signals) -> u32 {
        if bit(drive_dma, 0) {
            signals.broken(Rule::FlashAccess, format!("{address:#010x} was read while the drive's DMA was running"));
        }
        u32::from_le_bytes(self.0.as_chunks().0[address as usize % SIZE / 4])
    }
}

/// Record 5: the time it was written, the time zone, the language, stereo, and automatic start.
fn menu_record(language: Language) -> Vec<u8> {
    let mut record = vec![5, 0, 0, 0, 0, 0, 0, language as u8, 0, 0];
    record.resize(62, 0xFF);
    let mut remainder = 0xFFFF_u16;
    for bit in record.iter().flat_map(|byte| (0..8).rev().map(move |place| u16::from(byte >> place & 1))) {
        remainder = (remainder << 1) ^ (0x1021 * (remainder >> 15 ^ bit));
    }
    record.extend((!remainder).to_le_bytes());
    record
}
