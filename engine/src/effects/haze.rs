//! Fog, for sprites and particles.

use dc_pvr::{Blend, Style};

use crate::Color;
use crate::color::faded;
use crate::render::Stage;

/// The hardware's fog would add its own colour to whatever adds light, so that is faded out instead.
#[derive(Clone, Copy)]
pub(super) struct Haze {
    fog: dc_pvr::Fog,
    start: f32,
    /// How much is lost in each unit beyond `start`.
    thickness: f32,
}

impl Haze {
    pub fn new(stage: &Stage<'_>) -> Self {
        let fog = stage.fog.filter(|_| stage.view.fog != dc_pvr::Fog::None);
        let (start, thickness) = fog.map_or((f32::MAX, 0.0), |fog| (fog.start, 1.0 / (fog.end - fog.start).max(1e-3)));
        Self { fog: stage.view.fog, start, thickness }
    }

    pub fn style(&self, is_additive: bool) -> Style<'static> {
        if is_additive { Style::new().with_blend(Blend::Add) } else { Style::new().with_fog(self.fog) }
    }

    /// What is left of added light that is so far ahead of the camera.
    #[inline(always)]
    pub fn dim(&self, color: Color, ahead: f32) -> Color {
        if ahead > self.start { faded(color, (1.0 - (ahead - self.start) * self.thickness).max(0.0)) } else { color }
    }
}
