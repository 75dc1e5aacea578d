//! Textures.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ops::Range;

use dc_formats::raw;
use dc_formats::texture::{self, Image, Layout, MIN_SIDE, PixelFormat};

use super::{Kind, about};
use crate::Error;
use crate::asset::Texture;
use crate::cache::{Cache, Handle, UvRect, dreamcrawler, has_extension};
use crate::files::Buffer;

/// What stays known of a texture wherever its texels are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureInfo {
    /// The width and height in the artist's pixels, before any stretching or padding.
    pub size: [u32; 2],
    /// How each texel stores its colour, which says what list suits it.
    pub format: PixelFormat,
    /// Where the picture is on the texture.
    pub uv: UvRect,
}

enum Bytes {
    Heap(RefCell<Buffer>),
    Program(&'static [u8]),
}

/// A texture in RAM.
pub struct TextureData {
    bytes: Bytes,
    texels: Range<usize>,
    palette: Vec<[u8; 4]>,
    pub(in crate::cache) layout: Layout,
    pub(in crate::cache) info: TextureInfo,
}

crate::describe::debug_with!(TextureData {});

impl TextureData {
    /// For an image that lies in `file`. The bytes are left for the caller to give.
    fn describe(image: &Image<'_>, file: &[u8]) -> Self {
        let start = image.data().as_ptr().addr() - file.as_ptr().addr();
        let texels = start..start + image.data().len();
        Self {
            texels,
            palette: image.palette().to_vec(),
            ..Self::new(Buffer::default(), image.layout(), image.source_size())
        }
    }

    /// For a buffer of texels and nothing else.
    pub(in crate::cache) fn new(texels: Buffer, layout: Layout, size: [u32; 2]) -> Self {
        // The hardware is told of sides that are powers of two, whatever rows there are.
        let extent =
            [layout.width(), layout.height()].map(|it| it as f32 / it.next_power_of_two().max(MIN_SIDE) as f32);
        let info = TextureInfo { size, format: layout.format(), uv: UvRect { origin: [0.0; 2], size: extent } };
        Self { texels: 0..texels.len(), bytes: Bytes::Heap(RefCell::new(texels)), palette: Vec::new(), layout, info }
    }

    /// For a buffer that has a `.dctex` file from `start` on.
    pub(in crate::cache) fn parse(file: Buffer, start: usize, path: &str) -> Result<Self, Error> {
        let image = Image::parse(&file[start..]).map_err(about(path))?;
        let described = Self::describe(&image, &file);
        Ok(Self { bytes: Bytes::Heap(RefCell::new(file)), ..described })
    }

    /// Lends out its texels, as for a height map.
    ///
    /// # Panics
    ///
    /// If it is a canvas's, and is being drawn into.
    pub fn with_image<T>(&self, read: impl FnOnce(&Image<'_>) -> T) -> T {
        let borrowed;
        let bytes: &[u8] = match &self.bytes {
            Bytes::Heap(buffer) => {
                borrowed = buffer.borrow();
                &borrowed
            }
            Bytes::Program(bytes) => bytes,
        };
        let image = Image::from_layout(self.layout, &bytes[self.texels.clone()], &self.palette);
        read(&image.expect("it was checked when it was filled").with_source_size(self.info.size))
    }

    pub(in crate::cache) fn buffer(&self) -> Option<&RefCell<Buffer>> {
        if let Bytes::Heap(buffer) = &self.bytes { Some(buffer) } else { None }
    }
}

#[derive(Default)]
pub struct TextureDevice {
    pub(in crate::cache) texture: RefCell<Option<Rc<dc_pvr::Texture>>>,
    pub(in crate::cache) info: Cell<Option<TextureInfo>>,
    /// Its texels in RAM have changed since the upload.
    pub(in crate::cache) is_stale: Cell<bool>,
    /// The next update is to upload it.
    pub(in crate::cache) is_due: Cell<bool>,
    /// The frame since which it has been waiting for room.
    pub(in crate::cache) first_refusal: Cell<Option<u32>>,
}

crate::describe::debug_with!(TextureDevice {});

impl Kind for Texture {
    type Data = TextureData;
    type Device = TextureDevice;
    const EXTENSIONS: &'static [&'static str] = &[texture::EXTENSION, raw::EXTENSION];

    fn decode(file: Buffer, path: &str, cache: &Cache) -> Result<TextureData, Error> {
        match has_extension(path, raw::EXTENSION) {
            true => dreamcrawler::texture(file, path, cache),
            false => TextureData::parse(file, 0, path),
        }
    }

    fn size(data: &TextureData) -> usize {
        data.buffer().map_or(0, |buffer| buffer.borrow().len())
    }

    fn note(device: &TextureDevice, data: &TextureData) {
        device.info.set(Some(data.info));
    }

    fn is_lent(device: &TextureDevice) -> bool {
        device.texture.borrow().as_ref().is_some_and(|texture| Rc::strong_count(texture) > 1)
    }

    fn unload(device: &TextureDevice) {
        device.texture.take();
    }
}

impl Handle<Texture> {
    /// Its size, format and coordinates, from the time that it is first filled.
    #[inline]
    pub fn info(&self) -> Option<TextureInfo> {
        self.slot().device.info.get()
    }
}

impl Cache {
    /// Adds a `.dctex` file that is part of the program, without copying it.
    pub fn add_texture(&self, name: &str, file: &'static [u8]) -> Result<Handle<Texture>, Error> {
        let described = TextureData::describe(&Image::parse(file).map_err(about(name))?, file);
        Ok(self.add(name, TextureData { bytes: Bytes::Program(file), ..described }))
    }

    /// Adds a copy of an image. It stays in RAM until its last handle goes.
    pub fn add_image(&self, name: &str, image: &Image<'_>) -> Result<Handle<Texture>, Error> {
        let data = TextureData::new(self.allocate_copy(name, image.data())?, image.layout(), image.source_size());
        Ok(self.add(name, TextureData { palette: image.palette().to_vec(), ..data }))
    }
}
