//! A picture in memory.

use dc_formats::texture::PixelFormat;

pub(crate) type Rgba = [u8; 4];

/// Pixels with the top row first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Rgba>,
    /// The source's palette, if it had one. A paletted texture keeps its order, for games that cycle or swap colours.
    pub palette: Vec<Rgba>,
}

/// How much of an alpha channel survives rounding to four bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Alpha {
    Opaque,
    CutOut,
    Translucent,
}

impl Alpha {
    /// The format with the most colour bits that keeps it.
    pub fn format(self) -> PixelFormat {
        [PixelFormat::Rgb565, PixelFormat::Argb1555, PixelFormat::Argb4444][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["opaque", "cut-out", "translucent"][self as usize]
    }
}

impl Picture {
    pub fn new(width: u32, height: u32, pixels: Vec<Rgba>) -> Self {
        Self { width, height, pixels, palette: Vec::new() }
    }

    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Rgba) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self::new(width, height, pixels)
    }

    pub fn at(&self, x: u32, y: u32) -> Rgba {
        self.pixels[(y * self.width + x) as usize]
    }

    /// The pixel at an offset from another, in a picture that repeats.
    pub fn beside(&self, x: u32, y: u32, [dx, dy]: [i32; 2]) -> Rgba {
        let wrap = |at: u32, step: i32, side: u32| (at + side).wrapping_add_signed(step) % side;
        self.at(wrap(x, dx, self.width), wrap(y, dy, self.height))
    }

    pub fn crop(&self, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> Self {
        Self::from_fn(width, height, |x, y| self.at(left + x, top + y))
    }

    /// Mirrors it left to right, top to bottom, or both.
    pub fn flipped(self, across: bool, down: bool) -> Self {
        let mirror = |is_flipped: bool, at: u32, side: u32| if is_flipped { side - 1 - at } else { at };
        let pixel = |x, y| self.at(mirror(across, x, self.width), mirror(down, y, self.height));
        if across || down {
            Self { pixels: Self::from_fn(self.width, self.height, pixel).pixels, ..self }
        } else {
            self
        }
    }

    /// The corner and size of the box around all that is not clear.
    pub fn visible_box(&self) -> ([u32; 2], [u32; 2]) {
        let (mut min, mut end) = ([self.width, self.height], [0, 0]);
        for (index, _) in (0..).zip(&self.pixels).filter(|(_, pixel)| pixel[3] != 0) {
            let (x, y) = (index % self.width, index / self.width);
            (min, end) = ([min[0].min(x), min[1].min(y)], [end[0].max(x + 1), y + 1]);
        }
        if end == [0, 0] { ([0, 0], [0, 0]) } else { (min, [end[0] - min[0], end[1] - min[1]]) }
    }

    pub fn alpha(&self) -> Alpha {
        let of_pixel = |pixel: &Rgba| match pixel[3] {
            247.. => Alpha::Opaque,
            ..=8 => Alpha::CutOut,
            _ => Alpha::Translucent,
        };
        self.pixels.iter().map(of_pixel).max().unwrap_or(Alpha::Opaque)
    }

    /// Makes one colour clear.
    pub fn remove_color(&mut self, key: [u8; 3]) {
        self.pixels
            .iter_mut()
            .chain(&mut self.palette)
            .filter(|pixel| pixel[..3] == key)
            .for_each(|pixel| pixel[3] = 0);
    }

    /// Gives clear pixels the colour of their visible neighbours, since filtering mixes the two and would show a dark
    /// fringe. The rest all get one colour, so that no palette or codebook entries are spent on them.
    pub fn color_clear_pixels(&mut self) {
        const AROUND: [[i32; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];
        let overall = mean_color(self.pixels.iter().copied()).unwrap_or_default();
        for index in 0..self.width * self.height {
            if self.pixels[index as usize][3] == 0 {
                let neighbours = AROUND.map(|step| self.beside(index % self.width, index / self.width, step));
                let [r, g, b] = mean_color(neighbours).unwrap_or(overall);
                self.pixels[index as usize] = [r, g, b, 0];
            }
        }
    }
}

/// The mean of colours that count in proportion to their alpha, unless all are clear.
pub(super) fn mean_color(pixels: impl IntoIterator<Item = Rgba>) -> Option<[u8; 3]> {
    let mut sum = [0u64; 4];
    for [r, g, b, a] in pixels {
        let a = u64::from(a);
        sum = [sum[0] + u64::from(r) * a, sum[1] + u64::from(g) * a, sum[2] + u64::from(b) * a, sum[3] + a];
    }
    (sum[3] != 0).then(|| [0, 1, 2].map(|channel| ((sum[channel] + sum[3] / 2) / sum[3]) as u8))
}
