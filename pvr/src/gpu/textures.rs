//! Making and filling textures and palettes.

use core::ops::Range;

use dc_hal::dma::Buffer;

use super::Gpu;
use crate::upload::{self, TEXTURE_PATH};
use crate::{Color, Error, Image, Layout, Palette, PixelFormat, Texture, Upload, Yuv420, memory, renderer, yuv};

impl Gpu {
    /// Copies a picture, and its palette if it has one, to video memory through the store queues.
    ///
    /// If there is no other room, it first waits for that of dropped textures.
    pub fn load_texture(&mut self, image: &Image<'_>) -> Result<Texture, Error> {
        let texture = self.create_for(image)?;
        // SAFETY: the block is aligned, is long enough, and belongs to no other texture and to no frame in flight.
        unsafe { self.queues.copy(memory::texture_address(texture.offset()), image.data()) };
        Ok(texture)
    }

    /// Starts to load a whole `.dctex` file by DMA. An error gives the file back.
    pub fn start_load(&mut self, file: Buffer) -> Result<Upload, (Error, Buffer)> {
        self.claim_input();
        let created = Image::parse(&file)
            .map_err(Error::from)
            .and_then(|image| Ok((self.create_for(&image)?, image.data().as_ptr().addr() - file.as_ptr().addr())));
        match created {
            Ok((texture, offset)) => Ok(start_copy(texture, file, offset)),
            Err(error) => Err((error, file)),
        }
    }

    /// Makes a texture to update or render to. Until then it holds garbage. It has no palette of its own.
    pub fn create_texture(&mut self, layout: Layout) -> Result<Texture, Error> {
        let block = self.allocate(layout.data_len())?;
        Ok(Texture::new(&self.memory, block, layout))
    }

    /// Replaces all of a texture's data through the store queues. Frames already committed keep the old picture.
    ///
    /// If one of those is being rendered, the texture moves to free memory; or, where there is none, this waits.
    pub fn update_texture(&mut self, texture: &mut Texture, data: &[u8]) -> Result<(), Error> {
        check_length(data.len(), texture.layout().data_len())?;
        self.make_writable(texture)?;
        // SAFETY: the block is aligned, is long enough, and no frame in flight uses it.
        unsafe { self.queues.copy(memory::texture_address(texture.offset()), data) };
        Ok(())
    }

    /// Starts to do the same by DMA. An error gives the texture and the data back.
    pub fn start_update(&mut self, mut texture: Texture, data: Buffer) -> Result<Upload, (Error, Texture, Buffer)> {
        match check_length(data.len(), texture.layout().data_len()).and_then(|()| self.make_writable(&mut texture)) {
            Ok(()) => Ok(start_copy(texture, data, 0)),
            Err(error) => Err((error, texture, data)),
        }
    }

    /// Updates a texture from a video decoder's planes, through the store queues and the YUV converter.
    ///
    /// The texture must have [rows](Layout::rows) of [`Yuv422`](PixelFormat::Yuv422), with sides that divide by 16.
    pub fn update_yuv(&mut self, texture: &mut Texture, picture: &Yuv420<'_>) -> Result<(), Error> {
        picture.check(texture.layout())?;
        self.make_writable(texture)?;
        // SAFETY: the converter has settled, and the texture suits it and is in no frame's use.
        unsafe {
            yuv::begin(texture);
            picture.send(texture.layout(), &mut self.queues);
        }
        upload::settle()
    }

