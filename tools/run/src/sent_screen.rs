//! Screenshots that a program sends over its link, as `screen` and `pixels` messages. dc-hal describes them.

use crate::Picture;
use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// What the video registers can express.
const LONGEST_ROW: u32 = 4096;
const MOST_ROWS: u32 = 2048;

/// The last screen that was sent.
#[derive(Default)]
pub(crate) struct SentScreen {
    heading: Option<String>,
    bytes: Vec<u8>,
}

impl SentScreen {
    pub(crate) fn is_part(key: &str) -> bool {
        matches!(key, "screen" | "pixels")
    }

    pub(crate) fn notice(&mut self, key: &str, value: &str) {
        match key {
            "screen" => *self = Self { heading: Some(value.into()), bytes: Vec::new() },
            // A damaged message leaves the picture short, which is reported.
            "pixels" if self.bytes.len() < (LONGEST_ROW * MOST_ROWS) as usize => {
                self.bytes.extend(STANDARD_NO_PAD.decode(value).unwrap_or_default());
            }
            _ => {}
        }
    }

    pub(crate) fn picture(&self) -> Option<Result<Picture>> {
        Some(self.decode(self.heading.as_ref()?).context("the screenshot did not survive the link"))
    }

    fn decode(&self, heading: &str) -> Result<Picture> {
        let numbers: Vec<u32> = heading.split(' ').map_while(|word| word.parse().ok()).collect();
        let [1, control, row_bytes @ 4..=LONGEST_ROW, rows @ ..=MOST_ROWS, across @ 1..=2, down @ 1..=2, border] =
            numbers[..]
        else {
            bail!("its heading is {heading:?}");
        };
        let (count, expected) = (self.bytes.len(), (row_bytes * rows) as usize);
        ensure!(count == expected, "{count} of its {expected} bytes came");
        if rows == 0 {
            let [_, colour @ ..] = border.to_be_bytes();
            return Ok(Picture { width: 640, height: 480, pixels: vec![colour; 640 * 480] });
        }
        let format = control >> 2 & 3;
        let pixel_bytes = [2, 2, 3, 4][format as usize];
        let rows_shown = self.bytes.chunks(row_bytes as usize).flat_map(|row| std::iter::repeat_n(row, down as usize));
        let pixels = rows_shown
            .flat_map(|row| row.chunks_exact(pixel_bytes as usize))
            .flat_map(|pixel| std::iter::repeat_n(colour(pixel, format, (control >> 4 & 7) as u8), across as usize));
        Ok(Picture { width: row_bytes / pixel_bytes * across, height: rows * down, pixels: pixels.collect() })
    }
}

/// The video output fills a 16-bit pixel's missing bits with `low`.
fn colour(pixel: &[u8], format: u32, low: u8) -> [u8; 3] {
    let packed = u16::from_le_bytes([pixel[0], pixel[1]]);
    let five = |at: u16| ((packed >> at) as u8) << 3 | low;
    match format {
        0 => [five(10), five(5), five(0)],
        1 => [five(11), ((packed >> 5) as u8) << 2 | low & 3, five(0)],
        _ => [pixel[2], pixel[1], pixel[0]],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn received(heading: &str, bytes: &[u8]) -> Result<Picture> {
        let mut screen = SentScreen::default();
        screen.notice("screen", heading);
        bytes.chunks(3).for_each(|part| screen.notice("pixels", &STANDARD_NO_PAD.encode(part)));
        screen.picture().unwrap()
    }

    #[test]
    fn each_format_is_read_and_low_resolutions_are_doubled() {
        let picture = received("1 5 4 1 2 2 0", &[0x00, 0xF8, 0xE0, 0x07]).unwrap();
        assert_eq!((picture.width, picture.height), (4, 2));
        assert_eq!([picture.pixel(1, 1), picture.pixel(2, 0)], [Some([0xF8, 0, 0]), Some([0, 0xFC, 0])]);
        assert_eq!(received("1 1 4 1 1 1 0", &[0x00, 0x7C, 0, 0]).unwrap().pixel(0, 0), Some([0xF8, 0, 0]));
        assert_eq!(received("1 13 4 1 1 1 0", &[1, 2, 3, 4]).unwrap().pixel(0, 0), Some([3, 2, 1]));
        assert_eq!(received("1 0 4 0 1 1 66051", &[]).unwrap().pixel(639, 479), Some([1, 2, 3]));
    }

    #[test]
    fn any_heading_gives_an_error_or_a_whole_picture() {
        let choices = [0, 1, 1, 2, 4, 9, 12, u32::MAX];
        for seed in 0..20_000_u64 {
            let bits = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
            let [control, row, rows, across, down] = [0, 3, 6, 9, 12].map(|at| choices[(bits >> at & 7) as usize]);
            if rows > 0
                && let Ok(picture) = received(&format!("1 {control} {row} {rows} {across} {down} 0"), &[7; 36])
            {
                assert_eq!(picture.pixels.len(), (picture.width * picture.height) as usize);
            }
        }
        assert!(format!("{:#}", received("1 5 4 2 1 1 0", &[0; 4]).err().unwrap()).contains("4 of its 8 bytes"));
    }
}
