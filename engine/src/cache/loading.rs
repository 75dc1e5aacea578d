//! What is on the screen while there is nothing else to show. It needs no disc.

use alloc::rc::Rc;
use core::f32::consts::TAU;

use dc_hal::math::sin_cos;
use dc_pvr::{Color, Frame, Gpu, Image, PixelFormat, Style, Vertex, Wrap};

use super::Cache;
use crate::Error;
use crate::color::mix;

const NAME: &str = "the loading picture";
/// Everything is laid out on a screen of this size.
const SCREEN: [f32; 2] = [640.0, 480.0];
const BAR: [f32; 4] = [200.0, 372.0, 240.0, 6.0];
/// A load that is over in so many frames does not interrupt the picture that was there.
const UNNOTICED_FRAMES: u32 = 6;
const SEGMENTS: usize = 32;

/// A picture with a bar under it. The default is a moon among stars, which takes no video memory.
#[derive(Clone, Debug)]
pub struct LoadingPicture {
    file: Option<&'static [u8]>,
    background: Color,
    bar: Color,
    /// With the size of the artist's picture.
    texture: Option<(Rc<dc_pvr::Texture>, [f32; 2])>,
    /// The vertical blank at which it appeared.
    shown_at: Option<u32>,
}

impl Default for LoadingPicture {
    fn default() -> Self {
        let (background, bar) = (Color::rgb(12, 14, 36), Color::rgb(240, 222, 164));
        Self { file: None, background, bar, texture: None, shown_at: None }
    }
}

impl LoadingPicture {
    /// A `.dctex` file that is part of the program. It is centred, and shrunk if it is larger than 640×480.
    pub fn new(file: &'static [u8]) -> Self {
        Self { file: Some(file), background: Color::BLACK, ..Self::default() }
    }

    /// Sets the colour behind the picture.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Sets the colour of the bar. [`Color::CLEAR`] leaves the bar out.
    #[must_use]
    pub fn with_bar(self, bar: Color) -> Self {
        Self { bar, ..self }
    }

    /// Draws a frame of it, with `progress` from 0 to 1.
    pub fn show(&mut self, gpu: &mut Gpu, progress: f32) -> Result<(), Error> {
        self.upload(gpu)?;
        let seconds = gpu.vblanks().wrapping_sub(*self.shown_at.get_or_insert(gpu.vblanks())) as f32 / 60.0;
        let frame = gpu.frame();
        let [width, height] = frame.size();
        let mut painter = Painter { frame, scale: [width as f32 / SCREEN[0], height as f32 / SCREEN[1]], depth: 1.0 };
        painter.rectangle([0.0, 0.0, SCREEN[0], SCREEN[1]], self.background);
        if self.file.is_none() {
            painter.night(self.background, seconds);
        }
        if self.bar != Color::CLEAR {
            let [left, top, width, height] = BAR;
            // In front of the game's picture, which is in a later list.
            painter.depth = 1000.0;
            painter.rectangle(BAR, mix(self.background, self.bar, 0.2));
            let done = if progress > 0.0 { progress.min(1.0) } else { 0.0 };
            painter.rectangle([left, top, width * done, height], self.bar);
        }
        let (mut frame, scale) = (painter.frame.translucent(), painter.scale);
        if let Some((texture, size)) = &self.texture {
            let [right, bottom] = texture.uv_extent();
            let strip = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(|corner: [f32; 2]| {
                let [x, y] = [0, 1].map(|at| (SCREEN[at] / 2.0 + (corner[at] - 0.5) * size[at]) * scale[at]);
                Vertex::new(x, y, 500.0).with_uv([corner[0] * right, corner[1] * bottom])
            });
            frame.draw(&Style::new().with_texture(&**texture).with_wrap(Wrap::Clamp, Wrap::Clamp)).strip(&strip);
        }
        frame.commit().map_err(|cause| Error::new(NAME, cause))
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.shown_at.is_some()
    }

