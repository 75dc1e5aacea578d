//! The core, which draws stored lists into a framebuffer or a texture, tile by tile.

use dc_hal::StoreQueues;
use dc_hal::bus::Event;
use dc_hal::interrupt::{self, Shared};
use dc_hal::time::{Duration, Instant};

use crate::header::{FLAGS_IN_DEPTH_WORD, GOURAUD};
use crate::list::Kind;
use crate::memory::{self, Buffers};
use crate::registers::{self, Unit, halves, registers};
use crate::statistics::Span;
use crate::target::Target;
use crate::video::display;
use crate::{Blend, Color, DepthTest, Error, Factor, FogTable, PaletteFormat, Style, Vertex};

/// Three control words, and three vertices with a position and a colour.
pub(crate) const BACKGROUND_WORDS: usize = 15;
const ONE_WORD_AFTER_POSITION: u32 = 1 << 24;

/// Twice the area, in pixels, below which a culled style drops a triangle. At one, fine meshes show pinholes.
const SMALLEST_TRIANGLE: f32 = 1.0 / 64.0;
const VOLUMES_DARKEN: u32 = 1 << 8;
const LIMIT: Duration = Duration::from_secs(2);

/// What a frame's polygons ask of registers that hold for a whole render.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// The union of its textures' [`stride_bit`](crate::Texture::stride_bit).
    pub strides: u32,
    pub shadows: bool,
    pub two_volumes: bool,
    pub darkness: u8,
}

impl Needs {
    /// Does to the background what fog does to polygons.
    pub fn darken(&self, color: Color) -> Color {
        let [red, green, blue, alpha] = color.to_rgba();
        let darken = |channel: u8| ((u32::from(channel) * (256 - u32::from(self.darkness))) >> 8) as u8;
        Color::rgba(darken(red), darken(green), darken(blue), alpha)
    }

    pub fn check(&self) -> Result<(), Error> {
        match self {
            Self { shadows: true, two_volumes: true, .. } => Err(Error::MixedVolumeEffects),
            Self { strides: 1.., .. } if !self.strides.is_power_of_two() => Err(Error::MixedStrides),
            _ => Ok(()),
        }
    }
}

/// What the program has chosen for whole frames. It reaches the registers only between renders.
#[derive(Debug)]
pub(crate) struct Settings {
    pub background: Color,
    pub fog_color: Color,
    pub fog_table: FogTable,
    /// Whether the hardware has that table.
    pub has_fog_table: bool,
    pub shadow_brightness: u8,
    pub cut_out_threshold: u8,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            background: Color::BLACK,
            fog_color: Color::BLACK,
            fog_table: FogTable::even(0),
            has_fog_table: false,
            shadow_brightness: 128,
            cut_out_threshold: 128,
        }
    }
}

struct Render {
    began: Instant,
    /// What to show when it is over.
    framebuffer: Option<u32>,
}

static RUNNING: Shared<Option<Render>> = Shared::new(None);
static LATEST: Shared<Span> = Shared::new(Span(None));

/// Sets up the core after a reset.
pub(crate) fn start(palette_format: PaletteFormat) {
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
        r.fog_clamp_min.write(0);
        r.fog_clamp_max.write(u32::MAX);
        r.pal_ram_ctrl.write(palette_format as u32);
        r.isp_backgnd_d.write(Vertex::BACKGROUND_DEPTH.to_bits());
    }
    RUNNING.lock(|running| *running = None);
    LATEST.lock(|latest| *latest = Span(None));
    Event::RenderDone.clear();
    Event::RenderDone.set_handler(on_done);
}

pub(crate) fn stop() {
    Event::RenderDone.remove_handler();
}

