//! Fills and commits a frame.

use dc_pvr::list::{self, Polygons};
use dc_pvr::{Frame, Gpu};

use super::mesh::MeshPainter;
use super::output::Output;
use super::queue::{Context, Key};
use super::{Light, Renderer, Statistics, View};
use crate::gui::{Anchor, Rect, TextStyle};
use crate::world::{Placement, World};
use crate::{Color, Engine, Error, println};

/// For how many vertical blanks dropped frames leave the last picture up.
const PATIENCE: u32 = 30;

/// What a [`Painter`] draws from.
pub(crate) struct Stage<'a> {
    pub world: &'a World,
    pub view: &'a View,
    /// How far the frame is between the last two steps.
    pub blend: f32,
    pub fog: Option<super::Fog>,
    pub particles: &'a crate::effects::Particles,
    pub sky: &'a crate::effects::Sky,
    pub physics: &'a crate::physics::Physics,
    pub debug: &'a mut crate::debug::Debug,
}

type Paint<L> = fn(&mut Stage<'_>, &mut Frame<'_, L>) -> Result<(), Error>;

/// Draws something besides models in one of the lists, after its models. It may overwrite the matrix register.
#[derive(Clone, Copy)]
pub(crate) enum Painter {
    Opaque(Paint<list::Opaque>),
    CutOut(Paint<list::CutOut>),
    Volumes(Paint<list::OpaqueVolumes>),
    Translucent(Paint<list::Translucent>),
}

/// The drawing half of [`Engine::draw`].
pub(crate) fn draw(engine: &mut Engine) -> Result<(), Error> {
    let blend = engine.clock.alpha();
    let drawn = engine.renderer.gather(&mut engine.world, &mut engine.gpu, blend).and_then(|()| fill(engine, blend));
    let renderer = &mut engine.renderer;
    renderer.queue.clear();
    match drawn? {
        Err(cause @ (dc_pvr::Error::TooManyVertices { .. } | dc_pvr::Error::TileListsFull)) => {
            renderer.statistics.dropped_frames += 1;
            if !core::mem::replace(&mut renderer.has_warned, true) {
                println!("warning: {cause}, through Engine::with_config");
            }
            let now = engine.gpu.vblanks();
            if now.wrapping_sub(*renderer.dropping_since.get_or_insert(now)) >= PATIENCE {
                return show_cause(engine, cause);
            }
            // A dropped frame does not wait for the television, and the game would spin.
            Ok(engine.gpu.wait_for_vblank()?)
        }
        committed => {
            renderer.dropping_since = None;
            Ok(committed?)
        }
    }
}

/// Replaces a picture that has stood still for so long that the game would seem to have hung.
#[cold]
fn show_cause(engine: &mut Engine, cause: dc_pvr::Error) -> Result<(), Error> {
    engine.gui.rect(Rect::SCREEN, Color::rgb(0, 0, 96));
    let style = TextStyle::new().with_anchor(Anchor::Center);
    engine.gui.text_in(Rect::SAFE, &style, format_args!("Too much is in view: {cause}"));
    let mut frame = engine.gpu.frame().cut_out().opaque_volumes().translucent();
    engine.gui.draw(&mut frame)?;
    match frame.commit() {
        // The game has left no room even for this.
        Err(dc_pvr::Error::TooManyVertices { .. }) => Err(cause.into()),
        committed => Ok(committed?),
    }
}

impl Renderer {
    /// Finds the lights and models in view. Textures are uploaded now, as that needs the whole GPU.
    fn gather(&mut self, world: &mut World, gpu: &mut Gpu, blend: f32) -> Result<(), Error> {
        self.statistics = Statistics { dropped_frames: self.statistics.dropped_frames, ..Statistics::default() };
        self.lighting.begin(self.ambient, self.sun);
        for (light, placement) in world.routine_mut::<(&Light, &Placement)>() {
            self.lighting.add(light, placement.drawn_position(blend), || placement.forward(), &self.view);
        }
        let mut context = Context { view: &self.view, mode: self.mode, blend, gpu, statistics: &mut self.statistics };
        self.queue.fill(world, &mut context)?;
        self.queue.sort();
        Ok(())
    }
}

/// The inner result is the commit's.
fn fill(engine: &mut Engine, blend: f32) -> Result<Result<(), dc_pvr::Error>, Error> {
    let Renderer { mode, view, queue, lighting, scratch, statistics, painters, fog, .. } = &mut *engine.renderer;
    let mut meshes = MeshPainter { queue, view, lighting, mode: *mode, scratch, statistics };
    let Engine { ref world, ref particles, ref sky, ref physics, ref mut debug, .. } = *engine;
    let mut stage = Stage { world, view, blend, fog: *fog, particles, sky, physics, debug };
    let [opaque, cut_out, translucent] = queue.lists();
    macro_rules! paint {
        ($list:ident, $frame:ident) => {
            for painter in painters.iter() {
                if let Painter::$list(paint) = painter {
                    paint(&mut stage, &mut $frame)?;
                }
            }
        };
    }

    // Darkening a frame is free, but takes the place of fog.
    let (darkened, covered) = if fog.is_none() { (engine.scenes.fade(), 0.0) } else { (0.0, engine.scenes.fade()) };
    let mut frame = engine.gpu.frame();
    frame.darken((darkened * 255.0) as u8);
    meshes.draw_list(opaque, &mut frame);
    paint!(Opaque, frame);
    let mut frame = frame.cut_out();
    meshes.draw_list(cut_out, &mut frame);
    paint!(CutOut, frame);
    let mut frame = frame.opaque_volumes();
    paint!(Volumes, frame);
    let mut frame = frame.translucent();
    meshes.draw_list(translucent, &mut frame);
    paint!(Translucent, frame);
    engine.gui.draw(&mut frame)?;
    crate::scene::draw_fade(&mut frame, covered);
    Ok(frame.commit())
}

impl MeshPainter<'_> {
    #[inline(never)]
    fn draw_list<L: Polygons>(&mut self, keys: &[Key], frame: &mut Frame<'_, L>) {
        let queue = self.queue;
        for keys in keys.chunk_by(Key::shares_header) {
            let room = frame.vertices_left();
            let mut output = Output::new(frame.draw(&queue.item(keys[0]).look.style(self.view.fog)), room);
            self.draw(keys, &mut output);
            self.statistics.headers += 1;
            self.statistics.vertices += output.vertices;
            self.statistics.triangles += output.vertices - 2 * output.strips;
            if output.has_overflowed() {
                return;
            }
        }
    }
}
