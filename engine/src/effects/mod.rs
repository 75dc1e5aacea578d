//! What is seen besides models from files: primitives, sprites, particles, shadows and the sky.
//!
//! Each has a `with_…` method of its own on [`Engine`], and [`Engine::with_effects`] calls them all.

mod haze;
mod particles;
mod primitive;
mod shadow;
pub(crate) mod sky;
mod sprite;

use crate::Engine;
use crate::math::Vec3;
use crate::module::Module;
use crate::render::{Painter, Visual};
use haze::Haze;
pub use particles::{Effect, Emitter, ParticleStyle, Particles};
pub use primitive::{Primitive, Shape};
pub use shadow::Shadow;
pub use sky::Sky;
pub use sprite::{Facing, Sprite};

/// Effects and debug views are left out when the frame has fewer vertices than this left, so that the GUI still fits.
pub(crate) const SPARE_VERTICES: usize = 1500;

impl Engine {
    /// Adds animation, primitives, sprites, particles, shadows and the sky.
    #[must_use]
    pub fn with_effects(self) -> Self {
        self.with_animation().with_primitives().with_sprites().with_particles().with_shadows().with_sky()
    }

    /// Adds a module that draws, unless it is there already.
    pub(crate) fn with_painters(mut self, module: &'static Module, painters: &[Painter]) -> Self {
        if !self.has_added(module) {
            self.add_module(module);
            painters.iter().for_each(|&painter| self.renderer.add_painter(painter));
        }
        self
    }
}

/// The centre and the size of what a visual shows at rest, in its entity's space. `None` while it is loading.
pub(crate) fn bounds_of(visual: &Visual) -> Option<(Vec3, Vec3)> {
    let data = visual.model.get()?;
    let model = data.model();
    let bounds = match visual.node {
        Some(node) => model.mesh(model.nodes().nth(node.into())?.mesh()?).bounds(),
        None => model.bounds(),
    };
    Some((bounds.center().into(), Vec3::from(bounds.max) - Vec3::from(bounds.min)))
}
