//! A screen whose pixels the processor sets itself.

use core::ops::Range;

use dc_hal::{StoreQueues, token};

use crate::memory::{self, BANK};
use crate::registers::{self, Unit};
use crate::video::display;
use crate::{Color, ColorDepth, Config, Error, Mode, Television};

const PAGES: [u32; 2] = [0, BANK];

/// Two pages of pixels: one on the screen, and one to draw on. Whatever falls outside the page is left out.
///
/// ```no_run
/// # use dc_pvr::{Color, Config, Framebuffer};
/// # let console = unsafe { dc_hal::Peripherals::steal() };
/// let mut screen = Framebuffer::new(console.video, console.store_queues, Config::new())?;
/// screen.fill([100, 100], [200, 50], Color::rgb(255, 128, 0));
/// screen.flip()?;
/// # Ok::<(), dc_pvr::Error>(())
/// ```
#[derive(Debug)]
pub struct Framebuffer {
    running: Running,
    video: token::Video,
    queues: StoreQueues,
    mode: Mode,
    /// The offset of the page to draw on.
    page: u32,
}

impl Framebuffer {
    /// Detects the cable and starts a picture that suits it, with both pages black. It takes the handler of `VblankIn`.
    pub fn new(video: token::Video, queues: StoreQueues, config: Config) -> Result<Self, Error> {
        let mode = Mode::detect(&config);
        display::start(mode, PAGES[0])?;
        registers::reset(Unit::All);
        let mut screen = Self { running: Running, video, queues, mode, page: 0 };
        for page in PAGES {
            screen.page = page;
            screen.clear(Color::BLACK);
        }
        Ok(screen)
    }

    /// Stops the driver, so that another can start. The picture stays on the screen.
    pub fn free(self) -> (token::Video, StoreQueues) {
        drop(self.running);
        (self.video, self.queues)
    }

    /// The picture's size, rate and cable.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Changes between 50 and 60 Hz, unless the cable is VGA. The screen is black until the next flip.
    pub fn set_television(&mut self, television: Television) -> Result<(), Error> {
        self.mode = self.mode.with_television(television);
        display::start(self.mode, self.page ^ BANK)
    }

    /// Sleeps until the vertical blank, and swaps the pages. The one to draw on then holds the picture before last.
    pub fn flip(&mut self) -> Result<(), Error> {
        display::queue(self.page);
        display::wait_for_flip()?;
        self.page = display::hidden(PAGES);
        // Flycast looks at the screen again only after a write to the page that it has been showing.
        let word = memory::buffer_address(self.page + self.mode.line_bytes());
        // SAFETY: the word is on the page, and keeps its value.
        unsafe { word.write_volatile(word.read_volatile()) };
        Ok(())
    }

    /// How many vertical blanks there have been. The count wraps.
    pub fn vblanks(&self) -> u32 {
        display::vblanks()
    }

    /// Gives the whole page one colour.
    pub fn clear(&mut self, color: Color) {
        let (word, bursts) = (pack(self.mode.color_depth(), color), self.mode.line_bytes() * self.mode.height() / 32);
        // SAFETY: this is just the page, which is uncached and the driver's own.
        unsafe { self.queues.fill(memory::buffer_address(self.page), word, bursts as usize) };
    }

    /// Gives one pixel a colour.
    pub fn set_pixel(&mut self, [x, y]: [i32; 2], color: Color) {
        self.fill([x, y], [1, 1], color);
    }

    /// Gives a rectangle one colour.
    pub fn fill(&mut self, corner: [i32; 2], size: [u32; 2], color: Color) {
        let pixel = pack(self.mode.color_depth(), color);
        self.paint(corner, size, |_, _| pixel);
    }

    /// Copies a picture whose rows have `width` colours each.
    pub fn draw(&mut self, corner: [i32; 2], width: u32, colors: &[Color]) {
        let (height, depth) = ((colors.len() as u32).checked_div(width).unwrap_or(0), self.mode.color_depth());
        self.paint(corner, [width, height], |x, y| pack(depth, colors[(y * width + x) as usize]));
    }

    /// Copies a whole page that is already in the screen's format, which is the quickest way to fill it.
    ///
    /// Rows run from the top. A pixel is a little-endian RGB565, or else blue, green, red and a spare byte.
    pub fn copy_page(&mut self, pixels: &[u8]) -> Result<(), Error> {
        if pixels.len() != (self.mode.line_bytes() * self.mode.height()) as usize {
            return Err(Error::Unsuitable("the pixels are not the length of the screen's page"));
        }
        // SAFETY: this is just the page, which is uncached and the driver's own.
        unsafe { self.queues.copy(memory::buffer_address(self.page), pixels) };
        Ok(())
    }

    /// `pixel` is given a column and row of the rectangle, and gives bits in the screen's format.
    fn paint(&mut self, [left, top]: [i32; 2], [width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> u32) {
        let (columns, depth) = (visible(left, width, self.mode.width()), self.mode.color_depth());
        for y in visible(top, height, self.mode.height()) {
            let row = memory::buffer_address(self.page + y * self.mode.line_bytes());
            for x in columns.clone() {
                let bits = pixel(x.wrapping_sub(left as u32), y.wrapping_sub(top as u32));
                // SAFETY: the pixel is on the page, and video memory takes writes of 16 and 32 bits.
                unsafe {
                    match depth {
                        ColorDepth::Rgb565 => row.cast::<u16>().wrapping_add(x as usize).write_volatile(bits as u16),
                        ColorDepth::Rgb888 => row.wrapping_add(x as usize).write_volatile(bits),
                    }
                }
            }
        }
    }
}

/// A word full of pixels of this colour.
#[inline]
fn pack(depth: ColorDepth, Color(color): Color) -> u32 {
    match depth {
        ColorDepth::Rgb565 => (color >> 8 & 0xF800 | color >> 5 & 0x07E0 | color >> 3 & 0x1F) * 0x1_0001,
        ColorDepth::Rgb888 => color,
    }
}

/// The part of a stretch that lies between 0 and `limit`.
fn visible(start: i32, length: u32, limit: u32) -> Range<u32> {
    let clamp = |position: i32| position.clamp(0, limit as i32) as u32;
    clamp(start)..clamp(start.saturating_add_unsigned(length))
}

#[derive(Debug)]
struct Running;

impl Drop for Running {
    fn drop(&mut self) {
        display::stop();
    }
}