    /// Starts to do the same by DMA, from 16×16 macroblocks in reading order. An error gives everything back.
    ///
    /// A macroblock is six blocks of 8×8 bytes: U, V, and then Y's top left, top right, bottom left and bottom right.
    pub fn start_yuv_update(
        &mut self,
        mut texture: Texture,
        macroblocks: Buffer,
    ) -> Result<Upload, (Error, Texture, Buffer)> {
        let checked = yuv::input_len(texture.layout()).and_then(|wanted| check_length(macroblocks.len(), wanted));
        if let Err(error) = checked.and_then(|()| self.make_writable(&mut texture)) {
            return Err((error, texture, macroblocks));
        }
        let length = macroblocks.len().next_multiple_of(32);
        // SAFETY: the channel and the converter have settled, and the texture suits them and is in no frame's use.
        unsafe {
            yuv::begin(&texture);
            Ok(Upload::start(texture, macroblocks, 0, length, yuv::INPUT))
        }
    }

    /// Makes a palette for textures of a paletted `format`. Clear black fills up what `colors` leaves.
    pub fn create_palette(&mut self, format: PixelFormat, colors: &[Color]) -> Result<Palette, Error> {
        self.create_palette_from(format, colors.iter().copied())
    }

    /// The bytes of video memory that are left for textures, perhaps not in one piece.
    pub fn free_texture_memory(&self) -> usize {
        self.memory.borrow().heap.available()
    }

    pub(super) fn check_owner(&self, texture: &Texture) -> Result<(), Error> {
        let foreign = Error::Unsuitable("the texture is from a Gpu that has been freed; load it again");
        texture.is_in(&self.memory).then_some(()).ok_or(foreign)
    }

    fn create_for(&mut self, image: &Image<'_>) -> Result<Texture, Error> {
        let colors = image.palette().iter().map(|&[red, green, blue, alpha]| Color::rgba(red, green, blue, alpha));
        let palette = (colors.len() > 0).then(|| self.create_palette_from(image.format(), colors)).transpose()?;
        let mut texture = self.create_texture(image.layout())?;
        texture.palette = palette;
        Ok(texture)
    }

    fn create_palette_from(
        &mut self,
        format: PixelFormat,
        colors: impl ExactSizeIterator<Item = Color>,
    ) -> Result<Palette, Error> {
        if self.building.is_none() {
            self.memory.borrow_mut().palettes.reclaim();
        }
        Palette::new(&self.memory, format, colors)
    }

    fn allocate(&mut self, bytes: usize) -> Result<Range<u32>, Error> {
        if let Some(block) = self.allocate_at_once(bytes) {
            return Ok(block);
        }
        renderer::wait()?;
        self.allocate_at_once(bytes).ok_or_else(|| Error::OutOfVideoMemory {
            wanted: bytes,
            largest_free: self.memory.borrow().heap.largest_gap(),
        })
    }

    fn allocate_at_once(&mut self, bytes: usize) -> Option<Range<u32>> {
        let heap = &mut self.memory.borrow_mut().heap;
        match (renderer::is_idle(), self.building) {
            (true, None) => heap.became_idle(),
            (true, Some(_)) => heap.render_ended(),
            (false, _) => {}
        }
        heap.allocate(bytes as u32)
    }

    /// Makes sure that no frame in flight uses the texture's block, and that no upload is running.
    fn make_writable(&mut self, texture: &mut Texture) -> Result<(), Error> {
        self.check_owner(texture)?;
        self.claim_input();
        if !renderer::is_idle() {
            match self.allocate_at_once(texture.layout().data_len()) {
                Some(block) => texture.move_to(block),
                None => renderer::wait()?,
            }
        }
        Ok(())
    }
}

/// The last burst may lack its padding.
fn check_length(given: usize, wanted: usize) -> Result<(), Error> {
    let wrong = Error::Unsuitable("the data is not the length that the texture's layout calls for");
    (given.next_multiple_of(32) == wanted).then_some(()).ok_or(wrong)
}

/// The input must have been claimed, and no frame in flight may use the texture's block.
fn start_copy(texture: Texture, source: Buffer, offset: usize) -> Upload {
    let (length, destination) = (texture.layout().data_len(), TEXTURE_PATH | texture.offset());
    // SAFETY: the channel has settled, and the destination is the texture's own block.
    unsafe { Upload::start(texture, source, offset, length, destination) }
}
