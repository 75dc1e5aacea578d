//! Round shadows, made of modifier volumes so that they drape over steps and slopes.

mod cone;

use dc_formats::scene::{Component, LightKind};
use dc_hal::math::{load_matrix, transform};
use dc_pvr::{Affects, Frame, list::OpaqueVolumes};

use crate::math::{Affine3, Vec3, length, sqrt, vec3};
use crate::module::{Module, Order};
use crate::render::{Light, Painter, Stage, View, Visual};
use crate::world::{Placement, Without};
use crate::{Engine, Entity, Error};
use cone::Volume;

/// The most lights that tilt shadows.
const MAX_LIGHTS: usize = 8;
/// The furthest that a shadow moves sideways for each unit that it falls.
const MAX_LEAN: f32 = 0.7;

/// Darkens a round patch of whatever is below its entity. It needs [`Engine::with_shadows`].
///
/// A [`Visual`] that has `casts_shadow` gets one to suit its model, unless its entity or one above has this component.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadow {
    /// Its radius just below the entity, in the world's units.
    pub radius: f32,
    /// How far it falls. It shrinks on the way, to nothing.
    pub reach: f32,
    /// Where it starts, in the entity's space.
    pub offset: Vec3,
}

impl Shadow {
    /// One that reaches ten times its radius.
    pub fn new(radius: f32) -> Self {
        Self { radius, reach: radius * 10.0, offset: Vec3::ZERO }
    }

    /// Sets [`reach`](Self::reach).
    #[must_use]
    pub const fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Sets [`offset`](Self::offset).
    #[must_use]
    pub const fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    fn of_model(visual: &Visual, matrix: &Affine3) -> Option<Self> {
        let (offset, size) = super::bounds_of(visual)?;
        let axes = matrix.matrix3;
        let scale = vec3(length(axes.x_axis), length(axes.y_axis), length(axes.z_axis));
        let half = size * scale * 0.5;
        // The geometric mean suits both a crate and a figure that rests with its arms out.
        let at_feet = 1.5 * sqrt(half.x * half.z);
        let below = 10.0 * at_feet;
        Some(Self { radius: at_feet + half.y * 0.1, reach: below + half.y, offset })
    }
}

/// A light that things cast shadows in.
struct Source {
    light: Light,
    position: Vec3,
    forward: Vec3,
}

impl Source {
    /// How far it pushes a shadow at `point` sideways, for each unit of fall.
    fn lean(&self, point: Vec3) -> Vec3 {
        let (away, strength) = match self.light.kind {
            LightKind::Directional => (self.forward, 1.0),
            _ => (point - self.position, (2.0 - 2.0 * length(point - self.position) / self.light.radius).min(1.0)),
        };
        let level = away.with_y(0.0);
        level * (strength.max(0.0) / (-away.y).max(length(level) / MAX_LEAN).max(1e-3))
    }
}

static MODULE: Module = Module {
    method: "with_shadows",
    component: Some(add_component),
    frame: Some(exempt),
    ..Module::new(Order::Effects)
};

impl Engine {
    /// Draws [`Shadow`]s, and those of models that cast one. `gpu.set_shadow_brightness` says how dark they are.
    #[must_use]
    pub fn with_shadows(self) -> Self {
        self.with_painters(&MODULE, &[Painter::Volumes(draw)])
    }
}

fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    let Component::Custom(own) = component else { return Ok(false) };
    if !own.is("Shadow") {
        return Ok(false);
    }
    let plain = Shadow::new(own.get_or("Radius", own.get_or("Value", 0.5)?)?);
    let (reach, offset) = (own.get_or("Reach", plain.reach)?, own.get_or("Offset", [0.0; 3])?.into());
    Ok(engine.world.insert_one(entity, Shadow { reach, offset, ..plain }))
}

/// A caster stands in its own volume, so the renderer must be told not to darken it.
fn exempt(engine: &mut Engine) -> Result<(), Error> {
    let world = &engine.world;
    for (root, _) in world.routine::<(Entity, &Shadow)>().query().iter() {
        for entity in core::iter::once(root).chain(world.descendants(root)) {
            if let Ok(mut visual) = world.ecs().get::<&mut Visual>(entity) {
                visual.casts_shadow = true;
            }
        }
    }
    Ok(())
}

fn draw(stage: &mut Stage<'_>, frame: &mut Frame<'_, OpaqueVolumes>) -> Result<(), Error> {
    let Stage { world, view, blend, .. } = *stage;
    let mut sources = heapless::Vec::<Source, MAX_LIGHTS>::new();
    for (light, placement) in world.routine::<(&Light, &Placement)>().query().iter() {
        let position = placement.position();
        let reaches = || light.kind == LightKind::Directional || view.sees_sphere(position, light.radius);
        if light.casts_shadows && light.intensity > 0.0 && reaches() {
            _ = sources.push(Source { light: *light, position, forward: placement.forward() });
        }
    }
    load_matrix(&view.matrix);
    for (shadow, placement) in world.routine::<(&Shadow, &Placement)>().query().iter() {
        cast(shadow, &placement.drawn(blend), &sources, view, frame);
    }
    for (entity, visual, placement) in world.routine::<Without<(Entity, &Visual, &Placement), &Shadow>>().query().iter()
    {
        if visual.casts_shadow && visual.is_visible && !world.ancestors(entity).any(|above| world.has::<Shadow>(above))
        {
            let matrix = placement.drawn(blend);
            Shadow::of_model(visual, &matrix).inspect(|shadow| cast(shadow, &matrix, &sources, view, frame));
        }
    }
    Ok(())
}

/// The view's matrix must be loaded.
#[inline(never)]
fn cast(shadow: &Shadow, matrix: &Affine3, sources: &[Source], view: &View, frame: &mut Frame<'_, OpaqueVolumes>) {
    let Shadow { radius, reach, offset } = *shadow;
    // The lid must be clear of the floor, when that is where the entity is.
    let top = matrix.transform_point3(offset) + Vec3::Y * (radius * 0.25);
    let is_sound = (1e-4..1e4).contains(&radius) && (1e-4..1e5).contains(&reach) && top.length_squared() < 1e12;
    if !is_sound || !view.sees_sphere(top - Vec3::Y * (reach * 0.5), reach * 0.9 + radius) {
        return;
    }
    let lean = sources.iter().fold(Vec3::ZERO, |lean, source| lean + source.lean(top));
    let lean = lean * (MAX_LEAN / length(lean).max(MAX_LEAN));
    let volume = Volume::new(top, radius, top + (lean - Vec3::Y) * reach);

    let project = |point: Vec3| {
        let [x, y, z, w] = transform([point.x, point.y, point.z, 1.0]);
        let inverse = dc_hal::math::inverse_sqrt(w * w);
        [x * inverse, y * inverse, z * inverse]
    };
    let height = |point: Vec3| (point - view.eye).dot(view.forward) - view.near;
    if frame.vertices_left() < super::SPARE_VERTICES {
        return;
    }
    if volume.points().iter().all(|&point| height(point) > 0.0) {
        let points = volume.points().map(project);
        frame.volume_with(Affects::Inside, &Volume::FACES, |face| face.map(|corner| points[usize::from(corner)]));
    } else {
        let mut faces = heapless::Vec::<_, { cone::MAX_TRIANGLES }>::new();
        volume.cut(height, |face| _ = faces.push(face.map(project)));
        frame.volume(Affects::Inside, &faces);
    }
}
