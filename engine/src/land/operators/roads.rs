//! Joining clusters.

use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};

use crate::Error;
use crate::asset::Texture;
use crate::cache::Handle;
use crate::land::heights::TILES;
use crate::land::road::Post;
use crate::land::spot::share_along;
use crate::land::{Area, Cluster, ClusterOperator, Fragment, FragmentOperator, Road, Site, Spot, smooth_step};
use crate::math::{self, Random, Vec2, vec2};

/// About how far apart a road's posts are, unless that would take too many.
const STRETCH: f32 = 10.0;
const MOST_STRETCHES: u32 = 64;
/// How far it swings aside, as a share of its length between the clusters.
const SWING: f32 = 0.1;
/// How much of the hills' height it follows, half way along.
const HILLINESS: f32 = 0.7;
const BANDS: u32 = 3;

/// The cluster operator that lays a winding road to each of a cluster's neighbours, level from side to side.
///
/// Later scattering and buildings keep off it, and [`Land::roads`](crate::land::Land::roads) gives it to traffic.
#[derive(Clone)]
#[must_use]
pub struct Roads {
    width: f32,
    shoulder: f32,
    texture: Option<Handle<Texture>>,
}

crate::describe::debug_with!(Roads { width });

impl Roads {
    /// Roads of a width, from 0.5 to 32.
    pub fn new(width: f32) -> Self {
        Self { width, shoulder: 1.5 * width, texture: None }
    }

    /// Surfaces them with a texture. Its width goes across the road, and it repeats along it.
    pub fn with_texture(self, texture: Handle<Texture>) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// How far the ground takes to get back to its own height. At first it is one and a half widths.
    pub fn with_shoulder(self, shoulder: f32) -> Self {
        Self { shoulder: shoulder.max(0.01), ..self }
    }

    /// The clusters at both ends work out the same road.
    fn survey(&self, cluster: &Cluster, from: Site, to: Site) -> Road {
        let (way, length) = (to.center - from.center, from.center.distance(to.center));
        let open = (length - 2.0 * cluster.radius()).max(1.0);
        let mut random = Random::new(from.seed ^ to.seed.rotate_left(7));
        let (phase, waves) = (random.unit() * TAU, random.between(0.5, 1.25));
        let count = ((length / STRETCH) as u32).clamp(1, MOST_STRETCHES);
        let post = |index: u32| {
            let share = index as f32 / count as f32;
            // It is straight and level within the clusters.
            let outside = ((share * length - cluster.radius()) / open).clamp(0.0, 1.0);
            let freedom = math::sin(PI * outside) * math::sin(PI * outside);
            let aside = way.perp() * (SWING * open / length * freedom * math::sin(phase + TAU * waves * outside));
            let spot = if index == count { to.center } else { from.center + (way * share + aside) };
            let even = from.level + (to.level - from.level) * smooth_step(outside);
            let is_free = outside > 0.0 && outside < 1.0;
            (spot, if is_free { even + (cluster.height_at(spot) - even) * freedom * HILLINESS } else { even })
        };
        Road::new((0..=count).map(post), self.width)
    }
}

impl ClusterOperator for Roads {
    fn run(&self, cluster: &mut Cluster) -> Result<(), Error> {
        if !(0.5..=32.0).contains(&self.width) {
            return Err(Error::new("Roads", "the width must be from 0.5 to 32"));
        }
        let own = cluster.site();
        for (side, other) in cluster.neighbors().into_iter().enumerate() {
            let Some(other) = other else { continue };
            let road = if side < 2 { self.survey(cluster, own, other) } else { self.survey(cluster, other, own) };
            if side < 2 {
                // The four that meet in a cluster each have a layer of their own.
                let layer = side as u8 + 2 * ((own.square.x ^ own.square.z) & 1) as u8;
                cluster.add(Paving { road: road.clone(), style: self.clone(), layer });
            }
            cluster.roads.push(road);
        }
        Ok(())
    }
}

