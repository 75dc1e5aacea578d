//! Putting scenes, prefabs and props in chosen places.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use crate::land::{Area, Cluster, ClusterOperator, Fragment, FragmentOperator, Piece, Spot};
use crate::math::{self, Vec2, Vec3, vec2};
use crate::{Error, Transform};

const MOST_BUILDINGS: u32 = 64;
const TRIES_FOR_A_BUILDING: u32 = 3;
/// Between a plot and its road.
const VERGE: f32 = 0.25;

/// The world or fragment operator that puts one scene, prefab or prop on the ground at a spot.
#[derive(Clone)]
#[must_use]
pub struct Place {
    piece: Piece,
    spot: Spot,
    pose: Transform,
    radius: f32,
}

crate::describe::debug_with!(Place { spot });

impl Place {
    /// One that puts it there facing along −Z, with a radius of 1.
    pub fn new(piece: impl Into<Piece>, spot: Spot) -> Self {
        Self { piece: piece.into(), spot, pose: Transform::IDENTITY, radius: 1.0 }
    }

    /// Turns it to face along a way of X and Z.
    pub fn facing(mut self, way: Vec2) -> Self {
        self.pose.rotation = Transform::IDENTITY.looking_at(Vec3::new(way.x, 0.0, way.y)).rotation;
        self
    }

    /// Raises it above the ground, or sinks it.
    pub fn with_lift(mut self, lift: f32) -> Self {
        self.pose.translation.y = lift;
        self
    }

    /// How far later scattering keeps from it.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

impl FragmentOperator for Place {
    fn area(&self) -> Area {
        Area::around(self.spot, self.radius.max(0.0))
    }

    fn run(&self, fragment: &mut Fragment) -> Result<(), Error> {
        fragment.reserve(self.spot, self.spot, self.radius);
        fragment.put(&self.piece, self.spot, self.pose)
    }
}

/// The cluster operator that puts up scenes, prefabs or props on free plots within a cluster's radius.
///
/// They line its roads and face them, as far as there is room. The rest face its middle.
#[derive(Clone)]
#[must_use]
pub struct Buildings {
    pieces: Vec<Piece>,
    most: u32,
    radius: f32,
}

crate::describe::debug_with!(Buildings { radius });

impl Buildings {
    /// One that puts up at most 64, each chosen from the pieces, on round plots of a radius.
    pub fn new(pieces: impl IntoIterator<Item = impl Into<Piece>>, most: u32, radius: f32) -> Self {
        Self { pieces: pieces.into_iter().map(Into::into).collect(), most, radius }
    }

    /// A plot, and the way that it faces.
    fn propose(&self, cluster: &mut Cluster, is_on_road: bool) -> (Spot, Vec2) {
        let (center, reach) = (cluster.site().center, cluster.radius() - self.radius);
        let (share, is_left) = (cluster.random.unit(), cluster.random.chance(0.5));
        let Some(road) = cluster.random.pick(&cluster.roads).filter(|_| is_on_road) else {
            let (sin, cos) = math::sin_cos(cluster.random.unit() * TAU);
            return (center + vec2(sin, cos) * (reach * math::sqrt(share)), -vec2(sin, cos));
        };
        let along = reach * math::sqrt(share);
        let (middle, way) = road.at(if road.ends()[0] == center { along } else { road.length() - along });
        let aside = if is_left { way.perp() } else { -way.perp() };
        (middle + aside * (road.width() * 0.5 + VERGE + self.radius), -aside)
    }
}

impl ClusterOperator for Buildings {
    fn run(&self, cluster: &mut Cluster) -> Result<(), Error> {
        if self.most > MOST_BUILDINGS || !(self.radius > 0.0 && self.radius <= cluster.radius()) {
            return Err(Error::new("Buildings", "it puts up at most 64, on plots no larger than the cluster"));
        }
        let (tries, mut count) = (self.most * TRIES_FOR_A_BUILDING, 0);
        for attempt in 0..tries {
            let Some(piece) = cluster.random.pick(&self.pieces).filter(|_| count < self.most) else { break };
            let (plot, way) = self.propose(cluster, 3 * attempt < 2 * tries);
            if plot.distance(cluster.site().center) + self.radius <= cluster.radius()
                && cluster.is_free(plot, self.radius)
            {
                cluster.reserve(plot, self.radius);
                cluster.add(Place::new(piece.clone(), plot).facing(way).with_radius(self.radius));
                count += 1;
            }
        }
        Ok(())
    }
}
