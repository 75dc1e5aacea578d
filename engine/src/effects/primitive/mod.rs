//! Simple shapes, as models that are made in code and shared.

mod surface;

use alloc::format;

use dc_formats::model::{Material, Opacity};
use dc_formats::scene::{self, Component, Id};

use crate::asset::{self, Asset};
use crate::cache::{self, Cache, Handle};
use crate::color;
use crate::math::{Vec2, Vec3, vec2};
use crate::module::{Module, Order};
use crate::render::Visual;
use crate::{Color, Engine, Entity, Error};
use surface::Surface;

/// The form of a [`Primitive`], centred on its entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Cube {
        /// The full extent along each axis.
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// From the centre.
        radius: f32,
    },
    /// A rectangle that faces up.
    Plane {
        /// The full extent along X and Z.
        size: Vec2,
    },
    /// An upright drum.
    Cylinder {
        /// From the axis.
        radius: f32,
        /// From end to end.
        height: f32,
    },
    /// A cone that points up.
    Cone {
        /// Of its base.
        radius: f32,
        /// From base to tip.
        height: f32,
    },
    /// A ring that lies flat.
    Torus {
        /// From the centre to the middle of the tube.
        radius: f32,
        /// The tube's radius.
        tube: f32,
    },
    /// A trefoil that lies flat.
    Knot {
        /// From the centre to the middle of the tube, where that is furthest.
        radius: f32,
        /// The tube's radius.
        tube: f32,
    },
    /// A dome, whose flat base is at its entity.
    Hemisphere {
        /// Of the base.
        radius: f32,
    },
}

impl Shape {
    /// Its name in scene files, and its sizes.
    fn describe(self) -> (&'static str, [f32; 3]) {
        match self {
            Self::Cube { size } => ("cube", size.into()),
            Self::Sphere { radius } => ("sphere", [radius; 3]),
            Self::Plane { size } => ("plane", [size.x, size.y, 0.0]),
            Self::Cylinder { radius, height } => ("cylinder", [radius, height, 0.0]),
            Self::Cone { radius, height } => ("cone", [radius, height, 0.0]),
            Self::Torus { radius, tube } => ("torus", [radius, tube, 0.0]),
            Self::Knot { radius, tube } => ("knot", [radius, tube, 0.0]),
            Self::Hemisphere { radius } => ("hemisphere", [radius; 3]),
        }
    }
}

/// The recipe for a simple model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Primitive<'a> {
    shape: Shape,
    divisions: [u8; 2],
    texture: Option<&'a str>,
    tiling: Vec2,
    color: Color,
    emission: Color,
    is_translucent: bool,
}

impl<'a> Primitive<'a> {
    /// White and lit, with 16 divisions each way.
    pub const fn new(shape: Shape) -> Self {
        let (color, emission) = (Color::WHITE, Color::BLACK);
        Self { shape, divisions: [16; 2], texture: None, tiling: Vec2::ONE, color, emission, is_translucent: false }
    }

