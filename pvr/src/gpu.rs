//! The driver's owner, which keeps two frames in flight.

use alloc::rc::Rc;
use core::{cell::RefCell, mem};

use dc_hal::{StoreQueues, av, token};

use crate::memory::{self, Buffers, Heap, Layout};
use crate::registers::{self, Unit};
use crate::{Color, Config, Error, Frame, Image, Mode, Television, Texture, accelerator, renderer, video};

/// The graphics hardware and the video output.
#[derive(Debug)]
pub struct Gpu {
    _video: token::Video,
    queues: StoreQueues,
    mode: Mode,
    /// The next frame's buffers, then those of the one that is being rendered or shown.
    frames: [Buffers; 2],
    heap: Rc<RefCell<Heap>>,
    vertex_limit: usize,
    background: Color,
    lists_are_open: bool,
}

impl Gpu {
    /// Detects the cable and starts a 640×480 picture that suits it. The screen is black until a frame is shown.
    ///
    /// The driver takes the handler of `VblankIn`, and needs interrupts to be on whenever it waits.
    pub fn new(video: token::Video, queues: StoreQueues, config: Config) -> Result<Self, Error> {
        let Layout { frames, textures } = Layout::new(&config)?;
        let mode = Mode::new(av::cable(), config.television);
        video::blank();
        video::set_mode(mode);
        av::set_video_output(mode.cable()).map_err(|_| Error::TimedOut("selecting the video output"))?;
        registers::reset(Unit::All);
        renderer::start(&frames);
        Ok(Self {
            _video: video,
            queues,
            mode,
            frames,
            heap: Rc::new(RefCell::new(Heap::new(textures))),
            vertex_limit: config.vertices,
            background: Color::BLACK,
            lists_are_open: false,
        })
    }

    /// The picture's size, rate and cable.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Changes between 50 and 60 Hz, unless the cable is VGA. The screen is black until the next frame is shown.
    pub fn set_television(&mut self, television: Television) -> Result<(), Error> {
        let mode = Mode::new(self.mode.cable(), television);
        if mode != self.mode {
            self.finish()?;
            video::blank();
            video::set_mode(mode);
            self.mode = mode;
        }
        Ok(())
    }

    /// Sets the colour behind everything in the frames committed from now on. At first it is black.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }

    /// Copies a picture to video memory, first waiting for that of dropped textures if there is no other room.
    pub fn load_texture(&mut self, image: &Image<'_>) -> Result<Texture, Error> {
        let mut texture = Texture::allocate(&self.heap, image);
        if texture.is_none() {
            self.finish()?;
            texture = Texture::allocate(&self.heap, image);
        }
        let texture = texture.ok_or_else(|| Error::OutOfVideoMemory {
            needed: image.data().len(),
            largest_free: self.heap.borrow().largest_gap(),
        })?;
        // SAFETY: the block is aligned, is long enough, and belongs to no other texture and to no frame in flight.
        unsafe { self.queues.copy(memory::texture_address(texture.offset()), image.data()) };
        Ok(texture)
    }

    /// The bytes of video memory that are left for textures, perhaps not in one piece.
    pub fn free_texture_memory(&self) -> usize {
        self.heap.borrow().available()
    }

    /// How many vertices a frame may have.
    pub fn vertex_limit(&self) -> usize {
        self.vertex_limit
    }

    /// Begins a frame, without waiting for the last.
    pub fn frame(&mut self) -> Frame<'_> {
        // Only `mem::forget` leaves a frame unfinished.
        if mem::replace(&mut self.lists_are_open, true) {
            self.queues.wait();
            registers::reset(Unit::Accelerator);
        }
        accelerator::begin(&self.frames[0]);
        Frame::new(self, self.vertex_limit)
    }

    /// Sleeps until the last frame that was committed is on the screen.
    pub fn finish(&mut self) -> Result<(), Error> {
        let shown = self.wait_until_shown();
        self.heap.borrow_mut().became_idle();
        shown
    }

    /// How many vertical blanks there have been. The count wraps.
    pub fn vblanks(&self) -> u32 {
        renderer::vblanks()
    }

    /// Lends out the store queues, between frames.
    #[inline]
    pub fn store_queues(&mut self) -> &mut StoreQueues {
        &mut self.queues
    }

    pub(crate) fn end_lists(&mut self) -> Result<(), Error> {
        self.lists_are_open = false;
        self.queues.wait();
        accelerator::end()
    }

    pub(crate) fn render(&mut self) -> Result<(), Error> {
        // Until the previous frame is shown, the framebuffer that this one needs is still on the screen.
        self.wait_until_shown()?;
        renderer::render(&self.frames[0], self.background);
        self.heap.borrow_mut().render_began();
        self.frames.swap(0, 1);
        Ok(())
    }

    fn wait_until_shown(&mut self) -> Result<(), Error> {
        // An abandoned frame never reached the screen, so its buffers are the ones to use again.
        renderer::wait_until_shown().inspect_err(|_| self.frames.swap(0, 1))
    }
}

/// The last frame stays on the screen.
impl Drop for Gpu {
    fn drop(&mut self) {
        _ = self.finish();
        renderer::stop();
    }
}
