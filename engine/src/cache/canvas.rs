//! Textures that the game draws into.

use alloc::rc::Rc;

use dc_formats::texture::{Layout, MAX_SIDE, MIN_SIDE, PixelFormat};
use dc_pvr::Color;

use super::kinds::about;
use super::{Cache, Handle, Region, TextureData};
use crate::Error;
use crate::asset::Texture;

/// A texture whose pixels stay in RAM. After a change, it is uploaded again when it is next drawn.
#[derive(Clone, Debug)]
pub struct Canvas(Handle<Texture>);

impl Cache {
    /// Adds a canvas of any size up to 1024×1024, in RGB565, ARGB1555 or ARGB4444. It starts as clear black.
    pub fn add_canvas(&self, name: &str, width: u32, height: u32, format: PixelFormat) -> Result<Canvas, Error> {
        if !matches!(format, PixelFormat::Rgb565 | PixelFormat::Argb1555 | PixelFormat::Argb4444) {
            return Err(Error::new(name, "a canvas must be RGB565, ARGB1555 or ARGB4444"));
        }
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::new(name, "a canvas's sides must be from 1 to 1024"));
        }
        // A frame's stride textures must all have one width, so the rows are padded instead.
        let [across, down] = [width, height].map(|side| side.next_power_of_two().max(MIN_SIDE));
        let layout = Layout::rows(format, across, down.min(height + 1)).map_err(about(name))?;
        let mut data = TextureData::new(self.allocate(name, layout.data_len())?, layout, [width, height]);
        data.info.uv.size = [width as f32 / across as f32, height as f32 / down as f32];
        Ok(Canvas(self.add(name, data)))
    }
}

impl Canvas {
    /// What to draw it with.
    pub fn texture(&self) -> &Handle<Texture> {
        &self.0
    }

    /// Lends out its pixels to be changed.
    ///
    /// # Panics
    ///
    /// If `draw` uses this canvas.
    pub fn draw<T>(&self, draw: impl FnOnce(&mut Pixels<'_>) -> T) -> T {
        let data = self.stale_data();
        let mut buffer = data.buffer().expect("a canvas is on the heap").borrow_mut();
        let [width, height] = data.info.size.map(|side| side as usize);
        let (stride, rows) = (data.layout.width() as usize, data.layout.height() as usize);
        let texels = &mut bytemuck::cast_slice_mut(&mut buffer[..])[..stride * rows];
        let mut pixels = Pixels { texels, stride, width, height, format: data.info.format };
        let result = draw(&mut pixels);
        pixels.repeat_edges();
        result
    }

    fn stale_data(&self) -> Rc<TextureData> {
        let slot = self.0.slot();
        slot.device.is_stale.set(true);
        slot.data.borrow().clone().expect("a canvas is never unloaded from RAM")
    }
}

impl From<&Canvas> for Region {
    fn from(canvas: &Canvas) -> Self {
        canvas.0.region()
    }
}

/// A canvas's pixels, counted from its top left corner. What falls outside it is left out.
#[derive(Debug)]
pub struct Pixels<'a> {
    texels: &'a mut [u16],
    stride: usize,
    width: usize,
    height: usize,
    format: PixelFormat,
}

impl Pixels<'_> {
    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.width as u32, self.height as u32]
    }

    /// The colour of a pixel, as nearly as the format keeps it.
    pub fn get(&self, x: i32, y: i32) -> Option<Color> {
        let [red, green, blue, alpha] = self.format.unpack(self.texels[self.index(x, y)?]);
        Some(Color::rgba(red, green, blue, alpha))
    }

    /// Colours a pixel.
    pub fn set(&mut self, x: i32, y: i32, color: Color) {
        if let Some(index) = self.index(x, y) {
            self.texels[index] = self.pack(color);
        }
    }

    /// Colours every pixel.
    pub fn fill(&mut self, color: Color) {
        self.fill_rect([0; 2], self.size(), color);
    }

    /// Colours a rectangle.
    pub fn fill_rect(&mut self, [left, top]: [i32; 2], [width, height]: [u32; 2], color: Color) {
        let clip = |start: i32, len: u32, limit: usize| {
            let [start, end] = [start, start.saturating_add_unsigned(len)].map(|at| at.clamp(0, limit as i32) as usize);
            start..end
        };
        let (columns, rows, texel) = (clip(left, width, self.width), clip(top, height, self.height), self.pack(color));
        self.rows().take(rows.end).skip(rows.start).for_each(|row| row[columns.clone()].fill(texel));
    }

    /// A colour as a texel for [`rows`](Self::rows).
    pub fn pack(&self, color: Color) -> u16 {
        self.format.pack(color.to_rgba())
    }

    /// The texels of each row, from the top. This is the quickest way to change many.
    pub fn rows(&mut self) -> impl Iterator<Item = &mut [u16]> {
        let width = self.width;
        self.texels.chunks_exact_mut(self.stride).take(self.height).map(move |row| &mut row[..width])
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.width && y < self.height).then(|| y * self.stride + x)
    }

    /// Filtering reads half a texel into the padding.
    fn repeat_edges(&mut self) {
        let (width, stride, end) = (self.width, self.stride, self.height * self.stride);
        if width < stride {
            self.texels.chunks_exact_mut(stride).for_each(|row| row[width] = row[width - 1]);
        }
        if end < self.texels.len() {
            self.texels.copy_within(end - stride..end, end);
        }
    }
}
