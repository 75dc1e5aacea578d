//! Draws the world: models, cameras, lights and fog.
//!
//! [`Engine::draw`](crate::Engine::draw) shows every entity that has a [`Visual`], lit by those that have a [`Light`],
//! from one that has a [`Camera`].
//!
//! ```no_run
//! use dc_engine::math::{Vec3, vec3};
//! use dc_engine::render::{Camera, Light, Rig, Visual};
//! use dc_engine::{Color, Transform};
//!
//! # fn show(engine: &mut dc_engine::Engine, model: dc_engine::cache::Handle<dc_engine::asset::Model>) {
//! let ship = engine.world.spawn((Visual::new(model),));
//! engine.world.spawn((Transform::at(vec3(2.0, 3.0, 0.0)), Light::point(Color::rgb(255, 180, 90), 8.0)));
//! engine.world.spawn((Camera::default().with_rig(Rig::orbit(ship, 6.0)),));
//! engine.renderer.ambient = Vec3::splat(0.2);
//! # }
//! ```
//!
//! `docs/engine/rendering.md` has the costs and the limits.

mod camera;
mod clip;
mod frame;
mod instance;
mod light;
mod lighting;
mod look;
#[doc(hidden)]
pub mod loops;
mod mesh;
mod module;
mod output;
mod queue;
mod rig;
mod skin;
mod strips;
#[cfg(all(test, not(target_vendor = "sega")))]
mod tests;
mod view;
mod visual;
mod workspace;

use alloc::vec::Vec;

pub use camera::{Camera, Projection};
pub use dc_formats::scene::{DebugView, LightKind};
pub(crate) use frame::{Painter, Stage, draw};
pub use light::{Fog, Light, Sun};
pub(crate) use module::MODULE;
pub use rig::{Rig, RigMode, Target};
pub use view::{Corner, View};
pub use visual::{Material, Surface, Visual};

use crate::math::{Vec2, Vec3};
use crate::{Entity, Transform};

/// The settings that hold for the whole picture. Loading a scene sets its light, fog and mode.
pub struct Renderer {
    /// The red, green and blue of the light that reaches everything, where 1 is full.
    pub ambient: Vec3,
    /// At first it is white, and shines down from the right.
    pub sun: Option<Sun>,
    /// At first there is none.
    pub fog: Option<Fog>,
    /// What is shown of surfaces.
    pub mode: DebugView,
    /// The camera to use. Without one it is a primary camera, or else any, or else a view of the origin from (0, 3, 8).
    pub camera: Option<Entity>,
    clearance: Option<rig::Clearance>,
    view: View,
    statistics: Statistics,
    motion: Option<rig::Motion>,
    /// The range that the GPU's table was made for, and whether for an orthographic view.
    fog_table: Option<([f32; 2], bool)>,
    /// Whether this scene has had a frame dropped.
    has_warned: bool,
    /// The vertical blank of the first frame that was dropped since one was shown.
    dropping_since: Option<u32>,
    painters: Vec<Painter>,
    lighting: lighting::Lighting,
    queue: queue::Queue,
    scratch: mesh::Scratch,
}

crate::describe::debug_with!(Renderer { ambient, sun, fog, mode, camera });

/// What the models of the latest frame took. Effects and the GUI are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Entities of which something was in view.
    pub models: usize,
    /// Visible entities of which nothing was.
    pub culled_models: usize,
    /// Batches that were sent.
    pub batches: usize,
    /// Batches that were out of view, of meshes that were in it.
    pub culled_batches: usize,
    /// Those of the batches sent that needed clipping.
    pub clipped_batches: usize,
    /// Triangles that were sent, with those of a batch in view that face away or are off the screen.
    pub triangles: usize,
    /// The vertices of their strips, which count towards the frame's limit.
    pub vertices: usize,
    /// Stored vertices, counted once for each light that was worked out for them.
    pub lit_vertices: usize,
    /// Changes of texture or style.
    pub headers: usize,
    /// How many frames have been too big to show since the game began.
    pub dropped_frames: usize,
}

impl Renderer {
    pub(crate) fn new() -> Self {
        let mut renderer = Self {
            ambient: Vec3::ZERO,
            sun: None,
            fog: None,
            mode: DebugView::Full,
            camera: None,
            clearance: None,
            view: default_view(Vec2::new(640.0, 480.0), None),
            statistics: Statistics::default(),
            motion: None,
            fog_table: None,
            has_warned: false,
            dropping_since: None,
            painters: Vec::new(),
            lighting: lighting::Lighting::default(),
            queue: queue::Queue::default(),
            scratch: mesh::Scratch::default(),
        };
        renderer.set_environment(&Default::default());
        renderer
    }

    /// What the latest frame saw.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// What the latest frame took.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Painters of one list run in the order in which they were added.
    pub(crate) fn add_painter(&mut self, painter: Painter) {
        self.painters.push(painter);
    }
}

fn default_view(size: Vec2, fog: Option<&Fog>) -> View {
    let placement = Transform::at(Vec3::new(0.0, 3.0, 8.0)).looking_at(Vec3::ZERO).to_affine();
    View::new(&Camera::default(), &placement, size, fog)
}
