//! What a kind of particle looks like, and how it moves.

use alloc::{sync::Arc, vec, vec::Vec};
use core::f32::consts::PI;

use dc_formats::scene::{self, FromValue, List, Object, Value};

use crate::cache::{Cache, Handle};
use crate::color;
use crate::math::{Vec3, normalize, sin_cos};
use crate::{Color, Error, asset};

/// The steps in which colour changes over a life.
pub(super) const SHADES: usize = 32;

/// The settings of an [`Effect`]. The default is a puff of white light.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleStyle {
    /// The least and the most seconds that a particle lasts, from 0.01 to 60.
    pub life: [f32; 2],
    /// Its least and its most speed at birth.
    pub speed: [f32; 2],
    /// The way that it sets off. An emitter turns this with its entity.
    pub direction: Vec3,
    /// The most radians by which it strays from that. π is every way.
    pub spread: f32,
    /// The full extent of the box in which it is born.
    pub area: Vec3,
    /// Its acceleration, in the world.
    pub gravity: Vec3,
    /// How hard the air slows it. It never goes further than `speed / drag` on its own, nor falls faster than
    /// `gravity / drag`.
    pub drag: f32,
    /// Its width at birth and at death.
    pub size: [f32; 2],
    /// The most radians a second at which it turns, either way.
    pub spin: f32,
    /// Its colours and opacities, evenly spaced from birth to death.
    pub colors: Vec<Color>,
    /// Whether it adds light, like fire, rather than covers what is behind it, like smoke.
    pub is_additive: bool,
    /// Its picture. Without one it is a soft dot.
    pub texture: Option<Handle<asset::Texture>>,
}

impl ParticleStyle {
    /// Sets [`life`](Self::life).
    #[must_use]
    pub fn with_life(self, life: [f32; 2]) -> Self {
        Self { life, ..self }
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: [f32; 2]) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: Vec3) -> Self {
        Self { direction, ..self }
    }

    /// Sets [`spread`](Self::spread).
    #[must_use]
    pub fn with_spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    /// Sets [`area`](Self::area).
    #[must_use]
    pub fn with_area(self, area: Vec3) -> Self {
        Self { area, ..self }
    }

    /// Sets [`gravity`](Self::gravity).
    #[must_use]
    pub fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Sets [`drag`](Self::drag).
    #[must_use]
    pub fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: [f32; 2]) -> Self {
        Self { size, ..self }
    }

    /// Sets [`spin`](Self::spin).
    #[must_use]
    pub fn with_spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Sets [`colors`](Self::colors).
    #[must_use]
    pub fn with_colors(self, colors: impl Into<Vec<Color>>) -> Self {
        Self { colors: colors.into(), ..self }
    }

    /// Sets [`is_additive`](Self::is_additive).
    #[must_use]
    pub fn with_additive(self, is_additive: bool) -> Self {
        Self { is_additive, ..self }
    }

    /// Sets [`texture`](Self::texture).
    #[must_use]
    pub fn with_texture(self, texture: Handle<asset::Texture>) -> Self {
        Self { texture: Some(texture), ..self }
    }
}

impl Default for ParticleStyle {
    fn default() -> Self {
        Self {
            life: [0.5, 1.0],
            speed: [1.0, 2.0],
            direction: Vec3::Y,
            spread: PI,
            area: Vec3::ZERO,
            gravity: Vec3::ZERO,
            drag: 0.0,
            size: [0.25; 2],
            spin: 0.0,
            colors: vec![Color::WHITE, Color::rgba(255, 255, 255, 0)],
            is_additive: true,
            texture: None,
        }
    }
}

impl ParticleStyle {
    pub(super) fn from_scene(source: &Object<'_>, cache: &Cache) -> Result<Self, Error> {
        let plain = Self::default();
        let pair = |key, default| source.get_or(key, Pair(default)).map(|pair| pair.0);
        let vector = |key, default: Vec3| source.get_or(key, default.to_array()).map(Vec3::from);
        let texture: Option<&str> = source.get("Texture")?;
        Ok(Self {
            life: pair("Life", plain.life)?,
            speed: pair("Speed", plain.speed)?,
            direction: vector("Direction", plain.direction)?,
            spread: source.get_or("Spread", 180.0_f32)?.to_radians(),
            area: vector("Area", plain.area)?,
            gravity: vector("Gravity", plain.gravity)?,
            drag: source.get_or("Drag", plain.drag)?,
            size: pair("Size", plain.size)?,
            spin: source.get_or("Spin", 0.0_f32)?.to_radians(),
            colors: source.get_or("Colors", Ramp(plain.colors))?.0,
            is_additive: source.get_or("Additive", plain.is_additive)?,
            texture: texture.map(|path| cache.request_path(path)),
        })
    }
}

struct Pair([f32; 2]);

impl FromValue<'_> for Pair {
    const EXPECTED: &'static str = "a number, or a list of two";

    fn from_value(value: Value<'_>) -> Option<Self> {
        f32::from_value(value).map(|number| [number; 2]).or_else(|| <[f32; 2]>::from_value(value)).map(Self)
    }
}

struct Ramp(Vec<Color>);

impl FromValue<'_> for Ramp {
    const EXPECTED: &'static str = "a !color, or a list of them";

    fn from_value(value: Value<'_>) -> Option<Self> {
        let one = |value| scene::Color::from_value(value).map(color::from_scene);
        match List::from_value(value) {
            Some(list) => list.iter().map(one).collect::<Option<_>>().map(Self),
            None => one(value).map(|color| Self(vec![color])),
        }
    }
}

/// A kind of particle, for [`Emitter`](super::Emitter)s and [bursts](super::Particles::burst).
///
/// Making one allocates, so do it while loading. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Effect(pub(super) Arc<Prepared>);

#[derive(Debug)]
pub(super) struct Prepared {
    pub style: ParticleStyle,
    pub shades: [Color; SHADES],
    /// The cosine of the spread.
    pub narrowness: f32,
}

impl Effect {
    /// Prepares a style. Numbers that are out of range are brought into it, and those that are not finite become 0.
    pub fn new(mut style: ParticleStyle) -> Self {
        let confine = |n: f32, least: f32, most: f32| (if n.is_finite() { n } else { 0.0 }).clamp(least, most);
        let tame = |n: f32| confine(n, -1e6, 1e6);
        style.life = style.life.map(|life| confine(life, 0.01, 60.0));
        style.size = style.size.map(|size| confine(size, 0.0, 1e6));
        style.speed = style.speed.map(tame);
        style.drag = confine(style.drag, 0.0, 1e6);
        style.spread = confine(style.spread, 0.0, PI);
        style.spin = confine(style.spin, -1e3, 1e3);
        style.direction = normalize(style.direction.map(tame));
        style.area = style.area.map(tame);
        style.gravity = style.gravity.map(tame);
        let shades = core::array::from_fn(|shade| color::along(&style.colors, shade as f32 / (SHADES - 1) as f32));
        Self(Arc::new(Prepared { shades, narrowness: sin_cos(style.spread).1, style }))
    }

    /// Its settings, from which to make a variant.
    pub fn style(&self) -> &ParticleStyle {
        &self.0.style
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