/// Gives the core what holds for a whole render.
///
/// # Safety
///
/// It must be idle.
pub(crate) unsafe fn configure(settings: &mut Settings, needs: &Needs) {
    let (r, is_darkened) = (registers(), needs.darkness != 0);
    // SAFETY: no render is reading these.
    unsafe {
        r.text_control.write(needs.strides.trailing_zeros() % 32);
        r.fpu_shad_scale.write(if needs.two_volumes {
            0
        } else {
            VOLUMES_DARKEN | u32::from(settings.shadow_brightness)
        });
        r.pt_alpha_ref.write(settings.cut_out_threshold.into());
        r.fog_col_ram.write(if is_darkened { 0 } else { settings.fog_color.0 & 0xFF_FFFF });
        r.fog_col_vert.write(settings.fog_color.0 & 0xFF_FFFF);
        if is_darkened || !settings.has_fog_table {
            let table = if is_darkened { &FogTable::even(needs.darkness) } else { &settings.fog_table };
            r.fog_density.write(table.density);
            r.fog_table.iter().zip(table.entries()).for_each(|(register, entry)| register.write(entry));
            settings.has_fog_table = !is_darkened;
        }
    }
}

/// Starts to draw into `target`, which is at `start`.
///
/// # Safety
///
/// The core must be idle, `buffers` must hold every list and a region array for `target`, and that must not be shown.
pub(crate) unsafe fn render(queues: &mut StoreQueues, buffers: &Buffers, target: &Target, start: u32, color: Color) {
    let r = registers();
    let background_word = (buffers.background - buffers.parameters.start) / 4;
    [Event::RenderDone, Event::RenderDoneIsp, Event::RenderDoneVideo].into_iter().for_each(Event::clear);
    let framebuffer = target.texture.is_none().then_some(start);
    // SAFETY: the background has its own room, and the caller vouches for the rest.
    unsafe {
        memory::write_words(queues, buffers.background, background(color).into_iter());
        r.isp_backgnd_t.write(ONE_WORD_AFTER_POSITION | background_word << 3);
        r.param_base.write(buffers.parameters.start);
        r.region_base.write(buffers.region_array);
        r.scaler_ctl.write(target.scaling);
        r.fb_w_ctrl.write(target.packing);
        r.fb_w_linestride.write(target.line_bytes / 8);
        r.fb_x_clip.write(halves(target.size[0] - 1, 0));
        r.fb_y_clip.write(halves(target.size[1] - 1, 0));
        r.fb_w_sof1.write(start);
        r.fb_w_sof2.write(start);
        let began = Instant::now();
        RUNNING.lock(|running| *running = Some(Render { began, framebuffer }));
        r.startrender.write(u32::MAX);
    }
}

pub(crate) fn is_idle() -> bool {
    RUNNING.lock(|running| running.is_none())
}

/// Sleeps until the latest render is over, or abandons it. Either way the core is then idle.
pub(crate) fn wait() -> Result<(), Error> {
    if !is_idle() {
        _ = interrupt::sleep_until(LIMIT, is_idle);
    }
    if RUNNING.lock(Option::take).is_none() {
        return Ok(());
    }
    registers::reset(Unit::Renderer);
    Err(Error::TimedOut("rendering a frame"))
}

pub(crate) fn latest_time() -> Duration {
    LATEST.lock(|latest| *latest).duration()
}

fn on_done(_: Event) {
    if let Some(Render { began, framebuffer }) = RUNNING.lock(Option::take) {
        LATEST.lock(|latest| *latest = Span::until_now(began));
        framebuffer.into_iter().for_each(display::queue);
    }
}

/// The plane behind everything, which the accelerator does not write for us. Its alpha shows in a texture.
fn background(Color(color): Color) -> [u32; BACKGROUND_WORDS] {
    let style = Style::new().with_depth_test(DepthTest::Always).with_blend(Blend::Factors(Factor::One, Factor::Zero));
    let depth = style.depth_bits(Kind::Opaque) | GOURAUD << FLAGS_IN_DEPTH_WORD;
    let [shading, texture] = style.material(Kind::Translucent, GOURAUD);
    let [right, bottom, z] = [640.0, 480.0, Vertex::BACKGROUND_DEPTH].map(f32::to_bits);
    [depth, shading, texture, 0, 0, z, color, right, 0, z, color, 0, bottom, z, color]
}
