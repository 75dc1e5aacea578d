//! The driver's owner, which keeps two frames in flight.

mod textures;

use alloc::rc::Rc;
use core::cell::RefCell;

use dc_hal::shutdown::{self, Device};
use dc_hal::time::Instant;
use dc_hal::{StoreQueues, token};

use crate::memory::{self, Buffers, Heap, Map, Shared};
use crate::palette::Palettes;
use crate::regions::Regions;
use crate::registers::{self, Unit, registers};
use crate::renderer::{self, Needs, Settings};
use crate::statistics::Span;
use crate::target::Target;
use crate::video::display;
use crate::{Color, Config, Error, FogTable, Frame, Mode, Sorting, Statistics, Television, Texture};
use crate::{accelerator, upload};

/// The graphics hardware and the video output.
#[derive(Debug)]
pub struct Gpu {
    running: Running,
    video: token::Video,
    queues: StoreQueues,
    mode: Mode,
    /// The next frame's buffers, then those of the latest to be rendered; each with what its region array describes.
    frames: [(Buffers, Option<Regions>); 2],
    memory: Rc<RefCell<Shared>>,
    vertex_limit: usize,
    settings: Settings,
    sorting: Sorting,
    /// When the frame that is being built began.
    building: Option<Instant>,
    counts: Statistics,
    build_time: Span,
    wait_time: Span,
}

impl Gpu {
    /// Detects the cable and starts a picture that suits it. The screen is black until a frame is shown.
    ///
    /// The driver takes the handlers of `VblankIn`, `RenderDone`, `Channel2DmaDone` and `YuvDone`, and needs interrupts
    /// to be on whenever it waits.
    pub fn new(video: token::Video, queues: StoreQueues, config: Config) -> Result<Self, Error> {
        let Map { frames, textures } = Map::new(&config)?;
        let mode = Mode::detect(&config);
        display::start(mode, frames[1].framebuffer)?;
        registers::reset(Unit::All);
        renderer::start(config.palette_format);
        shutdown::register(Device::Video, upload::stop);
        let memory = Shared { heap: Heap::new(textures), palettes: Palettes::new(config.palette_format) };
        Ok(Self {
            running: Running,
            video,
            queues,
            mode,
            frames: frames.map(|buffers| (buffers, None)),
            memory: Rc::new(RefCell::new(memory)),
            vertex_limit: config.vertices,
            settings: Settings::default(),
            sorting: Sorting::ByDepth,
            building: None,
            counts: Statistics::default(),
            build_time: Span(None),
            wait_time: Span(None),
        })
    }

    /// Stops the driver, so that another can start. The last frame stays on the screen, and textures lose their texels.
    pub fn free(self) -> (token::Video, StoreQueues) {
        drop(self.running);
        (self.video, self.queues)
    }

    /// The picture's size, rate and cable.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Changes between 50 and 60 Hz, unless the cable is VGA. The screen is black until the next frame is shown.
    pub fn set_television(&mut self, television: Television) -> Result<(), Error> {
        let mode = self.mode.with_television(television);
        if mode != self.mode {
            self.finish()?;
            self.mode = mode;
            display::start(mode, self.frames[1].0.framebuffer)?;
        }
        Ok(())
    }

    /// Sets the colour behind everything, which is black at first.
    ///
    /// Like the other settings, it applies to the frames committed from now on, and never disturbs a render.
    pub fn set_background(&mut self, color: Color) {
        self.settings.background = color;
    }

    /// Sets the colour of both kinds of [`Fog`](crate::Fog), which is black at first.
    pub fn set_fog_color(&mut self, color: Color) {
        self.settings.fog_color = color;
    }

    /// Sets how thick [`Fog::Table`](crate::Fog::Table) is. At first there is none.
    pub fn set_fog_table(&mut self, table: FogTable) {
        (self.settings.fog_table, self.settings.has_fog_table) = (table, false);
    }

    /// Sets the share of its light, from 0 to 1, that a polygon keeps in a [shadow](crate::Style::with_shadows). At
    /// first it is a half.
    pub fn set_shadow_brightness(&mut self, brightness: f32) {
        self.settings.shadow_brightness = (brightness * 256.0) as u8;
    }

    /// Sets the least alpha that a cut-out polygon draws, which is 128 at first.
    pub fn set_cut_out_threshold(&mut self, alpha: u8) {
        self.settings.cut_out_threshold = alpha;
    }

    /// Sets the order of translucent polygons, which is [`Sorting::ByDepth`] at first.
    pub fn set_sorting(&mut self, sorting: Sorting) {
        self.sorting = sorting;
    }

    /// How many vertices a frame may have.
    pub fn vertex_limit(&self) -> usize {
        self.vertex_limit
    }

