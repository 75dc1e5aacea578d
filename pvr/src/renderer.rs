//! The core, which draws stored lists into a framebuffer tile by tile, and the flip that then shows it.

use core::cell::Cell;

use dc_hal::bus::Event;
use dc_hal::interrupt::{self, Mutex};
use dc_hal::time::Duration;

use crate::accelerator::{TILES, TILES_ACROSS};
use crate::list::Kind;
use crate::memory::{self, Buffers};
use crate::registers::{self, Unit, halves, registers};
use crate::video::{self, HEIGHT, LINE_BYTES, WIDTH};
use crate::{Color, DepthTest, Error, Style, Vertex};

/// A control word, then a pointer for each of the hardware's five lists.
const REGION_WORDS: usize = 6;
pub(crate) const REGION_ARRAY_WORDS: usize = (1 + TILES as usize) * REGION_WORDS;
const NO_LIST: u32 = 1 << 31;
const LAST_REGION: u32 = 1 << 31;
const DO_NOT_WRITE_OUT: u32 = 1 << 28;

/// Three control words, and three vertices with a position and a colour.
pub(crate) const BACKGROUND_WORDS: usize = 15;
const ONE_WORD_AFTER_POSITION: u32 = 1 << 24;

const WRITE_RGB565: u32 = 1;
const WRITE_DITHERED: u32 = 1 << 3;
/// Twice the area, in pixels, below which a culled style drops a triangle. At one, fine meshes show pinholes.
const SMALLEST_TRIANGLE: f32 = 1.0 / 64.0;
const CUT_OUT_THRESHOLD: u32 = 128;
const LIMIT: Duration = Duration::from_secs(2);

/// The framebuffer that is being rendered, or is waiting for the vertical blank.
static UNSHOWN: Mutex<Cell<Option<u32>>> = Mutex::new(Cell::new(None));
static VBLANKS: Mutex<Cell<u32>> = Mutex::new(Cell::new(0));

/// Sets up the core after a reset.
pub(crate) fn start(frames: &[Buffers; 2]) {
    let r = registers();
    // SAFETY: the core is idle, and these only set how it will work.
    unsafe {
        // The timing of the console's memory chips, and the sizes of bursts and caches that suit them.
        r.sdram_cfg.write(0x15D1_C951);
        r.sdram_refresh.write(0x20);
        r.fb_burstctrl.write(0x0009_3F39);
        r.isp_feed_cfg.write(0x0080_0408);
        // This also selects region entries of six words.
        r.fpu_param_cfg.write(0x0027_DF77);
        // The flicker filter's weights: a half for a line, and a quarter for each neighbour.
        r.y_coeff.write(0x8040);
        // Both kinds of span sorting, and sampling at the centres of pixels and texels.
        r.span_sort_cfg.write(0x101);
        r.half_offset.write(0b111);
        r.fpu_cull_val.write(SMALLEST_TRIANGLE.to_bits());
        r.fpu_perp_val.write(0);
        r.pt_alpha_ref.write(CUT_OUT_THRESHOLD);
        // No style uses these, but a loader may have left anything in them.
        r.fpu_shad_scale.write(0);
        r.text_control.write(0);
        r.fog_col_ram.write(0);
        r.fog_col_vert.write(0);
        r.fog_density.write(0xFF07);
        r.fog_clamp_min.write(0);
        r.fog_clamp_max.write(u32::MAX);

        r.fb_w_ctrl.write(WRITE_RGB565 | WRITE_DITHERED);
        r.fb_w_linestride.write(LINE_BYTES / 8);
        r.fb_x_clip.write(halves(WIDTH - 1, 0));
        r.fb_y_clip.write(halves(HEIGHT - 1, 0));
        r.isp_backgnd_d.write(Vertex::BACKGROUND_DEPTH.to_bits());
    }
    for buffers in frames {
        // SAFETY: the layout has this many words there, and the core is idle.
        unsafe { memory::write_words(buffers.region_array, region_array(buffers).flatten()) };
    }
    Event::VblankIn.clear();
    Event::VblankIn.set_handler(on_vblank);
}

pub(crate) fn stop() {
    Event::VblankIn.remove_handler();
}

