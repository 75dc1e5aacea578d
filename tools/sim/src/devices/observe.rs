//! The facts that a test may ask the devices for.

use super::Devices;

impl Devices {
    /// The fact that `words` name, or `None` if they name none.
    pub fn observe(&mut self, words: &[&str]) -> Option<String> {
        match words {
            ["disc", rest @ ..] => self.gdrom.observe(rest, self.signals.now),
            ["screen", rest @ ..] => self.observe_screen(rest),
            ["sound"] => Some(self.g2.aica.take_summary(&mut self.signals)),
            ["video", rest @ ..] => self.pvr.observe(rest),
            _ => self.maple.observe(words, self.signals.now),
        }
    }

    fn observe_screen(&mut self, words: &[&str]) -> Option<String> {
        let picture = self.picture();
        let row = |y: &str| picture.rgb.as_chunks::<3>().0.chunks(picture.width.max(1) as usize).nth(y.parse().ok()?);
        let colour = |[red, green, blue]: &[u8; 3]| format!("{red:02x}{green:02x}{blue:02x}");
        Some(match words {
            ["size"] => format!("{} {}", picture.width, picture.height),
            ["hash"] => format!("{:016x}", fnv1a(&picture.rgb)),
            ["pixel", x, y] => colour(row(y)?.get(x.parse::<usize>().ok()?)?),
            ["row", y] => row(y)?.iter().map(colour).collect::<Vec<_>>().join(" "),
            _ => return None,
        })
    }
}

/// Unlike the standard library's hash, this stays the same from one release of Rust to the next.
fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}
