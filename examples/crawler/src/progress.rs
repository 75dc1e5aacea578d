//! What a saved game holds, and how it looks in the console's menu.

use alloc::string::String;

use dc_engine::formats::vmu::{Icon, IconFrame};
use dc_engine::save::SaveFile;

dc_engine::saved! {
    /// How far the player has come.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Progress {
        /// The path of the room's scene.
        pub room: String,
        /// All that has been picked up.
        pub gold: u32,
        /// The time played.
        pub seconds: f32,
        /// How often the hero has died.
        pub falls: u32,
    }
}

/// The progress's name within the file.
pub const SECTION: &str = "progress";

/// ARGB4444: clear, outline, steel, its shade, gold, red, its shade, horn, eye.
const PALETTE: [u16; 16] = [0, 0xF112, 0xFDEF, 0xF89B, 0xFFC4, 0xFF33, 0xFA12, 0xFFED, 0xF6EF, 0, 0, 0, 0, 0, 0, 0];

/// The hero's helmet, at half size. Each digit is a colour.
const HELMET: [u64; 16] = [
    0x0000_0006_6600_0000,
    0x0000_0065_5560_0000,
    0x0070_0065_5600_0700,
    0x0077_0011_1100_7700,
    0x0077_1124_4211_7700,
    0x0001_2224_4223_1000,
    0x0012_2224_4223_3100,
    0x0014_4444_4444_4100,
    0x0012_1114_4111_3100,
    0x0012_1814_4181_3100,
    0x0012_1814_4181_3100,
    0x0012_2114_4113_3100,
    0x0012_2224_4223_3100,
    0x0001_1222_2231_1000,
    0x0065_5555_5555_5600,
    0x0655_5666_6665_5560,
];

pub fn file() -> SaveFile {
    let frames: [IconFrame; 1] = [Icon::frame(|x, y| (HELMET[y / 2] >> (60 - x / 2 * 4)) as u8)];
    SaveFile::new("EMBERDEP.SAV", "Emberdeep").with_icon(Icon::new(PALETTE, &frames)).with_version(1)
}
