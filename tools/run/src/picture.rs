//! Screenshots.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// The longest side that [`Picture::load`] accepts: well past any video mode.
const LONGEST_SIDE: u32 = 4096;

/// What the screen showed.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}

impl Picture {
    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The red, green and blue of a pixel, counted from the top left.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        (x < self.width && y < self.height).then(|| self.pixels[(y * self.width + x) as usize])
    }

    /// Writes a PNG file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        dc_build::write_atomically(path, &file)
    }

    /// Reads a PNG file of any colour type, so that reference pictures may be edited or recompressed.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
            decoder.set_transformations(png::Transformations::normalize_to_color8());
            let mut reader = decoder.read_info()?;
            let (width, height) = reader.info().size();
            ensure!(width.max(height) <= LONGEST_SIDE, "{width}x{height} is too large for a screenshot");
            let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
            let channels = reader.next_frame(&mut samples)?.color_type.samples();
            let pixels = samples.chunks_exact(channels).map(|pixel| match *pixel {
                [red, green, blue, ..] => [red, green, blue],
                _ => [pixel[0]; 3],
            });
            Ok(Self { width, height, pixels: pixels.collect() })
        };
        read().with_context(|| format!("cannot read {} as a PNG image", path.display()))
    }
}
