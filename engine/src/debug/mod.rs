//! Views that show what the engine sees: colliders, lights, the hierarchy, and what a frame costs.
//!
//! ```no_run
//! # use dc_engine::{Color, Engine, Error, Peripherals, math::Vec3};
//! use dc_engine::debug::ColliderStyle;
//!
//! # fn run(console: Peripherals) -> Result<(), Error> {
//! let mut engine = Engine::new(console)?.with_debug();
//! engine.debug.colliders = Some(ColliderStyle::Wire);
//! engine.debug.arrow(Vec3::ZERO, Vec3::Y, Color::WHITE);
//! # Ok(())
//! # }
//! ```

mod bars;
mod chord;
mod colliders;
mod figures;
mod overlays;
mod pen;

use alloc::vec::Vec;

pub use dc_formats::scene::ColliderStyle;
use dc_formats::scene::{DebugSettings, Scene};

use crate::color;
use crate::math::{Affine3, Vec3};
use crate::module::{Module, Order};
use crate::render::Painter;
use crate::{Color, Engine, Entity, Error};
pub use bars::Costs;

/// The most lines that the game can add for one step, and for one frame.
const MAX_LINES: usize = 1024;

/// The look of [the grid](Debug::grid).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grid {
    /// The distance between its lines.
    pub spacing: f32,
    /// The distance between its heavy lines.
    pub major_spacing: f32,
    /// Its width.
    pub size: f32,
    /// Its colour.
    pub color: Color,
}

impl Grid {
    fn from_scene(settings: &DebugSettings) -> Self {
        let DebugSettings { grid_spacing: spacing, grid_major_spacing: major_spacing, grid_size: size, .. } = *settings;
        Self { spacing, major_spacing, size, color: color::from_scene(settings.grid_color) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Line([Vec3; 2], Color);

/// Which debug views are on. Without [`Engine::with_debug`] none of this has any effect, and its code is left out.
///
/// Normals, lighting and albedo are shown by the renderer's [`mode`](crate::render::Renderer::mode).
#[derive(Debug)]
pub struct Debug {
    /// How colliders are drawn, if at all.
    pub colliders: Option<ColliderStyle>,
    /// Draws each entity's axes, and a line from its parent.
    pub hierarchy: bool,
    /// Draws a grid where Y is 0.
    pub grid: bool,
    /// That grid's look.
    pub grid_style: Grid,
    /// Draws a box round the [`selected`](Self::selected) entity, and gives its name and position.
    pub selection: bool,
    /// Which that is.
    pub selected: Option<Entity>,
    /// Marks each light, and how far it reaches.
    pub lights: bool,
    /// Draws spawn zones and their points.
    pub spawn_zones: bool,
    /// Shows bars for the processor, the PowerVR and the three memories.
    pub bars: bool,
    /// Whether the pad switches these while both triggers are held. It starts as true.
    pub chord: bool,
    /// Those added outside steps, which last a frame, and those added in the last step, which last until the next.
    lines: [Vec<Line>; 2],
    is_stepping: bool,
    /// Those of the last scene.
    scene_settings: DebugSettings,
    meter: bars::Meter,
}

impl Default for Debug {
    fn default() -> Self {
        let scene_settings = DebugSettings::default();
        Self {
            colliders: None,
            hierarchy: false,
            grid: false,
            grid_style: Grid::from_scene(&scene_settings),
            selection: false,
            selected: None,
            lights: false,
            spawn_zones: false,
            bars: false,
            chord: true,
            lines: [Vec::new(), Vec::new()],
            is_stepping: false,
            scene_settings,
            meter: bars::Meter::default(),
        }
    }
}

impl Debug {
    /// Draws a line in front of the world: until the next step if this is called in one, and otherwise for one frame.
    ///
    /// Those beyond 1,024 are left out.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        let lines = &mut self.lines[usize::from(self.is_stepping)];
        if lines.len() < lines.capacity() {
            lines.push(Line([from, to], color));
        }
    }

    /// The same with a head, in five lines.
    pub fn arrow(&mut self, from: Vec3, to: Vec3, color: Color) {
        figures::arrow(from, to, &mut |from, to| self.line(from, to, color));
    }

    /// Three circles, in 48 lines.
    pub fn sphere(&mut self, center: Vec3, radius: f32, color: Color) {
        figures::sphere(center, radius, &mut |from, to| self.line(from, to, color));
    }

    /// A box of this full extent along each axis, in 12 lines.
    pub fn cuboid(&mut self, center: Vec3, size: Vec3, color: Color) {
        let corners = figures::corners(&Affine3::from_translation(center), size);
        figures::cuboid(&corners, &mut |from, to| self.line(from, to, color));
    }

    /// The figures that the [`bars`](Self::bars) show. They are zero while those are off.
    pub fn costs(&self) -> Costs {
        self.meter.reading
    }

    /// Going between scenes that agree leaves alone what the game or the pad has switched on.
    fn adopt(&mut self, settings: &DebugSettings) {
        if core::mem::replace(&mut self.scene_settings, *settings) != *settings {
            self.colliders = settings.colliders.then_some(settings.collider_style);
            (self.hierarchy, self.grid, self.selection) = (settings.hierarchy, settings.grid, settings.selection);
            (self.lights, self.spawn_zones) = (settings.lights, settings.spawn_zones);
            self.grid_style = Grid::from_scene(settings);
        }
    }
}

static MODULE: Module = Module {
    project: Some(|engine, project| engine.debug.bars |= project.show_stats),
    scene: Some(begin_scene),
    begin_step: Some(begin_step),
    end_steps: Some(end_steps),
    frame: Some(frame),
    ..Module::new(Order::Debug)
};

impl Engine {
    /// Draws the views that [`debug`](Self::debug), a scene's `DebugSettings` or the pad switch on.
    #[must_use]
    pub fn with_debug(mut self) -> Self {
        self.debug.lines = [(); 2].map(|()| Vec::with_capacity(MAX_LINES));
        self.with_painters(
            &MODULE,
            &[Painter::Opaque(overlays::draw_in_front), Painter::Translucent(overlays::draw_among)],
        )
    }
}

fn begin_scene(engine: &mut Engine, scene: &Scene<'_>) -> Result<(), Error> {
    engine.debug.adopt(&scene.debug);
    Ok(())
}

fn begin_step(engine: &mut Engine) -> Result<(), Error> {
    // While the game is paused, the last step's lines stay to be looked at.
    engine.debug.is_stepping = !engine.clock.is_paused();
    if engine.debug.is_stepping {
        engine.debug.lines[1].clear();
    }
    Ok(())
}

fn end_steps(engine: &mut Engine) -> Result<(), Error> {
    engine.debug.is_stepping = false;
    Ok(())
}

fn frame(engine: &mut Engine) -> Result<(), Error> {
    chord::listen(engine);
    bars::show(engine);
    overlays::label_selection(engine);
    Ok(())
}