struct Paving {
    road: Road,
    style: Roads,
    layer: u8,
}

impl Paving {
    /// How far from its middle the ground is level. That takes in the corners of most triangles below it.
    fn level_reach(&self, tile: f32) -> f32 {
        self.road.width() * 0.5 + tile.min(self.road.width()) * 0.75
    }

    /// The first post of each stretch that comes within a distance of an area.
    fn stretches(&self, area: Area, reach: f32) -> impl Iterator<Item = usize> {
        let (area, pairs) = (area.grown(reach), self.road.posts.array_windows().enumerate());
        pairs.filter(move |(_, [from, to])| Area::between(from.spot, to.spot).touches(area)).map(|(index, _)| index)
    }

    fn flatten(&self, fragment: &mut Fragment) {
        let (level, posts) = (self.level_reach(fragment.size() / TILES as f32), &self.road.posts);
        let reach = level + self.style.shoulder;
        let near: Vec<(&Post, Vec2, f32)> = (self.stretches(fragment.band(), reach))
            .map(|n| (&posts[n], posts[n + 1].spot - posts[n].spot, posts[n + 1].height - posts[n].height))
            .collect();
        let Some((first, ..)) = near.first() else { return };
        let ends = near.iter().flat_map(|(from, way, _)| [from.spot, from.spot + *way]);
        let (area, band) = (ends.fold(Area::around(first.spot, 0.0), Area::including).grown(reach), fragment.band());
        fragment.shape(area.within(band), |spot, height| {
            let (mut least, mut surface) = (reach * reach, None);
            for &(from, way, rise) in &near {
                let point = spot - from.spot;
                let share = share_along(point, way);
                let squared = point.distance_squared(way * share);
                if squared < least {
                    (least, surface) = (squared, Some(from.height + rise * share));
                }
            }
            let share = || smooth_step((math::sqrt(least) - level) / self.style.shoulder);
            surface.map_or(height, |surface| surface + (height - surface) * share())
        });
    }

    /// The road's two edges at a post, which the stretches on each side share.
    fn edges(&self, index: usize) -> [Spot; 2] {
        let posts = &self.road.posts;
        let [before, after] = [index.max(1) - 1, index.min(posts.len() - 2)].map(|first| {
            let way = posts[first + 1].spot - posts[first].spot;
            way * math::inverse_sqrt(way.length_squared())
        });
        // A mitre, which keeps both stretches at their full width, so that their textures fit them.
        let aside = (before + after).perp() * (self.road.width() * 0.5 / (1.0 + before.dot(after)).max(0.5));
        [posts[index].spot + aside, posts[index].spot + -aside]
    }
}

impl FragmentOperator for Paving {
    fn area(&self) -> Area {
        let spots = self.road.posts.iter().map(|post| post.spot);
        let area = spots.fold(Area::around(self.road.ends()[0], 0.0), Area::including);
        area.grown(self.level_reach(f32::MAX) + self.style.shoulder)
    }

    fn parts(&self) -> u32 {
        BANDS
    }

    fn run(&self, fragment: &mut Fragment) -> Result<(), Error> {
        self.flatten(fragment);
        if fragment.part() > 0 {
            return Ok(());
        }
        let width = self.road.width();
        for index in self.stretches(fragment.area(), width) {
            let (from, to) = (self.road.posts[index], self.road.posts[index + 1]);
            fragment.reserve(from.spot, to.spot, width * 0.5);
            if let Some(texture) = &self.style.texture {
                let ([a, b], [d, c]) = (self.edges(index), self.edges(index + 1));
                let [start, end] = [from, to].map(|post| post.distance / width);
                let corners = [(a, vec2(0.0, start)), (b, vec2(1.0, start)), (c, vec2(1.0, end)), (d, vec2(0.0, end))];
                fragment.drape(texture, self.layer, &corners)?;
            }
        }
        Ok(())
    }
}
