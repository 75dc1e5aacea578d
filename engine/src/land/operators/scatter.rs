//! Strewing things about.

use alloc::rc::Rc;
use core::f32::consts::TAU;

use crate::land::{Fragment, FragmentOperator, Ground, Piece};
use crate::math::{self, Vec3, vec2};
use crate::{Error, Transform};

const TRIES_IN_A_PART: u32 = 8;
const MOST_TRIES: u32 = 4096;

type Density = Rc<dyn Fn(&Ground) -> f32>;

/// The world or fragment operator that strews props or prefabs at random, each turned any way.
///
/// It keeps off what earlier operators have reserved, and reserves the ground that it uses.
#[derive(Clone)]
#[must_use]
pub struct Scatter {
    pieces: Rc<[Piece]>,
    tries: u32,
    radius: f32,
    scales: [f32; 2],
    /// The least Y of the ground's normal.
    flatness: f32,
    lift: f32,
    density: Option<Density>,
}

crate::describe::debug_with!(Scatter { tries, radius });

impl Scatter {
    /// One that tries up to 4,096 spots in each fragment, and puts one of the pieces on each that is suitable.
    pub fn new(pieces: impl IntoIterator<Item = impl Into<Piece>>, tries: u32) -> Self {
        let pieces = pieces.into_iter().map(Into::into).collect();
        Self { pieces, tries, radius: 0.5, scales: [1.0; 2], flatness: 0.0, lift: 0.0, density: None }
    }

    /// How much room each needs. At first it is 0.5.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Scales each by a factor between two.
    pub fn with_scales(self, least: f32, most: f32) -> Self {
        Self { scales: [least, most], ..self }
    }

    /// Keeps them off ground that is steeper than an angle.
    pub fn with_slope_limit(self, radians: f32) -> Self {
        Self { flatness: math::cos(radians), ..self }
    }

    /// Raises each above the ground, or sinks it.
    pub fn with_lift(self, lift: f32) -> Self {
        Self { lift, ..self }
    }

    /// Gives the chance, from 0 to 1, that a spot is used: for woods and clearings, say.
    pub fn with_density(self, density: impl Fn(&Ground) -> f32 + 'static) -> Self {
        Self { density: Some(Rc::new(density)), ..self }
    }
}

impl FragmentOperator for Scatter {
    fn parts(&self) -> u32 {
        self.tries.div_ceil(TRIES_IN_A_PART)
    }

    fn run(&self, fragment: &mut Fragment) -> Result<(), Error> {
        if self.tries > MOST_TRIES || !(0.0..fragment.size() * 0.5).contains(&self.radius) {
            return Err(Error::new("Scatter", "it takes at most 4,096 tries, and a radius of less than half a side"));
        }
        for _ in 0..self.tries.saturating_sub(fragment.part() * TRIES_IN_A_PART).min(TRIES_IN_A_PART) {
            // What lies wholly in this fragment cannot meet what a neighbour scatters.
            let (furthest, random) = (fragment.size() - self.radius, &mut fragment.random);
            let way = vec2(random.between(self.radius, furthest), random.between(self.radius, furthest));
            let (luck, heading, scale) =
                (random.unit(), random.unit() * TAU, random.between(self.scales[0], self.scales[1]));
            let Some(piece) = random.pick(&self.pieces) else { break };
            let spot = fragment.corner() + way;
            let ground = fragment.ground_at(spot);
            if ground.normal.y >= self.flatness
                && self.density.as_ref().is_none_or(|density| luck < density(&ground))
                && fragment.is_free(spot, self.radius)
            {
                let pose = Transform::at(Vec3::Y * self.lift).with_rotation(math::rotation(Vec3::Y, heading));
                fragment.put(piece, spot, pose.with_scale(Vec3::splat(scale)))?;
                fragment.reserve(spot, spot, self.radius);
            }
        }
        Ok(())
    }
}
