//! `.raw`: Dreamcrawler's pictures. The bottom row comes first, to suit the texture coordinates of its meshes.
//!
//! ```
//! use dc_formats::{raw::{self, Raw}, texture::Image};
//!
//! let file = raw::write_rgb(8, 8, |_x, y| [0, 0, if y == 0 { 255 } else { 0 }])?;
//! let raw = Raw::parse(&file)?;
//! assert_eq!(raw.color(3, 0), [0, 0, 255, 255]);
//! assert_eq!(Image::parse(&raw.to_texture())?.color(0, 3, 7), [0, 0, 255, 255]);
//! # Ok::<(), dc_formats::Error>(())
//! ```

use alloc::{borrow::Cow, vec::Vec};

use crate::texture::{Image, Layout, MAX_SIDE, MIN_SIDE, PixelFormat};
use crate::{Error, buffer::LINE, error::require};

/// The extension of these pictures.
pub const EXTENSION: &str = "raw";

const RGB: u8 = 0;
const TEXTURE: u8 = 1;
const HEADER_BYTES: usize = 5;

/// A checked `.raw` file.
#[derive(Clone, Copy, Debug)]
pub struct Raw<'a> {
    size: [u32; 2],
    /// Red, green and blue, or else a `.dctex` file.
    body: &'a [u8],
    image: Option<Image<'a>>,
}

impl<'a> Raw<'a> {
    /// Checks a file of either type, which may have any alignment.
    pub fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let (&[kind, w0, w1, h0, h1], rest) = file.split_first_chunk::<HEADER_BYTES>().ok_or(Error::Truncated)?;
        let size = [[w0, w1], [h0, h1]].map(|side| u32::from(u16::from_le_bytes(side)));
        require(!size.contains(&0), "a picture has no pixels")?;
        match kind {
            RGB => {
                let len = ((size[0] * size[1]) as usize).checked_mul(3);
                Ok(Self { size, body: len.and_then(|len| rest.get(..len)).ok_or(Error::Truncated)?, image: None })
            }
            TEXTURE => {
                let body = file.get(LINE..).ok_or(Error::Truncated)?;
                let image = Image::parse(body)?;
                require(size == [image.width(), image.height()], "a picture's size must be that of its texture")?;
                Ok(Self { size, body, image: Some(image) })
            }
            _ => Err(Error::Invalid("a .raw picture's type must be 0 or 1")),
        }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The texture of a type 1 file, where it lies.
    pub fn image(&self) -> Option<Image<'a>> {
        self.image
    }

    /// The red, green, blue and alpha of a pixel, with `y` counted from the picture's top.
    ///
    /// # Panics
    ///
    /// If the picture has no such pixel.
    #[track_caller]
    pub fn color(&self, x: u32, y: u32) -> [u8; 4] {
        let [width, height] = self.size;
        assert!(x < width && y < height, "the picture has no such pixel");
        let row = height - 1 - y;
        if let Some(image) = self.image {
            return image.color(0, x, row);
        }
        let [r, g, b] = self.body.as_chunks::<3>().0[(row * width + x) as usize];
        [r, g, b, 255]
    }

    /// A `.dctex` file of the picture, with v = 0 at its bottom. Type 0 becomes RGB565, stretched to a legal size.
    pub fn to_texture(&self) -> Cow<'a, [u8]> {
        if self.image.is_some() {
            return Cow::Borrowed(self.body);
        }
        let [width, height] = self.size.map(|side| side.next_power_of_two().clamp(MIN_SIDE, MAX_SIDE));
        let layout = Layout::twiddled(PixelFormat::Rgb565, width, height).expect("the sides are legal");
        let [across, down] = [width.ilog2(), height.ilog2()];
        let data = layout.arrange(|_, x, y| {
            let (x, row) = ((x * self.size[0]) >> across, (y * self.size[1]) >> down);
            PixelFormat::Rgb565.pack(self.color(x, self.size[1] - 1 - row))
        });
        let image = Image::from_layout(layout, &data, &[]).expect("the layout made the data");
        Cow::Owned(image.with_source_size(self.size).to_bytes())
    }
}

fn header(kind: u8, width: u32, height: u32) -> Vec<u8> {
    [&[kind][..], &width.to_le_bytes()[..2], &height.to_le_bytes()[..2]].concat()
}

/// Writes a file of type 0. `pixel` is given a column, and a row from the top.
pub fn write_rgb(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) -> Result<Vec<u8>, Error> {
    require([width, height].iter().all(|side| (1..=0xFFFF).contains(side)), "a side must be from 1 to 65,535")?;
    let mut file = header(RGB, width, height);
    for y in (0..height).rev() {
        file.extend((0..width).flat_map(|x| pixel(x, y)));
    }
    Ok(file)
}

/// Writes a file of type 1, from a texture whose first row is the picture's bottom one.
pub fn write_texture(image: &Image<'_>) -> Vec<u8> {
    let mut file = header(TEXTURE, image.width(), image.height());
    file.resize(LINE, 0);
    file.extend(image.to_bytes());
    file
}