    /// Frees its video memory until it is next shown.
    pub fn hide(&mut self) {
        (self.texture, self.shown_at) = (None, None);
    }

    /// [Finishes](Cache::finish) a cache's work with the bar moving, and then [hides](Self::hide).
    pub fn show_until_loaded(&mut self, gpu: &mut Gpu, cache: &Cache) -> Result<(), Error> {
        let start = gpu.vblanks();
        let outcome = cache.finish_with(&mut || {
            let is_noticed = self.is_shown() || gpu.vblanks().wrapping_sub(start) >= UNNOTICED_FRAMES;
            // Committing a frame any sooner would sleep, and leave the drive idle.
            if is_noticed && gpu.is_finished() { self.show(gpu, cache.progress()) } else { Ok(()) }
        });
        self.hide();
        outcome
    }

    fn upload(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        let (Some(file), None) = (self.file, &self.texture) else { return Ok(()) };
        let image = Image::parse(file).map_err(|cause| Error::new(NAME, cause))?;
        if image.format() == PixelFormat::Bump {
            return Err(Error::new(NAME, "it must have colours, not bumps"));
        }
        let size = image.source_size().map(|side| side.max(1) as f32);
        let shrink = (SCREEN[0] / size[0]).min(SCREEN[1] / size[1]).min(1.0);
        // With video memory full, the bar alone is better than stopping the game.
        self.texture = gpu.load_texture(&image).ok().map(|texture| (Rc::new(texture), size.map(|it| it * shrink)));
        Ok(())
    }
}

/// Draws flat shapes, each in front of the last.
struct Painter<'g> {
    frame: Frame<'g>,
    scale: [f32; 2],
    depth: f32,
}

impl Painter<'_> {
    #[inline(never)]
    fn strip(&mut self, points: &[[f32; 2]], color: Color) {
        self.depth += 1.0;
        let ([across, down], depth) = (self.scale, self.depth);
        let vertex = |&[x, y]: &[f32; 2]| Vertex::new(x * across, y * down, depth).with_color(color);
        self.frame.draw(&Style::new()).strip_with(points, vertex);
    }

    fn rectangle(&mut self, [left, top, width, height]: [f32; 4], color: Color) {
        let (right, bottom) = (left + width, top + height);
        self.strip(&[[left, top], [left, bottom], [right, top], [right, bottom]], color);
    }

    fn disc(&mut self, [x, y]: [f32; 2], radius: f32, color: Color) {
        let points: [_; SEGMENTS] = core::array::from_fn(|index| {
            // From side to side, so that one strip covers it.
            let step = index.div_ceil(2) as f32 * if index % 2 == 0 { TAU } else { -TAU };
            let (sin, cos) = sin_cos(step / SEGMENTS as f32);
            [x + radius * cos, y + radius * sin]
        });
        self.strip(&points, color);
    }

    fn night(&mut self, sky: Color, seconds: f32) {
        const MOON: Color = Color::rgb(240, 222, 164);
        const STARS: [[i8; 3]; 7] =
            [[34, -18, 11], [84, -62, 6], [104, 22, 5], [-96, -48, 7], [-116, 36, 5], [66, 78, 6], [-34, -98, 4]];
        let [x, y] = [320.0, 216.0];
        self.disc([x, y], 62.0, MOON);
        self.disc([x + 26.0, y - 16.0], 54.0, sky);
        for (star, phase) in STARS.into_iter().zip(0u8..) {
            let [across, down, size] = star.map(f32::from);
            let color = mix(sky, MOON, 0.7 + 0.3 * sin_cos(seconds * TAU / 2.0 + 2.0 * f32::from(phase)).0);
            let (x, y) = (x + across, y + down);
            for [wide, tall] in [[size, size / 3.0], [size / 3.0, size]] {
                self.strip(&[[x - wide, y], [x, y + tall], [x, y - tall], [x + wide, y]], color);
            }
        }
    }
}
