//! The save's file, as the console's menu shows it.

use alloc::string::String;
use alloc::vec::Vec;

use dc_formats::vmu::IconFrame;
use dc_maple::{FileName, Icon, Save};
use dc_pvr::Color;

use super::Sections;
use crate::Error;

const SIDE: usize = 32;

/// A save's name on the card, its looks in the console's menu, and the version of what the game puts in it.
#[derive(Clone, Debug)]
#[must_use]
pub struct SaveFile {
    pub(super) name: String,
    pub(super) version: u32,
    title: String,
    palette: [u16; 16],
    frames: Vec<IconFrame>,
    frame_time: u16,
}

impl SaveFile {
    /// Version 1, with a moon for its icon.
    ///
    /// `name` is 1 to 12 printable ASCII characters, and should be no other game's. The first 16 of `title` are shown.
    pub fn new(name: &str, title: &str) -> Self {
        let is_in = |x: usize, y: usize, [across, down, radius]: [usize; 3]| {
            x.abs_diff(across).pow(2) + y.abs_diff(down).pow(2) < radius * radius
        };
        let moon = Icon::frame(|x, y| (is_in(x, y, [15, 16, 12]) && !is_in(x, y, [21, 12, 10])).into());
        let mut palette = [0xF114; 16];
        palette[1] = 0xFFD7;
        Self { name: name.into(), version: 1, title: ascii(title, 16), palette, frames: [moon].into(), frame_time: 1 }
    }

    /// Sets the game's version. Raise it whenever a section changes its type, and add a [migration](super::Saves::migrate).
    pub fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Sets the icon, which may be animated.
    pub fn with_icon(self, icon: Icon<'_>) -> Self {
        Self { palette: icon.palette, frames: icon.frames.into(), frame_time: icon.frame_time, ..self }
    }

    /// Sets the icon from the colour at each x and y below 32. The 16 commonest colours stand for the rest.
    pub fn with_icon_pixels(self, mut color_at: impl FnMut(u32, u32) -> Color) -> Self {
        let pixels: Vec<u16> = (0..SIDE * SIDE)
            .map(|index| color_at((index % SIDE) as u32, (index / SIDE) as u32).0.to_be_bytes())
            .map(|channels| channels.iter().fold(0, |packed, &channel| packed << 4 | u16::from(channel >> 4)))
            .collect();
        let (palette, frame) = reduce(&pixels);
        Self { palette, frames: [frame].into(), ..self }
    }

    pub(super) fn pack(&self, description: &str, sections: &Sections) -> Result<Vec<u8>, Error> {
        if FileName::new(self.name.as_bytes()).is_none() {
            return Err(Error::other(&self.name, dc_maple::Error::BadName));
        }
        let icon = Icon { palette: self.palette, frames: &self.frames, frame_time: self.frame_time };
        let (description, data) = (ascii(description, 32), sections.to_bytes(self.version));
        Save::new(&self.title, &description, icon, &data).to_bytes().map_err(|error| Error::new(&self.name, error))
    }
}

pub(super) fn description(file: &[u8]) -> String {
    Save::parse(file).map(|save| save.description.iter().map(|&byte| char::from(byte)).collect()).unwrap_or_default()
}

fn ascii(text: &str, most: usize) -> String {
    text.chars().take(most).map(|character| if matches!(character, ' '..='~') { character } else { '?' }).collect()
}

/// From ARGB4444 pixels.
fn reduce(pixels: &[u16]) -> ([u16; 16], IconFrame) {
    let mut counts: Vec<(u16, u16)> = Vec::new();
    for &pixel in pixels {
        match counts.binary_search_by_key(&pixel, |&(color, _)| color) {
            Ok(place) => counts[place].1 += 1,
            Err(place) => counts.insert(place, (pixel, 1)),
        }
    }
    let palette: [u16; 16] = core::array::from_fn(|_| {
        let commonest = (0..counts.len()).max_by_key(|&place| counts[place].1);
        commonest.map_or(0, |place| counts.swap_remove(place).0)
    });
    let distance =
        |a: u16, b: u16| (0..4).map(|part| (a >> (4 * part) & 15).abs_diff(b >> (4 * part) & 15)).sum::<u16>();
    let nearest = |pixel| (0..16).min_by_key(|&index| distance(palette[usize::from(index)], pixel)).unwrap_or(0);
    (palette, Icon::frame(|x, y| nearest(pixels[y * SIDE + x])))
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn long_or_foreign_text_is_fitted_and_a_bad_name_is_an_error() {
        let file = SaveFile::new("A.SAV", "Château of the Long Night").with_icon_pixels(|x, y| match (x, y) {
            (0, 0) => Color::rgb(0xF0, 0x10, 0),
            _ => Color::rgb(x as u8 / 2 * 16, 0, 0),
        });
        let bytes = file.pack(&"x".repeat(40), &Sections::default()).unwrap();
        let save = Save::parse(&bytes).unwrap();
        assert_eq!((save.label, description(&bytes).len()), (&b"Ch?teau of the L"[..], 32));
        let left_pixel = |byte: usize| save.icon.palette[usize::from(save.icon.frames[0][byte] >> 4)];
        assert_eq!([0, 3, 511].map(left_pixel), [0xFF00, 0xF300, 0xFF00]);
        let error = SaveFile::new("MUCH TOO LONG.SAV", "").pack("", &Sections::default()).unwrap_err();
        assert!(error.to_string().starts_with("MUCH TOO LONG.SAV: a file's name"));
    }
}
