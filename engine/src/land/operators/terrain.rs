//! Shaping and colouring the ground.

use alloc::rc::Rc;

use crate::asset::Texture;
use crate::cache::Handle;
use crate::land::plan::Relief;
use crate::land::{
    Area, Cluster, ClusterOperator, Fragment, FragmentOperator, Ground, Noise, Plan, Spot, Within, WorldOperator,
    smooth_step,
};
use crate::{Color, Error};

/// The ground's points are visited in so many bands.
const BANDS: u32 = 6;

/// The world operator that gives every fragment ground.
#[derive(Clone)]
#[must_use]
pub struct Terrain {
    relief: Relief,
    texture: Option<(Handle<Texture>, u32)>,
}

crate::describe::debug_with!(Terrain {});

impl Terrain {
    /// Ground whose height is a function of the seed and the spot, and of nothing else.
    pub fn new(height: impl Fn(u32, Spot) -> f32 + 'static) -> Self {
        Self { relief: Rc::new(height), texture: None }
    }

    /// Hills and valleys of up to a height, about `wavelength` units across.
    pub fn hills(height: f32, wavelength: u32) -> Self {
        let noise = Noise::new(wavelength).with_octaves(3);
        Self::new(move |seed, spot| height * noise.at(seed, spot))
    }

    /// Covers it with a texture, which repeats so many times along a fragment's side.
    pub fn with_texture(self, texture: Handle<Texture>, repeats: u32) -> Self {
        Self { texture: Some((texture, repeats)), ..self }
    }
}

impl WorldOperator for Terrain {
    fn run(&self, plan: &mut Plan) -> Result<(), Error> {
        plan.relief = Some(Rc::clone(&self.relief));
        plan.add(self.clone());
        Ok(())
    }
}

impl FragmentOperator for Terrain {
    fn parts(&self) -> u32 {
        BANDS
    }

    fn run(&self, fragment: &mut Fragment) -> Result<(), Error> {
        let seed = fragment.seed();
        fragment.shape(fragment.band(), |spot, _| (self.relief)(seed, spot));
        if let Some((texture, repeats)) = &self.texture {
            fragment.set_texture(texture, *repeats);
        }
        Ok(())
    }
}

/// The world or fragment operator that colours the ground.
#[derive(Clone)]
#[must_use]
pub struct Paint(Rc<dyn Fn(&Ground) -> Color>);

crate::describe::debug_with!(Paint {});

impl Paint {
    /// One that gives each of the ground's points a colour, which multiplies the texture.
    pub fn new(color: impl Fn(&Ground) -> Color + 'static) -> Self {
        Self(Rc::new(color))
    }
}

impl FragmentOperator for Paint {
    fn parts(&self) -> u32 {
        BANDS
    }

    fn run(&self, fragment: &mut Fragment) -> Result<(), Error> {
        fragment.paint(fragment.band(), &*self.0);
        Ok(())
    }
}

/// The cluster operator that flattens the ground within a cluster's radius, and keeps later scattering out of that.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Level {
    shoulder: f32,
}

impl Level {
    /// The ground takes `shoulder` units beyond the radius to get back to its own height.
    pub fn new(shoulder: f32) -> Self {
        Self { shoulder: shoulder.max(0.01) }
    }
}

impl ClusterOperator for Level {
    fn run(&self, cluster: &mut Cluster) -> Result<(), Error> {
        let (site, radius, steepness) = (cluster.site(), cluster.radius(), 1.0 / self.shoulder);
        let area = Area::around(site.center, radius + self.shoulder);
        cluster.add(Within(area, move |fragment: &mut Fragment| {
            fragment.shape(area, |spot, height| {
                site.level + (height - site.level) * smooth_step((spot.distance(site.center) - radius) * steepness)
            });
            fragment.reserve(site.center, site.center, radius);
            Ok(())
        }));
        Ok(())
    }
}