/// Starts to draw. Every list must be stored, and [`wait_until_shown`] must have returned since the last call.
pub(crate) fn render(buffers: &Buffers, color: Color) {
    let r = registers();
    let background_word = (buffers.background - buffers.parameters.start) / 4;
    for event in [Event::RenderDone, Event::RenderDoneIsp, Event::RenderDoneVideo] {
        event.clear();
    }
    // SAFETY: the core is idle, the background has its own room, and this framebuffer is not on the screen.
    unsafe {
        memory::write_words(buffers.background, background(color));
        r.isp_backgnd_t.write(ONE_WORD_AFTER_POSITION | background_word << 3);
        r.param_base.write(buffers.parameters.start);
        r.region_base.write(buffers.region_array);
        r.fb_w_sof1.write(buffers.framebuffer);
        r.fb_w_sof2.write(buffers.framebuffer);
        r.startrender.write(u32::MAX);
    }
    interrupt::free(|cs| UNSHOWN.borrow(cs).set(Some(buffers.framebuffer)));
}

/// Sleeps until the latest render is on the screen, or abandons it. Either way the core is then idle.
pub(crate) fn wait_until_shown() -> Result<(), Error> {
    _ = interrupt::sleep_until(LIMIT, || interrupt::free(|cs| UNSHOWN.borrow(cs).get().is_none()));
    if interrupt::free(|cs| UNSHOWN.borrow(cs).take()).is_none() {
        return Ok(());
    }
    registers::reset(Unit::Renderer);
    Err(Error::TimedOut("rendering a frame"))
}

pub(crate) fn vblanks() -> u32 {
    interrupt::free(|cs| VBLANKS.borrow(cs).get())
}

fn on_vblank(_: Event) {
    interrupt::free(|cs| {
        VBLANKS.borrow(cs).update(|count| count.wrapping_add(1));
        if Event::RenderDone.is_pending()
            && let Some(framebuffer) = UNSHOWN.borrow(cs).take()
        {
            video::show(framebuffer);
        }
    });
}

/// The tiles to draw, and where the accelerator starts their lists.
fn region_array(buffers: &Buffers) -> impl Iterator<Item = [u32; REGION_WORDS]> {
    let region = |control| [control, NO_LIST, NO_LIST, NO_LIST, NO_LIST, NO_LIST];
    let tiles = (0..TILES).map(move |tile| {
        let last = if tile == TILES - 1 { LAST_REGION } else { 0 };
        let mut words = region(last | (tile / TILES_ACROSS) << 8 | (tile % TILES_ACROSS) << 2);
        for (n, list) in (0..).zip(Kind::IN_MEMORY_ORDER) {
            words[1 + list as usize] = buffers.first_block(n, tile);
        }
        words
    });
    // The hardware can lose the first tile, so it is given one to lose.
    core::iter::once(region(DO_NOT_WRITE_OUT)).chain(tiles)
}

/// The plane behind everything, which the accelerator does not write for us.
fn background(color: Color) -> [u32; BACKGROUND_WORDS] {
    let [_, isp, tsp, texture, ..] = Style::new().with_depth_test(DepthTest::Always).header(Kind::Opaque);
    let [right, bottom, z] = [WIDTH as f32, HEIGHT as f32, Vertex::BACKGROUND_DEPTH].map(f32::to_bits);
    let Color(color) = color;
    [isp, tsp, texture, 0, 0, z, color, right, 0, z, color, 0, bottom, z, color]
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::{Config, memory::Layout};

    #[test]
    fn the_region_array_is_a_dummy_and_then_every_tile() {
        let [_, buffers] = Layout::new(&Config::new()).unwrap().frames;
        let regions: Vec<_> = region_array(&buffers).collect();
        assert_eq!(regions.as_flattened().len(), REGION_ARRAY_WORDS);
        assert_eq!(regions[0], [0x1000_0000, NO_LIST, NO_LIST, NO_LIST, NO_LIST, NO_LIST]);
        let block = |n: u32| buffers.tile_lists.start + n * 64;
        assert_eq!(regions[1], [0, block(0), NO_LIST, block(300), NO_LIST, block(600)]);
        assert_eq!(regions[22], [0x104, block(21), NO_LIST, block(321), NO_LIST, block(621)]);
        assert_eq!(regions.iter().position(|region| region[0] >> 31 == 1), Some(300));
        assert_eq!(regions[300][0], 0x8000_0E4C);
        assert_eq!(buffers.further_blocks(), block(900));
    }
}