    /// Sets its colour, which multiplies the texture. One that is not opaque makes it translucent.
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, is_translucent: color.to_rgba()[3] < 255, ..self }
    }

    /// Sets the light that it gives off.
    pub const fn with_emission(self, emission: Color) -> Self {
        Self { emission, ..self }
    }

    /// Sets its texture.
    pub const fn with_texture(self, texture: Asset<asset::Texture>) -> Self {
        Self { texture: Some(texture.path()), ..self }
    }

    /// Sets how often the texture repeats, across and down.
    pub const fn with_tiling(self, tiling: Vec2) -> Self {
        Self { tiling, ..self }
    }

    /// Sets the divisions around it and along it. A straight side gets no more than one for each unit of its length.
    pub const fn with_divisions(self, slices: u8, stacks: u8) -> Self {
        Self { divisions: [slices, stacks], ..self }
    }

    /// A component that shows it. Primitives that differ only in colour and emission share their model.
    pub fn visual(&self, cache: &Cache) -> Result<Visual, Error> {
        let plain = Self { color: Color::WHITE, emission: Color::BLACK, ..*self };
        Ok(Visual::new(plain.model(cache)?).with_tint(self.color).with_emission(self.emission))
    }

    /// Its model, which equal primitives share for as long as any handle lives.
    ///
    /// A size that is negative or not finite is an error, and so are more than 32,768 vertices.
    pub fn model(&self, cache: &Cache) -> Result<Handle<asset::Model>, Error> {
        let (kind, sizes) = self.shape.describe();
        let name = format!(":{kind}:{:x}", self.fingerprint(sizes));
        if let Some(model) = cache.find(&name) {
            return Ok(model);
        }
        if !(sizes.iter().all(|size| (0.0..1e9).contains(size)) && self.tiling.is_finite()) {
            return Err(Error::new(kind, "a primitive's sizes must be finite, and not negative"));
        }
        let surface = Surface::new(self.shape, self.divisions, self.tiling)
            .ok_or_else(|| Error::new(kind, "a primitive may have 32,768 vertices; give it fewer slices or stacks"))?;
        let mut material = Material::new(kind, self.color.0, self.texture);
        material.emission = self.emission.0 & 0x00FF_FFFF;
        if self.is_translucent {
            material.opacity = Opacity::Translucent;
        }
        cache.add_shape(&name, &cache::Shape { material, ..cache::Shape::new(&surface.vertices, &surface.triangles) })
    }

    pub(crate) fn from_scene(source: &scene::Primitive<'a>) -> Self {
        let scene::Primitive { dimensions, radius, inner_radius: tube, height, .. } = *source;
        let shape = match source.shape {
            scene::Shape::Sphere => Shape::Sphere { radius },
            scene::Shape::Plane => Shape::Plane { size: vec2(dimensions[0], dimensions[2]) },
            scene::Shape::Cylinder => Shape::Cylinder { radius, height },
            scene::Shape::Cone => Shape::Cone { radius, height },
            scene::Shape::Torus => Shape::Torus { radius, tube },
            scene::Shape::Knot => Shape::Knot { radius, tube },
            scene::Shape::Hemisphere => Shape::Hemisphere { radius },
            _ => Shape::Cube { size: dimensions.into() },
        };
        let opaque = if source.is_translucent { 0 } else { Color::BLACK.0 };
        Self {
            shape,
            divisions: [source.slices, source.stacks].map(|count| count.min(255) as u8),
            texture: source.texture,
            tiling: source.tiling.into(),
            color: Color(color::from_scene(source.color).0 | opaque),
            emission: color::from_scene(source.emissive),
            is_translucent: source.is_translucent,
        }
    }

    fn fingerprint(&self, sizes: [f32; 3]) -> u64 {
        let [slices, stacks] = self.divisions;
        let flags = u32::from_le_bytes([slices, stacks, self.is_translucent.into(), 0]);
        let numbers = sizes.into_iter().chain(self.tiling.to_array()).map(f32::to_bits);
        let words = numbers.chain([self.color.0, self.emission.0, flags]);
        words.fold(Id::named(self.texture.unwrap_or_default()), |hash, word| Id(word.into()).within(hash)).0
    }
}

static MODULE: Module = Module { component: Some(add_component), ..Module::new(Order::Effects) };

impl Engine {
    /// Shows the `Primitive` components of scenes. [`Primitive`] works in code without it.
    #[must_use]
    pub fn with_primitives(mut self) -> Self {
        self.add_module(&MODULE);
        self
    }
}

fn add_component(engine: &mut Engine, entity: Entity, component: &Component<'_>) -> Result<bool, Error> {
    let Component::Primitive(source) = component else { return Ok(false) };
    let visual = Primitive::from_scene(source).visual(&engine.cache)?;
    engine.world.insert_one(entity, visual);
    Ok(true)
}