    /// Begins a frame for the screen, without waiting for the last.
    pub fn frame(&mut self) -> Frame<'_> {
        self.begin(Target::screen(self.mode))
    }

    /// Begins a frame that is rendered into `texture`, for later frames to draw with.
    ///
    /// The texture must have [rows](crate::Layout::rows) of RGB565, ARGB1555 or ARGB4444, be at most 512 high, and
    /// cover at most 300 tiles of 32×32, as 640×480 and 512×512 do.
    pub fn frame_to<'g>(&'g mut self, texture: &'g mut Texture) -> Result<Frame<'g>, Error> {
        self.check_owner(texture)?;
        Ok(self.begin(Target::texture(texture)?))
    }

    /// Whether the last frame that was committed is rendered and shown, so that the next commit would not sleep.
    pub fn is_finished(&self) -> bool {
        renderer::is_idle() && display::has_flipped()
    }

    /// Sleeps until that is so.
    pub fn finish(&mut self) -> Result<(), Error> {
        renderer::wait().and_then(|()| display::wait_for_flip())
    }

    /// How many vertical blanks there have been. The count wraps.
    pub fn vblanks(&self) -> u32 {
        display::vblanks()
    }

    /// Sleeps until the next vertical blank begins.
    pub fn wait_for_vblank(&self) -> Result<(), Error> {
        display::wait_for_vblank()
    }

    /// What frames have cost.
    pub fn statistics(&self) -> Statistics {
        let (build_time, wait_time) = (self.build_time.duration(), self.wait_time.duration());
        Statistics { build_time, wait_time, render_time: renderer::latest_time(), ..self.counts }
    }

    /// Lends out the store queues, between frames.
    #[inline]
    pub fn store_queues(&mut self) -> &mut StoreQueues {
        &mut self.queues
    }

    fn begin(&mut self, target: Target) -> Frame<'_> {
        self.claim_input();
        self.building = Some(Instant::now());
        accelerator::begin(&self.frames[0].0, target.tiles());
        Frame::new(self, target)
    }

    /// Waits until nothing is on its way into the accelerator, whose input uploads share.
    fn claim_input(&mut self) {
        // The upload reports its own failure.
        _ = upload::settle();
        // Only `mem::forget` leaves a frame unfinished.
        if self.building.take().is_some() {
            self.queues.wait();
            registers::reset(Unit::Accelerator);
        }
    }

    pub(crate) fn end_lists(&mut self) -> Result<(), Error> {
        self.queues.wait();
        let stored = accelerator::end();
        self.build_time = self.building.take().map_or(Span(None), Span::until_now);
        stored
    }

    /// `vertices_left` is `None` if the frame had too many.
    pub(crate) fn commit(&mut self, target: &Target, needs: &Needs, vertices_left: Option<usize>) -> Result<(), Error> {
        let stored = self.end_lists();
        self.counts.vertices = self.vertex_limit - vertices_left.unwrap_or(0);
        self.counts.tile_entries = accelerator::further_entries(&self.frames[0].0);
        self.wait_time = Span(None);
        let counted = vertices_left.ok_or(Error::TooManyVertices { limit: self.vertex_limit });
        let result = counted.and(stored).and(needs.check()).and_then(|()| self.render(target, needs));
        let count = if result.is_ok() { &mut self.counts.frames } else { &mut self.counts.dropped };
        *count = count.wrapping_add(1);
        result
    }

    fn render(&mut self, target: &Target, needs: &Needs) -> Result<(), Error> {
        let (buffers, written) = &mut self.frames[0];
        let regions = Regions { tiles: target.tiles(), sorting: self.sorting };
        if written.replace(regions) != Some(regions) {
            let words = regions.entries(buffers.tile_lists.start).flatten();
            // SAFETY: the array has room for any target, and the render in progress uses the other buffers.
            unsafe { memory::write_words(&mut self.queues, buffers.region_array, words) };
        }

        let asleep = Instant::now();
        // Until the previous frame is shown, the framebuffer that this one needs is still on the screen.
        if target.texture.is_some() { renderer::wait() } else { self.finish() }?;
        self.wait_time = Span::until_now(asleep);

        let framebuffers = self.frames.each_ref().map(|(buffers, _)| buffers.framebuffer);
        let start = target.texture.unwrap_or_else(|| display::hidden(framebuffers));
        let Shared { heap, palettes } = &mut *self.memory.borrow_mut();
        // SAFETY: the core is idle, the lists are stored, and the target is off the screen.
        unsafe {
            palettes.flush(|index, entry| registers().palette_ram[index].write(entry));
            renderer::configure(&mut self.settings, needs);
            renderer::render(
                &mut self.queues,
                &self.frames[0].0,
                target,
                start,
                needs.darken(self.settings.background),
            );
        }
        heap.render_began();
        palettes.reclaim();
        self.frames.swap(0, 1);
        Ok(())
    }
}

/// Lets the hardware finish when the driver goes. The last frame stays on the screen.
#[derive(Debug)]
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        // Each stops its unit if the wait fails, and there is nobody left to tell.
        _ = (upload::settle(), renderer::wait(), display::wait_for_flip());
        renderer::stop();
        display::stop();
    }
}
